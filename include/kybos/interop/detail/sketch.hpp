// Draws a sparse sign matrix. A *line* is a column or row with k nonzeros, and a *place* is a position in
// one.
#pragma once

#include <kybos/distribution/detail/offsets.hpp>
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

  /// With no branch, which would fail half of the time.
  KYBOS_INLINE Value signed_by(u64 negative) const {
    return magnitude * static_cast<Value>(static_cast<float>(1 - 2 * static_cast<int>(negative)));
  }
};

/// Lists a line's places in ascending order, by Floyd's method.
template <class Reader, class T>
KYBOS_INLINE void draw_places(Reader& reader, const SketchShape& shape, T* list) {
  for (int count = 0; count < shape.k; ++count) {
    const auto top = static_cast<u32>(shape.places - shape.k + count);
    auto place = static_cast<T>(Offsets<u32>{top}.sample(reader));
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

template <class Reader, class T, class Sign>
KYBOS_INLINE void read_lines(Reader reader, const SketchShape shape, i64 first, i64 last, T* places,
                             const Sign& sign) {
  for (i64 line = first; line < last; ++line) {
    draw_places(reader, shape, places + line * shape.k);
    for (int j = 0; j < shape.k;) {
      int left = smaller(shape.k - j, 64);
      for (const u64 signs = reader.take(left); left > 0; ++j)
        sign(line, line * shape.k + j, signs >> --left & 1);
    }
  }
}

/// Calls sign(line, index, 1 for minus) for each nonzero, once its place is at that index.
template <class G, class T, class Sign>
KYBOS_INLINE void draw_lines(const G& rng, const SketchShape& shape, i64 first, i64 last, T* places,
                             const Sign& sign) {
  const auto start = [&] { return Access::forward(rng, bit_count(static_cast<u64>(first), shape.bits())); };
  if constexpr (always_device_shaped || compiling_device_code) {
    read_lines(BitReader(start()), shape, first, last, places, sign);
  } else {
    KOKKOS_IF_ON_HOST((ChunkBuffer buffer; while (first < last) {
      const i64 count = smaller<i64>(last - first, (chunk_bits - G::Core::block_bits) / shape.bits());
      read_lines(buffer.write(start(), static_cast<int>(count) * shape.bits(), {}), shape, first,
                 first + count, places, sign);
      first += count;
    }))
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
    draw_lines(
        rng, shape, first, smaller(last, shape.lines), out.entries,
        [to = out](i64 /*line*/, i64 index, u64 negative) { to.values[index] = to.signed_by(negative); });
  }
};

template <class Exec, class G, class Out>
void write_rows(Crew<Exec>& crew, const G& rng, const SketchShape& shape, const Out& out) {
  crew.for_runs(crew.runs(shape.lines + 1, 1024), SketchRows<G, Out>{rng, shape, out});
}

}  // namespace kybos::detail
