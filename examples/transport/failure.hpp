#pragma once

#include <mpi.h>

#include <stdexcept>
#include <string>

namespace transport {

/// Thrown on all ranks alike, so one can report it and all can end in good order.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Runs `work` on rank 0. If that throws, all ranks throw a Failure, whose message starts with `context`.
template <class Work>
void on_root(MPI_Comm comm, const std::string& context, Work work) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  std::string message;
  try {
    if (rank == 0) work();
  } catch (const std::exception& error) {
    message = context + ": " + error.what();
  }
  int size = static_cast<int>(message.size());
  MPI_Bcast(&size, 1, MPI_INT, 0, comm);
  if (size == 0) return;
  message.resize(static_cast<std::size_t>(size));
  MPI_Bcast(message.data(), size, MPI_CHAR, 0, comm);
  throw Failure(message);
}

}  // namespace transport
