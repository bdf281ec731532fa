// Draws a sparse sign matrix. A *line* is a column or row with k nonzeros, and a *place* is a position in
// one.
#pragma once

#include <kybos/distribution/bits.hpp>
#include <kybos/distribution/detail/offsets.hpp>
#include <kybos/generator/stateful_rng.hpp>
#include <kybos/sampling/detail/order.hpp>

namespace kybos::detail {

template <class Ordinal, Integer T>
i64 checked_extent(const char* call, const char* name, T extent) {
  static_cast<void>(count_parameter(call, name, extent));
  require(fits<Ordinal>(extent), call, name, extent, "the matrix's ordinal type cannot hold it");
  return static_cast<i64>(extent);
}

struct SketchShape {
  i64 lines, places;
  int k;

  template <class Offset, Integer Count>
  static SketchShape checked(const char* call, i64 lines, i64 places, Count k) {
    require(k >= 1 && fits<int>(k) && static_cast<int>(k) <= 1024, call, "k", k, "it must be from 1 to 1024");
    require(static_cast<i64>(k) <= places, call, "k", k, "it must not pass the sketch's size");
    require(places <= i64{1} << 32, call, "the sketch's size", places, "it must be at most 2^32");
    const u128 size = u128{static_cast<u64>(lines)} * u128{static_cast<unsigned>(k)};
    require(fits<Offset>(size), call, "the number of nonzeros", size,
            "the matrix's size type cannot hold it");
    require(size <= u64{max_population} &&
                u128{static_cast<u64>(lines)} * u128{static_cast<u64>(places)} >> 62 == 0,
            call, "the number of nonzeros", size, "it must be at most 2^40, among fewer than 2^62 elements");
    return {lines, places, static_cast<int>(k)};
  }

  KYBOS_INLINE i64 size() const { return lines * k; }

  /// Of a line: k offsets, and then k signs.
  KYBOS_INLINE int bits() const { return 65 * k; }
};

template <class Value, class Ordinal, class Offset>
struct SparseArrays {
  Value* values;
  Ordinal* entries;
  Offset* offsets;
  Value magnitude;

  KYBOS_INLINE Value signed_by(bool negative) const { return negative ? -magnitude : magnitude; }
};

/// Lists a line's places in ascending order, by Floyd's method.
template <class G, class T>
KYBOS_INLINE void draw_places(StatefulRNG<G>& cursor, const SketchShape& shape, T* list) {
  for (int count = 0; count < shape.k; ++count) {
    const auto top = static_cast<u32>(shape.places - shape.k + count);
    auto place = static_cast<T>(cursor(Offsets<u32>{top}));
    bool taken = false;
    for (int j = 0; j < count; ++j) taken |= list[j] == place;
    if (taken) place = static_cast<T>(top);
    for (int j = 0; j < count; ++j) {
      const T other = list[j];
      list[j] = smaller(other, place);
      place = larger(other, place);
    }
    list[count] = place;
  }
}

/// Calls sign(line, index, is_negative) for each nonzero, once its place is at that index.
template <class G, class T, class Sign>
KYBOS_INLINE void draw_lines(const G& rng, const SketchShape& shape, i64 first, i64 last, T* places,
                             const Sign& sign) {
  StatefulRNG cursor(Access::forward(rng, bit_count(static_cast<u64>(first), shape.bits())));
  for (i64 line = first; line < last; ++line) {
    draw_places(cursor, shape, places + line * shape.k);
    for (int j = 0; j < shape.k; ++j) sign(line, line * shape.k + j, cursor(Bits<bool>()));
  }
}

template <class G, class Out>
struct SketchRows {
  G rng;
  SketchShape shape;
  Out out;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (i64 line = first; line < last; ++line)
      out.offsets[line] = static_cast<ElementOf<decltype(out.offsets)>>(line * shape.k);
    draw_lines(rng, shape, first, smaller(last, shape.lines), out.entries,
               [&](i64 /*line*/, i64 index, bool negative) { out.values[index] = out.signed_by(negative); });
  }
};

template <class Exec, class G, class Out>
void write_rows(Crew<Exec>& crew, const G& rng, const SketchShape& shape, const Out& out) {
  crew.for_runs(crew.runs(shape.lines + 1, 1024), SketchRows<G, Out>{rng, shape, out});
}

/// A nonzero's key rises with its place and then its line, is spread evenly, and ends in its sign. So
/// ordering the keys transposes the lines.
struct SketchKeys {
  u64* keys;
  u64 place_step, line_step;

  KYBOS_INLINE u64 operator()(i64 i) const { return keys[i]; }

  template <class T, class IndexOf>
  KYBOS_FUNCTION void settle(T* items, i64 count, const IndexOf& index_of) const {
    sort_few(items, count, [&](T a, T b) { return keys[index_of(a)] < keys[index_of(b)]; });
  }
};

template <class G>
struct DrawSketchKeys {
  G rng;
  SketchShape shape;
  SketchKeys out;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    draw_lines(rng, shape, first, last, out.keys, [&](i64 line, i64 index, bool negative) {
      out.keys[index] = out.keys[index] * out.place_step + static_cast<u64>(line) * out.line_step + negative;
    });
  }
};

template <class Out, class Order>
struct SketchColumns {
  SketchShape shape;
  SketchKeys keys;
  Order order;
  Out out;

  /// The first indices are the nonzeros', and the rest the offsets'.
  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (; first < smaller(last, shape.size()); ++first) {
      const auto index = static_cast<i64>(order[first]);
      out.entries[first] = static_cast<ElementOf<decltype(out.entries)>>(index / shape.k);
      out.values[first] = out.signed_by((keys(index) & 1) != 0);
    }
    for (i64 row = first - shape.size(); row < last - shape.size(); ++row) {
      const u64 least = static_cast<u64>(row) * keys.place_step;
      out.offsets[row] = static_cast<ElementOf<decltype(out.offsets)>>(
          first_where(0, shape.size(), [&](i64 j) { return keys(static_cast<i64>(order[j])) >= least; }));
    }
  }
};

template <class Exec, class G, class Out>
void write_columns(Crew<Exec>& crew, const G& rng, const SketchShape& shape, const Out& out) {
  const u64 place_step = ~u64{0} / static_cast<u64>(shape.places) / 2 * 2;
  const SketchKeys keys{crew.template take<u64>(shape.size()), place_step,
                        place_step / static_cast<u64>(larger<i64>(shape.lines, 1)) / 2 * 2};
  crew.for_runs(crew.runs(shape.lines, 1024), DrawSketchKeys<G>{rng, shape, keys});
  const auto order = whole_order(crew, keys, {shape.size()});
  crew.for_runs(crew.runs(shape.size() + shape.places + 1),
                SketchColumns<Out, std::remove_const_t<decltype(order)>>{shape, keys, order, out});
}

}  // namespace kybos::detail
