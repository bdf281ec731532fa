// The slab is cut into one domain for each rank, from left to right. Data travels through host memory.
#pragma once

#include "../support/run_on_ranks.hpp"
#include "slab.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

namespace transport {

using example::rank_in;
using example::size_of;

/// Any rule that never decreases with x gives the same result.
inline int owner(double x, int ranks) { return std::min(static_cast<int>(x / width * ranks), ranks - 1); }
inline int owner(const Neutron& neutron, int ranks) { return owner(neutron.x, ranks); }

template <class T>
std::vector<T> to_host(const Kokkos::View<T*>& view) {
  std::vector<T> items(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(items.data(), items.size()), view);
  return items;
}

template <class T>
Kokkos::View<T*> to_device(const char* label, const std::vector<T>& items) {
  const Kokkos::View<T*> view(Kokkos::view_alloc(std::string(label), Kokkos::WithoutInitializing),
                              items.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(items.data(), items.size()));
  return view;
}

/// Sends each item to the rank `destination(item)`, and returns those that come to this one.
template <class T, class Destination>
std::vector<T> exchange(MPI_Comm comm, const std::vector<T>& items, Destination destination) {
  const auto ranks = static_cast<std::size_t>(size_of(comm));
  const auto starts_of = [](std::vector<int> counts) {
    std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0);
    return counts;
  };

  std::vector<int> out_counts(ranks);
  std::vector<int> in_counts(ranks);
  for (const T& item : items) ++out_counts[static_cast<std::size_t>(destination(item))];
  MPI_Alltoall(out_counts.data(), 1, MPI_INT, in_counts.data(), 1, MPI_INT, comm);
  const std::vector<int> out_starts = starts_of(out_counts);
  const std::vector<int> in_starts = starts_of(in_counts);

  std::vector<T> out(items.size());
  std::vector<T> in(static_cast<std::size_t>(in_starts.back() + in_counts.back()));
  std::vector<int> next = out_starts;
  for (const T& item : items)
    out[static_cast<std::size_t>(next[static_cast<std::size_t>(destination(item))]++)] = item;

  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(sizeof(T), MPI_BYTE, &type);
  MPI_Type_commit(&type);
  MPI_Alltoallv(out.data(), out_counts.data(), out_starts.data(), type, in.data(), in_counts.data(),
                in_starts.data(), type, comm);
  MPI_Type_free(&type);
  return in;
}

template <class T>
std::vector<T> send_to_owners(MPI_Comm comm, const std::vector<T>& items) {
  return exchange(comm, items, [ranks = size_of(comm)](const T& item) { return owner(item, ranks); });
}

template <class T>
std::vector<T> send_to_root(MPI_Comm comm, const std::vector<T>& items) {
  return exchange(comm, items, [](const T&) { return 0; });
}

}  // namespace transport
