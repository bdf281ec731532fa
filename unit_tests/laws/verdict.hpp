#pragma once

#include "cases.hpp"

namespace kybos::test {

/// How many times a result may exceed the error that rounding its inputs once explains.
inline constexpr double allowed_roundings = 4;

/// Collects what a check finds wrong, so that a test can expect either nothing or something.
class Verdict {
 public:
  /// Notes "what(at) = value, but need", unless it holds.
  template <class At, class V>
  void require(bool holds, const char* what, At at, V value, const std::string& need) {
    if (!holds) note(std::string(what) + "(" + text(at) + ") = " + text(value) + ", but " + need);
  }

  template <class At, class V>
  void equal(const char* what, At at, V value, V expected) {
    require(value == expected, what, at, value, "it should be " + text(expected));
  }

  /// `rounding` is the error, in epsilons, that rounding the inputs and the result explains.
  template <class At>
  void near(const char* what, At at, double value, double expected, double rounding, const Precision& type) {
    const double error = std::abs(type.saturated(value) - type.saturated(expected));
    const double roundings = error == 0 ? 0 : error / (type.epsilon * rounding + type.least);
    worst_ = std::max(worst_, roundings);
    if (!(roundings <= allowed_roundings)) {
      require(
          false, what, at, value,
          "it should be " + text(expected) + ": " + text(static_cast<float>(roundings)) + " roundings off");
    }
  }

  void note(const std::string& fault) {
    if (++count_ <= 6) faults_ += "\n  " + fault;
  }

  bool passed() const { return count_ == 0; }
  double worst() const { return worst_; }

  void expect_passed(const std::string& subject) const {
    if (!passed()) ADD_FAILURE() << subject << " has " << count_ << " faults:" << faults_;
  }

 private:
  std::string faults_;
  int count_ = 0;
  double worst_ = 0;
};

/// Runs check(case, verdict) on every case. The largest error goes to GoogleTest's XML report.
template <class Check>
void expect_of_every_case(const Check& check) {
  double worst = 0;
  for_each_case([&](const auto& subject) {
    Verdict verdict;
    try {
      check(subject, verdict);
    } catch (const std::exception& error) {
      verdict.note(error.what());
    }
    verdict.expect_passed(subject.call());
    if (verdict.worst() > worst) {
      worst = verdict.worst();
      testing::Test::RecordProperty("most_roundings", text(worst) + " for " + subject.call());
    }
  });
}

}  // namespace kybos::test
