// A device's kernels: each team takes a tile of the work through its scratch. Nothing here knows the size of
// a warp, and any number of threads may form a team.
//
// A job is a type with these members:
//
//   struct Shared;                                            what it keeps in scratch, uninitialised
//   void operator()(const Member& team, Shared&) const;       or the thread's part of a reduction
#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/core/detail/joined.hpp>

namespace kybos::detail {

/// Whether to take a device's algorithms even where the host's could serve. The tests define the macro, to
/// run them without a device.
#ifdef KYBOS_SHAPE_FOR_DEVICE
inline constexpr bool always_device_shaped = true;
#else
inline constexpr bool always_device_shaped = false;
#endif

/// An instance that works in tiles.
template <class Exec>
concept Tiled = Instance<Exec> && (always_device_shaped || !can_access<Exec, Kokkos::HostSpace>);

/// The size of a device's teams, for which the tiles are cut.
inline constexpr int tile_threads = 256;

/// Every back end has this much scratch for a team.
inline constexpr int most_shared_bytes = 32768 - 64;

template <Instance Exec>
int team_threads(const Exec& exec) {
  return smaller(exec.concurrency(), can_access<Exec, Kokkos::HostSpace> ? 3 : tile_threads);
}

/// How many teams it takes to occupy the device.
template <Instance Exec>
i64 busy_teams(const Exec& exec) {
  return groups_of(exec.concurrency(), team_threads(exec));
}

template <class Job>
struct TeamKernel {
  using Shared = typename Job::Shared;
  static constexpr std::size_t alignment = 16;
  static_assert(alignof(Shared) <= alignment && sizeof(Shared) <= most_shared_bytes);

  Job job;

  template <class Member>
  KYBOS_INLINE void operator()(const Member& team) const {
    job(team, shared(team));
    finish(team);
  }

  template <class Member, class T>
  KYBOS_INLINE void operator()(const Member& team, T& result) const {
    result.join(job(team, shared(team)));
    finish(team);
  }

 private:
  template <class Member>
  KYBOS_INLINE static Shared& shared(const Member& team) {
    void* const memory = team.team_shmem().get_shmem_aligned(sizeof(Shared), alignment, 0);
#ifdef __CUDA_ARCH__
    __builtin_assume(__isShared(memory));  // so that its addresses take 32 bits
#endif
    return *static_cast<Shared*>(memory);
  }

  /// Kokkos may hand the same threads and scratch another tile, with no barrier between.
  template <class Member>
  KYBOS_INLINE static void finish(const Member& team) {
    team.team_barrier();
  }
};

/// Keeps a large job out of CUDA's constant memory, for which a launch would wait.
inline constexpr auto light_launch = Kokkos::Experimental::WorkItemProperty::HintLightWeight;

template <class Job, Instance Exec>
auto tile_policy(const Exec& exec, i64 teams) {
  Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<tile_threads>> policy(exec, static_cast<int>(teams),
                                                                      team_threads(exec));
  policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(typename Job::Shared) + TeamKernel<Job>::alignment));
  return Kokkos::Experimental::require(policy, light_launch);
}

template <Instance Exec, class Job>
void for_teams(const char* label, const Exec& exec, i64 teams, const Job& job) {
  Kokkos::parallel_for(label, tile_policy<Job>(exec, teams), TeamKernel<Job>{job});
}

/// Joins what every thread returns, and waits for that.
template <class T, Instance Exec, class Job>
T reduce_teams(const char* label, const Exec& exec, i64 teams, const Job& job) {
  T result{};
  Kokkos::parallel_reduce(label, tile_policy<Job>(exec, teams), TeamKernel<Job>{job}, Joined<T>{&result});
  return result;
}

/// Calls work(j) for each j below `count`. Neighbouring threads get neighbouring js.
KYBOS_ALLOW_HOST_TYPES
template <class Member, class Work>
KYBOS_INLINE void spread(const Member& team, int count, const Work& work) {
  KYBOS_DO_NOT_UNROLL
  for (int j = team.team_rank(); j < count; j += team.team_size()) work(j);
}

/// The same, and then a barrier.
KYBOS_ALLOW_HOST_TYPES
template <class Member, class Work>
KYBOS_INLINE void together(const Member& team, int count, const Work& work) {
  spread(team, count, work);
  team.team_barrier();
}

}  // namespace kybos::detail
