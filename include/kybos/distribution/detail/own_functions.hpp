// What the distributions that are made from a user's function share.
#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/core/errors.hpp>
#include <kybos/distribution/detail/recipes.hpp>

namespace kybos::detail {

/// Whether a function's parameter holds every T. It is false for a generic function.
template <class F, class T>
concept TakesWhole = requires(const F& function, T argument) { function({argument}); };

/// The type of a function's parameter, or Generic if any will do.
template <class F, class Generic>
using ArgumentOf = std::conditional_t<
    TakesWhole<F, double>, double,
    std::conditional_t<
        TakesWhole<F, float>, float,
        std::conditional_t<TakesWhole<F, i64>, i64, std::conditional_t<TakesWhole<F, int>, int, Generic>>>>;

template <class F, class Argument>
using ResultOf = std::remove_cvref_t<decltype(std::declval<const F&>()(std::declval<const Argument&>()))>;

template <class D>
concept HasDensity =
    requires(const D& distribution, const typename D::result_type& x) { distribution.pdf(x); };

/// A user's type may lack a logpdf.
KYBOS_ALLOW_HOST_TYPES
template <HasDensity D>
KYBOS_FUNCTION double log_density(const D& distribution, const typename D::result_type& x) {
  if constexpr (requires { distribution.logpdf(x); }) {
    return static_cast<double>(distribution.logpdf(x));
  } else {
    return Kokkos::log(static_cast<double>(distribution.pdf(x)));
  }
}

/// The open uniform that a draw of a T inverts. In the outermost 2^-15 of a float's draws, it gets 29 more
/// bits.
template <class T>
struct InvertedUniform {
  static constexpr int bits =
      Format<std::conditional_t<std::is_same_v<T, float>, float, double>>::fraction_bits;

  template <class Source>
  KYBOS_INLINE static double read(Source& source) {
    const u64 k = source.take(bits);
    if constexpr (std::is_same_v<T, float>) {
      if (!is_outer_cell(static_cast<u32>(k))) [[likely]] {
        return static_cast<double>(open_unit(static_cast<u32>(k)));
      }
      return open_unit(k << refining_bits | source.take(refining_bits));
    } else {
      return open_unit(k);
    }
  }
};

}  // namespace kybos::detail
