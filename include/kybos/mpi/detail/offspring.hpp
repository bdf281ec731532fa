// How many offspring each element of a distributed population has.
#pragma once

#include <kybos/mpi/detail/shares.hpp>
#include <kybos/sampling/resample.hpp>

namespace kybos::detail {

/// A JitteredComb that holds the offsets of only some teeth, and draws any other when it is needed.
template <class G>
struct StreamComb {
  i64 teeth;
  G rng;
  i64 first, held;
  const u64* ks;

  KYBOS_INLINE u64 offset(u64 tooth) const {
    const i64 j = smaller(static_cast<i64>(tooth), teeth - 1);
    return j >= first && j < first + held ? ks[j - first] : field_at(rng, j, Fields::bits());
  }
};

/// It holds about the teeth on a rank's weights, unless they are far more than those.
template <class Exec, class G>
StreamComb<G> comb_for(Crew<Exec>& crew, const G& rng, i64 teeth, const Table<u128>& before, i64 rank,
                       i64 weights) {
  const Total total(before.back());
  const auto tooth_at = [&](i64 r) {
    return static_cast<i64>((before[r] >> total.shift) * static_cast<u64>(teeth) / total.rounded);
  };
  const i64 first = tooth_at(rank);
  const i64 own = tooth_at(rank + 1) - first;
  const i64 held = own <= 8 * weights ? own : 0;
  u64* const ks = crew.template take<u64>(held);
  crew.fill(Draws<G, Fields>{Draws<G, Fields>{rng, {}}.at(first), {}}, elements_of(ks, held));
  return {teeth, rng, first, held, ks};
}

struct Offspring {
  /// For each of the rank's elements, the global number of offspring up to and including its own, in scratch.
  const u64* ends;
  /// The first offspring of each rank's elements and, after those, the count.
  Table<i64> firsts;
};

template <class Exec, class G, class W>
Offspring offspring_across(Group& group, Crew<Exec>& crew, const G& rng, const W& weights,
                           const mpi::Piece& piece, i64 count, Resampling scheme) {
  u64* const ends = crew.template take<u64>(piece.size);
  const Shares<W> shares(group, crew, weights, piece, crew.long_runs(piece.size), ends);
  shares.rebase(crew, shares.before[group.rank()], shares.before.back());
  if (scheme == Resampling::systematic || count == 0) {
    const EvenComb comb{count, count > 0 ? rand_at(rng, Fields{}, 0) : 0};
    count_teeth(crew, shares.sums, comb, ends);
  } else {
    const StreamComb<G> comb = comb_for(crew, rng, count, shares.before, group.rank(), piece.size);
    count_teeth(crew, shares.sums, comb, ends);
  }
  const Table<u64> lasts = group.gather(piece.size > 0 ? *readable(crew, ends + piece.size - 1, 1) : 0);
  Offspring offspring{ends, Table<i64>(group.size() + 1)};
  for (i64 r = 0; r < group.size(); ++r)
    offspring.firsts[r + 1] = larger(offspring.firsts[r], static_cast<i64>(lasts[r]));
  return offspring;
}

}  // namespace kybos::detail
