#include "inputs/array_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "core/text.h"

namespace rb {
namespace {

constexpr std::size_t kLongestHeader = 65535;

std::string dtype_name(std::string_view code) {
  static const std::map<char, std::string_view> kKinds = {
      {'f', "long double"}, {'c', "complex long double"},
      {'M', "datetime64"},  {'m', "timedelta64"},
      {'S', "bytes"},       {'U', "text"},
      {'V', "raw records"}, {'O', "pickled Python objects, which are never loaded"}};
  const auto kind = kKinds.find(code.empty() ? ' ' : code.front());
  return excerpt(code) + (kind == kKinds.end() ? "" : fmt::format(" ({})", kind->second));
}

// The header is a Python dictionary literal with three keys. Nothing in it is evaluated.
class HeaderParser {
 public:
  HeaderParser(const File& file, std::string_view text) : file_(file), rest_(text) {}

  ArrayLayout parse() {
    std::set<std::string_view> keys;
    expect("{");
    parse_list("}", [&] {
      const auto key = quoted();
      expect(":");
      if (key == "descr") {
        parse_dtype();
      } else if (key == "fortran_order") {
        layout_.fortran_order = accept("True");
        if (!layout_.fortran_order) expect("False");
      } else if (key == "shape") {
        parse_shape();
      } else {
        refuse(fmt::format("has the unknown key {}", excerpt(key)));
      }
      if (!keys.insert(key).second) refuse(fmt::format("repeats {}", excerpt(key)));
    });
    if (keys.size() < 3) refuse("lacks descr, fortran_order or shape");
    if (!trim(rest_).empty()) refuse_here();
    return layout_;
  }

 private:
  [[noreturn]] void refuse(std::string_view problem) const {
    file_.refuse(fmt::format("the .npy header {}; save the array again with numpy.save", problem));
  }
  [[noreturn]] void refuse_here() const {
    refuse(fmt::format("is damaged at {}", excerpt(trim(rest_))));
  }

  bool accept(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse_here();
  }

  std::string_view take_until(std::size_t end) {
    if (end == std::string_view::npos) refuse_here();
    const auto taken = rest_.substr(0, end);
    rest_.remove_prefix(end);
    return taken;
  }

  std::string_view quoted() {
    const bool twin = accept("\"");
    if (!twin) expect("'");
    const auto text = take_until(rest_.find(twin ? '"' : '\''));
    rest_.remove_prefix(1);
    return text;
  }

  template <class ParseItem>
  void parse_list(std::string_view closer, ParseItem parse_item) {
    while (!accept(closer)) {
      parse_item();
      if (!accept(",")) return expect(closer);
    }
  }

  void parse_dtype() {
    if (accept("[")) {
      file_.refuse("has a structured dtype; save one field, as in numpy.save(path, a['name'])");
    }
    auto code = quoted();
    layout_.big_endian = code.starts_with('>');
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    layout_.encoding = find_encoding(code);
    if (layout_.encoding == nullptr) {
      file_.refuse(fmt::format("has the dtype {}; save it as numbers, as with a.astype('float64')",
                               dtype_name(code)));
    }
  }

  void parse_shape() {
    expect("(");
    parse_list(")", [&] {
      const auto length =
          parse_number<std::uint64_t>(take_until(rest_.find_first_not_of("0123456789")));
      if (!length) refuse_here();
      accept("L");  // written by Python 2
      layout_.shape.push_back(*length);
    });
    if (layout_.shape.size() > kMostAxes) refuse(fmt::format("has more than {} axes", kMostAxes));
    layout_.count = std::ranges::count(layout_.shape, 0) > 0 ? 0 : 1;
    for (const auto length : layout_.shape) {
      if (__builtin_mul_overflow(layout_.count, length, &layout_.count)) {
        refuse("has a shape of more than 2^64 elements");
      }
    }
  }

  const File& file_;
  std::string_view rest_;
  ArrayLayout layout_{};
};

}  // namespace

ArrayLayout read_npy_header(const File& file) {
  const auto bytes_at = [&](std::uint64_t at, std::size_t count) {
    auto bytes = file.text(at, count);
    if (bytes.size() < count) file.refuse("is cut short inside its header; copy or save it again");
    return bytes;
  };
  const auto version = bytes_at(kNpyMagic.size(), 2);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    file.refuse(fmt::format("is .npy version {}.{}; save it as version 1.0, 2.0 or 3.0",
                            version[0] & 0xff, version[1] & 0xff));
  }
  const auto length_field = bytes_at(8, version[0] == 1 ? 2 : 4);
  std::size_t length = 0;
  length_field.copy(reinterpret_cast<char*>(&length), length_field.size());
  if (length > kLongestHeader) {
    file.refuse(fmt::format("has a header of {} bytes, and the limit is {}; save a plain array",
                            length, kLongestHeader));
  }
  auto layout = HeaderParser(file, bytes_at(8 + length_field.size(), length)).parse();
  layout.start = 8 + length_field.size() + length;

  const std::uint64_t data_bytes = file.size() - layout.start;
  if (data_bytes / layout.encoding->bytes < layout.count) {
    file.refuse(fmt::format("is cut short: it holds {} of its {} elements; copy or save it again",
                            data_bytes / layout.encoding->bytes, layout.count));
  }
  if (const auto extra = data_bytes - layout.count * layout.encoding->bytes; extra > 0) {
    file.refuse(fmt::format("has {} bytes after its array; save one array to a file", extra));
  }
  return layout;
}

}  // namespace rb
