// Spreads a checked fill over an instance, a team or the calling thread.
#pragma once

#include <kybos/fill/detail/host_fill.hpp>
#include <kybos/fill/detail/mapped_fill.hpp>
#include <kybos/fill/detail/vector_rows.hpp>

namespace kybos::detail {

/// Short enough to need no heap as a std::string.
inline constexpr const char* fill_label = "kybos::fill";

/// Draws `first` to `last - 1`, as a device thread writes them.
template <class G, class D, class Out>
KYBOS_INLINE void fill_run(const Draws<G, D>& draws, i64 first, i64 last, const Out& out) {
  draws.write_from_registers(first, last, out);
}

/// A fill cut into short runs of draws, one for each device thread.
template <class G, class D, class Out>
struct FillInRuns {
  Draws<G, D> draws;
  Out out;

  KYBOS_INLINE i64 run_length() const { return smaller<i64>(groups_of(512, draws.bits()), 32); }
  KYBOS_INLINE i64 runs() const { return groups_of(out.size(), run_length()); }

  KYBOS_INLINE void operator()(i64 run) const {
    fill_run(draws, run * run_length(), smaller((run + 1) * run_length(), out.size()), out);
  }
};

template <Instance Exec>
Kokkos::RangePolicy<Exec, Kokkos::IndexType<i64>> range_policy(const Exec& exec, i64 count) {
  return {exec, 0, count};
}

/// Waking another host thread pays from about this many bits on.
inline constexpr i64 least_share_bits = 1 << 17;

template <Instance Exec, class G, class D, class Out>
void launch_fill(const Exec& exec, const Draws<G, D>& draws, const Out& out) {
  if constexpr (can_access<Exec, Kokkos::HostSpace>) {
    const i64 least_share = groups_of(least_share_bits, larger(draws.bits(), 8));
    const i64 parts = clamp<i64>(out.size() / least_share, 1, exec.concurrency());
    Kokkos::parallel_for(fill_label, range_policy(exec, parts),
                         [=](i64 part) { fill_share(draws, out, part, parts); });
  } else {
    const FillInRuns<G, D, Out> job{draws, out};
    Kokkos::parallel_for(fill_label, range_policy(exec, job.runs()), job);
  }
}

template <Team Member, class G, class D, class Out>
KYBOS_FUNCTION void launch_fill(const Member& team, const Draws<G, D>& draws, const Out& out) {
  KOKKOS_IF_ON_HOST((fill_share(draws, out, team.team_rank(), team.team_size());))
  KOKKOS_IF_ON_DEVICE((const FillInRuns<G, D, Out> job{draws, out};
                       Kokkos::parallel_for(Kokkos::TeamVectorRange(team, job.runs()), job);))
}

template <class G, class D, class Out>
KYBOS_FUNCTION void launch_fill(CallingThread /*serial*/, const Draws<G, D>& draws, const Out& out) {
  KOKKOS_IF_ON_HOST((fill_share(draws, out, 0, 1);))
  KOKKOS_IF_ON_DEVICE((fill_run(draws, 0, out.size(), out);))
}

}  // namespace kybos::detail
