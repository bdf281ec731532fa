// No number depends on a rank, a thread or a place in an array: a neutron gets its stream from its global
// index at birth, or from its parent, and carries it from then on.
#include "simulation.hpp"

#include "domains.hpp"

#include <kybos/kybos.hpp>
#include <kybos/mpi.hpp>

#include <Kokkos_Sort.hpp>

namespace transport {
namespace {

using namespace kybos;
using Each = Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>;

/// A list that a kernel appends to, in no fixed order.
template <class T>
class List {
 public:
  List(const std::string& label, std::size_t capacity)
      : items_(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), capacity), size_(label + " size") {}

  KOKKOS_FUNCTION void add(const T& item) const { items_(Kokkos::atomic_fetch_inc(&size_())) = item; }

  Kokkos::View<T*> items() const {
    std::size_t size = 0;
    Kokkos::deep_copy(size, size_);
    return Kokkos::subview(items_, Kokkos::make_pair(std::size_t{0}, size));
  }

 private:
  Kokkos::View<T*> items_;
  Kokkos::View<std::size_t> size_;
};

/// Sends a neutron from x in a new direction, and lists it unless it leaves the slab.
KOKKOS_FUNCTION void fly(double x, StatefulRNG<Generator>& r, const List<Neutron>& flying) {
  const double cosine = r(Uniform<double>(-1, 1));
  // An explicit fma rounds once everywhere; compilers differ in whether they fuse a * b + c.
  const double end = Kokkos::fma(cosine, r(Exponential<double>()), x);
  if (end > 0 && end < width) flying.add({end, pack(r)});
}

/// Starts a neutron at each site of this rank's piece of the source.
void emit(MPI_Comm comm, const Kokkos::View<const double*>& source, State& state) {
  const std::int64_t first = mpi::locate(comm, source.size()).first;
  const auto streams = state.shared.streams();
  const List<Neutron> flying("neutrons", source.size());
  std::uint64_t digest = 0;
  Kokkos::parallel_reduce(
      "emit", Each(0, source.size()),
      KOKKOS_LAMBDA(std::int64_t i, std::uint64_t& sum) {
        const std::int64_t id = first + i;
        auto r = streams(id);
        fly(source(i), r, flying);
        sum += Kokkos::bit_cast<std::uint64_t>(source(i)) * static_cast<std::uint64_t>(2 * id + 1);
      },
      digest);
  MPI_Allreduce(MPI_IN_PLACE, &digest, 1, MPI_UINT64_T, MPI_SUM, comm);
  state.progress.digest = state.progress.digest * 0x9e3779b97f4a7c15 + digest;
  state.neutrons = flying.items();
  state.bank = Kokkos::View<double*>("bank", 0);
}

/// Brings each neutron to the rank where it collides, and returns how many left this one.
std::int64_t migrate(MPI_Comm comm, State& state) {
  const std::vector<Neutron> neutrons = to_host(state.neutrons);
  state.neutrons = to_device("neutrons", send_to_owners(comm, neutrons));
  const auto leaves = [rank = rank_in(comm), ranks = size_of(comm)](const Neutron& neutron) {
    return owner(neutron, ranks) != rank;
  };
  return std::count_if(neutrons.begin(), neutrons.end(), leaves);
}

/// Returns the number of secondaries.
std::int64_t collide(State& state) {
  const auto neutrons = state.neutrons;
  const List<Neutron> flying("neutrons", 2 * neutrons.size());
  const List<double> fissions("fissions", neutrons.size());
  std::int64_t secondaries = 0;
  Kokkos::parallel_reduce(
      "collide", Each(0, neutrons.size()),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t& count) {
        const double x = neutrons(i).x;
        StatefulRNG r{unpack<Generator>(neutrons(i).rng)};
        const double u = r(Uniform<double>());
        if (u < fission) {
          fissions.add(x);
        } else if (u < fission + scattering) {
          fly(x, r, flying);
        } else if (u < fission + scattering + doubling) {
          StatefulRNG secondary{r.spawn()};
          fly(x, secondary, flying);
          fly(x, r, flying);
          ++count;
        }
      },
      secondaries);
  state.neutrons = flying.items();

  const auto sites = fissions.items();
  const std::size_t banked = state.bank.size();
  Kokkos::resize(Kokkos::WithoutInitializing, state.bank, banked + sites.size());
  Kokkos::deep_copy(Kokkos::subview(state.bank, Kokkos::make_pair(banked, state.bank.size())), sites);
  return secondaries;
}

void next_generation(MPI_Comm comm, State& state) {
  Progress& progress = state.progress;
  auto source = state.bank;
  const std::int64_t fissions = mpi::locate(comm, source.size()).total;
  if (progress.generation++ >= settling_generations) progress.fissions += fissions;

  // Resampling sees the banks joined in rank order, so that order must not depend on the domains. In a slab,
  // sorting each by x is enough. With other shapes, sort across the ranks by parent and birth number.
  Kokkos::sort(source);
  const Kokkos::View<double*> weights("weights", source.size());
  Kokkos::deep_copy(weights, neutrons_per_fission);
  mpi::resample_rows_inplace(comm, state.shared, weights, progress.particles, source);
  // Copies of a site would share any generator kept in it, so each gets its stream only now.
  emit(comm, source, state);
}

}  // namespace

State start(MPI_Comm comm, std::int64_t particles, std::int64_t generations) {
  State state;
  state.progress = {.particles = particles, .generations = generations};
  state.shared.reset(Generator(42));
  emit(comm, mpi::rand_next(comm, state.shared, Uniform<double>(0, width), particles), state);
  return state;
}

void step(MPI_Comm comm, State& state) {
  const std::int64_t migrations = migrate(comm, state);
  const std::int64_t secondaries = collide(state);
  std::int64_t sums[] = {migrations, secondaries, static_cast<std::int64_t>(state.neutrons.size())};
  MPI_Allreduce(MPI_IN_PLACE, sums, 3, MPI_INT64_T, MPI_SUM, comm);
  state.progress.migrations += sums[0];
  state.progress.secondaries += sums[1];
  if (sums[2] == 0) next_generation(comm, state);
}

}  // namespace transport
