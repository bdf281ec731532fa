// What size, alignment, layout and interface cost, against the plain fill.
#include <cstring>

#include "work.hpp"

namespace bench {
namespace {

using namespace kybos;

constexpr std::int64_t n = in_cache;

template <class D>
void layouts(const std::string& name, const D& distribution) {
  using T = typename D::result_type;
  using Left = Kokkos::View<T**, Kokkos::LayoutLeft, Host>;
  using Right = Kokkos::View<T**, Kokkos::LayoutRight, Host>;
  section("Layouts of about 2^15 " + name + "s");
  const auto row = [&](const std::string& what, const auto& view, double most,
                       Philox4x32 rng = Philox4x32(42)) {
    const Array<T> plain("plain", view.size());
    compare(what, static_cast<std::int64_t>(view.size()), kybos_fill(distribution, view, rng),
            {{"the plain fill", 1 / most, {kybos_fill(distribution, plain)}}});
  };
  const Array<T> line("line", n);
  row("unaligned position", line, 1.1, Philox4x32(42, Position{1237}));
  row("odd length and address", Kokkos::subview(line, std::pair<int, int>(1, n - 36)), 1.1);
  row("LayoutRight 181 x 181", Right("right", 181, 181), 1.1);
  row("LayoutLeft 181 x 181", Left("left", 181, 181), 2);
  row("LayoutLeft 128 x 256", Left("left", 128, 256), 2);
  row("LayoutLeft 10923 x 3", Left("left", 10923, 3), 2);
  row("LayoutLeft 3 x 10923", Left("left", 3, 10923), 2);
  row("LayoutLeft 32 x 32 x 32", Kokkos::View<T***, Kokkos::LayoutLeft, Host>("left", 32, 32, 32), 2);
  row("stride 2", Kokkos::subview(Right("right", n, 2), Kokkos::ALL, 1), 2);
  row("181 x 181 inside ghost cells",
      Kokkos::subview(Right("right", 185, 185), std::pair(2, 183), std::pair(2, 183)), 2);
}

template <class D>
void blocks(const std::string& name, const D& distribution) {
  using T = typename D::result_type;
  using Left = Kokkos::View<T***, Kokkos::LayoutLeft, Host>;
  using Right = Kokkos::View<T***, Kokkos::LayoutRight, Host>;
  constexpr std::int64_t side = 4001;
  section("Blocks of a grid of 4001^3 " + name + "s");
  const Philox4x32 rng = unknown(Philox4x32(42));
  const auto row = [&](const std::string& what, const auto& view, int corner = 100) {
    const Block block({side, side, side}, {corner, corner, corner}, Outside::periodic);
    const Work ours = [=, exec = Host()] {
      static_cast<void>(rand_fill(exec, rng, distribution, view, block));
      keep(view.data());
    };
    const Work each_cell = [=] {
      const auto global = [=](int i) { return corner + i < 0 ? corner + i + side : corner + i; };
      Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, view.extent_int(0)), [=](int i) {
        for (int j = 0; j < view.extent_int(1); ++j) {
          for (int k = 0; k < view.extent_int(2); ++k)
            view(i, j, k) = rand_at(rng, distribution, (global(i) * side + global(j)) * side + global(k));
        }
      });
    };
    compare(what, static_cast<std::int64_t>(view.size()), ours,
            {{"the plain fill", report, {kybos_fill(distribution, Array<T>("plain", view.size()))}},
             {"rand_at for each cell", report, {each_cell}}});
  };
  row("block 32 x 32 x 32", Right("right", 32, 32, 32));
  row("block 64 x 64 x 64", Right("right", 64, 64, 64));
  row("block 8 x 8 x 512", Right("right", 8, 8, 512));
  row("block 36 x 36 x 36, wrapped", Right("right", 36, 36, 36), -2);
  row("block 32 x 32 x 32, LayoutLeft", Left("left", 32, 32, 32));
  row("face 2 x 128 x 128", Right("right", 2, 128, 128));
  row("face 128 x 128 x 2", Right("right", 128, 128, 2));
}

