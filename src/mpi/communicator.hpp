// What Kybos keeps with each of the user's communicators.
#pragma once

#include <kybos/mpi/detail/group.hpp>

namespace kybos::detail {

struct Communicator {
  /// A duplicate, which returns its errors.
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Datatype ballot = MPI_DATATYPE_NULL;
  MPI_Op count_ballots = MPI_OP_NULL;
  int rank = 0, size = 0;
};

struct Ballot {
  /// The terms, and then a hash of the failure's text.
  u64 least[Group::max_terms + 1], most[Group::max_terms + 1];
  Group::Tally tally;
  i64 first_failed;  // or the number of ranks

  void join(const Ballot& other);
};

}  // namespace kybos::detail
