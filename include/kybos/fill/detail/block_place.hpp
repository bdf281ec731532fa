// The arguments of a Block, and where they put a View's cells.
#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/core/detail/shape.hpp>
#include <kybos/core/errors.hpp>
#include <kybos/fill/outside.hpp>

#include <string>
#include <utility>

namespace kybos::detail {

template <class Value, class T>
concept StandsFor = (Integer<T> && Integer<Value>) || std::is_same_v<Value, T>;

/// A value for each dimension. Unlike an array, it takes a braced list of mixed integer types.
template <class T>
struct PerDimension {
  int rank = 0;
  T values[max_rank]{};

  template <StandsFor<T> First, StandsFor<T>... More>
  KYBOS_FUNCTION PerDimension(First first, More... more) {  // NOLINT(*-explicit-*)
    static_assert(sizeof...(More) < max_rank, "kybos::Block: a View has at most 8 dimensions");
    add(first);
    (add(more), ...);
  }

  template <StandsFor<T> Value, std::size_t N>
  KYBOS_FUNCTION PerDimension(const Value (&array)[N]) {  // NOLINT(*-explicit-*)
    for (const Value value : array) add(value);
  }

  /// Not a View, which may be strided or on a device.
  KYBOS_ALLOW_HOST_TYPES
  template <class List>
    requires(!AnyView<List> &&
             StandsFor<std::remove_cvref_t<decltype(*std::declval<const List&>().data())>, T>)
  KYBOS_FUNCTION PerDimension(const List& list) {  // NOLINT(*-explicit-*)
    for (std::size_t r = 0; r < list.size(); ++r) add(list.data()[r]);
  }

 private:
  template <class Value>
  KYBOS_FUNCTION void add(Value value) {
    if (rank == max_rank) fail("Block", "a View has at most 8 dimensions");
    if constexpr (Integer<T>)
      require(fits<T>(value), "Block", "an extent or origin", value, "it must fit a signed 64-bit integer");
    values[rank++] = static_cast<T>(value);
  }
};

/// The cells that a fill writes along one dimension of a View.
struct Cells {
  i64 skipped, count;
  u64 start;  // the global index of the first
};

/// An OffsetView's begin, else 0.
template <class V>
KYBOS_INLINE i64 first_index([[maybe_unused]] const V& view, [[maybe_unused]] int r) {
  if constexpr (requires { view.begins(); }) {
    return view.begin(r);
  } else {
    return 0;
  }
}

/// Places `count` > 0 cells from global index `first` on, along dimension r.
KYBOS_FUNCTION Cells place_cells(int r, int128_t first, i64 count, i64 extent, Outside outside) {
  const int128_t end = first + count;
  if (first >= 0 && end <= extent) return {0, count, static_cast<u64>(first)};
  if (outside == Outside::untouched) {
    const auto start = larger<int128_t>(first, 0);
    const int128_t kept = smaller<int128_t>(end, extent) - start;
    if (kept <= 0) return {0, 0, 0};
    return {static_cast<i64>(start - first), static_cast<i64>(kept), static_cast<u64>(start)};
  }
  if (outside != Outside::periodic || extent == 0) {
    const int128_t index = first < 0 ? first : end - 1;
    KOKKOS_IF_ON_HOST(
        (fail("rand_fill", ("a cell's global index in dimension " + std::to_string(r)).c_str(), index,
              ("the global extent there is " + std::to_string(extent) +
               (extent > 0 ? "; for ghost cells, pass Outside::periodic or Outside::untouched" : ""))
                  .c_str());))
    KOKKOS_IF_ON_DEVICE(
        (fail_at("rand_fill", "a cell's global index", r, index, "it must be inside the global array");))
  }
  return {0, count, static_cast<u64>((first % extent + extent) % extent)};
}

}  // namespace kybos::detail