template <class D>
void large(const std::string& name, const D& distribution) {
  using T = typename D::result_type;
  constexpr std::int64_t size = 1 << 24;
  const Array<T> view("large", size);
  const Work small = kybos_fill(distribution, Array<T>("small", n));
  const Work in_pieces = [=] {
    for (std::int64_t i = 0; i < size; i += n) small();
  };
  const Work clear = [=] {
    std::memset(view.data(), 0, size * sizeof(T));
    keep(view.data());
  };
  const std::vector<double> times = best_times({in_pieces, clear});
  const bool by_memory = times[1] > times[0];
  compare(name, size, kybos_fill(distribution, view),
          {{by_memory ? "memset" : "the same in cache", 1 / 1.2, {by_memory ? clear : in_pieces}}});
}

void small(int size) {
  const Array<double> view("small", size);
  const Kokkos::Random_XorShift64_Pool<Host> pool(42);
  const double target = size == 16 ? 1 : report;
  compare(std::to_string(size) + " on an instance", size, kybos_fill(Uniform<double>(), view),
          {{"Kokkos::fill_random", target, {[=, exec = Host()] {
              Kokkos::fill_random(exec, view, pool, 1.0);
            }}}});
  compare(std::to_string(size) + " with fences", size,
          [=] { static_cast<void>(rand_fill(Philox4x32(42), Uniform<double>(), view)); },
          {{"Kokkos::fill_random", target, {[=] { Kokkos::fill_random(view, pool, 1.0); }}}});
  compare(std::to_string(size) + " on the calling thread", size,
          [=] {
            static_cast<void>(rand_fill(serial, unknown(Philox4x32(42)), Uniform<double>(), view));
            keep(view.data());
          },
          {});
}

void interfaces() {
  section("Other ways to fill 2^15 normal doubles");
  const Array<double> view("view", n);
  const Peer plain{"the plain fill", report, {kybos_fill(Normal<double>(), view)}};
  const Philox4x32 rng = unknown(Philox4x32(42));
  using Policy = Kokkos::TeamPolicy<Host>;
  compare("32 teams", n,
          [=] {
            Kokkos::parallel_for(Policy(32, 1), [=](const Policy::member_type& team) {
              const int first = team.league_rank() * 1024;
              static_cast<void>(rand_fill(team, subrng(rng, first), Normal<double>(),
                                          Kokkos::subview(view, std::pair(first, first + 1024))));
            });
          },
          {plain});
  compare("allocating", n, [=] { keep(rand_next(Host(), rng, Normal<double>(), n).value.data()); }, {plain});
  compare("a loop on one StatefulRNG", n,
          [=] {
            StatefulRNG g(rng);
            for (std::int64_t i = 0; i < n; ++i) view(i) = g(Normal<double>());
            keep(view.data());
          },
          {plain});
  compare("a loop of rand_next", n,
          loop(view, rng,
               [](Philox4x32& g) {
                 const auto [value, next] = rand_next(g, Normal<double>());
                 g = next;
                 return value;
               }),
          {plain});
  compare("a loop of rand_at", n,
          loop(view, std::int64_t{0}, [=](std::int64_t& i) { return rand_at(rng, Normal<double>(), i++); }),
          {plain});
}

}  // namespace

void shapes() {
  layouts("uniform float", Uniform<float>());
  layouts("uniform double", Uniform<double>());
  blocks("uniform float", Uniform<float>());
  blocks("normal double", Normal<double>());
  section("Fills of 2^24 elements");
  large("uint64 bits", Bits<std::uint64_t>());
  large("uniform float", Uniform<float>());
  large("uniform double", Uniform<double>());
  large("normal double", Normal<double>());
  section("Small fills of uniform doubles");
  for (const int size : {1, 16, 1000}) small(size);
  interfaces();
}

void threads() {
  const int count = Host().concurrency();
  section("Fills of 2^20 elements on " + std::to_string(count) + " threads");
  const auto row = [&](const std::string& name, const auto& distribution) {
    constexpr std::int64_t size = 1 << 20;
    const Array<typename std::decay_t<decltype(distribution)>::result_type> view("view", size);
    const Work alone = [=] { static_cast<void>(rand_fill(serial, Philox4x32(42), distribution, view)); };
    compare(name, size, kybos_fill(distribution, view), {{"one thread", count == 2 ? 1.8 : report, {alone}}});
  };
  row("uint64 bits", Bits<std::uint64_t>());
  row("uniform float", Uniform<float>());
  row("normal double", Normal<double>());
}

}  // namespace bench
