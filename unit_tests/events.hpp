#pragma once

#include <set>

#include "support.hpp"

namespace kybos::test {

/// What Kokkos tells a profiler while a call runs.
struct Events {
  std::vector<std::string> kernels, fences, allocations;
  std::set<uint32_t> devices;
  std::size_t reductions = 0;  // among the kernels

  static Events& seen() {
    static Events events;
    return events;
  }

  template <class Call>
  static Events during(const Call& call) {
    namespace tools = Kokkos::Tools::Experimental;
    Kokkos::fence();
    seen() = {};
    static constexpr auto on_kernel = [](const char* label, uint32_t id, uint64_t*) {
      seen().kernels.emplace_back(label);
      seen().devices.insert(id);
    };
    tools::set_begin_parallel_for_callback(on_kernel);
    tools::set_begin_parallel_reduce_callback([](const char* label, uint32_t id, uint64_t* handle) {
      on_kernel(label, id, handle);
      ++seen().reductions;
    });
    tools::set_begin_parallel_scan_callback(on_kernel);
    tools::set_begin_fence_callback([](const char* label, uint32_t, uint64_t*) {
      if (!std::string_view(label).starts_with("Kokkos::Tools::")) seen().fences.emplace_back(label);
    });
    // On CUDA, every launch of teams reports an empty allocation of Kokkos's own.
    tools::set_allocate_data_callback(
        [](Kokkos_Profiling_SpaceHandle, const char* label, const void*, uint64_t bytes) {
          if (bytes > 0 || !std::string_view(label).starts_with("Kokkos::"))
            seen().allocations.emplace_back(label);
        });
    static_cast<void>(call());
    tools::set_callbacks({});
    return seen();
  }
};

using Labels = std::vector<std::string>;

}  // namespace kybos::test
