// The front of the host's compiled ordering, src/order/. Nothing here uses Kokkos.
#pragma once

#include <kybos/core/detail/function_ref.hpp>
#include <kybos/sampling/detail/segments.hpp>

#include <cstring>
#include <span>

namespace kybos::detail {

/// A Crew, for compiled code.
struct HostCrew {
  i64 workers;
  FunctionRef<void(i64 parts, FunctionRef<void(i64 part)> work)> run;
  FunctionRef<void*(i64 bytes)> take;
};

/// A stretch of the order that is short enough for one core's cache. Each word names an element.
struct Leaf {
  i64 first = 0, count = 0;
  u32* words = nullptr;
  u32 slot_mask = 0;
  /// If null, the elements are those from `first` on. Else each slot has a record, which starts with its
  /// index.
  const char* records = nullptr;
  i64 record_size = 0;
  u64 index_mask = 0;

  i64 near_index(u32 word) const { return first + (word & slot_mask); }

  i64 recorded_index(u32 word, i64 size) const {
    u64 head = 0;
    std::memcpy(&head, records + (word & slot_mask) * size, sizeof head);
    return static_cast<i64>(head & index_mask);
  }

  i64 index(u32 word) const {
    return records != nullptr ? recorded_index(word, record_size) : near_index(word);
  }
};

/// The rows of an array of trivially copyable elements. Each is a number of contiguous pieces. Lengths count
/// bytes.
struct RawRows {
  char* data;
  i64 stride;
  i64 piece_size;
  Shape<max_rank> pieces;
  /// Where the old rows are.
  const char* source = data;
  i64 source_stride = stride;
};

/// Wider rows gain nothing from travelling with their keys.
inline constexpr i64 max_carried_bytes = 256;

/// The most keys that are asked for at once. The vector loops make this many with none left over.
inline constexpr int key_chunk = 1920;

/// What to order, and what to do with the order: move `rows`, or if there are none, `deliver` it.
struct Ordering {
  Segments segments;
  /// Leaves after this many places may be left out.
  i64 wanted;
  /// Any keys that are spread about evenly, and whose order `settle` keeps.
  FunctionRef<void(i64 first, int count, u64* keys)> write_keys;
  /// Orders some of a leaf's words, whose leading key bits tie.
  FunctionRef<void(const Leaf& leaf, u32* words, i64 count)> settle;
  FunctionRef<void(const Leaf& leaf)> deliver;
  std::span<const RawRows> rows;
};

/// It takes all its memory before the first write. A team's threads all call it.
void order_on_host(const HostCrew& crew, const Ordering& ordering);

}  // namespace kybos::detail
