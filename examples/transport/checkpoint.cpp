#include "checkpoint.hpp"

#include "domains.hpp"
#include "failure.hpp"
#include "snapshot.hpp"

#include <kybos/mpi.hpp>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>

namespace transport {
namespace {

void check_file(bool good) {
  if (!good) throw std::system_error(errno, std::generic_category());
}

}  // namespace

void reserve_checkpoint(MPI_Comm comm, const std::string& path) {
  on_root(comm, "cannot create " + path, [&] {
    std::FILE* const file = std::fopen(path.c_str(), "wx");
    check_file(file != nullptr && std::fclose(file) == 0);
  });
}

void save_checkpoint(MPI_Comm comm, const std::string& path, const State& state) {
  const Snapshot snapshot{state.progress, state.shared.generator(),
                          send_to_root(comm, to_host(state.neutrons)),
                          send_to_root(comm, to_host(state.bank))};
  on_root(comm, "cannot write " + path, [&] {
    std::ofstream file(path);
    write_snapshot(file, snapshot);
    file.close();
    check_file(file.good());
  });
}

State load_checkpoint(MPI_Comm comm, const std::string& path) {
  Snapshot snapshot;  // stays empty on the other ranks
  on_root(comm, "cannot resume from " + path, [&] {
    std::ifstream file(path);
    check_file(file.is_open());
    snapshot = read_snapshot(file);
  });
  MPI_Bcast(&snapshot.progress, sizeof(Progress), MPI_BYTE, 0, comm);
  return {snapshot.progress, kybos::StatefulRNG(kybos::mpi::shared_rng(comm, snapshot.shared)),
          to_device("neutrons", send_to_owners(comm, snapshot.neutrons)),
          to_device("bank", send_to_owners(comm, snapshot.bank))};
}

}  // namespace transport
