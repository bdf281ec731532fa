// Checks that throw on the host, and print the same message and abort on a device.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/core/detail/throw.hpp>
#include <kybos/core/stream_exhausted.hpp>

#include <Kokkos_Core.hpp>

namespace kybos::detail {

KYBOS_FUNCTION void fail(const char* call, const char* cause) {
  KOKKOS_IF_ON_HOST((throw_bad_call(call, cause);))
  KOKKOS_IF_ON_DEVICE((Kokkos::printf(KYBOS_BAD_CALL_TEXT "\n", call, cause); Kokkos::abort(cause);))
}

/// Reports "kybos::call: name = value, but need".
template <Real T>
KYBOS_INLINE void fail(const char* call, const char* name, T value, const char* need) {
  KOKKOS_IF_ON_HOST((throw_bad_real(call, name, value, need);))
  KOKKOS_IF_ON_DEVICE(
      (Kokkos::printf(KYBOS_BAD_ARGUMENT_TEXT("%.17g") "\n", call, name, static_cast<double>(value), need);
       Kokkos::abort(need);))
}

/// A device shows only the low 64 bits of the magnitude.
KYBOS_INLINE void fail(const char* call, const char* name, bool negative, Wide<3> magnitude,
                       const char* need) {
  KOKKOS_IF_ON_HOST((throw_bad_integer(call, name, negative, magnitude, need);))
  KOKKOS_IF_ON_DEVICE((Kokkos::printf(KYBOS_BAD_ARGUMENT_TEXT("%s%llu") "\n", call, name, negative ? "-" : "",
                                      static_cast<unsigned long long>(magnitude.limbs[0]), need);
                       Kokkos::abort(need);))
}

template <Integer T>
KYBOS_INLINE void fail(const char* call, const char* name, T value, const char* need) {
  fail(call, name, is_negative(value), Wide<3>(magnitude(value)), need);
}

/// Reports "kybos::call: name[index] = value, but need". A device shows the value as a double.
template <class T>
KYBOS_FUNCTION void fail_at(const char* call, const char* name, i64 index, T value, const char* need) {
  KOKKOS_IF_ON_HOST((fail(call, element_name(name, index).c_str(), value, need);))
  KOKKOS_IF_ON_DEVICE((Kokkos::printf("kybos::%s: %s[%lld] = %.17g, but %s\n", call, name,
                                      static_cast<long long>(index), static_cast<double>(value), need);
                       Kokkos::abort(need);))
}

KYBOS_INLINE void fail_exhausted(const char* call, bool seeded) {
  KOKKOS_IF_ON_HOST((throw_exhausted(call, seeded);))
  KOKKOS_IF_ON_DEVICE((fail(call, seeded ? KYBOS_EXHAUSTED_TEXT : KYBOS_UNSEEDED_TEXT);))
}

template <class T>
KYBOS_INLINE void require(bool holds, const char* call, const char* name, T value, const char* need) {
  if (!holds) fail(call, name, value, need);
}

/// Returns a parameter that must be finite, ready for reproducible arithmetic.
template <Real T>
KYBOS_INLINE T finite_parameter(const char* call, const char* name, T value) {
  require(is_finite(value), call, name, value, "it must be finite");
  return settled(value);
}

/// The same, for one that must not be negative either.
template <Real T>
KYBOS_INLINE T scale_parameter(const char* call, const char* name, T value) {
  require(value >= 0 && value <= Format<T>::max, call, name, value, "it must be finite and not negative");
  return settled(value);
}

/// The same, for one that must be above 0.
template <Real T>
KYBOS_INLINE T shape_parameter(const char* call, const char* name, T value) {
  require(value > 0 && value <= Format<T>::max, call, name, value, "it must be finite and positive");
  return settled(value);
}

template <Real T>
KYBOS_INLINE T probability_parameter(const char* call, const char* name, T value) {
  require(value >= 0 && value <= 1, call, name, value, "it must be from 0 to 1");
  return settled(value);
}

/// Returns the p of trials that go on until one succeeds.
KYBOS_INLINE double chance_of_success(const char* call, double p) {
  require(p > 0 && p <= 1, call, "p", p, "it must be above 0 and at most 1");
  return settled(p);
}

/// Returns a number of trials, n.
template <class T>
KYBOS_INLINE i64 trials_parameter(const char* call, T n) {
  constexpr const char* need = "it must be a whole number from 0 to 2^63 - 1";
  if constexpr (Real<T>) {
    require(is_count(n), call, "n", n, need);
  } else {
    require(!is_negative(n) && fits<i64>(n), call, "n", n, need);
  }
  return static_cast<i64>(n);
}

/// Returns a count or an index as an unsigned integer of at least 64 bits.
template <Integer T>
KYBOS_INLINE auto count_parameter(const char* call, const char* name, T value) {
  require(!is_negative(value), call, name, value, "it must not be negative");
  return static_cast<std::conditional_t<sizeof(T) == 16, u128, u64>>(magnitude(value));
}

}  // namespace kybos::detail
