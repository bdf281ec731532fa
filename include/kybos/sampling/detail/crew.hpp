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

  /// All of them, in one thread.
  KYBOS_INLINE void operator()(i64 first, i64 last) const {
    T sum{};
    for (i64 i = first; i < last; ++i) (*this)(i, sum, true);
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

  /// A host thread is worth waking for `least` indices.
  KYBOS_FUNCTION Runs runs(i64 size, i64 least = 8192) const {
    if constexpr (std::is_same_v<Exec, CallingThread>) {
      return {size, larger<i64>(size, 1)};
    } else if constexpr (host_shaped) {
      return {size, size <= least ? least : larger(groups_of(size, workers()), least)};
    } else {
      return {size, 1};
    }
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
  KYBOS_FUNCTION u64* take_counters(i64 count) {
    u64* const counters = this->template take<u64>(count);
    for_runs(runs(count), Zero{counters});
    return counters;
  }

  struct Zero {
    u64* counters;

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
