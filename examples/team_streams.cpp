// A stream for each team of each rank. Every team is one replica of an experiment: does a walk of Gaussian
// steps stay above zero? More ranks make more replicas, so unlike the other examples' the result depends on
// their number.
#include <kybos/kybos.hpp>
#include <kybos/mpi.hpp>

#include "support/run_on_ranks.hpp"

namespace {

using namespace kybos;
using Teams = Kokkos::TeamPolicy<>;
using Noise = Kokkos::View<float**, Teams::execution_space::scratch_memory_space>;

constexpr int walks = 256, steps = 10;
constexpr double exact = 184756.0 / (1 << 20);  // Sparre Andersen's C(2n, n) / 4^n, for n steps

std::int64_t count_survivors(const Streams<Philox4x32>& streams, std::int64_t teams) {
  std::int64_t survivors = 0;
  Kokkos::parallel_reduce(
      "walks",
      Teams(static_cast<int>(teams), Kokkos::AUTO)
          .set_scratch_size(0, Kokkos::PerTeam(Noise::shmem_size(walks, steps))),
      KOKKOS_LAMBDA(const Teams::member_type& team, std::int64_t& sum) {
        auto r = streams(team.league_rank());  // the same in all the team's threads
        const Noise noise(team.team_scratch(0), walks, steps);
        rand_fill(team, r, Normal<float>(), noise);  // they share the work
        for (int walk = team.team_rank(); walk < walks; walk += team.team_size()) {
          float height = noise(walk, 0);
          for (int step = 1; step < steps && height > 0; ++step) height += noise(walk, step);
          sum += height > 0 ? 1 : 0;
        }
        team.team_barrier();  // before the scratch serves another replica
      },
      survivors);
  return survivors;
}

bool simulate(MPI_Comm comm, std::int64_t teams, std::int64_t rounds) {
  const bool is_root = example::rank_in(comm) == 0;
  StatefulRNG shared(Philox4x32(42));  // the same on every rank
  example::ProgressMeter meter(rounds, is_root);
  std::int64_t survivors = 0;
  for (std::int64_t round = 1; round <= rounds; ++round) {
    survivors += count_survivors(mpi::rank_streams_next(comm, shared), teams);  // new for this rank and round
    meter.show(round);
  }

  const double all = static_cast<double>(teams * rounds) * walks * example::size_of(comm);
  const double share = static_cast<double>(example::total(comm, survivors)) / all;
  const double error = std::sqrt(exact * (1 - exact) / all);
  if (!is_root) return true;
  std::printf("ranks %-3d stayed above zero %.6f +- %.6f (exact %.6f)\n", example::size_of(comm), share,
              error, exact);
  return std::abs(share - exact) < 5 * error;
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t teams = 4096;
  std::int64_t rounds = 10;
  return example::run_on_ranks(
      argc, argv,
      {"team_streams",
       "Finds how often a random walk stays above zero, with a replica for each team of each MPI rank.",
       {{"--teams", "on each rank", &teams}, {"--rounds", "launches of all teams", &rounds, 1, 1'000'000}}},
      [&](MPI_Comm comm) { return simulate(comm, teams, rounds); });
}
