// A device's fill of an array whose memory is not in the order of the stream: another layout, a subview, or a
// block of a global array. Each team takes a patch of rows and columns. It makes the bits row by row, as the
// stream has them, and stores the draws in the order of memory.
#pragma once

#include <kybos/fill/detail/bit_tile.hpp>
#include <kybos/fill/detail/draws.hpp>
#include <kybos/fill/detail/store_pack.hpp>

namespace kybos::detail {

/// An array as rows, each of consecutive logical elements. Memory runs along the rows or `across` them. That
/// direction is the minor one, and has a single stride.
template <int Rank>
struct Sheet {
  bool across = false;
  i64 rows = 1, columns = 1;
  Shape<larger(Rank - 1, 1)> row_starts;  // the logical index at which each starts
  Shape<larger(Rank - 1, 1)> major;
  i64 minor_stride = 1;

  /// Rows across memory are taken this many at once.
  static constexpr int least_rows = 64;

  /// A row along memory does not pass `longest_row`, which is a product of the array's last extents.
  Sheet(const Shape<Rank>& shape, i64 longest_row) {
    const int last = smaller(shape.rank, Rank) - 1;
    across = shape.strides[0] < shape.strides[last];
    if (across) {
      int leading = 0;  // dimensions that count the rows, in the order of memory
      for (; leading < last && rows < least_rows && shape.strides[leading] == rows * shape.strides[0];
           ++leading)
        rows *= shape.extents[leading];
      columns = shape.size / rows;
      i64 pitch = columns;
      for (int r = leading - 1; r >= 0; pitch *= shape.extents[r--])
        row_starts.append(shape.extents[r], pitch);
      for (int r = leading; r <= last; ++r) major.append(shape.extents[r], shape.strides[r]);
      minor_stride = shape.strides[0];
    } else {
      columns = smaller(shape.extents[last], longest_row);
      rows = shape.size / columns;
      row_starts.append(rows, columns);
      minor_stride = shape.strides[last];
      for (int r = 0; r < last; ++r) major.append(shape.extents[r], shape.strides[r]);
      major.append(shape.extents[last] / columns, columns * minor_stride);
    }
  }
};

template <class G, class D, int Rank>
class FillPatches {
  using Core = typename G::Core;
  using T = typename D::result_type;
  using Pack = StorePack<T>;
  using Tile = BitTile<fill_tile_bits>;
  static constexpr int most_lines = 128;

 public:
  /// A line is a run of the stream: one row of a patch or, where they follow each other, all of them.
  struct Shared {
    Tile tile;
    typename Core::Index first_blocks[most_lines];
    int starts[most_lines];  // in the tile
  };

  static constexpr unsigned most_registers = static_bits<D> > 0 ? 80 : 128;

  FillPatches(const Draws<G, D>& draws, const Elements<T, Rank>& out)
      : draws_(draws), data_(out.data), sheet_(out.shape, longest_run(draws, out)) {
    const int least_rows = sheet_.across ? static_cast<int>(smaller<i64>(sheet_.rows, sheet_.least_rows)) : 1;
    const int widest = (Tile::capacity / Core::block_bits / least_rows - 1) * Core::block_bits / draws.bits();
    const bool whole_rows = sheet_.columns <= widest;
    width_ = whole_rows ? static_cast<int>(sheet_.columns) : in_packs(widest);
    joined_ = whole_rows && !is_excerpt<G> && sheet_.row_starts.rank == 1;
    const int row_bits = width_ * draws.bits();
    height_ = in_packs(
        joined_ ? (Tile::capacity - Core::block_bits) / row_bits
                : smaller(Tile::capacity / Core::block_bits / Tile::blocks_for<Core>(row_bits), +most_lines));
    packed_ = sheet_.minor_stride == 1 && Pack::suits(data_);
    ragged_ = is_excerpt<G> || Pack::before(data_) != 0;
    for (int r = 0; r < sheet_.major.rank; ++r)
      ragged_ = ragged_ || sheet_.major.strides[r] % Pack::length != 0;
    ragged_ = ragged_ && packed_;
  }

  i64 teams() const { return groups_of(sheet_.rows, height_) * groups_of(sheet_.columns, width_); }

  KYBOS_ALLOW_HOST_TYPES
  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, Shared& shared) const noexcept {
    const auto patches_down = static_cast<int>(groups_of(sheet_.rows, height_));
    Patch patch{i64{team.league_rank() % patches_down} * height_,
                i64{team.league_rank() / patches_down} * width_};
    patch.height = static_cast<int>(smaller<i64>(sheet_.rows - patch.row, height_));
    // A periodic block may wrap, at the same columns in each row.
    for (const i64 end = smaller(patch.column + width_, sheet_.columns); patch.column < end;
         patch.column += patch.width) {
      patch.width = static_cast<int>(draws_.run(patch.column, end).length);
      load(team, shared, patch);
      store(team, shared, patch);
    }
  }

