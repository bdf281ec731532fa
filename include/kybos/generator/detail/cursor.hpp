// The two ways in which a StatefulRNG keeps the bits that it has computed but not yet used. They give the same
// values: a device thread uses the first, a host thread the second.
#pragma once

#include <kybos/generator/detail/bit_reader.hpp>
#include <kybos/generator/detail/bit_window.hpp>
#include <kybos/generator/detail/source.hpp>

namespace kybos::detail {

/// Keeps the rest of one block, in registers.
template <class Core>
class RegisterCursor {
 public:
  KYBOS_INLINE explicit RegisterCursor(const Generator<Core>& rng) : rng_(rng), reader_(rng) {}

  KYBOS_INLINE Generator<Core> generator() const { return rng_; }

  KYBOS_ALLOW_HOST_TYPES
  template <class D>
  KYBOS_INLINE typename D::result_type draw(const char* call, const D& distribution) {
    const int bits = draw_bits(call, distribution);
    const Generator<Core> origin = rng_;
    rng_ = advanced(call, rng_, bit_count(bits));
    return draw_one(distribution, bits, reader_, [&](int /*used*/) { return origin; });
  }

 private:
  Generator<Core> rng_;
  BitReader<Core> reader_;
};

/// Keeps a batch of blocks in a BitWindow. The first few blocks are computed singly, so that a short stream does
/// not pay for a batch.
template <class Core>
class WindowCursor {
 public:
  // NOLINTNEXTLINE(*-member-init): clearing the limbs would cost more than a draw
  KYBOS_INLINE explicit WindowCursor(const Generator<Core>& rng) : end_(rng) {}

  KYBOS_INLINE Generator<Core> generator() const { return Access::back(end_, static_cast<int>(left_)); }

  KYBOS_ALLOW_HOST_TYPES
  template <class D>
  KYBOS_INLINE typename D::result_type draw(const char* call, const D& distribution) {
    const int bits = draw_bits(call, distribution);
    if (bits > left_) [[unlikely]] {
      if (!Access::has_room(end_, bit_count(bits - static_cast<int>(left_)))) fail_exhausted(call, end_.is_seeded());
    }
    return draw_one(distribution, bits, *this, [&](int used) { return Access::back(generator(), used); });
  }

  KYBOS_INLINE u64 take(int count) {
    if (count > left_) [[unlikely]] left_ = refill(count);
    BitWindow window{limbs_, left_};
    const u64 value = window.take(count);
    left_ = window.left;
    return value;
  }

  KYBOS_INLINE void skip(int count) {
    if (count > left_) end_ = Access::forward(end_, bit_count(count - static_cast<int>(left_)));
    left_ = larger<i64>(left_ - count, 0);
  }

 private:
  static constexpr int single_blocks = larger(256 / Core::block_bits, 1);
  static constexpr int batch = larger(block_batch, 2048 / Core::block_bits);

  /// Returns the new left_.
  KYBOS_OUT_OF_LINE i64 refill(int count) {
    i64 left = left_;
    do {
      const u64 unread = left > 0 ? limbs_[0] : 0;
      const int offset = Access::block_offset(end_);
      int blocks = 1;
      if (singles_ < single_blocks || !Access::has_room(end_, bit_count(batch * Core::block_bits))) {
        ++singles_;
        write_block(Access::id(end_), Access::block_index(end_), limbs_ + Core::block_limbs);
      } else {
        blocks = batch;
        KOKKOS_IF_ON_HOST(
            (write_blocks(Access::id(end_), Access::block_index(end_), batch, limbs_ + batch * Core::block_limbs);))
      }
      limbs_[blocks * Core::block_limbs] = unread;
      const int fresh = blocks * Core::block_bits - offset;
      end_ = Access::forward(end_, bit_count(fresh));
      left += fresh;
    } while (left < count);
    return left;
  }

  Generator<Core> end_;  // just after the last bit in the window
  i64 left_ = 0;
  int singles_ = 0;
  u64 limbs_[batch * Core::block_limbs + 2];
};

}  // namespace kybos::detail
