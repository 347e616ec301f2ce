#include "bare_openblas.h"

#include <dlfcn.h>

#include <map>
#include <string>

namespace rb::test {

Value bare_openblas(const Problem& problem, const HostInput& input) {
  const Op op = problem.op;
  const bool is_index = info(op).family == Family::position;
  const std::map<Op, std::string> renamed = {
      {Op::sumsq, "dot"}, {Op::argmin, "min"}, {Op::argmax, "max"}, {Op::iamax, "amax"}};
  const std::map<Type, std::string> prefixes = {{Type::f32, "s"},
                                                {Type::f64, "d"},
                                                {Type::c64, is_index ? "c" : "sc"},
                                                {Type::c128, is_index ? "z" : "dz"}};
  const std::string name = (is_index ? "i" : "") + prefixes.at(problem.type) +
                           (renamed.contains(op) ? renamed.at(op) : std::string(info(op).name)) +
                           "_";
  void* routine = dlsym(dlopen("libopenblas.so.0", RTLD_NOW), name.c_str());

  const int n = static_cast<int>(problem.n());
  const int stride = static_cast<int>(problem.stride());
  // A routine of one array ignores the last two arguments.
  const auto call = [&]<class Returned>(Returned) {
    using Routine = Returned (*)(const int*, const void*, const int*, const void*, const int*);
    return reinterpret_cast<Routine>(routine)(&n, input.first(false), &stride, input.first(true),
                                              &stride);
  };
  if (is_index) return Value::of(Type::i64, std::int64_t{call(0)} - (op == Op::iamax ? 0 : 1));
  return problem.result_type() == Type::f32 ? Value::of(Type::f32, call(0.0F))
                                            : Value::of(Type::f64, call(0.0));
}

}  // namespace rb::test
