#pragma once

#include <kybos/generator/generator.hpp>

namespace kybos::detail {

template <class Core>
KYBOS_INLINE Wide<3> position_of(const Generator<Core>& rng) {
  return Wide<3>(Core::full_room() - Access::room(rng));
}

/// Reads the private stream of a draw in order, and keeps the key and the last block between reads. It starts
/// uninitialised, so that a draw which never reads it pays nothing.
template <class Core>
struct PrivateReader {
  typename Core::Key key;
  typename Core::Block block;
  u64 next_block;

  /// 1 to 64 bits from `offset` on, for the draw that starts at `origin`. The first read must be `fresh`.
  KYBOS_INLINE u64 take(const Generator<Core>& origin, u64 offset, int count, bool fresh) {
    u128 limbs = 0;
    const u64 last = offset + static_cast<u64>(count) - 1;
    for (u64 limb = offset / 64; limb <= last / 64; ++limb, fresh = false) {
      const u64 index = limb / Core::block_limbs;
      if (fresh || index == next_block) load(origin, index, fresh);
      limbs <<= 64;
      KYBOS_UNROLL
      for (int i = 0; i < Core::block_limbs; ++i)
        limbs |= limb % Core::block_limbs == static_cast<u64>(i) ? block[i] : 0;
    }
    return static_cast<u64>(limbs >> (63 - last % 64)) & low_mask(count);
  }

 private:
  KYBOS_INLINE void load(const Generator<Core>& origin, u64 index, bool fresh) {
    const Wide<3> position = position_of(origin);
    if constexpr (Core::has_streams) {
      if (fresh) key = Access::id(origin).private_stream(position).key;
      block = StreamId<Core>{key, position.limbs[0]}.block(index);
    } else {
      if (fresh || index % 4 == 0) key = Access::id(origin).private_group(index / 4).key;
      block = StreamId<Core>{key}.block(position.limbs[0] * 4 + index % 4);
    }
    next_block = index + 1;
  }
};

/// For a host thread.
template <class Core>
KYBOS_OUT_OF_LINE u64 private_bits(Generator<Core> origin, u64 offset, int count,
                                   PrivateReader<Core>& reader) {
  return reader.take(origin, offset, count, offset == 0);
}

/// A device thread starts anew at each read, since a reader that outlived the call would be in local memory.
template <class Core>
KYBOS_OUT_OF_LINE u64 private_bits(Generator<Core> origin, u64 offset, int count) {
  return PrivateReader<Core>().take(origin, offset, count, true);
}

}  // namespace kybos::detail
