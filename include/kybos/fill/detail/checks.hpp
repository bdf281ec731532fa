// What a fill checks before its first write.
#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/core/detail/overlap.hpp>
#include <kybos/generator/detail/source.hpp>

namespace kybos::detail {

template <class D, class Element>
KYBOS_INLINE constexpr void check_element_type() {
  static_assert(!std::is_const_v<Element>, "kybos::rand_fill: the destination's elements must not be const");
  static_assert(
      std::is_same_v<std::remove_const_t<Element>, typename D::result_type>,
      "kybos::rand_fill: the destination's element type must be exactly the distribution's result type");
}

/// Whether the threads that do the work can reach a memory space. For the calling thread that is known only
/// when it runs, since one function may serve both the host and a device.
template <class Exec, class Space>
KYBOS_INLINE constexpr bool may_reach() {
  if constexpr (Instance<Exec>) {
    return can_access<Exec, Space>;
  } else if constexpr (Team<Exec>) {
    return can_access<typename Exec::execution_space, Space>;
  } else {
    return true;
  }
}

template <class Exec, class D, class Space>
KYBOS_INLINE void check_spaces() {
  using Data = typename SpaceOf<D>::type;
  static_assert(may_reach<Exec, Space>(),
                "kybos::rand_fill: the execution space cannot access the destination's memory");
  static_assert(may_reach<Exec, Data>(),
                "kybos::rand_fill: the execution space cannot access the distribution's data");
  if constexpr (std::is_same_v<Exec, CallingThread>) {
    bool reached = true;
    KOKKOS_IF_ON_HOST((reached = host_can_access<Space> && host_can_access<Data>;))
    KOKKOS_IF_ON_DEVICE((using Device = Kokkos::DefaultExecutionSpace;
                         reached = can_access<Device, Space> && can_access<Device, Data>;))
    if (!reached)
      fail("rand_fill", "the calling thread cannot access the destination or the distribution's data");
  }
}

/// Returns the generator after the fill.
template <class G, class D, class Out>
KYBOS_INLINE G check_fill(const G& rng, const D& distribution, const Out& out) {
  if (out.size() > 0 && out.data == nullptr) fail("rand_fill", "the destination is not allocated");
  if (repeats_elements(out)) fail("rand_fill", "the destination's strides make some of its elements one");
  if constexpr (requires { distribution.items().elements(); }) {
    if (overlap(distribution.items().elements(), out))
      fail("rand_fill", "the destination overlaps the View that is picked from");
  }
  return advanced("rand_fill", rng,
                  bit_count(static_cast<u64>(out.size()), draw_bits("rand_fill", distribution)));
}

}  // namespace kybos::detail
