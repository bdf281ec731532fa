#pragma once

#include "slab.hpp"

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace transport {

/// The first generations are not tallied, while the source settles.
constexpr std::int64_t settling_generations = 10;

/// The same on all ranks. Integer sums do not depend on their order, as floating-point ones would.
struct Progress {
  std::int64_t particles = 0;    // that start each generation
  std::int64_t generations = 0;  // to tally
  std::int64_t generation = 0;   // the current one, from 0
  std::int64_t fissions = 0;
  std::int64_t secondaries = 0;
  std::int64_t migrations = 0;  // the one tally that depends on the ranks
  std::uint64_t digest = 0;     // of every generation's source, in order

  bool finished() const { return generation >= settling_generations + generations; }
};

/// A rank's part of a run, between two steps.
struct State {
  Progress progress;
  kybos::StatefulRNG<Generator> shared;  // the same on all ranks
  Kokkos::View<Neutron*> neutrons;       // in flight, in any order and to any domain
  Kokkos::View<double*> bank;            // this generation's fission sites in this rank's domain
};

}  // namespace transport
