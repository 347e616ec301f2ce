// What a function's static would hold, for code that must work in a forked child. A static is made
// under a lock, which stays shut in a child that is forked meanwhile. Here threads that race each
// make a value, and all take the first. It is never destroyed.
#pragma once

#include <atomic>
#include <memory>

namespace rb {

template <class T, class Make>
T& made_once(std::atomic<T*>& slot, const Make& make) {
  T* first = slot;
  if (first != nullptr) return *first;
  std::unique_ptr<T> made(new T(make()));
  return slot.compare_exchange_strong(first, made.get()) ? *made.release() : *first;
}

// Each lambda has a type of its own, and so a slot.
template <class Lambda>
const auto& made_once(const Lambda& make) {
  static constinit std::atomic<decltype(make())*> slot;
  return made_once(slot, make);
}

}  // namespace rb
