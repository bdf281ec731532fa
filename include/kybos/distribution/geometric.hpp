// The geometric distributions, for trials that each succeed with chance p. A draw is the quantile of an open
// uniform of 52 bits. Unless p is small, the first 23 nearly always settle it, so the rest come from the
// private stream. Both saturate: a count that a std::int64_t cannot hold becomes the largest that it can.
#pragma once

#include <kybos/distribution/detail/formulas/trials.hpp>
#include <kybos/distribution/detail/functions.hpp>

namespace kybos {
namespace detail {

template <class Self, int First>
class GeometricLaw : public CountFunctions<Self, i64> {
 public:
  using Vectorised = Self;

  KYBOS_INLINE double p() const { return p_; }
  KYBOS_INLINE int bits() const {
    return is_rough() ? RoughGeometricRecipe::field_bits : GeometricRecipe::field_bits;
  }

  template <class Source>
  KYBOS_INLINE i64 sample(Source& source) const {
    u64 k = source.take(bits());
    if (is_rough()) {
      const auto settle = [](RoughGeometricRecipe recipe, u32 field) {
        return recipe.needs_more(field) ? i64{-1} : i64{recipe(field)};
      };
      const i64 count = with_fma(settle, rough(), static_cast<u32>(k));
      if (count >= 0) [[likely]] {
        return count;
      }
      k = k << refining_bits | source.take(refining_bits);
    }
    return static_cast<i64>(
        with_fma([](GeometricRecipe recipe, u64 field) { return recipe(field); }, recipe_, k));
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return is_rough() ? run(rough()) : run(recipe_);
  }

 protected:
  KYBOS_INLINE GeometricLaw(const char* call, double p) : p_(chance_of_success(call, p)) {
    if (p_ < 1) recipe_.mean = with_fma([](double chance) { return finite_reciprocal(-log1p(-chance)); }, p_);
  }

 private:
  friend class CountFunctions<Self, i64>;

  KYBOS_INLINE bool is_rough() const { return recipe_.mean <= RoughGeometricRecipe::largest_mean; }
  KYBOS_INLINE RoughGeometricRecipe rough() const { return {static_cast<float>(recipe_.mean), First}; }

  KYBOS_INLINE Interval<i64> ends() const { return {First, p_ == 1 ? First : largest_count}; }
  KYBOS_INLINE double log_density(i64 k) const {
    return std::log(p_) + static_cast<double>(k - First) * std::log1p(-p_);
  }
  KYBOS_INLINE double cumulative(i64 k) const {
    return -std::expm1(static_cast<double>(k + 1 - First) * std::log1p(-p_));
  }
  KYBOS_INLINE double inverse(double u) const { return First - std::log1p(-u) * recipe_.mean; }

  double p_;
  GeometricRecipe recipe_{0, First};
};

}  // namespace detail

/// The trials up to and with the first success: 1, 2, 3 and so on.
class GeometricTrials : public detail::GeometricLaw<GeometricTrials, 1> {
 public:
  KYBOS_INLINE explicit GeometricTrials(double p) : GeometricLaw(name(), p) {}

 private:
  KYBOS_LAW(GeometricTrials)
};

/// The failures before the first success: 0, 1, 2 and so on.
class GeometricFailures : public detail::GeometricLaw<GeometricFailures, 0> {
 public:
  KYBOS_INLINE explicit GeometricFailures(double p) : GeometricLaw(name(), p) {}

 private:
  KYBOS_LAW(GeometricFailures)
};

}  // namespace kybos
