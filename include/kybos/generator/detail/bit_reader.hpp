#pragma once

#include <kybos/generator/generator.hpp>

namespace kybos::detail {

/// Reads a stream block by block, in registers. It computes a block only when a bit of it is taken, and
/// leaves checking the end of the stream to its caller.
template <class Core>
class BitReader {
 public:
  BitReader() = default;

  KYBOS_INLINE explicit BitReader(const Generator<Core>& rng)
      : id_(Access::id(rng)), index_(Access::block_index(rng)), skipped_(Access::block_offset(rng)) {}

  /// The next 1 to 64 bits.
  KYBOS_INLINE u64 take(int count) {
    u64 value = 0;
    int need = count;
    while (need > left_) {
      value = value << left_ | (limb_ & ((u64{1} << left_) - 1));
      need -= left_;
      next_limb();
    }
    left_ -= need;
    return value << 1 << (need - 1) | (limb_ >> left_ & low_mask(need));
  }

  KYBOS_INLINE void skip(int count) {
    const int here = smaller(count, left_);
    left_ -= here;
    skipped_ += count - here;
    if (skipped_ < 64 * queued_) return;
    skipped_ -= 64 * queued_;
    queued_ = 0;
    index_ += static_cast<u32>(skipped_ / Core::block_bits);
    skipped_ %= Core::block_bits;
  }

 private:
  // The queue moves instead of an index into it, which would put it in a GPU's local memory.
  KYBOS_INLINE void next_limb() {
    if (queued_ == 0) {
      queue_ = id_.block(index_++);
      queued_ = Core::block_limbs;
    }
    for (; skipped_ >= 0; skipped_ -= 64) {
      limb_ = queue_[0];
      KYBOS_UNROLL
      for (int i = 1; i < Core::block_limbs; ++i) queue_[i - 1] = queue_[i];
      --queued_;
    }
    left_ = -skipped_;
    skipped_ = 0;
  }

  StreamId<Core> id_;
  typename Core::Index index_ = 0;  // of the next block to compute
  int skipped_ = 0;                 // bits to pass over after limb_; they end inside the queue or that block
  int queued_ = 0;
  int left_ = 0;  // the unread low bits of limb_
  u64 limb_ = 0;
  typename Core::Block queue_{};
};

}  // namespace kybos::detail
