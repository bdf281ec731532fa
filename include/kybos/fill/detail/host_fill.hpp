// A host thread's part of a fill. It goes chunk by chunk: the vector kernels write a chunk's bits to a
// buffer, and turn them into values while they are still in the L1 cache.
#pragma once

#include <kybos/core/detail/shape.hpp>
#include <kybos/fill/detail/draws.hpp>
#include <kybos/fill/detail/transforms.hpp>

namespace kybos::detail {

/// A thread's share of this size would leave the caches anyway, so it is written past them. That saves
/// reading the destination first.
inline constexpr i64 streaming_bytes = 1 << 24;

/// Below this many bits, a fill takes them straight from the core.
inline constexpr int least_buffered_bits = 512;

/// Memory that holds the elements from `first` on, under their own indices.
template <class T>
struct Stretch {
  T* data;
  i64 first;

  KYBOS_INLINE T& operator[](i64 i) const { return data[i - first]; }
};

/// Turns a window into draws `first` to `first + count - 1` by the distribution's recipe, if it has one.
template <class G, class D>
bool write_by_recipe(const Transform<Recipes>& transforms, const Draws<G, D>& draws, BitWindow window,
                     i64 first, int count, typename D::result_type* out) {
  Retries retries;  // NOLINT(*-member-init)
  int parts = 1;    // of a draw: 2 for a complex one
  const bool done = draws.distribution.with_recipe([&]<class Recipe>(const Recipe& recipe) {
    if constexpr (ByAttempts<Recipe>) {
      transform_attempts(transforms, recipe, draws, window, first, count, out, retries);
    } else {
      parts = width<typename D::result_type> / width<typename Recipe::Result>;
      transform(transforms, recipe, window, count * parts, out, retries);
    }
    return true;
  });
  if (!done || retries.count > Retries::capacity) return false;
  for (int r = 0; r < retries.count; ++r) {
    const i64 i = retries.indices[r] / parts;
    draws.write(BitWindow{window.base, window.left - i * draws.bits()}, first + i, first + i + 1,
                Stretch<typename D::result_type>{out, first});
  }
  return true;
}

/// The same for a distribution that looks its values up by offset.
template <class D>
bool write_by_offsets(const Transform<Recipes>& transforms, const D& distribution, BitWindow window,
                      int count, typename D::result_type* __restrict out) {
  if (!has_narrow_span(distribution.last_offset())) return false;
  Retries none;  // NOLINT(*-member-init)
  alignas(64) u32 offsets[chunk_bits / 64];
  transform(transforms, RangeRecipe<u32>{0, 1, static_cast<u32>(distribution.last_offset()) + 1}, window,
            count, offsets, none);
  for (int i = 0; i < count; ++i) out[i] = distribution[offsets[i]];
  return true;
}

struct IgnoreRecipe {
  bool operator()(const auto& /*recipe*/) const { return false; }
};

/// Returns false if no vector kernel serves.
template <class G, class D>
bool write_by_kernel(const Draws<G, D>& draws, BitWindow window, i64 first, int count,
                     typename D::result_type* out) {
  if constexpr (requires { requires std::is_same_v<typename D::Vectorised, D>; }) {
    if (const Transform<Recipes>* transforms = vector_transforms()) {
      if constexpr (requires { draws.distribution.with_recipe(IgnoreRecipe{}); }) {
        return write_by_recipe(*transforms, draws, window, first, count, out);
      } else if constexpr (requires { draws.distribution.from_window(*transforms, window, count, out); }) {
        draws.distribution.from_window(*transforms, window, count, out);
        return true;
      } else {
        return write_by_offsets(*transforms, draws.distribution, window, count, out);
      }
    }
  }
  return false;
}

/// A run of this many bits is a chunk of its own. Shorter ones are joined.
inline constexpr i64 least_unjoined_bits = 1 << 14;

/// How many draws from `first` on one chunk holds: whole groups of vectors, where there is a choice.
template <class G, class D>
int chunk_length(const Draws<G, D>& draws, i64 first, i64 last) {
  if constexpr (is_excerpt<G>) {
    const i64 length = draws.run(first, last).length;
    if (length >= groups_of(least_unjoined_bits, draws.bits())) last = first + length;
  }
  const int most =
      smaller((chunk_bits - Access::block_offset(draws.at(first))) / draws.bits(), max_transform_count / 2);
  return static_cast<int>(last - first <= most ? last - first : most < 64 ? most : most / 32 * 32);
}

/// Room for the bits of one chunk.
class ChunkBuffer {
 public:
  /// The bits from `start` on. They and the part of a block before them must not pass chunk_bits.
  template <class Core>
  BitWindow write(const Generator<Core>& start, int bits, const Traffic& traffic) {
    const int offset = Access::block_offset(start);
    const int blocks = (offset + bits + Core::block_bits - 1) / Core::block_bits;
    write_blocks(Access::id(start), Access::block_index(start), blocks, top(), traffic);
    return {top() - blocks * Core::block_limbs, blocks * Core::block_bits - offset};
  }

