// Every way to n draws must give the same values and the same next generator.
#pragma once

#include "support.hpp"

namespace kybos::test {

using TeamPolicy = Kokkos::TeamPolicy<Exec>;

/// Teams of up to 3 threads on a host, and 32 on a device.
inline int team_size() {
  return detail::can_access<Exec, Kokkos::HostSpace> ? std::min(Exec().concurrency(), 3) : 32;
}

/// Returns the next generator as the team's last thread saw it.
template <class G, class D, class V>
G fill_by_team(const G& rng, const D& distribution, const V& view) {
  const Array<G> next("next", 1);
  Kokkos::parallel_for(
      TeamPolicy(1, team_size()), KOKKOS_LAMBDA(const TeamPolicy::member_type& team) {
        const G after = rand_fill(team, rng, distribution, view);
        if (team.team_rank() == team.team_size() - 1) next(0) = after;
      });
  return to_vector(next)[0];
}

/// The loop that a device runs for wide draws, whatever the execution space.
template <class G, class D, class V>
void fill_in_runs(const G& rng, const D& distribution, const V& view) {
  if (view.size() == 0) return;  // as rand_fill does
  const detail::FillInRuns<G, D, detail::ElementsOf<V>> job({rng, distribution}, detail::elements_of(view),
                                                            1);
  Kokkos::parallel_for(detail::range_policy(Exec(), job.runs()), job);
}

template <class G, class D>
void expect_all_routes_agree(const G& rng, const D& distribution, int64_t n) {
  using T = typename D::result_type;
  SCOPED_TRACE(std::to_string(n) + " draws at " + to_string(rng.position()));
  const std::vector<T> expected = chained(rng, distribution, n);
  const G after = rand_skip(rng, distribution, n);

  for (int64_t i = 0; i < n; i += 1 + n / 50)
    ASSERT_TRUE(same_bits<T>({rand_at(rng, distribution, i)}, {expected[static_cast<std::size_t>(i)]})) << i;

  // The View has an element to spare at each end, which must stay as it is.
  std::vector<T> guarded = expected;
  guarded.insert(guarded.begin(), T{});
  guarded.push_back(T{});
  const auto expect_route = [&](const char* name, const auto& route) {
    const Array<T> whole("whole", guarded.size());
    ASSERT_EQ(route(Kokkos::subview(whole, std::pair<int64_t, int64_t>(1, n + 1))), after) << name;
    ASSERT_TRUE(same_bits(to_vector(whole), guarded)) << name;
  };
  expect_route("in runs", [&](const auto& view) { return fill_in_runs(rng, distribution, view), after; });
  expect_route("by a team", [&](const auto& view) { return fill_by_team(rng, distribution, view); });
  for_each_instruction_set([&] {
    expect_route("whole", [&](const auto& view) { return rand_fill(Exec(), rng, distribution, view); });
    expect_route("in pieces", [&](const auto& view) {
      G next = rng;
      for (int64_t first = 0, length = 1; first < n; first += length, length = 2 * length + 1) {
        next = rand_fill(Exec(), next, distribution,
                         Kokkos::subview(view, std::pair(first, std::min(first + length, n))));
      }
      return next;
    });
  });
}

}  // namespace kybos::test
