// The polynomials of log.hpp.
// Written by scripts/make_tables.py; do not edit.
#pragma once

#include <kybos/core/detail/macros.hpp>
#include <kybos/core/words.hpp>

// clang-format off
namespace kybos::detail {

/// Q, where log((1 + s) / (1 - s)) = 2 s + s^3 Q(s^2).
KYBOS_INLINE constexpr Words<double, 7> log_series(double /*type*/) {
  return
    {0x1.5555555555558p-1, 0x1.99999999952e2p-2, 0x1.2492492df148dp-2, 0x1.c71c62e5800a1p-3,
     0x1.7462b4ab2ef6bp-3, 0x1.39fe606542ddep-3, 0x1.2b584aae78a57p-3};
}

/// Q, where log(1 + f) = f + f^2 Q(f).
KYBOS_INLINE constexpr Words<float, 9> log_series(float /*type*/) {
  return
    {-0x1.fffffep-2F, 0x1.555554p-2F, -0x1.00020cp-2F, 0x1.99a012p-3F,
     -0x1.548382p-3F, 0x1.22ea5ap-3F, -0x1.0cda32p-3F, 0x1.048f72p-3F,
     -0x1.3a4ff6p-4F};
}

}  // namespace kybos::detail
// clang-format on
