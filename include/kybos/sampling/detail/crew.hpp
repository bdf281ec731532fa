// The threads that do one call: an instance's, a team's, or the calling thread alone. The algorithms are
// written once, as steps of a Crew. A step sees everything that the steps before it wrote.
#pragma once

#include <kybos/core/detail/tiles.hpp>
#include <kybos/fill/detail/launch.hpp>
#include <kybos/sampling/detail/scratch_memory.hpp>

namespace kybos::detail {

KYBOS_INLINE constexpr const char* sampling_label() { return "kybos::sampling"; }

/// The indices below `size`, cut into runs that one thread does each.
struct Runs {
  i64 size, length;

  KYBOS_INLINE i64 count() const { return groups_of(size, length); }
  KYBOS_INLINE i64 first(i64 run) const { return run * length; }
  KYBOS_INLINE i64 last(i64 run) const { return smaller(first(run) + length, size); }
};

template <class F>
struct EachRun {
  Runs runs;
  F work;

  KYBOS_INLINE void operator()(i64 run) const { work(runs.first(run), runs.last(run)); }

  template <class T>
  KYBOS_INLINE void operator()(i64 run, T& result) const {
    result.join(work(runs.first(run), runs.last(run)));
  }
};

template <class T>
struct SumsBefore {
  using value_type = T;
  T* data;

  KYBOS_INLINE void init(T& sum) const { sum = T{}; }
  KYBOS_INLINE void join(T& sum, const T& other) const { sum = sum + other; }

  KYBOS_INLINE void operator()(i64 i, T& sum, bool is_final) const {
    const T value = data[i];
    if (is_final) data[i] = sum;
    sum = sum + value;
  }

  /// Some of them, in one thread. Returns their total.
  KYBOS_INLINE T within(i64 first, i64 last, i64 stride = 1) const {
    T sum{};
    for (i64 i = first; i < last; i += stride) (*this)(i, sum, true);
    return sum;
  }

  KYBOS_INLINE void operator()(i64 first, i64 last) const { within(first, last); }
};

/// A run's work that hands each result to `put(i, value)`.
template <class F, class Put>
struct PutRun {
  F work;
  Put put;

  KYBOS_INLINE void operator()(i64 first, i64 last) const { work(first, last, put); }
};

struct PutAt {
  Stretch<u64> values;

  KYBOS_INLINE void operator()(i64 i, u64 value) const { values[i] = value; }
};

inline constexpr int device_run_length = 7;

/// The same through scratch, so that neighbouring threads put neighbouring results.
template <class F, class Put>
struct StagedRuns {
  using Shared = Words<u64, device_run_length * tile_threads>;
  static constexpr unsigned most_registers = 80;

  Runs all;
  F work;
  Put put;

  i64 length = Shared::size() / all.length * all.length;

  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, Shared& staged) const {
    const i64 origin = i64{team.league_rank()} * length;
    const Runs runs{smaller(all.size - origin, length), all.length};
    together(team, static_cast<int>(runs.count()), [&](int run) {
      work(origin + runs.first(run), origin + runs.last(run), PutAt{{staged.data(), origin}});
    });
    spread(team, static_cast<int>(runs.size), [&](int j) { put(origin + j, staged[j]); });
  }
};

template <class Exec>
class Crew : public ScratchMemory<Exec> {
 public:
  /// Whether these are host threads, which are few, and take long runs and the vector kernels.
  static constexpr bool host_shaped =
      !always_device_shaped &&
      (Instance<Exec> ? may_reach<Exec, Kokkos::HostSpace>() : !compiling_device_code);

  KYBOS_FUNCTION Crew(const char* call, const Exec& who, const Scratch& scratch = {})
      : ScratchMemory<Exec>(call, who, scratch) {}

  using ScratchMemory<Exec>::exec;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION i64 workers() const {
    if constexpr (Instance<Exec>) {
      return exec().concurrency();
    } else if constexpr (Team<Exec>) {
      return exec().team_size();
    } else {
      return 1;
    }
  }

  /// A host thread is worth waking for `least` indices. A device's neighbouring threads get neighbouring
  /// ones.
  KYBOS_FUNCTION Runs runs(i64 size, i64 least = 8192) const {
    if constexpr (std::is_same_v<Exec, CallingThread>) {
      return {size, larger<i64>(size, 1)};
    } else if constexpr (host_shaped) {
      return {size, size <= least ? least : larger(groups_of(size, workers()), least)};
    } else {
      return {size, 1};
    }
  }

  /// The same, for work that has a cost for each run. A device's are odd, to spread over the banks of
  /// scratch.
  KYBOS_FUNCTION Runs long_runs(i64 size, i64 least = 8192) const {
    return {size, larger<i64>(runs(size, least).length, host_shaped ? 1 : device_run_length)};
  }

