// The recipes of the tabulated and the vector-valued distributions. They point to their parameters, and
// src/vector/vectors-inl.hpp has their kernels. Nothing here uses Kokkos.
#pragma once

#include <kybos/distribution/detail/formulas/piece.hpp>

namespace kybos::detail {

/// The index that a weighted draw picks from a few: the number of later indices whose first draw it has
/// reached.
struct CategoryRecipe {
  using Result = u64;
  static constexpr int field_bits = 53;
  const u64* first_draws;
  int count;

  template <class Bits>
  KYBOS_INLINE Bits operator()(Bits k) const {
    Bits index(static_cast<u64>(count));
    for (int i = 0; i < count; ++i) index = index - shift_right<63>(k - Bits(first_draws[i]));
    return index;
  }
};

/// The points of a tabulated density, for draws whose pieces are known.
template <class T, bool Linear>
struct PieceRecipe {
  using Result = T;
  /// This many more valid pieces must follow the last draw's.
  static constexpr int overshoot = 32;
  const Knot* knots;
  const u32* pieces;
};

/// A kernel's values are the components of whole draws.
template <class T>
struct NormalVectorRecipe {
  using Result = T;
  static constexpr int most = 4096;
  int dimension;
  const T* mean;
  const T* factor;  // by columns
};

/// Turns whole rows of standard normals into draws, in place. It reads no bits.
template <class T>
struct CorrelatingRecipe : NormalVectorRecipe<T> {
  static constexpr int least_dimension = 64;
  static constexpr int most_rows = 32;
};

}  // namespace kybos::detail
