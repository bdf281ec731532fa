// Fills the rows of an array with vectors: draw i goes to row i, which is the last index's run.
#pragma once

#include <kybos/core/detail/vector_types.hpp>
#include <kybos/fill/detail/host_fill.hpp>
#include <kybos/fill/detail/long_normal_rows.hpp>

namespace kybos::detail {

template <class D, class Element>
concept FillsRowsOf = std::is_same_v<ComponentOf<D>, Element>;

template <class D>
KYBOS_INLINE i64 checked_row_length(const D& distribution, i64 last_extent) {
  check_drawable(distribution);
  const int dimension = dimension_of(distribution);
  if (last_extent != dimension) {
    KOKKOS_IF_ON_HOST(
        (fail("rand_fill", "the destination's last extent", last_extent,
              ("it must be the distribution's dimension, " + std::to_string(dimension)).c_str());))
    KOKKOS_IF_ON_DEVICE((fail("rand_fill", "the destination's last extent", last_extent,
                              "it must be the distribution's dimension");))
  }
  return dimension;
}

template <class T>
struct StridedRow {
  T* data;
  i64 stride;

  KYBOS_INLINE T& operator[](int j) const { return data[j * stride]; }
};

/// An array's rows, in logical order. It does not own them.
template <class T, int Rank>
struct VectorRows {
  Elements<T, Rank> elements;
  i64 length, count;

  KYBOS_INLINE VectorRows(const Elements<T, Rank>& all, i64 row_length)
      : elements(all), length(row_length), count(all.size() / row_length) {}

  KYBOS_INLINE i64 size() const { return count; }

  KYBOS_INLINE StridedRow<T> operator[](i64 i) const {
    return {&elements[i * length], elements.shape.strides[Rank == 1 ? 0 : elements.shape.rank - 1]};
  }
};

/// A distribution, as one that writes its draw to a row.
template <class D, class Row>
struct IntoRow {
  using result_type = void;
  const D& distribution;
  Row row;

  KYBOS_ALLOW_HOST_TYPES
  template <class Source>
  KYBOS_INLINE void sample(Source& source) const {
    if constexpr (FixedDimension<D>) {
      const auto vector = distribution.sample(source);
      for (int j = 0; j < dimension_of(distribution); ++j) row[j] = vector.data()[j];
    } else {
      distribution.sample(source, row);
    }
  }
};

/// Writes draw i, from a reader that stands at it.
KYBOS_ALLOW_HOST_TYPES
template <class G, class D, class Reader, class Row>
KYBOS_INLINE void write_row(const Draws<G, D>& draws, Reader& reader, i64 i, const Row& row) {
  draws.read_as(IntoRow<D, Row>{draws.distribution, row}, draws.bits(), reader, i);
}

/// Draws `first` to `last - 1`, as a device thread writes them.
template <class G, class D, class T, int Rank>
KYBOS_FUNCTION void fill_run(const Draws<G, D>& draws, i64 first, i64 last, const VectorRows<T, Rank>& out) {
  draws.read_runs(first, last, [&](BitReader<typename G::Core> reader, i64 from, i64 to) KYBOS_INLINE_LAMBDA {
    for (i64 i = from; i < to; ++i) write_row(draws, reader, i, out[i]);
  });
}

/// The longest row that a host thread makes in a buffer.
inline constexpr std::size_t most_buffered_row_bytes = 1 << 14;

template <class G, class D>
bool has_buffered_rows(const Draws<G, D>& draws) {
  using T = ComponentOf<D>;
  return static_cast<std::size_t>(dimension_of(draws.distribution)) * sizeof(T) <= most_buffered_row_bytes &&
         (FixedDimension<D> || draws.bits() <= chunk_bits - G::Core::block_bits);
}

/// A vector distribution offers its kernel by `law()`. That has `with_recipe` and the `least_kernel_draws`
/// that pay, and may have `resume(source, row)`, which finishes a draw that the kernel has listed.
template <class D>
concept HasLaw = requires(const D& distribution) { distribution.law().with_recipe(IgnoreRecipe{}); };

/// A draw whose fixed bits are already used.
template <class Law, class T>
struct Resumed {
  using result_type = void;
  Law law;
  T* row;

