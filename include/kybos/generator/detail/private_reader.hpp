// The reading of a draw's private stream. Nothing here uses Kokkos.
#pragma once

#include <kybos/generator/detail/stream_id.hpp>

namespace kybos::detail {

/// Reads it in order, and keeps the key and the last block between reads. It starts uninitialised, so that a
/// draw which never reads it pays nothing.
template <class Core>
class PrivateReader {
 public:
  /// For the draw that starts with this much room left in a stream.
  KYBOS_INLINE void start(const StreamId<Core>& id, const typename Core::Count& room) {
    key_ = id.key;
    number_ = id.number;
    const Wide<3> position(Core::full_room() - room);
    KYBOS_UNROLL
    for (int i = 0; i < 3; ++i) position_[i] = position.limbs[i];  // copying it whole would stall
  }

  /// 1 to 64 bits from `offset` on. The first read must be `fresh`. `key_of(id, position)` gives the key of a
  /// private stream.
  template <class KeyOf>
  KYBOS_INLINE u64 take(u64 offset, int count, bool fresh, const KeyOf& key_of) {
    u128 limbs = 0;
    const u64 last = offset + static_cast<u64>(count) - 1;
    for (u64 limb = offset / 64; limb <= last / 64; ++limb, fresh = false) {
      const u64 index = limb / Core::block_limbs;
      if (fresh || index == next_block_) load(index, fresh, key_of);
      limbs <<= 64;
      KYBOS_UNROLL
      for (int i = 0; i < Core::block_limbs; ++i)
        limbs |= limb % Core::block_limbs == static_cast<u64>(i) ? block_[i] : 0;
    }
    return static_cast<u64>(limbs >> (63 - last % 64)) & low_mask(count);
  }

 private:
  template <class KeyOf>
  KYBOS_INLINE void load(u64 index, bool fresh, const KeyOf& key_of) {
    const StreamId<Core> id{key_, number_};
    if constexpr (Core::has_streams) {
      if (fresh) private_key_ = key_of(id, position_);
      block_ = StreamId<Core>{private_key_, position_[0]}.block(index);
    } else {
      if (fresh || index % 4 == 0) private_key_ = id.private_group(index / 4).key;
      block_ = StreamId<Core>{private_key_}.block(position_[0] * 4 + index % 4);
    }
    next_block_ = index + 1;
  }

  typename Core::Key key_, private_key_;
  u64 number_;
  Words<u64, 3> position_;
  typename Core::Block block_;
  u64 next_block_;
};

/// For a host thread, whose reader is started. Compiled for each core.
template <class Core>
u64 private_bits(PrivateReader<Core>& reader, u64 offset, int count) noexcept;

/// A device thread starts anew at each read, since a reader that outlived the call would be in local memory.
template <class Core>
KYBOS_OUT_OF_LINE u64 private_bits(StreamId<Core> id, typename Core::Count room, u64 offset, int count) {
  PrivateReader<Core> reader{};
  reader.start(id, room);
  return reader.take(offset, count, true,
                     [](const auto& of, const Words<u64, 3>& at) { return of.private_key(at); });
}

}  // namespace kybos::detail
