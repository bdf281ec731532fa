// The same as run.hpp, under MPI.
#pragma once

#include "run.hpp"

#include <mpi.h>

namespace example {

inline int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

inline int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

/// Over all ranks, modulo 2^64.
template <class Integer>
Integer total(MPI_Comm comm, Integer part) {
  auto sum = static_cast<std::uint64_t>(part);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, comm);
  return static_cast<Integer>(sum);
}

/// Calls work(comm).
template <class Work>
int run_on_ranks(int argc, char** argv, const Program& program, const Work& work) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  const int status =
      run(argc, argv, program, [&] { return work(MPI_COMM_WORLD); }, rank_in(MPI_COMM_WORLD) == 0);
  if (status == crashed) MPI_Abort(MPI_COMM_WORLD, status);  // the others may be waiting
  MPI_Finalize();
  return status;
}

}  // namespace example
