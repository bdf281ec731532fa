// A stretch of a stream in a team's scratch. Each block is made once, by one thread, and then any thread can
// read any draw.
#pragma once

#include <kybos/core/detail/aligned.hpp>
#include <kybos/core/detail/tiles.hpp>
#include <kybos/generator/generator.hpp>

namespace kybos::detail {

/// Holds `Capacity` bits. Threads that read a multiple of 128 bits apart would queue at one bank of the
/// scratch, unless the tile is `Spaced`: it then skips a word after each 32.
template <int Capacity, bool Spaced = true>
class BitTile {
 public:
  static constexpr int capacity = Capacity;

  /// Where the counts are constants, so is every shift but the first, and neighbouring draws share their
  /// loads.
  class Reader {
   public:
    KYBOS_INLINE Reader(const BitTile& tile, int bit)
        : tile_(tile), first_(static_cast<unsigned>(bit) / 32), shift_(bit & 31) {}

    /// The next 1 to 64 bits.
    KYBOS_INLINE u64 take(int count) {
      const unsigned j = static_cast<unsigned>(used_) / 32;
      const int behind = used_ & 31;
      used_ += count;
      if (behind + count <= 32) return word(j) << behind >> (32 - count);
      u64 top = (u64{word(j)} << 32 | word(j + 1)) << behind;
      if (behind + count > 64) top |= word(j + 2) >> (32 - behind);
      return top >> (64 - count);
    }

    KYBOS_INLINE void skip(int count) { used_ += count; }

   private:
    /// It may load, but does not use, a word past those that were written.
    KYBOS_INLINE u32 word(unsigned j) const {
      const u64 pair = u64{tile_.words_[slot(first_ + j)]} << 32 | tile_.words_[slot(first_ + j + 1)];
      return static_cast<u32>(pair << shift_ >> 32);
    }

    const BitTile& tile_;
    unsigned first_;
    int shift_, used_ = 0;
  };

  KYBOS_INLINE Reader reader(int bit) const { return {*this, bit}; }

  /// The most blocks that a stretch of this many bits lies in.
  template <class Core>
  KYBOS_INLINE static constexpr int blocks_for(int bits) {
    return (bits + 2 * Core::block_bits - 2) / Core::block_bits;
  }

  /// Makes a stream's block `index` the tile's block `place`.
  template <class Core>
  KYBOS_INLINE void put(int place, const StreamId<Core>& id, typename Core::Index index) {
    constexpr int count = Core::block_bits / 32;
    const typename Core::Block block = id.block(index);
    Words<u32, count> halves;
    KYBOS_UNROLL
    for (int i = 0; i < count; ++i) halves[i] = static_cast<u32>(block[i / 2] >> (i % 2 == 0 ? 32 : 0));
    store_aligned<Spaced ? 4 : smaller(4 * count, 16)>(words_ + slot(static_cast<unsigned>(place * count)),
                                                       halves);
  }

  /// Takes in the `bits` from `start` on, which must leave room for a block more. Returns where the first one
  /// is, after a barrier.
  template <class Member, class Core>
  KYBOS_INLINE int load(const Member& team, const Generator<Core>& start, int bits) {
    const int offset = Access::block_offset(start);
    const auto first = Access::block_index(start);
    together(team, (offset + bits + Core::block_bits - 1) / Core::block_bits,
             [&](int place) { put(place, Access::id(start), first + static_cast<unsigned>(place)); });
    return offset;
  }

 private:
  KYBOS_INLINE static constexpr unsigned slot(unsigned word) { return Spaced ? word + word / 32 : word; }

  alignas(16) u32 words_[unsigned{Capacity / 32 + (Spaced ? Capacity / 1024 : 0) + 4}];
};

/// Four blocks of Philox4x32 for each thread.
inline constexpr int tile_bits = 1 << 17;

/// A fill has room for seven, over which to spread what each team does before its first block.
inline constexpr int fill_tile_bits = 7 << 15;

}  // namespace kybos::detail