  /// Calls work(first, last) for each run.
  KYBOS_ALLOW_HOST_TYPES
  template <class F>
  KYBOS_FUNCTION void for_runs(const Runs& runs, const F& work) const {
    if constexpr (Instance<Exec>) {
      if (runs.size == 0) return;
      Kokkos::parallel_for(sampling_label(), range_policy(exec(), runs.count()), EachRun<F>{runs, work});
    } else if constexpr (Team<Exec>) {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(exec(), runs.count()), EachRun<const F&>{runs, work});
    } else {
      for (i64 first = 0; first < runs.size; first += runs.length)
        work(first, smaller(first + runs.length, runs.size));
    }
    finish_step();
  }

  /// Calls work(first, last, put) for each run, which puts one 64-bit result for each index. A device's runs
  /// must be short.
  KYBOS_ALLOW_HOST_TYPES
  template <class F, class Put>
  KYBOS_FUNCTION void for_runs(const Runs& runs, const F& work, const Put& put) const {
    if constexpr (Tiled<Exec>) {
      const StagedRuns<F, Put> job{runs, work, put};
      for_teams(groups_of(runs.size, job.length), job);
    } else {
      for_runs(runs, PutRun<F, Put>{work, put});
    }
  }

  /// For a job as in core/detail/tiles.hpp.
  template <class Job>
  void for_teams(i64 teams, const Job& job) const {
    if (teams > 0) detail::for_teams(sampling_label(), exec(), teams, job);
  }

  template <class T, class Job>
  T reduce_teams(i64 teams, const Job& job) const {
    return detail::reduce_teams<T>(sampling_label(), exec(), teams, job);
  }

  /// Joins what work(first, last) returns for each run. An instance waits for that.
  KYBOS_ALLOW_HOST_TYPES
  template <class T, class F>
  KYBOS_FUNCTION T reduce(const Runs& runs, const F& work) const {
    T result{};
    if constexpr (Instance<Exec>) {
      Kokkos::parallel_reduce(sampling_label(), range_policy(exec(), runs.count()), EachRun<F>{runs, work},
                              Joined<T>{&result});
    } else if constexpr (Team<Exec>) {
      Kokkos::parallel_reduce(Kokkos::TeamVectorRange(exec(), runs.count()), EachRun<const F&>{runs, work},
                              Joined<T>{&result});
      exec().team_barrier();
    } else {
      for (i64 run = 0; run < runs.count(); ++run) EachRun<const F&>{runs, work}(run, result);
    }
    return result;
  }

  /// A fill that is checked.
  KYBOS_ALLOW_HOST_TYPES
  template <class G, class D, class Out>
  KYBOS_FUNCTION void fill(const Draws<G, D>& draws, const Out& out) const {
    if (out.size() > 0) launch_fill(exec(), draws, out);
    finish_step();
  }

  /// Replaces each integer by the sum of those before it.
  KYBOS_ALLOW_HOST_TYPES
  template <class T>
  KYBOS_FUNCTION void scan(T* data, i64 count) const {
    if constexpr (Instance<Exec> && !host_shaped) {
      Kokkos::parallel_scan(sampling_label(), range_policy(exec(), count), SumsBefore<T>{data});
    } else if constexpr (Team<Exec> && !host_shaped) {  // Kokkos's own takes only some types and team sizes
      const Runs parts{
          count, larger(i64{1} << bit_length(static_cast<u64>(count)) / 2, groups_of(count, workers()))};
      for_runs(parts, [=](i64 first, i64 last) { data[first] = SumsBefore<T>{data}.within(first, last); });
      for_runs({1, 1}, [=](i64, i64) { SumsBefore<T>{data}.within(0, count, parts.length); });
      for_runs(parts, [=](i64 first, i64 last) {
        for (i64 i = first + 1; i < last; ++i) data[i] = data[i] + data[first];
      });
    } else {
      for_runs({count, larger<i64>(count, 1)}, SumsBefore<T>{data});
    }
  }

  /// Adds to a counter in scratch, and returns its old value. A device thread's stack allows no atomics.
  KYBOS_INLINE static u64 add(u64* counter, u64 amount) {
    if constexpr (std::is_same_v<Exec, CallingThread>) {
      *counter += amount;
      return *counter - amount;
    } else {
      return Kokkos::atomic_fetch_add(counter, amount);
    }
  }

  /// Raises such a counter to at least a value.
  KYBOS_INLINE static void raise(u64* counter, u64 value) {
    if constexpr (std::is_same_v<Exec, CallingThread>) {
      *counter = larger(*counter, value);
    } else {
      Kokkos::atomic_max(counter, value);
    }
  }

  /// Counters for `add`, at zero.
  template <class T = u64>
  KYBOS_FUNCTION T* take_counters(i64 count) {
    T* const counters = this->template take<T>(count);
    for_runs(runs(count), Zero<T>{counters});
    return counters;
  }

  template <class T>
  struct Zero {
    T* counters;

    KYBOS_INLINE void operator()(i64 first, i64 last) const {
      for (i64 i = first; i < last; ++i) counters[i] = 0;
    }
  };

 private:
  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION void finish_step() const {
    if constexpr (Team<Exec>) exec().team_barrier();
#ifdef KOKKOS_ENABLE_HPX  // the one host back end whose launches do not block
    if constexpr (std::is_same_v<Exec, Kokkos::Experimental::HPX>) exec().fence(sampling_label());
#endif
  }
};

/// For Crew::reduce: the first element that is wrong, if any.
template <class T>
struct FirstBad {
  static constexpr i64 none = ~u64{0} >> 1;
  i64 index = none;
  T value{};

  KYBOS_INLINE bool found() const { return index != none; }

  KYBOS_INLINE void join(const FirstBad& other) {
    if (other.index < index) *this = other;
  }
};

}  // namespace kybos::detail
