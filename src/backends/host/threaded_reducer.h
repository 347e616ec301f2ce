#pragma once

#include <memory>
#include <new>

#include "backends/host/host_reducer.h"
#include "backends/host/reader.h"

namespace rb::host {

// Reduces shares of the input on several threads. Each share has its own partial result, and those
// are merged in order, so the answer does not depend on which thread took which.
class ThreadedReducer : public HostReducer {
 public:
  // What a method of reducing needs.
  struct Needs {
    std::size_t partial_bytes;
    std::size_t scratch_bytes;        // for each thread
    std::uint64_t least_share_bytes;  // enough to hide the cost of starting and merging a partial
  };

  ThreadedReducer(const Problem& problem, unsigned threads, Needs needs);

 private:
  Value reduce(const std::byte* x, const std::byte* y, std::byte* workspace) const final;

  virtual void reduce_share(const Reader& reader, Range share, std::byte* scratch,
                            std::byte* partial) const = 0;
  virtual Value merge(const Reader& reader, std::span<std::byte> partials,
                      std::size_t pitch) const = 0;

  Reader reader_;
  unsigned threads_;
  std::uint64_t shares_;
  std::uint64_t share_length_;
  std::size_t partial_pitch_;
  std::size_t scratch_pitch_;
};

// What a method needs unless it says otherwise. A method is a class with
//   Partial reduce(const Reader&, Range, std::byte* scratch) const;  // the range may be empty
//   void merge(const Reader&, Partial& total, const Partial& later) const;
//   Value finish(const Partial&) const;
struct Method {
  static constexpr std::size_t kScratchBytes = 0;
  static constexpr std::uint64_t kLeastShareBytes = 128 << 10;
};

template <class Method>
class MethodReducer final : public ThreadedReducer {
 public:
  MethodReducer(const Problem& problem, unsigned threads, Method method)
      : ThreadedReducer(problem, threads,
                        {sizeof(Partial), Method::kScratchBytes, Method::kLeastShareBytes}),
        method_(std::move(method)) {}

 private:
  using Partial = typename Method::Partial;

  void reduce_share(const Reader& reader, Range share, std::byte* scratch,
                    std::byte* partial) const override {
    new (partial) Partial(method_.reduce(reader, share, scratch));
  }

  Value merge(const Reader& reader, std::span<std::byte> partials,
              std::size_t pitch) const override {
    const auto at = [&](std::size_t byte) {
      return std::launder(reinterpret_cast<Partial*>(&partials[byte]));
    };
    for (std::size_t byte = pitch; byte < partials.size(); byte += pitch) {
      method_.merge(reader, *at(0), *at(byte));
    }
    return method_.finish(*at(0));
  }

  Method method_;
};

template <class Method>
std::shared_ptr<Reducer> reducer_by(Method method, const Problem& problem, unsigned threads) {
  return std::make_shared<MethodReducer<Method>>(problem, threads, std::move(method));
}

}  // namespace rb::host
