// A stream without a position, and what follows from it: its blocks, its children's keys, its private
// streams.
#pragma once

#include <kybos/generator/detail/cores.hpp>

namespace kybos::detail {

/// N words from 64-bit limbs, low word first. Missing limbs are zero.
template <class Word, int N, int M>
KYBOS_INLINE constexpr Words<Word, N> split_limbs(const Words<u64, M>& limbs) {
  constexpr int per_limb = 64 / width<Word>;
  Words<Word, N> words{};
  constexpr int given = smaller(N, M * per_limb);
  KYBOS_UNROLL
  for (int i = 0; i < given; ++i) {
    words[i] = static_cast<Word>(limbs[i / per_limb] >> (i % per_limb * width<Word>));
  }
  return words;
}

/// The inverse of split_limbs.
template <class Word, int N>
KYBOS_INLINE constexpr auto join_words(const Words<Word, N>& words) {
  constexpr int per_limb = 64 / width<Word>;
  Words<u64, (N + per_limb - 1) / per_limb> limbs{};
  for (int i = 0; i < N; ++i) limbs[i / per_limb] |= u64{words[i]} << (i % per_limb * width<Word>);
  return limbs;
}

/// Marks the counters that make keys. No draw reads them, because a stream number has only 63 bits.
inline constexpr u64 derive_tag = 0xC0FFEE00;

enum Derivation : unsigned char { split_kind, purpose_kind, fold_kind, private_kind };

template <class Core>
struct StreamId {
  using Word = typename Core::Word;
  using Key = typename Core::Key;
  using Index = typename Core::Index;

  Key key{};
  u64 number = 0;

  KYBOS_INLINE typename Core::Counter counter(Index index) const {
    if constexpr (sizeof(Index) == 16) {
      return counter_from({static_cast<u64>(index), static_cast<u64>(index >> 64), number});
    } else {
      return counter_from({index, number});
    }
  }

  KYBOS_INLINE typename Core::Block block(Index index) const {
    const typename Core::Output words = Core::apply(key, counter(index));
    if constexpr (Core::word_bits == 64) {
      return words;
    } else {
      typename Core::Block limbs;
      KYBOS_UNROLL
      for (int i = 0; i < Core::block_limbs; ++i) limbs[i] = u64{words[2 * i]} << 32 | words[2 * i + 1];
      return limbs;
    }
  }

  /// For the 2x32 shapes, child < 2^32 - 1.
  KYBOS_FUNCTION StreamId split(u64 child) const {
    if constexpr (Core::has_streams) {
      constexpr int per_block = Core::output_words / Core::key_words;
      return folded().tagged(child / per_block, split_kind, 0, child % per_block == 1);
    } else {
      return derive({derive_tag << 32 | child});
    }
  }

  KYBOS_INLINE StreamId purpose(u64 id) const {
    if constexpr (Core::has_streams) {
      return folded().tagged(id, purpose_kind);
    } else {
      return derive({derive_tag << 32 | 0xFFFFFFFF}).derive({id});
    }
  }

  /// The key of the private stream of the draw at a position, whose lowest limb is that stream's number.
  KYBOS_INLINE Key private_key(const Words<u64, 3>& position) const
    requires Core::has_streams
  {
    return Core::counter_bits == 256 ? tagged(number, private_kind + 256 * position[2], position[1]).key
                                     : tagged(number, private_kind + 256 * position[1]).key;
  }

  /// Where the counter has no stream number, a 62-bit position leaves room for four private blocks a key.
  /// This stream holds them from block 4 * position on.
  KYBOS_INLINE StreamId private_group(u64 group) const {
    return derive({(derive_tag + 1) << 32 | static_cast<u32>(group)});
  }

 private:
  KYBOS_INLINE static typename Core::Counter counter_from(const Words<u64, 4>& limbs) {
    return split_limbs<Word, Core::counter_words>(limbs);
  }

  /// The stream whose key is the start of the core's output at a counter, or the half after that.
  KYBOS_INLINE StreamId derive(const Words<u64, 4>& limbs, bool second_half = false) const {
    const typename Core::Output words = Core::apply(key, counter_from(limbs));
    StreamId child;
    KYBOS_UNROLL
    for (int i = 0; i < Core::key_words; ++i) {
      child.key[i] = second_half ? words[(i + Core::key_words) % Core::output_words] : words[i];
    }
    return child;
  }

  KYBOS_INLINE StreamId tagged(u64 index, u64 kind, u64 extra = 0, bool second_half = false) const {
    if constexpr (Core::counter_bits == 256) {
      return derive({index, kind, extra, derive_tag}, second_half);
    } else {
      return derive({index, derive_tag << 32 | kind}, second_half);
    }
  }

  KYBOS_INLINE StreamId folded() const { return number == 0 ? *this : tagged(number, fold_kind); }
};

}  // namespace kybos::detail
