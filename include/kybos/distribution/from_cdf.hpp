// A user's distribution, given by its distribution function alone.
//
// A draw is the least x with cdf(x) >= u, for the u of FromQuantile. The search is exact to the last
// representable value, so a jump of the function is a point with that probability.
#pragma once

#include <kybos/distribution/detail/own_functions.hpp>
#include <kybos/math/generalised_inverse.hpp>

namespace kybos {

/// Write FromCdf(function), or FromCdf(function, low, high) if the values lie in [low, high]. The draws have
/// the type of the function's parameter; for a generic function, that of the bounds.
template <class Cdf, class T = detail::ArgumentOf<Cdf, double>>
class FromCdf {
  static_assert(detail::Real<T> || (detail::Integer<T> && std::numeric_limits<T>::digits < 64),
                "kybos::FromCdf: the values must be float, double, or integers that std::int64_t holds");
  static_assert(
      detail::TakesWhole<Cdf, int> || !detail::TakesWhole<Cdf, bool>,
      "kybos::FromCdf: the function's parameter must be a float, a double, an int or a std::int64_t");
  static_assert(std::is_invocable_r_v<double, const Cdf&, T>,
                "kybos::FromCdf: the function must take a value and return a probability");

  using Searched = std::conditional_t<detail::Real<T>, T, std::int64_t>;
  using Level = detail::InvertedUniform<T>;
  static constexpr T least = std::numeric_limits<T>::lowest();
  static constexpr T most = std::numeric_limits<T>::max();
  static constexpr T unbounded = detail::Real<T> ? std::numeric_limits<T>::infinity() : most;

 public:
  using result_type = T;

  /// Over all values of T.
  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION explicit FromCdf(Cdf function) : cdf_(function) {}

  /// Real bounds may be infinite. What the function puts below `low` or above `high` falls on that bound.
  KYBOS_ALLOW_HOST_TYPES
  template <class Low, class High = T>
  KYBOS_FUNCTION FromCdf(Cdf function, Low low, High high = unbounded)
      : cdf_(function), low_(bound("low", low)), high_(bound("high", high)) {
    detail::require(low_ <= most, "FromCdf", "low", low_, "it must be finite or -infinity");
    detail::require(high_ >= least, "FromCdf", "high", high_, "it must be finite or infinity");
    detail::require(low_ <= high_, "FromCdf", "high", high_, "it must not be below low");
  }

  KYBOS_INLINE static constexpr int bits() { return Level::bits; }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    return inverse(Level::read(source));
  }

  KYBOS_FUNCTION double cdf(T x) const {
    if constexpr (detail::Real<T>) {
      if (Kokkos::isnan(x)) return static_cast<double>(x);
    }
    if (x >= high_) return 1;
    return x < low_ || x < least ? 0 : detail::clamp(at(x), 0.0, 1.0);
  }

  /// 0 and 1 give the bounds.
  KYBOS_FUNCTION T quantile(double u) const {
    detail::probability_parameter("FromCdf", "u", u);
    return u == 0 ? low_ : u == 1 ? high_ : inverse(u);
  }

  KYBOS_FUNCTION double pmf(T k) const
    requires detail::Integer<T>
  {
    return cdf(k) - (k > low_ ? cdf(static_cast<T>(k - 1)) : 0);
  }

  KYBOS_FUNCTION double logpmf(T k) const
    requires detail::Integer<T>
  {
    return Kokkos::log(pmf(k));
  }

 private:
  template <class Given>
  KYBOS_FUNCTION static T bound([[maybe_unused]] const char* name, Given value) {
    if constexpr (detail::Integer<T>) {
      static_assert(detail::Integer<Given>, "kybos::FromCdf: a function of an integer needs integer bounds");
      detail::require(detail::fits<T>(value), "FromCdf", name, value,
                      "the function's parameter cannot hold it");
    }
    return static_cast<T>(value);
  }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE double at(T x) const {
    const auto value = static_cast<double>(cdf_(x));
    detail::require(!Kokkos::isnan(value), "FromCdf", "x", x, "the function gives NaN there");
    return value;
  }

  KYBOS_FUNCTION T inverse(double u) const {
    const auto function = [this](Searched x) { return at(static_cast<T>(x)); };
    const Searched low = detail::larger(low_, T{least});
    const Searched high = detail::smaller(high_, T{most});
    return static_cast<T>(detail::generalised_inverse(function, u, low, high, low == least ? 0 : low, 0));
  }

  Cdf cdf_;
  T low_ = detail::Real<T> ? static_cast<T>(-unbounded) : least;
  T high_ = unbounded;
};

template <class Cdf, class Low>
FromCdf(Cdf, Low) -> FromCdf<Cdf, detail::ArgumentOf<Cdf, Low>>;

template <class Cdf, class Low, class High>
FromCdf(Cdf, Low, High) -> FromCdf<Cdf, detail::ArgumentOf<Cdf, std::common_type_t<Low, High>>>;

}  // namespace kybos
