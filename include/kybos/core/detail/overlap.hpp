// Whether two arrays share memory.
#pragma once

#include <kybos/core/detail/shape.hpp>

#include <cstdint>

namespace kybos::detail {

/// The bytes from an array's first element to the end of its last, leaving out the dimensions that step by a
/// multiple of `period` bytes. A period of 0 leaves out none.
template <class T, int R>
KYBOS_FUNCTION i64 reach(const Elements<T, R>& array, i64 period) {
  constexpr i64 size = sizeof(T);
  i64 bytes = size;
  for (int r = 0; r < R && r < array.shape.rank; ++r) {
    const i64 step = array.shape.strides[r] * size;
    if (period == 0 || step % period != 0) bytes += (array.shape.extents[r] - 1) * step;
  }
  return bytes;
}

/// Whether one of a's strides interleaves the two arrays, as the rows of a matrix interleave its columns.
/// b starts `gap` bytes after a.
template <class T, int R, class B>
KYBOS_FUNCTION bool interleaved(const Elements<T, R>& a, const B& b, i64 gap) {
  for (int r = 0; r < R && r < a.shape.rank; ++r) {
    const i64 period = a.shape.strides[r] * static_cast<i64>(sizeof(T));
    if (period == 0) continue;
    const i64 phase = (gap % period + period) % period;
    if (reach(a, period) <= phase && phase + reach(b, period) <= period) return true;
  }
  return false;
}

/// Exact for subviews of one parent. Unrelated strides over the same bytes count as overlapping.
template <class A, class B>
KYBOS_FUNCTION bool overlap(const A& a, const B& b) {
  if (a.size() == 0 || b.size() == 0) return false;
  const auto gap =
      static_cast<i64>(reinterpret_cast<std::uintptr_t>(b.data) - reinterpret_cast<std::uintptr_t>(a.data));
  if (gap >= reach(a, 0) || -gap >= reach(b, 0)) return false;
  return !interleaved(a, b, gap) && !interleaved(b, a, -gap);
}

KYBOS_FUNCTION i64 greatest_common_divisor(i64 a, i64 b) {
  while (b != 0) {
    const i64 rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

/// Whether strides make several of an array's elements one. It misses that only where three or more
/// dimensions conspire, in an array with gaps.
template <class T, int R>
KYBOS_FUNCTION bool repeats_elements(const Elements<T, R>& array) {
  const Shape<R>& shape = array.shape;
  if (shape.size == 0) return false;
  for (int a = 0; a < R && a < shape.rank; ++a) {
    if (shape.strides[a] == 0) return true;
    for (int b = 0; b < a; ++b) {
      const i64 common = greatest_common_divisor(shape.strides[a], shape.strides[b]);
      if (shape.strides[b] < common * shape.extents[a] && shape.strides[a] < common * shape.extents[b])
        return true;
    }
  }
  return reach(array, 0) < shape.size * i64{sizeof(T)};
}

}  // namespace kybos::detail
