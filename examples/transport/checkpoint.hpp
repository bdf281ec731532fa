// Rank 0 reads and writes the file, so the run must fit in its memory. Errors are a Failure on all ranks.
#pragma once

#include "state.hpp"

#include <mpi.h>

#include <string>

namespace transport {

/// Creates the file, empty, so that a bad name shows before the work is done. Refuses one that exists.
void reserve_checkpoint(MPI_Comm comm, const std::string& path);

void save_checkpoint(MPI_Comm comm, const std::string& path, const State& state);

State load_checkpoint(MPI_Comm comm, const std::string& path);

}  // namespace transport
