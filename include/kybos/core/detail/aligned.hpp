// Loads and stores of any object's bytes, at an address that is known to be aligned. nvcc would make a memcpy
// of them go byte by byte. Nothing here uses Kokkos.
#pragma once

#include <kybos/core/detail/macros.hpp>

#include <cstddef>

namespace kybos::detail {

template <class T, std::size_t Alignment>
struct __attribute__((aligned(Alignment), may_alias)) AlignedBytes {
  T value;
};

template <class T>
KYBOS_INLINE T load_aligned(const void* from) {
  return static_cast<const AlignedBytes<T, alignof(T)>*>(from)->value;
}

template <std::size_t Alignment = 1, class T>
KYBOS_INLINE void store_aligned(void* to, const T& value) {
  constexpr std::size_t alignment = Alignment < alignof(T) ? alignof(T) : Alignment;
  const AlignedBytes<T, alignment> bytes{value};
  *static_cast<AlignedBytes<T, alignment>*>(to) = bytes;
}

}  // namespace kybos::detail
