#pragma once

#include <kybos/core/detail/integers.hpp>

#include <Kokkos_Core.hpp>

#include <concepts>

namespace kybos {

/// What the verbs draw from. Besides `result_type` and `bits()`, the number of bits that one draw consumes, a
/// distribution has a member template `result_type sample(Source& source) const`; see detail::Source.
template <class D>
concept Distribution = requires(const D& distribution) {
  typename D::result_type;
  { distribution.bits() } -> std::convertible_to<int>;
};

/// The type of kybos::serial.
struct CallingThread {};

/// Stands where an execution space would: the calling thread does the work alone, with no launch.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
[[maybe_unused]] static __device__ constexpr CallingThread serial{};
#else
inline constexpr CallingThread serial{};
#endif

namespace detail {

template <class T>
concept Instance = Kokkos::is_execution_space_v<T>;

template <class T>
concept Team = Kokkos::is_team_handle_v<T>;

/// A View, an OffsetView or a DynRankView.
template <class V>
concept AnyView = requires(const V& view) {
  typename V::memory_space;
  typename V::value_type;
  view.data();
  view.extent(0);
  view.stride(0);
};

template <class Exec, class Space>
inline constexpr bool can_access = static_cast<bool>(Kokkos::SpaceAccessibility<Exec, Space>::accessible);

template <class Space>
inline constexpr bool host_can_access = can_access<Kokkos::DefaultHostExecutionSpace, Space>;

/// Where a distribution's data lives. One that holds none may be used anywhere.
template <class D>
struct SpaceOf {
  using type = Kokkos::AnonymousSpace;
};

template <class D>
  requires requires { typename D::memory_space; }
struct SpaceOf<D> {
  using type = typename D::memory_space;
};

}  // namespace detail
}  // namespace kybos
