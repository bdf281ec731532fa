// A device's fill of an array with one dimension, or of rows of vectors. Each team takes a stretch of the
// draws.
#pragma once

#include <kybos/fill/detail/bit_tile.hpp>
#include <kybos/fill/detail/store_pack.hpp>
#include <kybos/fill/detail/vector_rows.hpp>

namespace kybos::detail {

template <class G, class D, class Out>
class FillStretches {
  using T = typename D::result_type;
  using Pack = StorePack<T>;
  static constexpr bool may_pack = Pack::holds_type && std::is_same_v<Out, Elements<T, 1>>;
  static constexpr int pack_length = may_pack ? Pack::length : 1;

 public:
  using Shared = BitTile<fill_tile_bits, static_bits<D> % (128 / pack_length) == 0>;

  static constexpr unsigned most_registers = static_bits<D> > 0 && may_pack ? 64 : 128;

  /// A small fill gets short stretches, so that it still occupies this many teams.
  FillStretches(const Draws<G, D>& draws, const Out& out, i64 busy_teams) : draws_(draws), out_(out) {
    if constexpr (may_pack) {
      packed_ = out.shape.is_contiguous() && Pack::suits(out.data);
      lead_ = packed_ ? Pack::before(out.data) : 0;
    }
    const int most = (Shared::capacity - G::Core::block_bits) / draws.bits();
    const int step = most >= 32 * pack_length ? 32 * pack_length : pack_length;
    const i64 share = larger<i64>(groups_of(out.size(), busy_teams), tile_threads * pack_length);
    length_ = static_cast<int>(smaller<i64>(share, most)) / step * step;
  }

  i64 teams() const { return groups_of(lead_ + out_.size(), length_); }

  KYBOS_ALLOW_HOST_TYPES
  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, Shared& tile) const noexcept {
    const i64 origin = i64{team.league_rank()} * length_ - lead_;
    const i64 first = larger<i64>(origin, 0);
    const auto count = static_cast<int>(smaller(origin + length_, out_.size()) - first);
    const int start = tile.load(team, draws_.at(first), count * draws_.bits());

    const int head = origin < 0 ? smaller(pack_length - lead_, count) : 0;
    const int packs = packed_ ? (count - head) / pack_length : 0;
    if constexpr (may_pack) {
      spread(team, packs, [&](int p) KYBOS_INLINE_LAMBDA {
        const int j = head + p * pack_length;
        auto reader = tile.reader(start + j * draws_.bits());
        const auto next = [&](int k) KYBOS_INLINE_LAMBDA { return draws_.read(reader, first + j + k); };
        Pack::template of<(static_bits<D> > 0)>(next).store(out_.data + first + j);
      });
    }
    spread(team, count - packs * pack_length, [&](int single) KYBOS_INLINE_LAMBDA {
      const int j = single < head ? single : single + packs * pack_length;
      auto reader = tile.reader(start + j * draws_.bits());
      if constexpr (std::is_same_v<Out, Elements<T, 1>>) {
        out_[first + j] = draws_.read(reader, first + j);
      } else {
        write_row(draws_, reader, first + j, out_[first + j]);
      }
    });
  }

 private:
  Draws<G, D> draws_;
  Out out_;
  bool packed_ = false;
  int lead_ = 0;  // by which the first stretch is short, so that the others start a pack
  int length_ = 0;
};

}  // namespace kybos::detail
