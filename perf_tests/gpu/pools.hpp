// Kokkos's own generators.
#pragma once

#include <Kokkos_Random.hpp>

#include "work.hpp"

namespace bench::gpu {

class Pools {
 public:
  /// way(pool) for each pool.
  template <class Way>
  Ways each(const Way& way) const {
    return std::apply([&](const auto&... pool) { return Ways{way(pool)...}; }, pools_);
  }

  template <class V, class T = typename V::value_type>
  Ways fill_random(const V& view, T low, T high) const {
    return each([&](const auto& pool) -> Work {
      return [=, exec = Device()] { Kokkos::fill_random(exec, view, pool, low, high); };
    });
  }

 private:
  using XorShift64 = Kokkos::Random_XorShift64_Pool<Device>;
  using XorShift1024 = Kokkos::Random_XorShift1024_Pool<Device>;
#if KOKKOS_VERSION >= 50200
  std::tuple<XorShift64, XorShift1024, Kokkos::Random_SFC64_Pool<Device>> pools_{42, 42, 42};
#else
  std::tuple<XorShift64, XorShift1024> pools_{42, 42};
#endif
};

}  // namespace bench::gpu
