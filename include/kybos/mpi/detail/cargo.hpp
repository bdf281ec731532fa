// The rows of a source or a destination, as bytes with no padding. A cargo has these members:
//
//   i64 count(), bytes(); u64 widths()      its number of rows, and their size
//   void pack(i64 i, char* to)              of a source
//   void unpack(const char* from, i64 i)    of a destination
//   void copy(source, i64 from, i64 i)      the same, with no bytes between
#pragma once

#include <kybos/core/detail/aligned.hpp>
#include <kybos/mpi/detail/split.hpp>
#include <kybos/sampling/detail/row_arguments.hpp>

#include <cstring>

namespace kybos::detail {

template <class T>
KYBOS_INLINE void copy_bytes_of(void* to, const void* from) {
  static_assert(std::is_trivially_copyable_v<T>,
                "kybos::mpi: elements that travel between ranks must be trivially copyable");
#ifdef __CUDA_ARCH__  // which would else copy byte by byte
  constexpr std::size_t word = alignof(T) < 8 ? alignof(T) : 8;
  if ((reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from)) % word == 0) {
    store_aligned(to, load_aligned<Words<UnsignedOfSize<word>, sizeof(T) / word>>(from));
    return;
  }
#endif
  std::memcpy(to, from, sizeof(T));
}

template <class Cargo>
Side side_of(const Cargo& cargo) {
  return {cargo.count(), cargo.bytes(), cargo.widths()};
}

/// The global indices of a piece.
template <class T>
struct GlobalIndices {
  using Item = T;
  using memory_space = Kokkos::AnonymousSpace;
  i64 count, first = 0;

  KYBOS_INLINE i64 size() const { return count; }
  KYBOS_INLINE T operator[](i64 i) const { return static_cast<T>(first + i); }
};

/// A row is one element.
template <class Items>
struct ItemCargo {
  using T = std::remove_cvref_t<decltype(std::declval<const Items&>()[0])>;
  Items items;

  KYBOS_INLINE i64 count() const { return static_cast<i64>(items.size()); }
  KYBOS_INLINE static constexpr i64 bytes() { return sizeof(T); }
  static u64 widths() { return mixed(0, sizeof(T)); }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE void pack(i64 i, char* to) const {
    const T& item = items[i];
    copy_bytes_of<T>(to, &item);
  }

  KYBOS_INLINE void unpack(const char* from, i64 i) const { copy_bytes_of<T>(&items[i], from); }

  template <class Source>
  KYBOS_INLINE void copy(const Source& source, i64 from, i64 i) const {
    items[i] = source.items[from];
  }
};

/// Of an array, or of a population.
template <class Items>
auto item_cargo(const Items& items) {
  if constexpr (requires { typename Items::Element; }) {
    return ItemCargo<ElementsIn<Items>>{items.elements()};
  } else {
    return ItemCargo<Items>{items};
  }
}

struct NoCargo {
  KYBOS_INLINE static i64 bytes() { return 0; }
  static u64 widths() { return 0; }
  KYBOS_INLINE static void pack(i64 /*i*/, char* /*to*/) {}
  KYBOS_INLINE static void unpack(const char* /*from*/, i64 /*i*/) {}
  KYBOS_INLINE static void copy(NoCargo /*source*/, i64 /*from*/, i64 /*i*/) {}
};

/// A row is one of an array, and then one of each of the rest.
template <class R, class Rest>
struct RowCargo {
  using T = std::remove_const_t<typename R::Item>;
  R rows;
  Rest rest;

  KYBOS_INLINE i64 count() const { return rows.count(); }
  KYBOS_INLINE i64 bytes() const { return rows.row_bytes() + rest.bytes(); }
  u64 widths() const { return mixed(rest.widths(), static_cast<u64>(rows.row_bytes())); }

  KYBOS_INLINE void pack(i64 i, char* to) const {
    for (i64 c = 0; c < rows.columns.size; ++c) copy_bytes_of<T>(to + c * i64{sizeof(T)}, &rows(i, c));
    rest.pack(i, to + rows.row_bytes());
  }

  KYBOS_INLINE void unpack(const char* from, i64 i) const {
    for (i64 c = 0; c < rows.columns.size; ++c) copy_bytes_of<T>(&rows(i, c), from + c * i64{sizeof(T)});
    rest.unpack(from + rows.row_bytes(), i);
  }

  template <class Source>
  KYBOS_INLINE void copy(const Source& source, i64 from, i64 i) const {
    for (i64 c = 0; c < rows.columns.size; ++c) copy_bytes_of<T>(&rows(i, c), &source.rows(from, c));
    rest.copy(source.rest, from, i);
  }
};

template <class... Arrays>
auto row_cargo(const RowArguments<Arrays...>& arrays) {
  if constexpr (sizeof...(Arrays) == 0) {
    return NoCargo{};
  } else {
    return RowCargo<std::remove_const_t<decltype(arrays.rows)>, decltype(row_cargo(arrays.rest))>{
        arrays.rows, row_cargo(arrays.rest)};
  }
}

/// For Crew::for_runs: packs the rows at some indices, one after another.
template <class Source, class Indices>
struct PackRows {
  Source source;
  Indices indices;
  char* out;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    const PackRows copy = *this;  // which the stores cannot alias
    for (i64 j = first; j < last; ++j)
      copy.source.pack(static_cast<i64>(copy.indices[j]), copy.out + j * copy.source.bytes());
  }
};

/// The reverse: row first + j takes the packed row at indices[j].
template <class Sink, class Indices>
struct UnpackRows {
  Sink sink;
  Indices indices;
  const char* packed;
  i64 first_row;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    const UnpackRows copy = *this;  // which the stores cannot alias
    for (i64 j = first; j < last; ++j)
      copy.sink.unpack(copy.packed + static_cast<i64>(copy.indices[j]) * copy.sink.bytes(),
                       copy.first_row + j);
  }
};

/// Runs of rows of this size.
template <class Exec>
Runs runs_of_rows(const Crew<Exec>& crew, i64 rows, i64 row_bytes) {
  return crew.runs(rows, groups_of(1 << 16, larger<i64>(row_bytes, 8)));
}

/// In scratch.
template <class Exec, class T, int Rank>
Elements<T, Rank> copied(Crew<Exec>& crew, const Elements<T, Rank>& elements) {
  using Pack = PackRows<ItemCargo<Elements<T, Rank>>, GlobalIndices<i64>>;
  auto* const data = crew.template take<std::remove_const_t<T>>(elements.size());
  crew.for_runs(crew.runs(elements.size()),
                Pack{{elements}, {elements.size()}, reinterpret_cast<char*>(data)});
  Elements<T, Rank> copy{data, {}};
  copy.shape.append(elements.size(), 1);
  return copy;
}

}  // namespace kybos::detail
