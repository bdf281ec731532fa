// Which records of a distributed shuffle go where. Nothing here uses Kokkos.
//
// Each rank deals its rows into *cells*, by their keys' top bits. The cells' global counts tell where each
// lies in the result. The few that straddle two ranks are sorted, and cut at the exact key. A *band* is one
// or more cells, and the part of it that belongs to one rank is a *lot*: that rank gets one message for it
// from each rank, and sorts it as a whole.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/mpi/detail/cuts.hpp>
#include <kybos/mpi/detail/split.hpp>

namespace kybos::detail {

/// A record is a head and then a row. The head holds the key's place in its band, above the row's index in
/// its piece.
struct Heads {
  static constexpr i64 bytes = sizeof(u64);
  int band_bits;
  u64 index_mask;

  KYBOS_INLINE u64 of(u64 key, i64 index) const {
    return (key << band_bits & ~index_mask) | static_cast<u64>(index);
  }
};

/// Spreads the heads of a lot over all 64 bits, and keeps their order.
struct LotScale {
  u64 low, stretch;
  int shift;

  /// Whether the heads are spread well enough as they are.
  KYBOS_INLINE bool is_whole() const { return shift == 0 && stretch == 0; }

  KYBOS_INLINE u64 operator()(u64 head) const {
    const u64 shifted = (head - low) << shift;
    return shifted + multiply_wide(shifted, stretch).high;
  }
};

/// Where each pile of a deal starts, and how many it holds.
struct Piles {
  Table<i64> starts, counts;
};

/// What a rank receives. Its records are counted by lot, and within a lot by sender.
struct Arrivals {
  /// Some lots that are sorted at once.
  struct Batch {
    i64 first_lot, lots;
    i64 records, longest;
    i64 offsets;  // where its lots' offsets start in that table
  };

  /// Where the first record of the order belongs in the rank's piece: before it, if it ties with the one
  /// before.
  i64 first_place = 0;
  Table<i64> starts;  // of each message
  Table<LotScale> scales;
  Table<Batch> batches;
  Table<i64> offsets;
  i64 buffer_records[2] = {};

  /// The batches take turns in two buffers.
  std::vector<Message> messages(const Group& group, char* const* buffers, i64 record_bytes) const;
};

class ShufflePlan {
 public:
  ShufflePlan(Group& group, const Split& split);

  Heads heads() const { return heads_; }
  i64 record_bytes() const { return Heads::bytes + split_.row_bytes; }
  int cell_bits() const { return cell_bits_; }

  /// Whether each message lies within one cell, so that there may be gaps between the cells.
  bool allows_gaps() const { return cell_bits_ == heads_.band_bits; }

  /// Takes the rank's cells, and returns those that straddle.
  Piles locate(Piles cells);

  /// Takes the keys of those cells, which must now be sorted.
  void cut(const u64* sorted_keys);

  /// A batch is about as large as this many lots that suit one core's cache, or else one lot.
  Arrivals arrivals(i64 batch_lots);

  std::vector<Message> sends(char* records) const;

 private:
  /// The keys from `low` to `high - 1`.
  struct Lot {
    u128 low, high;
  };

  i64 lots_of(i64 rank) const;
  Lot lot(i64 rank, i64 number) const;
  i64 cell_of(u128 key) const { return static_cast<i64>(key >> (64 - cell_bits_)); }
  u128 start_of(i64 cell) const { return u128{static_cast<u64>(cell)} << (64 - cell_bits_); }
  i64 own_keys_below(u128 key) const;

  Group& group_;
  const Split& split_;
  Heads heads_;
  int cell_bits_;
  Table<i64> starts_, before_;  // of the rank's cells: in its buffer, and counted without gaps
  Table<i64> listed_;           // where a cell that straddles starts in the sorted keys
  const u64* sorted_keys_ = nullptr;
  Table<Cut> cuts_;
};

}  // namespace kybos::detail
