// The problem: one-speed neutrons in a bare slab, with isotropic collisions. Lengths are in mean free paths.
#pragma once

#include <kybos/generator/pack.hpp>
#include <kybos/generator/stateful_rng.hpp>

namespace transport {

using Generator = kybos::Philox4x32;

constexpr double width = 4;

// What a collision does. The rest are captures.
constexpr double fission = 0.2;
constexpr double scattering = 0.5;
constexpr double doubling = 0.05;  // (n, 2n)
constexpr double neutrons_per_fission = 2.5;

/// 0.5 L / (1 - 0.6 L), where L = 0.90214616 is the largest eigenvalue of the kernel E1(|x - y|) / 2 on the
/// slab, by power iteration on 400 and 800 cells and Richardson extrapolation.
constexpr double exact_k = 0.983346;

struct Neutron {
  double x;  // where it will collide next
  kybos::Packed<Generator> rng;
};

}  // namespace transport
