// The check of the logits by tiles. It only says whether they are fit.
#pragma once

#include <kybos/sampling/detail/logit_tiling.hpp>

namespace kybos::detail {

struct LogitVerdict {
  int unfit = 0;
  int drawn = 0;  // for a caller that waits for a single index

  KYBOS_INLINE void join(const LogitVerdict& other) {
    unfit |= other.unfit;
    drawn |= other.drawn;
  }
};

/// The first pass counts the finite logits in each strip of each row. If rows have several, a second adds
/// those up.
template <Real T>
class TileCheck {
 public:
  static constexpr unsigned most_registers = 64;

  struct Shared {
    i64 counts[tile_slots];
  };

  template <class Memory>
  TileCheck(Memory& memory, const Matrix<const T>& logits, i64 needed, i64 width, i64 teams)
      : logits_(logits),
        needed_(needed),
        tiling_(logits, width, cells, teams),
        rows_(tiling_.of_strips(teams)) {
    if (passes() > 1) counts_ = memory.template take<i64>(logits_.rows * tiling_.strips());
  }

  KYBOS_INLINE int passes() const { return tiling_.strips() > 1 ? 2 : 1; }
  KYBOS_INLINE i64 tiles(int pass) const { return pass == 0 ? tiling_.tiles() : rows_.tiles(); }

  /// In the last pass, returns whether the thread has seen a row that is not fit.
  template <class Member>
  KYBOS_INLINE LogitVerdict run(const Member& team, Shared& shared, int pass, int number) const {
    const LogitTile<> tile = pass == 0 ? tiling_.tile(number) : rows_.tile(number);
    i64* const counts = shared.counts;
    tile.for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
      counts[tile.place(r, s)] = pass == 0 ? count_logits(tile, r, s) : add_strips(tile, r, s);
    });
    tile.join_slots(team, [&](int /*r*/, int to, int from)
                              KYBOS_INLINE_LAMBDA { counts[to] = added(counts[to], counts[from]); });
    LogitVerdict verdict;
    together(team, tile.rows, [&](int r) KYBOS_INLINE_LAMBDA {
      const i64 count = counts[tile.place(r, 0)];
      if (pass + 1 < passes()) counts_[(tile.row + r) * tiling_.strips() + tile.strip] = count;
      if (count < needed_) verdict.unfit = 1;
    });
    return verdict;
  }

 private:
  static constexpr int cells = 16384;
  static constexpr i64 invalid = -1;  // in place of a count

  KYBOS_INLINE static i64 added(i64 a, i64 b) { return a < 0 || b < 0 ? invalid : a + b; }

  /// The compiler unrolls this loop, which keeps several loads in flight.
  KYBOS_INLINE i64 count_logits(const LogitTile<>& tile, int r, int s) const {
    int finite = 0;
    int wrong = 0;
    for (int j = s; j < tile.columns; j += tile.slots()) {
      const Findings seen = Findings::of(logits_(tile.row + r, tile.first + j));
      finite += seen.masked ? 0 : 1;
      wrong |= seen.invalid ? 1 : 0;
    }
    return wrong != 0 ? invalid : finite;
  }

  KYBOS_INLINE i64 add_strips(const LogitTile<>& tile, int r, int s) const {
    const i64* const strips = counts_ + (tile.row + r) * tiling_.strips();
    i64 count = 0;
    tile.in_slot(s, tile.columns, [&](int j) KYBOS_INLINE_LAMBDA { count = added(count, strips[j]); });
    return count;
  }

  Matrix<const T> logits_;
  i64 needed_;
  LogitTiling tiling_, rows_;
  i64* counts_ = nullptr;
};

}  // namespace kybos::detail
