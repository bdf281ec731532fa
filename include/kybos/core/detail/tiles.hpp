// A device's kernels: each team takes a tile of the work through its scratch. Nothing here knows the size of
// a warp, and any number of threads may form a team.
//
// A job is a type with these members:
//
//   struct Shared;                                            what it keeps in scratch, uninitialised
//   void operator()(const Member& team, Shared&) const;       or the thread's part of a reduction
//   static constexpr unsigned most_registers;                 optional: 64 or 80, for a thread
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

struct NoScratch {};

template <Instance Exec>
int team_threads(const Exec& exec) {
  return smaller(exec.concurrency(), can_access<Exec, Kokkos::HostSpace> ? 3 : tile_threads);
}

/// How many teams it takes to occupy the device.
template <Instance Exec>
i64 busy_teams(const Exec& exec) {
  return groups_of(exec.concurrency(), team_threads(exec));
}

/// T is the result of a reduction, if it is one.
template <class Job, class T = void>
struct TeamKernel {
  using value_type = T;
  using Shared = typename Job::Shared;
  static constexpr std::size_t alignment = 16;
  static_assert(alignof(Shared) <= alignment && sizeof(Shared) <= most_shared_bytes);

  Job job;

  template <class Member, class... Result>
  KYBOS_INLINE void operator()(const Member& team, Result&... result) const {
    void* const memory = team.team_shmem().get_shmem_aligned(sizeof(Shared), alignment, 0);
#ifdef __CUDA_ARCH__
    __builtin_assume(__isShared(memory));  // so that its addresses take 32 bits
#endif
    if constexpr (std::is_void_v<T>) {
      job(team, *static_cast<Shared*>(memory));
    } else {
      (result.join(job(team, *static_cast<Shared*>(memory))), ...);
    }
    team.team_barrier();  // Kokkos may hand the same scratch another tile, with none between
  }
};

/// Keeps a large job out of CUDA's constant memory, for which a launch would wait.
inline constexpr auto light_launch = Kokkos::Experimental::WorkItemProperty::HintLightWeight;

template <class Job>
inline constexpr unsigned most_registers = 128;

template <class Job>
  requires requires { Job::most_registers; }
inline constexpr unsigned most_registers<Job> = Job::most_registers;

/// Room for one larger team caps the registers. Room for several teams would too, but Kokkos would then
/// refuse a card that lacks scratch for them all; and with no cap ptxas spills, to reach an occupancy of its
/// own choice.
template <class Job>
using BoundsFor = Kokkos::LaunchBounds<65536 / most_registers<Job> / tile_threads * tile_threads, 1>;

template <class Job, Instance Exec>
auto tile_policy(const Exec& exec, i64 teams) {
  Kokkos::TeamPolicy<Exec, BoundsFor<Job>> policy(exec, static_cast<int>(teams), team_threads(exec));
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
  Kokkos::parallel_reduce(label, tile_policy<Job>(exec, teams), TeamKernel<Job, T>{job}, Joined<T>{&result});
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

/// Calls use(j, load(j)) in the same way. A thread starts `Batch` loads before it waits for one.
template <int Batch, class Member, class Load, class Use>
KYBOS_INLINE void together_loading(const Member& team, int count, const Load& load, const Use& use) {
  const int step = team.team_size();
  KYBOS_DO_NOT_UNROLL
  for (int j = team.team_rank(); j < count; j += Batch * step) {
    decltype(load(j)) held[unsigned{Batch}];
    KYBOS_UNROLL
    for (int k = 0; k < Batch; ++k) held[k] = load(smaller(j + k * step, count - 1));
    KYBOS_UNROLL
    for (int k = 0; k < Batch; ++k) {
      if (j + k * step < count) use(j + k * step, held[k]);
    }
  }
  team.team_barrier();
}

/// Joins what work(j) returns for each j below `count`, for all threads of a team.
template <class T, class Member, class Work>
KYBOS_INLINE T joined_in_team(const Member& team, i64 count, const Work& work) {
  T result{};
  Kokkos::parallel_reduce(
      Kokkos::TeamThreadRange(team, count), [&](i64 j, T& part) { part.join(work(j)); }, Joined<T>{&result});
  return result;
}

/// Adds 1 to a counter in scratch, and returns its old value.
KYBOS_INLINE u32 count_in_team(u32* counter) {
#ifdef __CUDA_ARCH__  // where Kokkos's own would not use the instruction for scratch
  return atomicAdd(counter, 1U);
#else
  return Kokkos::atomic_fetch_add(counter, 1U);
#endif
}

}  // namespace kybos::detail
