// The keys of a permutation, and its rule for ties.
#pragma once

#include <kybos/distribution/bits.hpp>
#include <kybos/distribution/detail/offsets.hpp>
#include <kybos/generator/children.hpp>
#include <kybos/generator/draw.hpp>
#include <kybos/sampling/detail/order.hpp>

namespace kybos::detail {

/// Sorts by key and index. Then each run of equal keys is shuffled, from the top down, by subrng(rng, key).
template <class G, class Keys, class T, class IndexOf>
KYBOS_OUT_OF_LINE_ON_HOST void settle_by_tie_rule(const G& rng, const Keys& keys, T* items, i64 count,
                                                  IndexOf index_of) {
  const auto key_of = [&](T item) { return keys(index_of(item)); };
  sort_few(items, count, [&](T a, T b) {
    return (u128{key_of(a)} << 64) + static_cast<u64>(index_of(a)) <
           (u128{key_of(b)} << 64) + static_cast<u64>(index_of(b));
  });
  for_each_tie(items, count, key_of, [&](T* run, i64 length) {
    BitReader<typename G::Core> child(Access::start(Access::id(rng).purpose(key_of(run[0]))));
    for (i64 top = length - 1; top > 0; --top)
      exchange_values(run[top], run[Offsets<u64>{static_cast<u64>(top)}.sample(child)]);
  });
}

/// The 1 to 64 bits of draw i, in a stream that is known to hold it.
template <class G>
KYBOS_INLINE u64 field_at(const G& rng, i64 i, int bits) {
  return BitReader<typename G::Core>(Access::forward(rng, bit_count(static_cast<u64>(i), bits))).take(bits);
}

/// Writes the next 64-bit draws. It makes each block once, and every index into one is a constant.
template <class Core>
KYBOS_INLINE void write_words(const Generator<Core>& rng, int count, u64* out) {
  const int offset = Access::block_offset(rng);
  const int shift = -offset & 63;  // of the limb in which a draw ends
  auto index = Access::block_index(rng);
  u64 before = 0;
  KYBOS_DO_NOT_UNROLL
  for (int j = -((offset + 63) / 64); j < count;) {
    const typename Core::Block block = Access::id(rng).block(index++);
    KYBOS_UNROLL
    for (int i = 0; i < Core::block_limbs; ++i, ++j) {
      if (j >= 0 && j < count) out[j] = before << 1 << (63 - shift) | block[i] >> shift;
      before = block[i];
    }
  }
}

/// Element i takes the ith 64-bit draw.
template <class G>
struct StreamKeys {
  G rng;

  KYBOS_OUT_OF_LINE_ON_HOST u64 operator()(i64 i) const { return field_at(rng, i, 64); }

  KYBOS_INLINE void write(i64 first, int count, u64* keys) const {
    const Draws<G, Bits<u64>> draws{rng, {}};
    if constexpr (always_device_shaped || compiling_device_code) {
      write_words(draws.at(first), count, keys);
    } else {
      KOKKOS_IF_ON_HOST((fill_stretch(draws, first, count, keys);))
    }
  }

  template <class T, class IndexOf>
  KYBOS_FUNCTION void settle(T* items, i64 count, const IndexOf& index_of) const {
    settle_by_tie_rule(rng, *this, items, count, index_of);
  }
};

template <class G>
KYBOS_INLINE StreamKeys<G> stream_keys(const G& rng) {
  return {rng};
}

/// The generator after the keys of a population, which must not be too large.
template <class G, Integer T>
KYBOS_FUNCTION G after_keys(const char* call, const G& rng, T size, int bits = 64) {
  const i64 count = checked_population(call, "the population's size", size);
  return advanced(call, rng, bit_count(static_cast<u64>(count), bits));
}

}  // namespace kybos::detail
