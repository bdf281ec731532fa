// The negative binomial distribution: the failures before a number of successes, where each trial succeeds
// with chance p. A draw is a Poisson whose mean is a gamma. It saturates at the largest std::int64_t.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/counts.hpp>
#include <kybos/math/incomplete.hpp>

namespace kybos {

class NegativeBinomial : public detail::AttemptedCount<NegativeBinomial, detail::NegativeBinomialFormula> {
 public:
  /// The number of successes need not be whole.
  KYBOS_INLINE NegativeBinomial(double successes, double p)
      : Attempted({{detail::StandardGamma(detail::shape_parameter(name(), "successes", successes))},
                   failures_per_success(detail::chance_of_success(name(), p))}),
        p_(p) {}

  KYBOS_INLINE double successes() const { return formula().gamma.shape(); }
  KYBOS_INLINE double p() const { return p_; }

 private:
  KYBOS_LAW(NegativeBinomial)

  KYBOS_INLINE static double failures_per_success(double p) {
    return detail::smaller((1 - p) / p, detail::Format<double>::max);
  }

  KYBOS_INLINE detail::Interval<std::int64_t> ends() const {
    return {0, p_ == 1 ? 0 : detail::largest_count};
  }
  KYBOS_INLINE double inverse(double /*u*/) const { return successes() * failures_per_success(p_); }

  KYBOS_INLINE double log_density(std::int64_t k) const {
    const auto failures = static_cast<double>(k);
    return detail::log_binomial(successes(), failures, p_) +
           detail::log_ratio(successes(), successes() + failures);
  }

  KYBOS_INLINE double cumulative(std::int64_t k) const {
    return detail::incomplete_beta(name(), successes(), static_cast<double>(k + 1), p_, false);
  }

  double p_;
};

}  // namespace kybos
