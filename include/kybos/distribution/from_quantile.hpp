// A user's distribution, given by its quantile function.
//
// A draw is the function's value at an open uniform of 52 bits. For a float it has 23, and 29 more from the
// private stream in the outermost 2^-15 of the draws, so that the tails reach as far as a double's.
#pragma once

#include <kybos/distribution/detail/own_functions.hpp>

namespace kybos {

/// Write FromQuantile(function). The function takes u as a double, and its result's type is the draws'.
template <class Quantile>
class FromQuantile {
  static_assert(std::is_invocable_v<const Quantile&, double> &&
                    std::is_same_v<detail::ArgumentOf<Quantile, double>, double>,
                "kybos::FromQuantile: the function must take u as a double, even if it returns a float: a "
                "float cannot hold a u far in the upper tail");

 public:
  using result_type = detail::ResultOf<Quantile, double>;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION explicit FromQuantile(Quantile function) : quantile_(function) {}

  KYBOS_INLINE static constexpr int bits() { return Level::bits; }

  KYBOS_ALLOW_HOST_TYPES
  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    if constexpr (detail::Real<result_type>) {
      using F = detail::Format<result_type>;
      return detail::clamp(at(Level::read(source)), -F::max, F::max);
    } else {
      return at(Level::read(source));
    }
  }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION result_type quantile(double u) const {
    detail::probability_parameter("FromQuantile", "u", u);
    return at(u);
  }

 private:
  using Level = detail::InvertedUniform<result_type>;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE result_type at(double u) const {
    result_type x = quantile_(u);
    if constexpr (detail::Real<result_type>)
      detail::require(!Kokkos::isnan(x), "FromQuantile", "u", u, "the function gives NaN there");
    return x;
  }

  Quantile quantile_;
};

}  // namespace kybos
