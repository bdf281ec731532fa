// The negative binomial distribution: the failures before a number of successes, where each trial succeeds
// with chance p. It saturates at the largest std::int64_t.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/counts.hpp>
#include <kybos/math/incomplete.hpp>

namespace kybos {

class NegativeBinomial : public detail::AttemptedCount<NegativeBinomial, detail::NegativeBinomialFormula> {
 public:
  /// The number of successes need not be whole.
  KYBOS_INLINE NegativeBinomial(double successes, double p)
      : Attempted(detail::with_fma(
            [](double size, double chance) { return detail::NegativeBinomialFormula(size, chance); },
            detail::shape_parameter(name(), "successes", successes), detail::chance_of_success(name(), p))) {}

  KYBOS_INLINE double successes() const { return formula().law().size; }
  KYBOS_INLINE double p() const { return formula().law().p; }

 private:
  KYBOS_LAW(NegativeBinomial)

  KYBOS_INLINE detail::Interval<std::int64_t> ends() const {
    return {0, p() == 1 ? 0 : detail::largest_count};
  }
  KYBOS_INLINE double inverse(double /*u*/) const { return formula().mean(); }
  KYBOS_INLINE double log_density(std::int64_t k) const {
    return formula().law().log_mass(static_cast<double>(k));
  }

  KYBOS_INLINE double cumulative(std::int64_t k) const {
    return detail::incomplete_beta(name(), successes(), static_cast<double>(k + 1), p(), false);
  }
};

}  // namespace kybos
