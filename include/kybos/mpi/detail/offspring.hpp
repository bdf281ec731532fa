// How many offspring each element of a distributed population has.
#pragma once

#include <kybos/mpi/detail/shares.hpp>
#include <kybos/sampling/resample.hpp>

namespace kybos::detail {

/// A JitteredComb that draws a tooth's offset when it is needed, since a rank may have any number of teeth.
template <class G>
struct StreamComb {
  i64 teeth;
  G rng;

  KYBOS_INLINE u64 offset(u64 tooth) const {
    return field_at(rng, smaller(static_cast<i64>(tooth), teeth - 1), Fields::bits());
  }
};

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
  const Shares<W> shares(group, crew, weights, piece, crew.runs(piece.size), ends);
  shares.rebase(crew, shares.before[group.rank()], shares.before.back());
  if (scheme == Resampling::systematic || count == 0) {
    const EvenComb comb{count, count > 0 ? rand_at(rng, Fields{}, 0) : 0};
    crew.for_runs(shares.sums.runs, CountTeeth<EvenComb>{shares.sums, comb, ends});
  } else {
    crew.for_runs(shares.sums.runs, CountTeeth<StreamComb<G>>{shares.sums, {count, rng}, ends});
  }
  const Table<u64> lasts = group.gather(piece.size > 0 ? *readable(crew, ends + piece.size - 1, 1) : 0);
  Offspring offspring{ends, Table<i64>(group.size() + 1)};
  for (i64 r = 0; r < group.size(); ++r)
    offspring.firsts[r + 1] = larger(offspring.firsts[r], static_cast<i64>(lasts[r]));
  return offspring;
}

}  // namespace kybos::detail
