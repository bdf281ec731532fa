// Finds the keys at which an order that is spread over the ranks must be cut. Nothing here uses Kokkos.
#pragma once

#include <kybos/mpi/detail/group.hpp>

namespace kybos::detail {

/// A key, and how many of all ranks' keys are below it.
struct Mark {
  u128 key;
  i64 place;
};

/// The marks around a place. Once it is cut they are one, unless the place is within a run of equal keys. The
/// ranks on both sides then get that whole run, since the tie rule needs it.
struct Cut {
  Mark low, high;
};

/// Narrows a cut for each place. A round tries some keys between each one's marks, and adds up the ranks'
/// counts below them.
void narrow_cuts(Group& group, const Table<i64>& places, Table<Cut>& cuts,
                 FunctionRef<i64(u128 key)> own_keys_below);

}  // namespace kybos::detail
