// The distributed calls, for each element of one rank's piece. All times include allocating the scratch,
// unless a row names a Workspace; the peer then keeps its buffers too.
#include <kybos/mpi.hpp>

#include <random>

#include "mpi/usual.hpp"
#include "work.hpp"

namespace bench {
namespace {

using namespace kybos;
using std::int64_t;

constexpr int64_t large = 1 << 24;
constexpr const char* alone = "one piece, no MPI";

struct Particle {
  double x[3], v[3];
  int64_t id;
};

int ranks() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

std::string named(int64_t n) { return n == large ? "2^24" : std::to_string(n); }

template <class T>
std::vector<Work> usual_shuffle(const Array<T>& view, bool keeps_buffers = false) {
  const auto way = [=](auto engine) -> Work {
    return [=, kept = std::make_shared<UsualShuffle<T>>()]() mutable {
      UsualShuffle<T> fresh;
      keep((keeps_buffers ? *kept : fresh)({view.data(), view.size()}, ranks(), engine).data());
    };
  };
  return {way(std::mt19937_64(1)), way(std::mt19937(1))};
}

void shuffles(MPI_Comm comm) {
  section("Shuffles on " + std::to_string(ranks()) + " ranks");
  constexpr const char* usual = "Alltoallv, std::shuffle";
  Workspace workspace;
  for (const int64_t n :
       {large, int64_t{100}, int64_t{3001}, int64_t{100003}, int64_t{5000011}, 10 * large}) {
    const std::string name = named(n) + " doubles";
    const int64_t m = n / ranks();
    if (!is_selected(name) && !is_selected(name + ", Workspace")) continue;
    const Array<double> x("x", m);
    compare(name, m, advancing([&](auto& g) { mpi::shuffle_inplace(comm, Host(), g, x); }),
            {{usual, n == large && ranks() == 2 ? 2 : report, usual_shuffle(x)},
             {alone, report, {advancing([&](auto& g) { shuffle_inplace(Host(), g, x); })}}});
    if (n != large) continue;
    compare(name + ", Workspace", m,
            advancing([&](auto& g) { mpi::shuffle_inplace(comm, Host(), g, x, workspace); }),
            {{usual, report, usual_shuffle(x, true)}});
  }

  const int64_t m = 4000037 / ranks();
  const Kokkos::View<double* [3], Kokkos::LayoutRight, Host> x("x", m);
  const Kokkos::View<double* [3], Kokkos::LayoutRight, Host> v("v", m);
  const Array<int64_t> id("id", m);
  const Array<Particle> particles("particles", m);
  compare("4,000,037 rows of x, v and id", m,
          advancing([&](auto& g) { mpi::shuffle_rows_inplace(comm, Host(), g, x, v, id); }),
          {{usual, report, usual_shuffle(particles)}});
  compare("a permutation of 4,000,037", m,
          advancing([&](auto& g) { mpi::randperm_fill(comm, Host(), g, id); }),
          {{usual, report, usual_shuffle(id)}});
}

void fills(MPI_Comm comm) {
  section("Fills on " + std::to_string(ranks()) + " ranks");
  for (const int64_t m : {int64_t{16}, in_cache}) {
    const Array<double> x("x", m);
    compare(std::to_string(m) + " normals on each", m,
            advancing([&](auto& g) { mpi::rand_fill(comm, Host(), g, Normal<double>(), x); }),
            {{alone, report, {kybos_fill(Normal<double>(), x)}}});
  }
}

void samples(MPI_Comm comm, int64_t n) {
  section("Samples from " + named(n) + " on " + std::to_string(ranks()) + " ranks");
  const int64_t m = n / ranks();
  const Array<double> x("x", m);
  const Array<double> w("w", m);
  static_cast<void>(mpi::rand_fill(comm, Host(), Philox4x32(1), Exponential<double>(), w));
  for (const int64_t count : {int64_t{50}, m / 4}) {
    const Array<double> out("out", count);
    const std::string size = count == 50 ? "50 each" : "a quarter";
    for (const Replace how : {Replace::no, Replace::yes}) {
      const std::string name = size + (how == Replace::no ? ", distinct" : "");
      const int64_t elements = how == Replace::no ? m : count;
      compare(name, elements, advancing([&](auto& g) { mpi::randsample_fill(comm, Host(), g, x, out, how); }),
              {{alone, report, {advancing([&](auto& g) { randsample_fill(Host(), g, x, out, how); })}}});
      compare(name + ", weighted", m,
              advancing([&](auto& g) { mpi::randsample_fill(comm, Host(), g, x, w, out, how); }),
              {{alone, report, {advancing([&](auto& g) { randsample_fill(Host(), g, x, w, out, how); })}}});
    }
  }
  const Array<int64_t> indices("indices", m / 4);
  const mpi::WeightTable table(comm, Host(), w);
  const WeightTable own(Host(), w);
  compare("building a table", m, [&] { keep(&mpi::WeightTable(comm, Host(), w).finder()); },
          {{alone, report, {[&] { keep(&WeightTable(Host(), w).search()); }}}});
  compare("draws from the table", m / 4,
          advancing([&](auto& g) { mpi::rand_fill(comm, Host(), g, table, indices); }),
          {{alone, report, {advancing([&](auto& g) { rand_fill(Host(), g, own, indices); })}}});

  Array<Particle> bank("bank", m / 4);
  const auto weights = Kokkos::subview(w, std::pair<int64_t, int64_t>(0, m / 4));
  compare("resampling a quarter as many rows", m / 4, advancing([&](auto& g) {
            mpi::resample_rows_inplace(comm, Host(), g, weights, m / 4 * ranks(), bank);
          }),
          {{"a comb, Alltoallv", report, {advancing([&](auto& g) {
              keep(UsualResampling<Particle>()({bank.data(), bank.size()}, w.data(), ranks(),
                                               g(Uniform<double>()))
                       .data());
            })}}});
}

}  // namespace

void distributed() {
  shuffles(MPI_COMM_WORLD);
  fills(MPI_COMM_WORLD);
  for (const int64_t n : {large, int64_t{30011}}) samples(MPI_COMM_WORLD, n);
}

}  // namespace bench
