// Runs a Gumbel call on an instance that works in tiles.
//
// The check and the work each have `passes()`, which are cut into `tiles(pass)`, and `run` does one tile. The
// passes of the work's `sequel()` follow, in a kernel of their own.
#pragma once

#include <kybos/sampling/detail/logit_arguments.hpp>
#include <kybos/sampling/detail/logit_tile_check.hpp>
#include <kybos/sampling/detail/logit_tile_leaders.hpp>
#include <kybos/sampling/detail/logit_tile_top.hpp>

namespace kybos::detail {

/// One pass, with a team for each tile.
template <class Work>
struct LogitPass {
  using Shared = typename Work::Shared;
  static constexpr unsigned most_registers = detail::most_registers<Work>;

  Work work;
  int pass;

  template <class Member>
  KYBOS_INLINE auto operator()(const Member& team, Shared& shared) const {
    return work.run(team, shared, pass, team.league_rank());
  }
};

/// Checks the logits, and does the work if they are fit.
template <Real T, class Work>
struct LogitsInOneTeam {
  struct Shared {
    union {
      typename TileCheck<T>::Shared check;
      typename Work::Shared work;
      typename std::remove_cvref_t<decltype(std::declval<Work>().sequel())>::Shared sequel;
    };
    int unfit;
  };

  TileCheck<T> check;
  Work work;
  const i64* drawn;  // the one index that it writes, if that is wanted back

  template <class Member>
  KYBOS_INLINE LogitVerdict operator()(const Member& team, Shared& shared) const {
    together(team, 1, [&](int /*j*/) { shared.unfit = 0; });
    KYBOS_DO_NOT_UNROLL
    for (int tile = 0; tile < check.tiles(0); ++tile) {
      if (check.run(team, shared.check, 0, tile).unfit != 0) Kokkos::atomic_max(&shared.unfit, 1);
    }
    team.team_barrier();
    if (shared.unfit != 0) return {1};
    run_all(team, shared.work, work);
    run_all(team, shared.sequel, work.sequel());
    return {0, drawn != nullptr ? static_cast<int>(*drawn) : 0};
  }

 private:
  template <class Member, class Passes>
  KYBOS_INLINE static void run_all(const Member& team, typename Passes::Shared& shared,
                                   const Passes& passes) {
    KYBOS_DO_NOT_UNROLL
    for (int pass = 0; pass < passes.passes(); ++pass) {
      KYBOS_DO_NOT_UNROLL
      for (int tile = 0; tile < passes.tiles(pass); ++tile) {
        passes.run(team, shared, pass, tile);
        team.team_barrier();
      }
    }
  }
};

template <class Exec, class Work>
void launch_passes(const Exec& exec, const Work& work, int count) {
  for (int pass = 0; pass < count; ++pass)
    for_teams(sampling_label(), exec, work.tiles(pass), LogitPass<Work>{work, pass});
}

template <class Exec, Real T>
bool are_fit(Crew<Exec>& crew, const Matrix<const T>& logits, i64 needed) {
  const TileCheck<T> check(crew, logits, needed, piece_columns, busy_teams(crew.exec()));
  const int last = check.passes() - 1;
  launch_passes(crew.exec(), check, last);
  return reduce_teams<LogitVerdict>(sampling_label(), crew.exec(), check.tiles(last),
                                    LogitPass<TileCheck<T>>{check, last})
             .unfit == 0;
}

/// Returns whether the logits were fit. If not, it has written nothing.
template <class Work, class Exec, class G, Real T>
bool try_in_tiles(Crew<Exec>& crew, const G& rng, const LogitJob<T>& job, i64* drawn) {
  const bool small = suits_one_team(job.logits);
  if (!small && !are_fit(crew, job.logits, job.needed())) return false;
  const Work work(crew, rng, job, small ? 1 : busy_teams(crew.exec()));
  if (small) {
    const TileCheck<T> check(crew, job.logits, job.needed(), job.logits.columns, 1);
    const auto* const index =
        drawn != nullptr ? reinterpret_cast<const i64*>(job.indices.bytes.data) : nullptr;
    const auto verdict = reduce_teams<LogitVerdict>(sampling_label(), crew.exec(), 1,
                                                    LogitsInOneTeam<T, Work>{check, work, index});
    if (drawn != nullptr) *drawn = verdict.drawn;
    return verdict.unfit == 0;
  }
  launch_passes(crew.exec(), work, work.passes());
  launch_passes(crew.exec(), work.sequel(), work.sequel().passes());
  return true;
}

template <class Exec, class G, Real T>
void run_in_tiles(Crew<Exec>& crew, const G& rng, const LogitJob<T>& job, i64* drawn) {
  if (job.logits.rows == 0) return;
  if (job.logits.columns > 0 && (job.k() > 1 ? try_in_tiles<TileTop<G, T>>(crew, rng, job, drawn)
                                             : try_in_tiles<TileLeaders<G, T>>(crew, rng, job, drawn)))
    return;
  refuse_invalid_logits(crew, job.logits);
  refuse_sparse_rows(crew, job.logits, job.needed());
}

}  // namespace kybos::detail
