#pragma once

#include "state.hpp"

#include <mpi.h>

namespace transport {

/// The first generation, born evenly over the slab.
State start(MPI_Comm comm, std::int64_t particles, std::int64_t generations);

/// Takes every neutron through one collision. Once none is left, it starts the next generation.
void step(MPI_Comm comm, State& state);

}  // namespace transport
