// The quantile formulas of the inversion group. Each has `quantile(level)`, the `values()` that a draw may
// take, and `widened()`: itself in doubles.
#pragma once

#include <kybos/distribution/detail/formulas/standard_laws.hpp>
#include <kybos/distribution/detail/recipes.hpp>
#include <kybos/math/interval.hpp>

namespace kybos::detail {

/// Makes a formula a recipe.
template <class Formula>
struct Inverse : Formula {
  using Result = decltype(std::declval<Formula>().values().low);
  static constexpr int field_bits = Format<Result>::fraction_bits;

  template <class Bits>
  KYBOS_INLINE auto operator()(Bits k) const {
    return this->values().nearest(this->quantile(GridLevel<Bits>{k}));
  }

  template <class Bits>
    requires std::is_same_v<Result, float>
  KYBOS_INLINE static auto needs_more(Bits k) {
    return is_outer_cell(k);
  }
};

/// location + scale z.
template <class Standard, class T>
struct Shifted {
  T location, scale;

  template <class Level, class V = typename Level::V>
  KYBOS_INLINE V quantile(const Level& u) const {
    return fused(V(scale), Standard::quantile(u), V(location));
  }

  KYBOS_INLINE static Interval<T> values() { return finite_values<T>(); }
  KYBOS_INLINE Shifted<Standard, double> widened() const { return {double{location}, double{scale}}; }
};

/// scale exp(z / shape).
template <class Standard, class T>
struct Powered {
  T shape, scale;
  T power = finite_reciprocal(shape);

  template <class Level, class V = typename Level::V>
  KYBOS_INLINE V quantile(const Level& u) const {
    return scaled_exp(product(Standard::quantile(u), V(power)), V(scale));
  }

  KYBOS_INLINE Interval<T> values() const { return positive_values<T>(scale); }
  KYBOS_INLINE Powered<Standard, double> widened() const { return {double{shape}, double{scale}}; }
};

template <class T>
struct LogNormalFormula {
  T mu, sigma;

  template <class V>
  KYBOS_INLINE V scale(V standard) const {
    return values().nearest(scaled_exp(fused(V(sigma), standard, V(mu)), V(1)));
  }

  template <class Level>
  KYBOS_INLINE auto quantile(const Level& u) const {
    return scale(u.normal());
  }

  KYBOS_INLINE static Interval<T> values() { return positive_values<T>(T{1}); }
  KYBOS_INLINE LogNormalFormula<double> widened() const { return {double{mu}, double{sigma}}; }
};

template <class T>
struct RayleighFormula {
  T sigma;

  template <class Level, class V = typename Level::V>
  KYBOS_INLINE V quantile(const Level& u) const {
    return product(square_root(u.log_upper() * V(-2)), V(sigma));
  }

  KYBOS_INLINE Interval<T> values() const { return positive_values<T>(sigma); }
  KYBOS_INLINE RayleighFormula<double> widened() const { return {double{sigma}}; }
};

template <class T>
struct TriangularFormula {
  T low, mode, high;
  T unit = is_finite(high - low) ? 1 : 2;  // in which the width is finite
  T start = in_units(low), end = in_units(high);
  T rising = low == high ? 0 : (in_units(mode) - start) / (end - start);
  T falling = low == high ? 1 : (end - in_units(mode)) / (end - start);

  KYBOS_INLINE T in_units(T x) const { return unit == 1 ? x : settled(x / 2); }

  template <class Level, class V = typename Level::V>
  KYBOS_INLINE V quantile(const Level& u) const {
    const auto left = u.lower() < V(rising);
    const V way = square_root(where(left, u.lower() * V(rising), u.upper() * V(falling)));
    // The way from the far end is 1 - way, which is worked out so that it does not cancel.
    const V rest =
        where(left, fused(u.upper(), V(rising), V(falling)), fused(u.lower(), V(falling), V(rising))) /
        (way + V(1));
    const V from_low = where(left, way, rest);
    const V from_high = where(left, rest, way);
    const auto lower = from_low < from_high;
    const V x = fused(where(lower, from_low, -from_high), V(end - start), where(lower, V(start), V(end)));
    return product(x, V(unit));
  }

  KYBOS_INLINE Interval<T> values() const { return {low, high}; }
  KYBOS_INLINE TriangularFormula<double> widened() const { return {double{low}, double{mode}, double{high}}; }
};

/// The logarithm of x is a cut exponential, which starts from the end where it is densest.
template <class T>
struct PowerLawFormula {
  T exponent, low, high;
  bool from_top = exponent >= -1;
  /// |exponent + 1|, or for the log-uniform law so little that it changes nothing.
  double rate = exponent == -1 ? (sizeof(T) == 4 ? 0x1p-50 : 0x1p-80) : absolute(double{exponent} + 1);
  T power = static_cast<T>((from_top ? -1 : 1) / rate);
  CutExponential<T> cut{low == high ? 0 : product(rate, log_ratio(double{high}, double{low}))};

  template <class Level, class V = typename Level::V>
  KYBOS_INLINE V quantile(const Level& u) const {
    return scaled_exp(product(cut(u, from_top), V(power)), V(from_top ? high : low));
  }

  KYBOS_INLINE Interval<T> values() const { return {smaller(larger(low, Format<T>::least), high), high}; }
  KYBOS_INLINE PowerLawFormula<double> widened() const {
    return {double{exponent}, double{low}, double{high}};
  }
};

template <class T>
using Inverses =
    List<Inverse<Shifted<StandardLaplace, T>>, Inverse<Shifted<StandardLogistic, T>>,
         Inverse<Shifted<StandardGumbel, T>>, Inverse<Shifted<StandardCauchy, T>>,
         Inverse<Powered<MirroredGumbel, T>>, Inverse<Powered<StandardGumbel, T>>,
         Inverse<Powered<StandardExponential, T>>, Inverse<LogNormalFormula<T>>, Inverse<RayleighFormula<T>>,
         Inverse<TriangularFormula<T>>, Inverse<PowerLawFormula<T>>>;

}  // namespace kybos::detail
