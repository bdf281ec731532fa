// How the teams of a device cut up a matrix of logits, and how a team's threads share a tile.
#pragma once

#include <kybos/core/detail/tiles.hpp>
#include <kybos/sampling/detail/logit_job.hpp>

namespace kybos::detail {

/// A tile has this many slots, a power of two for each row. A slot is a thread's share of its row: with n
/// slots to the row, slot s has the columns s, s + n and so on.
inline constexpr int tile_slots = 256;

/// How many neighbours a device reads and writes at once.
template <class T>
inline constexpr int per_sector = 32 / sizeof(T);

/// Whether a call is one launch.
template <class T>
bool suits_one_team(const Matrix<T>& logits) {
  return logits.size() <= 4096;
}

/// Some rows of a strip of columns. Index is the type of a column within it.
template <class Index = int>
struct LogitTile {
  i64 row, first, strip;
  int rows;
  Index columns;
  int row_bits, slot_bits;
  bool by_columns;

  KYBOS_INLINE int slots() const { return 1 << slot_bits; }

  /// A slot's number in the tile. Neighbouring numbers get neighbours in memory.
  KYBOS_INLINE int place(int r, int s) const { return by_columns ? s << row_bits | r : r << slot_bits | s; }

  /// Calls work(r, s) for each slot s of each row r, and then has a barrier.
  template <class Member, class Work>
  KYBOS_INLINE void for_slots(const Member& team, const Work& work) const {
    together(team, tile_slots, [&](int i) KYBOS_INLINE_LAMBDA {
      const int r = by_columns ? i & ((1 << row_bits) - 1) : i >> slot_bits;
      if (r < rows) work(r, by_columns ? i >> row_bits : i & (slots() - 1));
    });
  }

  /// Calls work(j) for a slot's share of the indices below `count`.
  template <class Count, class Work>
  KYBOS_INLINE void in_slot(int s, Count count, const Work& work) const {
    KYBOS_DO_NOT_UNROLL
    for (Count j = s; j < count; j += slots()) work(j);
  }

  /// Gathers each row's slots in its first `until`, by calls of join(r, to, from) with their places.
  template <class Member, class Join>
  KYBOS_INLINE void join_slots(const Member& team, const Join& join, int until = 1) const {
    KYBOS_DO_NOT_UNROLL
    for (int left = slots(); left > until; left /= 4) {
      const int kept = larger(left / 4, until);
      for_slots(team, [&](int r, int s) KYBOS_INLINE_LAMBDA {
        KYBOS_DO_NOT_UNROLL
        for (int other = s + kept; s < kept && other < left; other += kept)
          join(r, place(r, s), place(r, other));
      });
    }
  }
};

class LogitTiling {
 public:
  /// Strips are `width` wide, and a tile has at most `cells` entries. Tiles get fewer rows until there are
  /// enough for `teams`, but not so few that a sector is split.
  template <class T>
  LogitTiling(const Matrix<T>& matrix, i64 width, i64 cells, i64 teams)
      : rows_(matrix.rows),
        columns_(matrix.columns),
        width_(smaller(width, columns_)),
        strips_(groups_of(columns_, width_)),
        by_columns_(lies_by_columns(matrix)) {
    const i64 least_slots = by_columns_ ? 1 : smaller<i64>(groups_of(width_, 2), per_sector<T>);
    const i64 most = clamp<i64>(cells / width_, 1, tile_slots / least_slots);
    const i64 wanted = larger(groups_of(rows_ * strips_, teams), i64{least_rows(matrix)});
    row_bits_ = smaller(bit_length(static_cast<u64>(most)) - 1, bits_for(smaller(wanted, rows_)));
    bands_ = static_cast<u32>(groups_of(rows_, i64{1} << row_bits_));
  }

  /// The rows that a tile needs for whole sectors: a power of two.
  template <class T>
  static int least_rows(const Matrix<T>& matrix) {
    return lies_by_columns(matrix) ? 1 << bits_for(smaller<i64>(matrix.rows, per_sector<T>)) : 1;
  }

  /// The logarithm of the first power of two from `count` on.
  KYBOS_INLINE static int bits_for(i64 count) { return bit_length(static_cast<u64>(count - 1)); }

  KYBOS_INLINE i64 width() const { return width_; }
  KYBOS_INLINE i64 strips() const { return strips_; }
  KYBOS_INLINE i64 tiles() const { return bands_ * strips_; }

  template <class Index = int>
  KYBOS_INLINE LogitTile<Index> tile(int number) const {
    const i64 strip = static_cast<u32>(number) / bands_;
    const i64 row = i64{static_cast<u32>(number) % bands_} << row_bits_;
    return {row,
            strip * width_,
            strip,
            static_cast<int>(smaller(rows_ - row, i64{1} << row_bits_)),
            static_cast<Index>(smaller(columns_ - strip * width_, width_)),
            row_bits_,
            bits_for(tile_slots) - row_bits_,
            by_columns_};
  }

  /// The tiles of the matrix that has an entry for each strip of each row. They hold whole rows.
  LogitTiling of_strips(i64 teams) const {
    return {Matrix<const i64>{nullptr, rows_, strips_, strips_, 1}, strips_, 4 * tile_slots, teams};
  }

 private:
  template <class T>
  static bool lies_by_columns(const Matrix<T>& matrix) {
    return matrix.rows > 1 && matrix.row_stride < matrix.column_stride;
  }

  i64 rows_, columns_, width_, strips_;
  bool by_columns_;
  int row_bits_ = 0;
  u32 bands_ = 0;
};

}  // namespace kybos::detail
