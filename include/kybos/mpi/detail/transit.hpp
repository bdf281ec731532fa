// Moves data between a crew's memory and the host's.
#pragma once

#include <kybos/mpi/detail/group.hpp>
#include <kybos/sampling/detail/crew.hpp>

#include <cstring>

namespace kybos::detail {

#ifdef KYBOS_GPU_AWARE_MPI
inline constexpr bool gpu_aware_mpi = true;
#else
inline constexpr bool gpu_aware_mpi = false;
#endif

/// Whether the host must copy what a crew has in scratch.
template <class Exec>
constexpr bool is_remote() {
  if constexpr (Instance<Exec>) {
    return always_device_shaped || !host_can_access<typename Exec::memory_space>;
  } else {
    return always_device_shaped;
  }
}

template <class Exec>
void wait_for(const Crew<Exec>& crew) {
  if constexpr (Instance<Exec>) crew.exec().fence("kybos::mpi");
}

enum class Toward : bool { host, crew };

/// It waits for the crew, and for the copy.
template <Toward Direction, class Exec>
void copy_across(const Crew<Exec>& crew, void* to, const void* from, i64 bytes) {
  const auto size = static_cast<std::size_t>(bytes);
  if constexpr (Instance<Exec> && is_remote<Exec>()) {
    using Own = typename Exec::memory_space;
    using To = std::conditional_t<Direction == Toward::host, Kokkos::HostSpace, Own>;
    using From = std::conditional_t<Direction == Toward::host, Own, Kokkos::HostSpace>;
    Kokkos::deep_copy(
        crew.exec(), Kokkos::View<char*, To, Kokkos::MemoryUnmanaged>(static_cast<char*>(to), size),
        Kokkos::View<const char*, From, Kokkos::MemoryUnmanaged>(static_cast<const char*>(from), size));
    wait_for(crew);
  } else {
    wait_for(crew);  // a device may share the host's memory
    if (size > 0) std::memcpy(to, from, size);
  }
}

/// A copy in scratch.
template <class Exec, class T>
T* uploaded(Crew<Exec>& crew, const Table<T>& table) {
  T* const copy = crew.template take<T>(table.count());
  copy_across<Toward::crew>(crew, copy, table.data(), table.count() * i64{sizeof(T)});
  return copy;
}

/// What the crew has written, where the host can read it.
template <class Exec, class T>
const T* readable(Crew<Exec>& crew, const T* data, i64 count) {
  if constexpr (is_remote<Exec>()) {
    T* const copy = crew.template take_on_host<T>(count);
    copy_across<Toward::host>(crew, copy, data, count * i64{sizeof(T)});
    return copy;
  } else {
    wait_for(crew);
    return data;
  }
}

/// Scratch that is sent or received. The crew uses `data`, and MPI uses `wire`.
template <class T>
struct Buffer {
  T *data, *wire;

  template <class Exec>
  Buffer(Crew<Exec>& crew, i64 count)
      : data(crew.template take<T>(count)),
        wire(is_remote<Exec>() && !gpu_aware_mpi ? crew.template take_on_host<T>(count) : data) {}

  /// After the crew's writes, and before sending.
  template <class Exec>
  void publish(const Crew<Exec>& crew, i64 count) const {
    wire == data ? wait_for(crew) : copy_across<Toward::host>(crew, wire, data, count * i64{sizeof(T)});
  }

  /// After receiving, and before the crew's reads.
  template <class Exec>
  void accept(const Crew<Exec>& crew, i64 count) const {
    if (wire != data) copy_across<Toward::crew>(crew, data, wire, count * i64{sizeof(T)});
  }
};

}  // namespace kybos::detail
