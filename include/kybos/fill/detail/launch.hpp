// Spreads a checked fill over an instance, a team or the calling thread.
#pragma once

#include <kybos/fill/detail/host_fill.hpp>
#include <kybos/fill/detail/mapped_fill.hpp>
#include <kybos/fill/detail/patch_fill.hpp>
#include <kybos/fill/detail/run_fill.hpp>
#include <kybos/fill/detail/stretch_fill.hpp>
#include <kybos/fill/detail/vector_rows.hpp>

namespace kybos::detail {

/// Short enough to need no heap as a std::string.
inline constexpr const char* fill_label = "kybos::fill";

template <Instance Exec>
auto range_policy(const Exec& exec, i64 count) {
  return Kokkos::Experimental::require(Kokkos::RangePolicy<Exec, Kokkos::IndexType<i64>>(exec, 0, count),
                                       light_launch);
}

template <Tiled Exec, class G, class D, class Out>
void fill_in_tiles(const Exec& exec, const Draws<G, D>& draws, const Out& out) {
  const FillStretches<G, D, Out> job(draws, out, busy_teams(exec));
  for_teams(fill_label, exec, job.teams(), job);
}

template <Tiled Exec, class G, class D, int Rank>
  requires(Rank > 1 || is_excerpt<G>)
void fill_in_tiles(const Exec& exec, const Draws<G, D>& draws,
                   const Elements<typename D::result_type, Rank>& out) {
  if constexpr (!is_excerpt<G>) {
    if (out.shape.rank == 1) {
      Elements<typename D::result_type, 1> line{out.data, {}};
      line.shape.append(out.size(), out.shape.strides[0]);
      return fill_in_tiles(exec, draws, line);
    }
  }
  const FillPatches<G, D, Rank> job(draws, out);
  for_teams(fill_label, exec, job.teams(), job);
}

/// The library's own scalars, none of which has wide draws.
template <class D>
concept OwnScalar =
    std::is_same_v<typename D::Vectorised, D> && std::is_arithmetic_v<typename D::result_type>;

/// Only the kernels that the types leave possible are compiled.
template <Tiled Exec, class G, class D, class Out>
void launch_fill(const Exec& exec, const Draws<G, D>& draws, const Out& out) {
  constexpr bool narrow = static_bits<D> > 0 ? static_bits<D> < unshared_bits : OwnScalar<D>;
  constexpr bool has_tiles = static_bits<D> < unshared_bits && (!is_excerpt<G> || requires { out.shape; });
  if constexpr (has_tiles) {
    if (narrow || draws.bits() < unshared_bits) return fill_in_tiles(exec, draws, out);
  }
  if constexpr (!has_tiles || !narrow) {
    const FillInRuns<G, D, Out> job(draws, out, exec.concurrency());
    Kokkos::parallel_for(fill_label, range_policy(exec, job.runs()), job);
  }
}

/// Waking another host thread pays from about this many bits on.
inline constexpr i64 least_share_bits = 1 << 17;

template <Instance Exec, class G, class D, class Out>
void launch_fill(const Exec& exec, const Draws<G, D>& draws, const Out& out) {
  const i64 least_share = groups_of(least_share_bits, larger(draws.bits(), 8));
  const i64 parts = clamp<i64>(out.size() / least_share, 1, exec.concurrency());
  Kokkos::parallel_for(fill_label, range_policy(exec, parts),
                       [=](i64 part) { fill_share(draws, out, part, parts); });
}

KYBOS_ALLOW_HOST_TYPES
template <Team Member, class G, class D, class Out>
KYBOS_FUNCTION void launch_fill(const Member& team, const Draws<G, D>& draws, const Out& out) {
  if constexpr (always_device_shaped || !may_reach<Member, Kokkos::HostSpace>()) {
    const FillInRuns<G, D, Out> job(draws, out, team.team_size());
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, job.runs()), job);
  } else {
    KOKKOS_IF_ON_HOST((fill_share(draws, out, team.team_rank(), team.team_size());))
  }
}

template <class G, class D, class Out>
KYBOS_FUNCTION void launch_fill(CallingThread /*serial*/, const Draws<G, D>& draws, const Out& out) {
  KOKKOS_IF_ON_HOST((fill_share(draws, out, 0, 1);))
  KOKKOS_IF_ON_DEVICE((fill_run(draws, 0, out.size(), out);))
}

}  // namespace kybos::detail
