// Deals a deck of cards over the ranks, and compares each hand with what one process would deal.
#include <kybos/kybos.hpp>
#include <kybos/mpi.hpp>

#include <cstdio>

namespace {

bool deals_as_one_process(MPI_Comm comm) {
  const Kokkos::DefaultHostExecutionSpace host;
  const kybos::Philox4x32 rng(42);
  const auto hand = kybos::mpi::randperm_next<int>(comm, host, rng, 52).value;
  const auto deck = kybos::randperm_next<int>(host, rng, 52).value;
  const auto first = kybos::mpi::locate(comm, hand.size()).first;
  if (first == 0) std::printf("the first card is %d\n", hand(0));
  return std::equal(hand.data(), hand.data() + hand.size(), deck.data() + first);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(*-exception-escape)
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  const bool same = deals_as_one_process(MPI_COMM_WORLD);
  Kokkos::finalize();
  MPI_Finalize();
  return same ? 0 : 1;
}
