#pragma once

#include <kybos/core/detail/macros.hpp>

#include <Kokkos_Core.hpp>

namespace kybos::detail {

/// A Kokkos reducer for a type with a `join`, whose default value changes nothing.
template <class T>
struct Joined {
  using reducer = Joined;
  using value_type = T;
  using result_view_type = Kokkos::View<T, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

  T* result;

  KYBOS_INLINE void join(T& to, const T& from) const { to.join(from); }
  KYBOS_INLINE void init(T& value) const { value = T{}; }
  KYBOS_INLINE T& reference() const { return *result; }
  KYBOS_INLINE result_view_type view() const { return result_view_type(result); }
  KYBOS_INLINE bool references_scalar() const { return true; }
};

}  // namespace kybos::detail
