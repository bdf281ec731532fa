// Puts the rows of several arrays in one order.
#pragma once

#include <kybos/sampling/detail/arrays.hpp>
#include <kybos/sampling/detail/leaf_rows.hpp>
#include <kybos/sampling/detail/stream_keys.hpp>

namespace kybos::detail {

/// Element c of row i is data[rows.offset(i) + columns.offset(c)].
template <class T, int RowRank, int ColumnRank>
struct Rows {
  using Item = T;
  T* data;
  Shape<RowRank> rows;
  Shape<ColumnRank> columns;

  KYBOS_INLINE i64 count() const { return rows.size; }
  KYBOS_INLINE i64 row_bytes() const { return columns.size * i64{sizeof(T)}; }
  KYBOS_INLINE bool lie_by_columns() const {
    return columns.size == 1 || rows.strides[0] < columns.strides[0];
  }
  KYBOS_INLINE T& operator()(i64 row, i64 column) const {
    return data[rows.offset(row) + columns.offset(column)];
  }
  KYBOS_INLINE Elements<T, ColumnRank> row(i64 i) const { return {data + rows.offset(i), columns}; }
};

/// Each element is a row.
template <class T, int Rank>
KYBOS_INLINE Rows<T, Rank, 1> singly(const Elements<T, Rank>& elements) {
  return {elements.data, elements.shape, {}};
}

/// The rows that a View's first index counts.
KYBOS_ALLOW_HOST_TYPES
template <class Given, class T, int Rank>
KYBOS_FUNCTION Rows<T, 1, Rank> rows_of(const Given& given, const Elements<T, Rank>& elements) {
  Rows<T, 1, Rank> rows{elements.data, {}, {}};
  if constexpr (AnyView<Given> && Rank > 1) {
    for (unsigned r = 0; r < static_cast<unsigned>(given.rank()); ++r) {
      const auto extent = static_cast<i64>(given.extent(r));
      const auto stride = static_cast<i64>(given.stride(r));
      r == 0 ? rows.rows.append(extent, stride) : rows.columns.append(extent, stride);
    }
    if (given.rank() == 0) rows.rows.append(elements.size(), 1);
  } else if constexpr (std::rank_v<Given> > 1) {
    constexpr i64 count = std::extent_v<Given>;
    rows.rows.append(count, elements.size() / count);
    rows.columns.append(elements.size() / count, 1);
  } else {
    rows.rows = elements.shape;
  }
  return rows;
}

template <class T, int RowRank, int ColumnRank>
RawRows raw_rows(const Rows<T, RowRank, ColumnRank>& rows) {
  constexpr i64 size = sizeof(T);
  const Shape<ColumnRank>& columns = rows.columns;
  RawRows raw{reinterpret_cast<char*>(rows.data), rows.rows.strides[0] * size, size, {}};
  for (int r = 0; r < ColumnRank && r < columns.rank; ++r) {
    if (r == columns.rank - 1 && columns.strides[r] == 1) {
      raw.piece_size *= columns.extents[r];
    } else {
      raw.pieces.append(columns.extents[r], columns.strides[r] * size);
    }
  }
  return raw;
}

/// Moves the rows to a buffer in their new order, or back from it.
template <class R, class Order>
struct MoveRows {
  using T = typename R::Item;
  R rows;
  Order order;
  T* buffer;
  bool back;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION void operator()(i64 first, i64 last) const noexcept {
    const MoveRows copy = *this;  // which the stores cannot alias
    const i64 width = rows.columns.size;
    if (rows.lie_by_columns()) {
      for (i64 c = 0; c < width; ++c) {
        for (i64 i = first; i < last; ++i) copy.move(i, c, copy.buffer + c * copy.rows.count() + i);
      }
    } else {
      for (i64 i = first; i < last; ++i) {
        for (i64 c = 0; c < width; ++c) copy.move(i, c, copy.buffer + i * width + c);
      }
    }
  }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE void move(i64 row, i64 column, T* held) const {
    if (back) {
      rows(row, column) = static_cast<T&&>(*held);
      held->~T();
    } else {
      new (held) T(static_cast<T&&>(rows(static_cast<i64>(order[row]), column)));
    }
  }
};

/// The same for a device, whose threads take single elements.
template <class R, class Order>
struct MoveElements {
  MoveRows<R, Order> job;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE void operator()(i64 first, i64 last) const noexcept {
    const bool by_columns = job.rows.lie_by_columns();
    const i64 length = by_columns ? job.rows.count() : job.rows.columns.size;
    for (i64 e = first; e < last; ++e) {
      const i64 line = e < length ? 0 : e / length;
      const i64 along = e - line * length;
      job.move(by_columns ? along : line, by_columns ? line : along, job.buffer + e);
    }
  }
};

/// Puts the old row order[i] at i. One buffer serves each array in turn.
template <class Exec, class Order, class... Each>
KYBOS_FUNCTION void apply_order(Crew<Exec>& crew, const Order& order, const Each&... each) {
  i64 bytes = 0;
  ((bytes = larger(bytes, each.count() * each.row_bytes())), ...);
  void* const buffer = crew.template take<char>(bytes);
  const auto move = [&]<class R>(const R& rows) {
    static_assert(alignof(typename R::Item) <= 64, "kybos: a shuffle's elements may be aligned to 64 bytes");
    auto* const items = static_cast<typename R::Item*>(buffer);
    for (int back = 0; back < 2; ++back) {
      const MoveRows<R, Order> job{rows, order, items, back == 1};
      if constexpr (Crew<Exec>::host_shaped || std::is_same_v<Exec, CallingThread>) {
        crew.for_runs(crew.runs(rows.count(), groups_of(8192, larger<i64>(rows.columns.size, 1))), job);
      } else {
        crew.for_runs(crew.runs(rows.count() * rows.columns.size), MoveElements<R, Order>{job});
      }
    }
  };
  (move(each), ...);
}

template <class Exec, class Keys, class... Each>
void carry_rows(Crew<Exec>& crew, const Keys& keys, const Segments& segments, const Each&... each) {
  const RawRows raw[] = {raw_rows(each)...};
  order_by_host(crew, keys, segments, segments.size, FunctionRef<void(const Leaf&)>(), raw);
}

template <class... Each>
inline constexpr bool are_plain_rows = (std::is_trivially_copyable_v<typename Each::Item> && ...);

/// Whether the rows are narrow enough to move as their keys are sorted.
template <class... Each>
KYBOS_INLINE bool are_carried(const Each&... each) {
  return (each.row_bytes() + ...) <= max_carried_bytes;
}

/// Puts the rows of each segment in the order of their keys.
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class Keys, class... Each>
KYBOS_FUNCTION void order_rows(Crew<Exec>& crew, const Keys& keys, const Segments& segments,
                               const Each&... each) {
  if (segments.longest < 2) return;
  if constexpr (!Instance<Exec>) {
    if (const FewInOrder few(crew, keys, segments); few.order() != nullptr)
      return apply_order(crew, few.order(), each...);
  }
  if constexpr (Tiled<Exec> && are_plain_rows<Each...>) {
    if (suits_tiles<Keys>(segments) && needs_no_deal(segments) && are_carried(each...))
      return finish_segments(crew, keys, segments, MoveInLeaf<Each...>(each...));
  }
  // A host carries the rows along with their keys, which spares it a cache miss for each.
  if constexpr (Crew<Exec>::host_shaped && are_plain_rows<Each...>) {
    if (((each.rows.rank == 1) && ...) && are_carried(each...)) {
      KOKKOS_IF_ON_HOST((carry_rows(crew, keys, segments, each...);))
      return;
    }
  }
  apply_order(crew, whole_order(crew, keys, segments), each...);
}

}  // namespace kybos::detail
