#pragma once

#include <cfenv>
#include <cstdint>

namespace rb {

// While it lives, this thread rounds to nearest, keeps subnormals and traps nothing. It then
// restores the caller's floating-point environment, exception flags included.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    if (keep_if_default()) return;
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode() {
    if (!restore_flags()) std::fesetenv(&callers_);
  }

 private:
#ifdef __x86_64__
  // Those three calls take longer than a small reduction does, so the usual case goes without.
  static constexpr unsigned kFlags = 0x3f;

  static unsigned x87_flags() {
    std::uint16_t status = 0;
    asm volatile("fnstsw %0" : "=m"(status));
    return status & kFlags;
  }

  bool keep_if_default() {
    std::uint16_t x87_control = 0;
    asm volatile("fnstcw %0" : "=m"(x87_control));
    mxcsr_ = __builtin_ia32_stmxcsr();
    x87_flags_ = x87_flags();
    return kept_ = (mxcsr_ & ~kFlags) == 0x1f80 && x87_control == 0x37f;
  }

  [[nodiscard]] bool restore_flags() const {
    if (!kept_) return false;
    if (const unsigned raised = x87_flags() & ~x87_flags_)
      std::feclearexcept(static_cast<int>(raised));
    if (__builtin_ia32_stmxcsr() != mxcsr_) __builtin_ia32_ldmxcsr(mxcsr_);
    return true;
  }

  unsigned mxcsr_ = 0;
  unsigned x87_flags_ = 0;
  bool kept_ = false;
#else
  static bool keep_if_default() { return false; }
  static bool restore_flags() { return false; }
#endif

  std::fenv_t callers_;
};

}  // namespace rb