  template <class Source>
  KYBOS_FUNCTION void sample(Source& source) const {
    law.resume(source, row);
  }
};

/// Turns a window into draws `first` to `first + count - 1`. Returns false if no vector kernel serves.
template <class G, HasLaw D, class T>
bool write_rows_by_kernel(const Draws<G, D>& draws, BitWindow window, i64 first, int count, T* out) {
  const int length = dimension_of(draws.distribution);
  const auto law = draws.distribution.law();
  const Transform<Recipes>* transforms = vector_transforms();
  Retries retries;  // NOLINT(*-member-init)
  const bool done =
      transforms != nullptr && count >= law.least_kernel_draws && law.with_recipe([&](const auto& recipe) {
        transform(*transforms, recipe, window, count * length, out, retries);
        return retries.count <= Retries::capacity;
      });
  for (int r = 0; done && r < retries.count; ++r) {
    const i64 i = retries.indices[r] / length;
    BitWindow reader{window.base, window.left - i * draws.bits()};
    if constexpr (requires { law.resume(reader, out); }) {
      draws.read_as(Resumed<decltype(law), T>{law, out + i * length}, 0, reader, first + i);
    } else {
      write_row(draws, reader, first + i, out + i * length);
    }
  }
  return done;
}

/// write_chunk prefers this to its own.
template <class G, class D>
  requires HasLaw<D> && std::is_same_v<typename D::Vectorised, D>
bool write_by_kernel(const Draws<G, D>& draws, BitWindow window, i64 first, int count,
                     typename D::result_type* out) {
  return write_rows_by_kernel(draws, window, first, count, reinterpret_cast<ComponentOf<D>*>(out));
}

/// write_chunk, for a dimension that is chosen at run time.
template <class G, class D, class T>
void write_chunk_of_rows(const Draws<G, D>& draws, i64 first, int count, T* out) {
  const i64 length = draws.distribution.dimension();
  ChunkBuffer buffer;
  BitWindow window = buffer.write(draws, first, count, {out, count * length * i64{sizeof(T)}});
  if (write_rows_by_kernel(draws, window, first, count, out)) return;
  for (int i = 0; i < count; ++i) write_row(draws, window, first + i, out + i * length);
}

/// Writes `count` draws from `first` on to contiguous rows.
template <class G, class D, class T>
void fill_whole_rows(const Draws<G, D>& draws, i64 first, i64 count, T* out) noexcept {
  if constexpr (FixedDimension<D>) {
    fill_stretch(draws, first, count, reinterpret_cast<typename D::result_type*>(out));
  } else if (count * draws.bits() < least_buffered_bits) {
    const i64 length = draws.distribution.dimension();
    draws.read_runs(first, first + count, [&](BitReader<typename G::Core> reader, i64 from, i64 to) {
      for (i64 i = from; i < to; ++i)
        write_row(draws, reader, i, StridedRow<T>{out + (i - first) * length, 1});
    });
  } else {
    for (i64 done = 0; done < count;) {
      const int n = chunk_length(draws, first + done, first + count);
      write_chunk_of_rows(draws, first + done, n, out + done * draws.distribution.dimension());
      done += n;
    }
  }
}

/// The same for `count` components from `first` on, which may start and end inside a row.
template <class G, class D, class T>
void fill_components(const Draws<G, D>& draws, i64 first, i64 count, T* out) noexcept {
  const i64 length = dimension_of(draws.distribution);
  while (count > 0) {
    const i64 column = first % length;
    const bool whole = column == 0 && count >= length;
    const i64 done = whole ? count - count % length : smaller(count, length - column);
    alignas(
        64) unsigned char row[FixedDimension<D> ? sizeof(typename D::result_type) : most_buffered_row_bytes];
    fill_whole_rows(draws, first / length, whole ? done / length : 1,
                    whole ? out : reinterpret_cast<T*>(row));
    if (!whole) std::memcpy(out, row + column * i64{sizeof(T)}, static_cast<std::size_t>(done) * sizeof(T));
    first += done;
    count -= done;
    out += done;
  }
}

/// Does share `part` of `parts` of a host fill.
template <class G, class D, class T, int Rank>
void fill_share(const Draws<G, D>& draws, const VectorRows<T, Rank>& out, i64 part, i64 parts) noexcept {
  const i64 share = groups_of(out.size(), parts);
  const i64 first = smaller(part * share, out.size());
  const i64 count = smaller(share, out.size() - first);
  if constexpr (HasLaw<D> && !FixedDimension<D>) {
    if (out.elements.shape.is_contiguous() && draws.run(first, first + count).length == count &&
        fill_long_rows(draws.at(first), draws.distribution.law(), count,
                       out.elements.data + first * out.length))
      return;
  }
  if constexpr (std::is_trivially_copyable_v<T> && sizeof(T) <= max_scattered_size) {
    if (has_buffered_rows(draws)) {
      if (out.elements.shape.is_contiguous()) {
        fill_whole_rows(draws, first, count, out.elements.data + first * out.length);
      } else {
        const auto write = [](const void* context, i64 from, i64 length, void* memory) noexcept {
          fill_components(*static_cast<const Draws<G, D>*>(context), from, length, static_cast<T*>(memory));
        };
        scatter({write, &draws}, out.elements.data, out.elements.shape.widened(), sizeof(T), part, parts);
      }
      return;
    }
  }
  fill_run(draws, first, first + count, out);
}

}  // namespace kybos::detail
