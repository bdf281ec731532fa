#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>

namespace example {

/// Once a run has lasted a second, shows on standard error how far it is: in place on a terminal, and else in
/// a line every ten seconds.
class ProgressMeter {
 public:
  explicit ProgressMeter(std::int64_t total, bool is_shown = true) : total_(total), is_shown_(is_shown) {}
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;
  ~ProgressMeter() { clear(); }

  void show(std::int64_t done) {
    if (done >= total_) return clear();
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    if (!is_shown_ || seconds < next_) return;
    next_ = seconds + (on_terminal_ ? 0.25 : 10);
    std::fprintf(stderr, on_terminal_ ? "\r%3.0f%% after %.0f s" : "%3.0f%% after %.0f s\n",
                 100 * static_cast<double>(done) / static_cast<double>(total_), seconds);
    needs_clearing_ = on_terminal_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void clear() {
    if (needs_clearing_) std::fputs("\r\033[K", stderr);
    needs_clearing_ = false;
  }

  std::int64_t total_;
  bool is_shown_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool needs_clearing_ = false;
  double next_ = 1;
  Clock::time_point start_ = Clock::now();
};

}  // namespace example
