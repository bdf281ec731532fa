// The Poisson distribution. A draw is the exact quantile of an open uniform of 52 bits, in a time that does
// not grow with the mean.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/counts.hpp>
#include <kybos/math/incomplete.hpp>

namespace kybos {

class Poisson : public detail::AttemptedCount<Poisson, detail::CountFormula> {
 public:
  /// The mean is from 0 to 2^62.
  KYBOS_INLINE explicit Poisson(double mean) : Attempted(checked(mean)) {}

  KYBOS_INLINE double mean() const { return formula().law().size; }

 private:
  KYBOS_LAW(Poisson)

  KYBOS_INLINE static detail::CountFormula checked(double mean) {
    detail::require(mean >= 0 && mean <= 0x1p62, name(), "mean", mean, "it must be from 0 to 2^62");
    return detail::with_fma([](double given) { return detail::CountFormula(given); }, detail::settled(mean));
  }

  KYBOS_INLINE detail::Interval<std::int64_t> ends() const {
    return {0, mean() == 0 ? 0 : detail::largest_count};
  }
  KYBOS_INLINE double log_density(std::int64_t k) const {
    return detail::log_poisson(static_cast<double>(k), mean());
  }
  KYBOS_INLINE double inverse(double u) const {
    return mean() + std::sqrt(mean()) * detail::AnyLevel{u}.normal();
  }

  KYBOS_INLINE double cumulative(std::int64_t k) const {
    return detail::incomplete_gamma(name(), static_cast<double>(k + 1), mean(), true);
  }
};

}  // namespace kybos
