// A stretch of a stream in host memory.
//
// Its 64-bit limbs lie at descending addresses, so the stretch reads as one long little-endian integer whose top
// bit comes first in the stream. Any field is then an unaligned load and a shift, for scalars and vectors alike.
#pragma once

#include <kybos/generator/detail/stream_id.hpp>

#include <cstring>

namespace kybos::detail {

/// The unread bits are the low `left` bits of the integer at `base`.
struct BitWindow {
  const u64* base;
  i64 left;

  /// The next 1 to 64 bits. It may load, but does not use, 8 bytes above them.
  KYBOS_INLINE u64 take(int count) {
    left -= count;
    if (count > 57) {
      const u64* limbs = base + (left >> 6);
      return (limbs[0] >> (left & 63) | limbs[1] << 1 << (~left & 63)) & low_mask(count);
    }
    u64 bytes;
    std::memcpy(&bytes, reinterpret_cast<const unsigned char*>(base) + (left >> 3), sizeof bytes);
    return bytes >> (left & 7) & low_mask(count);
  }

  KYBOS_INLINE void skip(int count) { left -= count; }
};

/// write_blocks rounds its count up to at most a multiple of this.
inline constexpr int block_batch = 16;

/// Writes `count` blocks from block `first` on, downwards from just below `top`, with the widest vector
/// instructions that the processor has. Compiled for each core.
template <class Core>
void write_blocks(const StreamId<Core>& id, typename Core::Index first, int count, u64* top) noexcept;

/// The same for one block, without vectors.
template <class Core>
KYBOS_INLINE void write_block(const StreamId<Core>& id, typename Core::Index index, u64* top) {
  const typename Core::Block block = id.block(index);
  for (int i = 0; i < Core::block_limbs; ++i) top[-1 - i] = block[i];
}

}  // namespace kybos::detail
