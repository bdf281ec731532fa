// The standard normal quantile of u = (2k + 1) / 2^(bits + 1), with the same bits everywhere, within 4 ulp.
//
// With v = 2u - 1 and y = 1 - v^2, the quantile is v P(y), and P is smooth except at y = 0. Each binade of y
// is cut in two, and each half has a row of the table: P = c + r N(r) / D(r), in the offset r from the half's
// middle. So one formula serves the centre and the tails, with no logarithm or root. The first 16 rows take
// all but 2^-9 of the draws, and fit in vector registers.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/math/detail/normal_table.hpp>
#include <kybos/math/unit.hpp>

namespace kybos::detail {

template <class Bits>
struct NormalCell {
  using V = decltype(as_real(Bits()));
  V v;
  V offset;  // from the middle of the row, within 1/4
  Bits row;
};

/// y = 1 - v^2 is at most 1, and within the table's rows.
template <class V>
KYBOS_INLINE auto normal_cell(V v, V y) {
  using T = Lane<V>;
  using F = Format<T>;
  using Bits = decltype(as_bits(v));
  const Bits depth = Bits(F::one_bits) - as_bits(y);
  return NormalCell<Bits>{v, as_real((depth & Bits(F::fraction_mask / 2)) | Bits(F::one_bits)) - V(T{1.25}),
                          shift_right<F::fraction_bits - 1>(depth)};
}

/// k has 23 bits in 32-bit lanes, or 52 in 64-bit ones.
template <class Bits>
KYBOS_INLINE NormalCell<Bits> normal_cell(Bits k) {
  const auto v = centred_unit(k);
  return normal_cell(v, fused(-v, v, decltype(v)(1)));
}

/// `row[j]` is coefficient j of the cell's row: N[0], D[0], N[1], D[1], and so on, then c. D leads with 1.
template <class Bits, class Row>
KYBOS_INLINE auto inverse_normal(const NormalCell<Bits>& cell, const Row& row) {
  constexpr int degree = NormalTable<RealLane<Bits>>::degree;
  const auto r = cell.offset;
  auto top = row[2 * degree - 2];
  auto bottom = r + row[2 * degree - 1];
  KYBOS_UNROLL
  for (int j = degree - 2; j >= 0; --j) {
    top = fused(top, r, row[2 * j]);
    bottom = fused(bottom, r, row[2 * j + 1]);
  }
  return product(cell.v, fused(top / bottom, r, row[2 * degree]));
}

template <OneOf<u32, u64> Bits>
KYBOS_INLINE RealLane<Bits> inverse_normal(const NormalCell<Bits>& cell) {
  return inverse_normal(cell, NormalTable<RealLane<Bits>>::data()[cell.row]);
}

/// For a float, k must not be an outer cell.
template <OneOf<u32, u64> Bits>
KYBOS_INLINE RealLane<Bits> inverse_normal(Bits k) {
  return inverse_normal(normal_cell(k));
}

}  // namespace kybos::detail
