#pragma once

#include "../support/run_on_ranks.hpp"

namespace transport {

using example::Failure;

/// Runs `work` on rank 0. If that throws, all ranks throw a Failure, whose message starts with `context`.
template <class Work>
void on_root(MPI_Comm comm, const std::string& context, Work work) {
  std::string message;
  try {
    if (example::rank_in(comm) == 0) work();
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