 private:
  struct Patch {
    i64 row, column;
    int height = 0, width = 0;
  };

  static i64 longest_run(const Draws<G, D>& draws, const Elements<T, Rank>& out) {
    if constexpr (is_excerpt<G>) return draws.rng.map.axes[0].length;
    return out.size();
  }

  static int in_packs(int count) {
    return count < Pack::length ? count : count / Pack::length * Pack::length;
  }

  KYBOS_INLINE i64 element(const Patch& patch, int r, int c) const {
    return sheet_.row_starts.offset(patch.row + r) + patch.column + c;
  }

  template <class Member>
  KYBOS_INLINE void load(const Member& team, Shared& shared, const Patch& patch) const {
    const int lines = joined_ ? 1 : patch.height;
    const int blocks = Tile::blocks_for<Core>((joined_ ? patch.height : 1) * patch.width * draws_.bits());
    together(team, lines, [&](int line) KYBOS_INLINE_LAMBDA {
      const Generator<Core> start = draws_.at(element(patch, line, 0));
      shared.first_blocks[line] = Access::block_index(start);
      shared.starts[line] = line * blocks * Core::block_bits + Access::block_offset(start);
    });
    together(team, lines * blocks, [&](int place) KYBOS_INLINE_LAMBDA {
      const unsigned line = static_cast<unsigned>(place) / static_cast<unsigned>(blocks);
      const unsigned later = static_cast<unsigned>(place) % static_cast<unsigned>(blocks);
      shared.tile.put(place, Access::id(draws_.start()), shared.first_blocks[line] + later);
    });
  }

  /// A patch's run in the minor direction: some single elements, whole packs, and single ones again.
  struct Strip {
    T* data;
    int major, head, packs;
    int item;  // of those that the threads take in it
  };

  /// Calls work(strip) for each of `items` in each strip.
  template <class Member, class Work>
  KYBOS_INLINE void for_strips(const Member& team, const Patch& patch, int items, const Work& work) const {
    const bool across = sheet_.across;
    const int length = across ? patch.height : patch.width;
    T* const corner = data_ + (across ? patch.row : patch.column) * sheet_.minor_stride;
    spread(team, (across ? patch.width : patch.height) * items, [&](int slot) KYBOS_INLINE_LAMBDA {
      const auto major = static_cast<int>(static_cast<unsigned>(slot) / static_cast<unsigned>(items));
      T* const data = corner + sheet_.major.offset((across ? patch.column : patch.row) + major);
      const int head = smaller(ragged_ ? -Pack::before(data) & (Pack::length - 1) : 0, length);
      work(Strip{data, major, head, packed_ ? (length - head) / Pack::length : 0, slot - major * items});
    });
  }

  KYBOS_ALLOW_HOST_TYPES
  template <class Member>
  KYBOS_INLINE void store(const Member& team, const Shared& shared, const Patch& patch) const {
    const int row_bits = joined_ ? patch.width * draws_.bits() : 0;
    const auto draw = [&](int major, int minor) KYBOS_INLINE_LAMBDA {
      const int r = sheet_.across ? minor : major;
      const int c = sheet_.across ? major : minor;
      auto reader = shared.tile.reader(shared.starts[joined_ ? 0 : r] + r * row_bits + c * draws_.bits());
      return draw_one(draws_.distribution, draws_.bits(), reader,
                      [&](int /*used*/) { return draws_.at(element(patch, r, c)); });
    };
    const int length = sheet_.across ? patch.height : patch.width;
    if constexpr (Pack::holds_type) {
      for_strips(team, patch, packed_ ? length / Pack::length : 0,
                 [&](const Strip& strip) KYBOS_INLINE_LAMBDA {
                   if (strip.item >= strip.packs) return;
                   const int first = strip.head + strip.item * Pack::length;
                   const auto next = [&](int k) KYBOS_INLINE_LAMBDA { return draw(strip.major, first + k); };
                   Pack::template of<(static_bits<D> > 0)>(next).store(strip.data + first);
                 });
    }
    const int most_singles =
        packed_ ? smaller(length % Pack::length + (ragged_ ? Pack::length : 0), length) : length;
    for_strips(team, patch, most_singles, [&](const Strip& strip) KYBOS_INLINE_LAMBDA {
      const int minor = strip.item < strip.head ? strip.item : strip.item + strip.packs * Pack::length;
      if (minor < length) strip.data[minor * sheet_.minor_stride] = draw(strip.major, minor);
    });
    team.team_barrier();
  }

  Draws<G, D> draws_;
  T* data_;
  Sheet<Rank> sheet_;
  int height_ = 0, width_ = 0;
  bool joined_ = false, packed_ = false;
  bool ragged_ = false;  // whether a patch's edge may cut packs
};

}  // namespace kybos::detail
