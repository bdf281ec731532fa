// How a call's source and destination are spread over the ranks. Nothing here uses Kokkos.
#pragma once

#include <kybos/mpi/detail/group.hpp>

namespace kybos::detail {

/// A rank's piece of a source or a destination. Without rows, its widths do not count.
struct Side {
  i64 rows, row_bytes;
  u64 widths;  // a hash of each array's
};

struct Split {
  /// Checks that all pieces have the same widths.
  Split(Group& group, const Side& source, const Side& destination);

  i64 rank;
  /// Each rank's first global index and, after those, the total.
  Table<i64> sources, targets;
  i64 row_bytes = 0;

  mpi::Piece source() const { return piece(sources); }
  mpi::Piece target() const { return piece(targets); }

 private:
  mpi::Piece piece(const Table<i64>& firsts) const {
    return {firsts[rank], firsts[rank + 1] - firsts[rank], firsts.back()};
  }
};

/// The sum before each value and, after those, the total.
template <class T>
Table<T> sums_before(const Table<T>& values) {
  Table<T> sums(values.count() + 1);
  for (i64 i = 0; i < values.count(); ++i) sums[i + 1] = sums[i] + values[i];
  return sums;
}

template <class T>
Message sending(i64 peer, const T* items, i64 count) {
  return {peer, const_cast<T*>(items), count * i64{sizeof(T)}};  // NOLINT(*-const-cast): it is only sent
}

/// Messages with the items from starts[r] to starts[r + 1] - 1 for each rank r, in the order for sending or
/// for receiving.
std::vector<Message> messages_to(const Group& group, const Table<i64>& starts, void* data, i64 item_bytes);
std::vector<Message> messages_from(const Group& group, const Table<i64>& starts, void* data, i64 item_bytes);

/// The first of each list, then the second of each, and so on.
std::vector<Message> in_turns(const std::vector<Message>& a, const std::vector<Message>& b);

}  // namespace kybos::detail
