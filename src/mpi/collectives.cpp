// The collective steps on sizes and counts. Their lengths are a small multiple of the number of ranks.
#include <kybos/core/detail/throw.hpp>

#include "mpi/communicator.hpp"

namespace kybos::detail {

void Group::gather_bytes(const void* own, void* all, int bytes) {
  check(MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, communicator_.comm), "MPI_Allgather");
}

void Group::broadcast_bytes(void* data, int bytes, i64 root) {
  check(MPI_Bcast(data, bytes, MPI_BYTE, static_cast<int>(root), communicator_.comm), "MPI_Bcast");
}

mpi::Piece Group::locate(i64 size) {
  mpi::Piece piece{0, size, agree({size}).sum};
  if (piece.total == std::numeric_limits<i64>::max())
    throw_bad_call(call_, "the pieces' sizes must add up to less than 2^63 - 1");
  check(MPI_Exscan(&size, &piece.first, 1, MPI_INT64_T, MPI_SUM, communicator_.comm), "MPI_Exscan");
  if (rank_ == 0) piece.first = 0;
  return piece;
}

void Group::add_up(std::span<i64> values) {
  agree();
  check(MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_SUM,
                      communicator_.comm),
        "MPI_Allreduce");
}

Table<i64> Group::transpose(const Table<i64>& values) {
  Table<i64> received(size_);
  agree();
  check(MPI_Alltoall(values.data(), 1, MPI_INT64_T, received.data(), 1, MPI_INT64_T, communicator_.comm),
        "MPI_Alltoall");
  return received;
}

Table<i64> Group::trade(const Table<i64>& values, const Table<i64>& lengths) {
  const auto own = static_cast<int>(lengths[rank_]);
  Table<int> counts_out(size_);
  Table<int> starts_out(size_);
  const Table<int> counts_in(size_, own);
  Table<int> starts_in(size_);
  for (int r = 0, start = 0; r < size_; start += counts_out[r++]) {
    counts_out[r] = static_cast<int>(lengths[r]);
    starts_out[r] = start;
    starts_in[r] = r * own;
  }
  Table<i64> received(size_ * own);
  agree();
  check(MPI_Alltoallv(values.data(), counts_out.data(), starts_out.data(), MPI_INT64_T, received.data(),
                      counts_in.data(), starts_in.data(), MPI_INT64_T, communicator_.comm),
        "MPI_Alltoallv");
  return received;
}

}  // namespace kybos::detail
