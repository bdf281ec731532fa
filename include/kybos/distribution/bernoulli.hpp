// True with chance p, exactly, for every double p. A uniform is compared with p 16 binary digits at a time,
// and once in 2^16 draws it needs more of them, from the private stream.
#pragma once

#include <kybos/distribution/detail/formulas/trials.hpp>
#include <kybos/distribution/detail/functions.hpp>

namespace kybos {

class Bernoulli : public detail::CountFunctions<Bernoulli, bool> {
 public:
  using Vectorised = Bernoulli;

  KYBOS_INLINE explicit Bernoulli(double p) : p_(detail::probability_parameter(name(), "p", p)) {}

  KYBOS_INLINE double p() const { return p_; }
  KYBOS_INLINE static constexpr int bits() { return detail::BernoulliRecipe::field_bits; }

  template <class Source>
  KYBOS_INLINE bool sample(Source& source) const {
    for (double rest = p_;;) {
      const detail::BernoulliRecipe recipe = leading_digits(rest);
      const auto k = static_cast<std::uint32_t>(source.take(bits()));
      if (!recipe.needs_more(k)) [[likely]] {
        return recipe(k) != 0;
      }
      rest = detail::add_exact_product(rest, 0x1p16, -static_cast<double>(recipe.digits));  // exactly
      if (rest == 0) return false;
    }
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return run(leading_digits(p_));
  }

 private:
  KYBOS_LAW(Bernoulli)

  KYBOS_INLINE static detail::BernoulliRecipe leading_digits(double fraction) {
    return {static_cast<std::uint32_t>(fraction * 0x1p16)};
  }

  KYBOS_INLINE detail::Interval<std::int64_t> ends() const { return {p_ == 1 ? 1 : 0, p_ == 0 ? 0 : 1}; }
  KYBOS_INLINE double density(std::int64_t k) const { return k == 1 ? p_ : 1 - p_; }
  KYBOS_INLINE double log_density(std::int64_t k) const { return k == 1 ? std::log(p_) : std::log1p(-p_); }
  KYBOS_INLINE double cumulative(std::int64_t /*k*/) const { return 1 - p_; }
  KYBOS_INLINE static double inverse(double /*u*/) { return 0; }

  double p_;
};

}  // namespace kybos
