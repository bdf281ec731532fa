// Checks weights, and then does a call's work on them. For a few, one team of a device does both, in one
// launch.
#pragma once

#include <kybos/sampling/detail/weight_sums.hpp>

namespace kybos::detail {

/// Up to these, a team's scratch holds all that a call takes.
inline constexpr i64 few_weights = 1024, few_weighted_draws = 2048;

template <class W, class Work>
struct WeighInOneTeam {
  using Shared = Words<u64, most_shared_bytes / sizeof(u64)>;

  W weights;
  Work work;

  KYBOS_ALLOW_HOST_TYPES
  template <class Member>
  KYBOS_INLINE WeightSurvey operator()(const Member& team, Shared& shared) const noexcept {
    const Kokkos::View<u64*, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged> memory(shared.data(),
                                                                                     Shared::size());
    Crew<Member> crew("sampling", team, Scratch(memory));
    const auto survey = crew.template reduce<WeightSurvey>(crew.runs(weights.size()), weights);
    if (!survey.bad.found() && survey.largest > W::nothing)
      work(crew, ScaledWeights<W>(weights, survey.largest));
    return survey;
  }
};

/// Calls work(a crew, the ScaledWeights).
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class W, class Work>
KYBOS_FUNCTION void with_weights(Crew<Exec>& crew, const W& weights, [[maybe_unused]] i64 draws,
                                 const Work& work) {
  if constexpr (Tiled<Exec>) {
    if (weights.size() <= few_weights && draws <= few_weighted_draws) {
      W::checked_largest(crew.call(),
                         crew.template reduce_teams<WeightSurvey>(1, WeighInOneTeam<W, Work>{weights, work}));
      return;
    }
  }
  work(crew, ScaledWeights<W>(weights, checked_largest(crew, weights)));
}

}  // namespace kybos::detail
