// A host thread's part of a fill. It goes chunk by chunk: the vector kernels write a chunk's bits to a buffer, and
// turn them into values while they are still in the L1 cache.
#pragma once

#include <kybos/core/detail/shape.hpp>
#include <kybos/fill/detail/draws.hpp>
#include <kybos/fill/detail/kernels.hpp>

namespace kybos::detail {

inline constexpr int chunk_bits = 1 << 16;

/// Below this many bits, a fill takes them straight from the core.
inline constexpr int least_buffered_bits = 512;

/// Memory that holds the elements from `first` on, under their own indices.
template <class T>
struct Stretch {
  T* data;
  i64 first;

  KYBOS_INLINE T& operator[](i64 i) const { return data[i - first]; }
};

/// Turns a window into draws `first` to `first + count - 1` with a vector kernel, if there is one for them.
template <class G, class D>
bool transform_chunk(const Draws<G, D>& draws, BitWindow window, i64 first, int count, typename D::result_type* out) {
  if constexpr (requires { requires std::is_same_v<typename D::Vectorised, D>; }) {
    const Transform<Recipes>* transforms = vector_transforms();
    if (transforms == nullptr) return false;
    Retries retries;  // NOLINT(*-member-init)
    int parts = 1;    // of a draw: 2 for a complex one
    const bool done = draws.distribution.with_recipe([&]<class Recipe>(const Recipe& recipe) {
      parts = width<typename D::result_type> / width<typename Recipe::Result>;
      static_cast<const Transform<Recipe>*>(transforms)->run(recipe, window, count * parts, out, retries);
      return true;
    });
    if (!done || retries.count > Retries::capacity) return false;
    for (int r = 0; r < retries.count; ++r) {
      const i64 i = retries.indices[r] / parts;
      draws.write(BitWindow{window.base, window.left - i * draws.bits()}, first + i, first + i + 1,
                  Stretch<typename D::result_type>{out, first});
    }
    return true;
  } else {
    return false;
  }
}

/// Writes `count` draws from `first` on to contiguous memory. A sampler that throws ends the program, as it would
/// in any kernel, because the destination is half written.
template <class G, class D>
void fill_stretch(const Draws<G, D>& draws, i64 first, i64 count, typename D::result_type* data) noexcept {
  using Core = typename G::Core;
  const Stretch<typename D::result_type> out{data, first};
  const i64 last = first + count;
  const int bits = draws.bits();
  if (bits > chunk_bits || count < groups_of(least_buffered_bits, bits)) {
    draws.write_from_registers(first, last, out);
    return;
  }

  // A chunk is a multiple of 256 draws where it can be, so that it is whole vectors of both blocks and values.
  const int most = smaller(chunk_bits / bits, max_transform_count / 2);
  const int chunk = most < 256 ? most : most / 256 * 256;
  constexpr int limbs = chunk_bits / 64 + (1 + block_batch) * Core::block_limbs;
  alignas(64) u64 buffer[limbs + 2 * window_margin + 8];
  u64* const top = buffer + (limbs + window_margin + 7) / 8 * 8;

  for (i64 i = first; i < last; i += chunk) {
    const auto n = static_cast<int>(smaller<i64>(chunk, last - i));
    const G start = draws.at(i);
    const int offset = Access::block_offset(start);
    const int blocks = (offset + n * bits + Core::block_bits - 1) / Core::block_bits;
    write_blocks(Access::id(start), Access::block_index(start), blocks, top);
    const BitWindow window{top - blocks * Core::block_limbs, blocks * Core::block_bits - offset};
    if (!transform_chunk(draws, window, i, n, &out[i])) draws.write(window, i, i + n, out);
  }
}

/// Does share `part` of `parts` of a fill.
template <class G, class D, int Rank>
void fill_share(const Draws<G, D>& draws, const Elements<typename D::result_type, Rank>& out, i64 part, i64 parts) noexcept {
  using T = typename D::result_type;
  const i64 share = groups_of(out.size(), 256 * parts) * 256;
  const i64 first = smaller(part * share, out.size());
  const i64 count = smaller(share, out.size() - first);
  if (out.shape.is_contiguous()) {
    fill_stretch(draws, first, count, out.data + first);
  } else if constexpr (std::is_trivially_copyable_v<T> && sizeof(T) <= max_scattered_size) {
    const auto write = [](const void* context, i64 from, i64 length, void* memory) noexcept {
      fill_stretch(*static_cast<const Draws<G, D>*>(context), from, length, static_cast<T*>(memory));
    };
    scatter({write, &draws}, out.data, out.shape.widened(), sizeof(T), part, parts);
  } else {
    draws.write_from_registers(first, first + count, out);
  }
}

}  // namespace kybos::detail
