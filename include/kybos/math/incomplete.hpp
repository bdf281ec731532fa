// The incomplete gamma and beta functions, which only the host has.
#pragma once

#include <kybos/core/errors.hpp>
#include <kybos/math/detail/boost_functions.hpp>

namespace kybos::detail {

KYBOS_INLINE double refuse_on_device(const char* call) {
  fail(call, "its cdf and quantile work only on the host");
  return 0;
}

KYBOS_INLINE double incomplete_gamma(const char* call, double a, double x, bool upper) {
  KOKKOS_IF_ON_HOST((return boost_incomplete_gamma(call, a, x, upper);))
  KOKKOS_IF_ON_DEVICE((return refuse_on_device(call);))
}

KYBOS_INLINE double incomplete_beta(const char* call, double a, double b, double x, bool upper) {
  KOKKOS_IF_ON_HOST((return boost_incomplete_beta(call, a, b, x, upper);))
  KOKKOS_IF_ON_DEVICE((return refuse_on_device(call);))
}

}  // namespace kybos::detail
