// The noise of a tile of logits, from bits in a team's scratch.
#pragma once

#include <kybos/fill/detail/bit_tile.hpp>
#include <kybos/sampling/detail/logit_noise.hpp>
#include <kybos/sampling/detail/logit_tiling.hpp>

namespace kybos::detail {

/// Whole rows are one stretch of the stream. Parts of rows are a stretch each, and at most a sector of rows.
template <class G, Real T, int Cells>
class NoiseTile {
  using Core = typename G::Core;
  static constexpr int bits = Gumbel<T>::bits();

 public:
  /// The bits of doubles leave no room for spaces.
  using Shared = BitTile<Cells * bits + per_sector<T> * 2 * Core::block_bits, sizeof(T) == 4>;

  KYBOS_INLINE NoiseTile(const StreamNoise<G, T>& noise, i64 columns, const LogitTile<>& tile, Shared& shared)
      : noise_(noise), columns_(columns), tile_(tile), shared_(shared) {}

  /// It ends with a barrier.
  template <class Member>
  KYBOS_INLINE void make(const Member& team) const {
    const auto each = static_cast<u32>(blocks());
    together(team, (whole_rows() ? 1 : tile_.rows) * blocks(), [&](int place) KYBOS_INLINE_LAMBDA {
      const auto start = at(static_cast<int>(static_cast<u32>(place) / each), 0);
      shared_.put(place, Access::id(start), Access::block_index(start) + static_cast<u32>(place) % each);
    });
  }

  /// Where a row's bits start.
  KYBOS_INLINE int start_of(int r) const {
    return Access::block_offset(at(whole_rows() ? 0 : r, 0)) +
           r * (whole_rows() ? tile_.columns * bits : blocks() * Core::block_bits);
  }

  KYBOS_INLINE T operator()(int start, int r, int j) const {
    auto reader = shared_.reader(start + j * bits);
    return draw_one(Gumbel<T>(), bits, reader, [&](int /*used*/) KYBOS_INLINE_LAMBDA { return at(r, j); });
  }

 private:
  KYBOS_INLINE bool whole_rows() const { return tile_.columns == columns_; }
  KYBOS_INLINE auto at(int r, int j) const {
    return noise_.draws().at((tile_.row + r) * columns_ + tile_.first + j);
  }

  /// Of each stretch.
  KYBOS_INLINE int blocks() const {
    return Shared::template blocks_for<Core>((whole_rows() ? tile_.rows : 1) * tile_.columns * bits);
  }

  const StreamNoise<G, T>& noise_;
  i64 columns_;  // of the matrix
  const LogitTile<>& tile_;
  Shared& shared_;
};

}  // namespace kybos::detail
