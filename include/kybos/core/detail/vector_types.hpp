// The two kinds of distribution whose draws are vectors.
#pragma once

#include <kybos/core/concepts.hpp>

namespace kybos::detail {

/// The result_type of a distribution whose dimension() is chosen at run time. No value can hold such a draw,
/// so it writes to a row, in `sample(source, row)`.
template <class T>
struct IntoRowsOf {};

template <class Result>
struct VectorTraits {
  using Component = void;
};

template <class T, std::size_t N>
struct VectorTraits<Kokkos::Array<T, N>> {
  using Component = T;
  static constexpr int dimension = static_cast<int>(N);
};

template <class T>
struct VectorTraits<IntoRowsOf<T>> {
  using Component = T;
};

template <class D>
using ComponentOf = typename VectorTraits<typename D::result_type>::Component;

template <class D>
concept FixedDimension = requires { VectorTraits<typename D::result_type>::dimension; };

template <class D>
KYBOS_INLINE int dimension_of([[maybe_unused]] const D& distribution) {
  if constexpr (FixedDimension<D>) {
    return VectorTraits<typename D::result_type>::dimension;
  } else {
    return distribution.dimension();
  }
}

/// Stands for an int that the compiler should know, so that one formula serves both kinds.
template <int N>
struct Known {
  KYBOS_INLINE constexpr operator int() const { return N; }  // NOLINT(*-explicit-*)
};

}  // namespace kybos::detail