  /// The bits of `count` draws from `first` on.
  template <class G, class D>
  BitWindow write(const Draws<G, D>& draws, i64 first, int count, const Traffic& traffic) {
    const int bits = count * draws.bits();
    if constexpr (is_excerpt<G>) {
      if (draws.run(first, first + count).length < count) {
        join_runs(Access::id(draws.start()), Access::room(draws.start()), draws.rng.map, first, count,
                  draws.bits(), top(), traffic);
        const i64 limbs = groups_of(bits, 64);
        return {top() - limbs, limbs * 64};
      }
    }
    return write(draws.at(first), bits, traffic);
  }

 private:
  u64* top() { return limbs_ + capacity + window_margin; }

  static constexpr int capacity = chunk_bits / 64 + block_overshoot;
  alignas(64) u64 limbs_[capacity + 2 * window_margin];
};

template <class G, class D>
void write_chunk(const Draws<G, D>& draws, i64 first, int count, typename D::result_type* out,
                 const Traffic& traffic) {
  ChunkBuffer buffer;
  const BitWindow window = buffer.write(draws, first, count, traffic);
  if (!write_by_kernel(draws, window, first, count, out)) {
    draws.write(window, first, first + count, Stretch<typename D::result_type>{out, first});
  }
}

/// Makes each chunk in a buffer, which is copied out while the next chunk's blocks are made. `out` starts a
/// cache line. Returns how many draws it wrote, which is all but a few.
template <class G, class D>
__attribute__((noinline)) i64 write_past_caches(const Draws<G, D>& draws, i64 first, i64 count,
                                                typename D::result_type* out) {
  using T = typename D::result_type;
  constexpr int size = sizeof(T);
  alignas(64) unsigned char buffer[1 << 14];
  const int length =
      smaller((chunk_bits - G::Core::block_bits) / draws.bits(), int{sizeof buffer} / size) / 64 * 64;
  if (length == 0) return 0;
  Traffic traffic;
  i64 done = 0;
  for (; done + length < count; done += length) {
    write_chunk(draws, first + done, length, reinterpret_cast<T*>(buffer), traffic);
    traffic = {out + done, length * size, buffer};
  }
  traffic.flush = true;
  write_chunk(draws, first + done, 1, out + done, traffic);
  return done + 1;
}

/// Writes `count` draws from `first` on to contiguous memory. A sampler that throws ends the program, as it
/// would in any kernel, because the destination is half written.
template <class G, class D>
void fill_stretch(const Draws<G, D>& draws, i64 first, i64 count, typename D::result_type* data) noexcept {
  using T = typename D::result_type;
  constexpr i64 size = sizeof(T);
  const Stretch<T> out{data, first};
  const i64 last = first + count;
  if (draws.bits() > chunk_bits / 4 || count < groups_of(least_buffered_bits, draws.bits())) {
    draws.write_from_registers(first, last, out);
    return;
  }
  if constexpr (std::is_trivially_copyable_v<T>) {
    const auto to_line = static_cast<i64>(-reinterpret_cast<std::uintptr_t>(data) % 64);
    if (count >= streaming_bytes / size && to_line % size == 0) {
      draws.write_from_registers(first, first + to_line / size, out);
      first += to_line / size;
      first += write_past_caches(draws, first, last - first, &out[first]);
    }
  }
  while (first < last) {
    const int n = chunk_length(draws, first, last);
    write_chunk(draws, first, n, &out[first], {&out[first], n * size});
    first += n;
  }
}

/// Does share `part` of `parts` of a fill.
template <class G, class D, int Rank>
void fill_share(const Draws<G, D>& draws, const Elements<typename D::result_type, Rank>& out, i64 part,
                i64 parts) noexcept {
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
