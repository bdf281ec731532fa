// A device's small weighted sample without replacement, in one launch.
#pragma once

#include <kybos/sampling/detail/candidates.hpp>

namespace kybos::detail {

/// A whole race among a few elements. It writes nothing unless the weights are valid, and enough are
/// positive.
template <class Keys, class Sink>
struct RaceInOneTeam {
  using Key = typename Keys::Key;
  static constexpr int capacity = 1024;
  using Shared = Words<u64, capacity * sizeof(Key) / sizeof(u64)>;

  Keys keys;
  i64 wanted;
  Sink sink;

  KYBOS_ALLOW_HOST_TYPES
  template <class Member>
  KYBOS_INLINE Haul<Key> operator()(const Member& team, Shared& words) const noexcept {
    const auto size = static_cast<int>(keys.weights.size());
    auto* const times = reinterpret_cast<Key*>(&words);
    const auto haul = joined_in_team<Haul<Key>>(team, size, [&](i64 i) {
      Haul<Key> own;
      times[i] = keys.key(i, field_at(keys.rng, i, Keys::bits), own.bad);
      own.count = Keys::last_key() < times[i] ? 0 : 1;
      return own;
    });
    team.team_barrier();
    spread(team, haul.bad.found() || haul.count < wanted ? 0 : size, [&](int i) {
      const Candidate<Key> own{times[i], i};
      i64 before = 0;
      for (int j = 0; j < size && before < wanted; ++j) before += Candidate<Key>{times[j], j} < own ? 1 : 0;
      if (before < wanted) sink(before, i);
    });
    return team.team_rank() == 0 ? haul : Haul<Key>();
  }
};

}  // namespace kybos::detail
