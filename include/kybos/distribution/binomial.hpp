// The binomial distribution: the successes among n trials, each with chance p. A draw is the exact quantile
// of an open uniform of 52 bits, in a time that does not grow with n.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/counts.hpp>
#include <kybos/math/incomplete.hpp>

namespace kybos {

class Binomial : public detail::AttemptedCount<Binomial, detail::CountFormula> {
 public:
  /// n may be of a real type, such as 1e6, if it is a whole number.
  template <class Count>
    requires detail::Integer<Count> || detail::Real<Count>
  KYBOS_INLINE Binomial(Count n, double p)
      : Attempted(checked(detail::trials_parameter(name(), n), p)), p_(p) {}

  KYBOS_INLINE std::int64_t n() const { return formula().trials(); }
  KYBOS_INLINE double p() const { return p_; }

 private:
  KYBOS_LAW(Binomial)

  KYBOS_INLINE static detail::CountFormula checked(std::int64_t n, double p) {
    return detail::with_fma(
        [](std::int64_t trials, double chance) { return detail::CountFormula(trials, chance); }, n,
        detail::probability_parameter(name(), "p", p));
  }

  KYBOS_INLINE detail::Interval<std::int64_t> ends() const { return {p_ == 1 ? n() : 0, p_ == 0 ? 0 : n()}; }

  KYBOS_INLINE double log_density(std::int64_t k) const {
    return detail::log_binomial(static_cast<double>(k), static_cast<double>(n() - k), p_);
  }

  KYBOS_INLINE double cumulative(std::int64_t k) const {
    return detail::incomplete_beta(name(), static_cast<double>(k + 1), static_cast<double>(n() - k), p_,
                                   true);
  }

  KYBOS_INLINE double inverse(double u) const {
    const double mean = static_cast<double>(n()) * p_;
    return mean + std::sqrt(mean * (1 - p_)) * detail::AnyLevel{u}.normal();
  }

  double p_;
};

}  // namespace kybos
