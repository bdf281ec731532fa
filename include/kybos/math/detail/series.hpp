// The coefficients of the functions in math/.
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

/// P, where exp(r) = 1 + r P(r).
KYBOS_INLINE constexpr Words<double, 11> exp_series(double /*type*/) {
  return
    {0x1p+0, 0x1.0000000000001p-1, 0x1.5555555555556p-3, 0x1.5555555553d68p-5,
     0x1.11111111109b5p-7, 0x1.6c16c17889ef1p-10, 0x1.a01a01a7c2efep-13, 0x1.a019b9149a41cp-16,
     0x1.71de0db2f6b19p-19, 0x1.28917c89a43a7p-22, 0x1.af389ecfc4b9cp-26};
}

/// P, where exp(r) = 1 + r P(r).
KYBOS_INLINE constexpr Words<float, 6> exp_series(float /*type*/) {
  return
    {0x1p+0F, 0x1p-1F, 0x1.5554dep-3F, 0x1.55551ap-5F,
     0x1.120b62p-7F, 0x1.6d10fcp-10F};
}

/// P, where tan(pi v / 2) = 4 v P(v^2) / (1 - v^2).
KYBOS_INLINE constexpr Words<double, 11> tan_series(double /*type*/) {
  return
    {0x1.921fb54442d18p-2, -0x1.1d8f9b879ba88p-4, -0x1.1401fac063e17p-8, -0x1.af330b1ae8b0ep-12,
     -0x1.70da2146fef0ep-15, -0x1.43bd7f5d6a421p-18, -0x1.1e9635cac81fp-21, -0x1.fa8fef8eff2bap-25,
     -0x1.d698400d6f844p-28, -0x1.27a532c323f43p-31, -0x1.51d707f6d9cb3p-33};
}

/// P, where tan(pi v / 2) = 4 v P(v^2) / (1 - v^2).
KYBOS_INLINE constexpr Words<float, 5> tan_series(float /*type*/) {
  return
    {0x1.921fb4p-2F, -0x1.1d8ef4p-4F, -0x1.14553ap-8F, -0x1.a100b2p-12F,
     -0x1.eb5814p-15F};
}

/// Q, where atan(x) = x + x^3 Q(x^2).
KYBOS_INLINE constexpr Words<double, 20> atan_series(double /*type*/) {
  return
    {-0x1.5555555555555p-2, 0x1.999999999962p-3, -0x1.24924924753ecp-3, 0x1.c71c71bb00a6cp-4,
     -0x1.745d15ee35819p-4, 0x1.3b1399d1dcdc7p-4, -0x1.110fff599e4d2p-4, 0x1.e1d0239d392a6p-5,
     -0x1.aebbb1647a168p-5, 0x1.841dcf603a209p-5, -0x1.5d02278205cc7p-5, 0x1.3328700bb8169p-5,
     -0x1.00390504e9f2fp-5, 0x1.843f4bca23369p-6, -0x1.fd0e4de8fed9p-7, 0x1.123baedb61abdp-7,
     -0x1.ca3677db66678p-9, 0x1.1325b2f8964bep-10, -0x1.a359b96a4eee4p-13, 0x1.2f07811f9f6e9p-16};
}

/// P, where Mills's ratio at z is P((z - 5) / (z + 5)) / (z + 5).
KYBOS_INLINE constexpr Words<double, 25> mills_series(double /*type*/) {
  return
    {0x1.ed96b8318f6c5p+0, -0x1.aaf94e206d6dap+0, 0x1.3dd60739e7975p+0, -0x1.9262efbe12bc7p-1,
     0x1.a7927af8f0d26p-2, -0x1.62d360c640a5p-3, 0x1.ab031a04b2213p-5, -0x1.ebbc325397b02p-8,
     -0x1.06239685856c1p-9, 0x1.660d41af3182cp-10, -0x1.382025ae0fd77p-13, -0x1.0596f187ce7c6p-13,
     0x1.5ec44aeb9b8f8p-15, 0x1.4eb2946757e9ep-17, -0x1.d215aa38e9133p-18, -0x1.c0d8bc8470e09p-21,
     0x1.25a654d0a47cfp-20, 0x1.9f22229114dcdp-24, -0x1.7b710ff07cea9p-23, -0x1.2a8e0154c540ep-26,
     0x1.e729f94f7618fp-26, 0x1.b4e7dfa4a6b25p-29, -0x1.0cff6ee7d692bp-28, -0x1.6d5f5bb74c68p-32,
     0x1.64854c5ca97c1p-32};
}

/// P, where the normal CDF is 1/2 + z P(z^2) for |z| up to 3/4.
KYBOS_INLINE constexpr Words<double, 9> centre_series(double /*type*/) {
  return
    {0x1.9884533d4365p-2, -0x1.1058377e2ce86p-4, 0x1.46d0429760c63p-7, -0x1.37403f66dd2ebp-10,
     0x1.e42b0a974692ep-14, -0x1.3ce88a296d778p-17, 0x1.6574c48f9beeap-21, -0x1.5fc2e180f46p-25,
     0x1.13a9c1f2bab3dp-29};
}

/// The positive nodes of Gauss and Legendre's rule of 16.
KYBOS_INLINE constexpr Words<double, 8> gauss_nodes(double /*type*/) {
  return
    {0x1.852bd6676a9f9p-4, 0x1.205cae642337cp-2, 0x1.d50259a43a772p-2, 0x1.3c5a466d5e8b8p-1,
     0x1.82c45dda4726bp-1, 0x1.bb3403514e483p-1, 0x1.e39f56616f9bp-1, 0x1.fa92c264d787ep-1};
}

/// Their weights.
KYBOS_INLINE constexpr Words<double, 8> gauss_weights(double /*type*/) {
  return
    {0x1.83feae80e4dfcp-3, 0x1.75f8c77e0c00fp-3, 0x1.5a6ebbb5a75fcp-3, 0x1.325f61bca3cbfp-3,
     0x1.fe7af2bad386ap-4, 0x1.85c4ee79cc258p-4, 0x1.fdfb1a2c1265dp-5, 0x1.bcddab4b7c211p-6};
}

}  // namespace kybos::detail
// clang-format on
