// Joins the bits of short runs into one window, so that a single call of a transform serves them all.
#include <kybos/fill/detail/runs.hpp>

#include "kernel_table.hpp"

namespace kybos::detail {
namespace {

using Pair = u64 __attribute__((vector_size(16)));

/// Runs up to this long have their blocks listed, so that many of them share the lanes of one kernel.
constexpr i64 most_listed_bits = 1 << 14;

/// Copies bits to just below bit `left` of the integer at `base`. It may spoil a few limbs below them.
inline void append(BitWindow from, i64 bits, u64* base, i64 left) {
  const i64 head = ((left - 1) & 63) + 1;
  u64* to = base + ((left - 1) >> 6);
  const u64 kept = head == 64 ? 0 : *to >> head << head;
  *to = kept | from.take(static_cast<int>(head));
  const u64* source = from.base + (from.left >> 6);
  const auto shift = static_cast<int>(from.left & 63);
  for (bits -= head; bits > 0; bits -= 256) {
    for (int i = 0; i < 2; ++i) {
      Pair low;
      Pair high;
      source -= 2;
      to -= 2;
      std::memcpy(&low, source, sizeof low);
      std::memcpy(&high, source + 1, sizeof high);
      low = low >> shift | (high + high) << (63 - shift);
      std::memcpy(to, &low, sizeof low);
    }
  }
}

/// Makes the blocks of many runs before it copies any, so that no load waits for a store.
template <class Core>
class Joiner {
  static constexpr int capacity = 1024 / Core::block_limbs;  // in blocks
  static constexpr int most_pieces = 256;

 public:
  // NOLINTNEXTLINE(*-member-init): the buffers are written before they are read
  Joiner(const StreamId<Core>& id, bool short_runs, i64 bits, u64* top, const Traffic& traffic)
      : kernel_(short_runs ? current_kernels() : nullptr),
        id_(id),
        top_(top),
        traffic_(traffic),
        traffic_per_block_(traffic.bytes * Core::block_bits / bits) {
    if (kernel_ != nullptr && kernel_->listed == nullptr) kernel_ = nullptr;
  }

  KYBOS_INLINE void add(typename Core::Count position, i64 bits) {
    for (;;) {
      const auto piece = static_cast<int>(smaller(bits, i64{capacity / 2} * Core::block_bits));
      const auto offset = static_cast<int>(position.limbs[0] % Core::block_bits);
      const int blocks = ((offset + piece - 1) >> Core::block_shift) + 1;
      if (count_ == most_pieces || blocks_ + blocks > capacity) flush();
      make(static_cast<typename Core::Index>((position >> Core::block_shift).low()), blocks);
      pieces_[count_++] = {blocks_ * Core::block_bits + offset, piece};
      blocks_ += blocks;
      if (piece == bits) return;
      bits -= piece;
      position = position + typename Core::Count(piece);
    }
  }

  void finish() {
    flush();
    if (traffic_.source != nullptr) write_blocks(id_, 0, 0, limbs_top(), traffic_);
  }

 private:
  struct Piece {
    int start, bits;  // from the top of the buffer
  };

  u64* limbs_top() { return limbs_ + block_overshoot + capacity * Core::block_limbs; }

  KYBOS_INLINE void make(typename Core::Index first, int blocks) {
    if (kernel_ == nullptr) {
      write_blocks(id_, first, blocks, limbs_top() - blocks_ * Core::block_limbs, share_of_traffic(blocks));
      return;
    }
    Pair pair = Pair{0, 1} + static_cast<u64>(first);
    for (u64* to = indices_ + blocks_; blocks > 0; blocks -= 4, to += 4, pair += 4) {
      const Pair later = pair + 2;
      std::memcpy(to, &pair, sizeof pair);
      std::memcpy(to + 2, &later, sizeof later);
    }
  }

  Traffic share_of_traffic(int blocks) {
    const Traffic share{traffic_.destination, smaller(traffic_.bytes, traffic_per_block_ * blocks / 64 * 64),
                        traffic_.source};
    traffic_.bytes -= share.bytes;
    traffic_.destination = static_cast<char*>(share.destination) + share.bytes;
    if (share.source != nullptr) traffic_.source = static_cast<const char*>(share.source) + share.bytes;
    return share;
  }

  __attribute__((noinline)) void flush() {
    if (kernel_ != nullptr) {
      std::memset(indices_ + blocks_, 0, sizeof(u64[across_group]));
      kernel_->listed(id_, indices_, blocks_, limbs_top(), share_of_traffic(blocks_));
    }
    i64 left = left_;
    for (int i = 0; i < count_; ++i) {
      const Piece piece = pieces_[i];
      append({limbs_top(), -piece.start}, piece.bits, top_, left);
      left -= piece.bits;
    }
    left_ = left;
    count_ = blocks_ = 0;
  }

  alignas(64) u64 limbs_[block_overshoot + capacity * Core::block_limbs + 1];
  u64 indices_[unsigned{capacity + across_group}];
  Piece pieces_[most_pieces];
  const BlockKernel<Core>* kernel_;  // if the blocks are listed
  StreamId<Core> id_;
  u64* top_;
  i64 left_ = 0;  // minus the bits that are joined
  Traffic traffic_;
  i64 traffic_per_block_;
  int blocks_ = 0;
  int count_ = 0;
};

}  // namespace

// NOLINTBEGIN(*-non-const-parameter): the joiner writes through `top`
template <class Core>
void join_runs(const StreamId<Core>& id, const typename Core::Count& room, const BlockMap& map, i64 first,
               int count, int bits, u64* top, const Traffic& traffic) noexcept {
  using Count = typename Core::Count;
  const auto bits_of = [bits](u64 draws) { return Count(multiply_add(Wide<1>(draws), Wide<1>(bits))); };
  const Count start = Core::full_room() - room;
  const BlockAxis last = map.axes[0];
  const u64 row_stride = map.axes[1].stride;
  const Count row_bits = bits_of(row_stride);
  const bool short_runs = last.length <= most_listed_bits / bits && fits<u64>(Core::block_index(room)) &&
                          fits<u64>(Core::block_index(room - bits_of(map.global_size)));
  Joiner<Core> joiner(id, short_runs, i64{count} * bits, top, traffic);
  i64 row = first / last.length;
  i64 column = first % last.length;
  DrawRun rows{0, 0};
  for (i64 left = count; left > 0;) {
    if (rows.length == 0) rows = map.at(row, 1);
    const DrawRun run = last.run(column);
    const i64 length = smaller(run.length, left);
    const i64 repeats = length == last.length ? smaller(rows.length, left / length) : 1;
    Count position = start + bits_of(rows.first + run.first);
    for (i64 i = 0; i < repeats; ++i, position = position + row_bits) joiner.add(position, length * bits);
    left -= repeats * length;
    column += length;
    if (column < last.length) continue;
    column = 0;
    row += repeats;
    rows = {rows.first + static_cast<u64>(repeats) * row_stride, rows.length - repeats};
  }
  joiner.finish();
}
// NOLINTEND(*-non-const-parameter)

#define KYBOS_INSTANTIATE(name, ...)                                                                        \
  template void join_runs(const StreamId<name##Core>&, const name##Core::Count&, const BlockMap&, i64, int, \
                          int, u64*, const Traffic&) noexcept;
KYBOS_FOR_EACH_GENERATOR(KYBOS_INSTANTIATE)

}  // namespace kybos::detail
