// Weights that are spread over the ranks. All take the scale of the largest, so their sums are the integers
// that one process would have.
#pragma once

#include <kybos/mpi/detail/split.hpp>
#include <kybos/mpi/detail/transit.hpp>
#include <kybos/sampling/detail/weight_sums.hpp>

namespace kybos::detail {

/// Names a bad weight by its global index.
template <class W>
void check_piece_weights(const char* call, FirstBad<double> bad, const mpi::Piece& piece) {
  if (bad.found()) bad.index += piece.first;
  W::check(call, bad);
}

/// Checks a call's weights, but for their values.
template <class Exec, class Given>
auto checked_piece(Group& group, const Crew<Exec>& crew, const WeightArgument<Given>& weights) {
  group.match("kinds of weights", is_log_weights<Given> ? 2 : 1);
  return weights.checked(crew);
}

/// Moves the sums of a piece's runs on by a base, and replaces their total.
struct Rebase {
  RunSums sums;
  Wide<2> base, total;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (i64 run = first; run < last; ++run)
      sums.sums[run] = run < sums.runs.count() ? sums.sums[run] + base : total;
  }
};

template <class W>
struct Shares {
  ScaledWeights<W> weights;
  /// Of the piece alone, until they are rebased.
  RunSums sums;
  /// The sum before each rank's weights and, after those, the total.
  Table<u128> before;

  /// It keeps the weights' integers unless `kept` is null.
  template <class Exec, class Kept>
  Shares(Group& group, Crew<Exec>& crew, const W& own, const mpi::Piece& piece, const Runs& runs, Kept kept)
      : weights(own, largest_of_all(group, crew, own, piece)),
        sums(sum_runs(crew, weights, runs, kept)),
        before(sums_before(group.gather(readable(crew, sums.sums + runs.count(), 1)->low()))) {}

  template <class Exec>
  void rebase(const Crew<Exec>& crew, u128 base, u128 total) const {
    crew.for_runs(crew.runs(sums.runs.count() + 1), Rebase{sums, Wide<2>(base), Wide<2>(total)});
  }

 private:
  template <class Exec>
  static double largest_of_all(Group& group, const Crew<Exec>& crew, const W& own, const mpi::Piece& piece) {
    require(piece.total <= max_population, group.call(), "the number of weights", piece.total,
            "it must be at most 2^40");
    const auto survey = crew.template reduce<WeightSurvey>(crew.runs(own.size()), own);
    check_piece_weights<W>(group.call(), survey.bad, piece);
    return W::checked_largest(group.call(), {group.agree({0, survey.largest}).largest, {}});
  }
};

}  // namespace kybos::detail
