// Each distribution's fill on one thread, in cache.
#include <random>

#include "mkl.hpp"
#include "work.hpp"

namespace bench {
namespace {

using namespace kybos;

constexpr int n = in_cache;

/// A hand-written loop that takes one state from a pool.
template <class Pool, class T, class Draw>
Work pool_loop(const Array<T>& view, const Draw& draw) {
  return [=, pool = Pool(42)] {
    auto state = pool.get_state();
    T* data = view.data();
    for (int i = 0; i < n; ++i) data[i] = draw(state);
    keep(data);
    pool.free_state(state);
  };
}

template <class T, class Draw>
Peer kokkos(double target, const Array<T>& view, const Draw& draw) {
  return {fast_pool,
          target,
          {pool_loop<FastPool>(view, draw), pool_loop<Kokkos::Random_XorShift64_Pool<Host>>(view, draw)}};
}

/// By the faster of the two Mersenne twisters.
template <class T, class Draw>
Peer standard(double target, const Array<T>& view, const Draw& draw) {
  return {"libstdc++", target, {loop(view, std::mt19937(42), draw), loop(view, std::mt19937_64(42), draw)}};
}

void headline() {
  section("Fills of 2^15 elements on one thread, with " + std::string(instruction_set()));
  const Array<std::uint64_t> words("words", n);
  const Array<float> floats("floats", n);
  const Array<double> doubles("doubles", n);
  const Array<int> ints("ints", n);

  compare("uint64 bits", n, kybos_fill(Bits<std::uint64_t>(), words),
          {{"oneMKL", 1, mkl::bits(words.data(), n)},
           kokkos(report, words, [](auto& g) { return g.urand64(); })});
  compare("uniform float", n, kybos_fill(Uniform<float>(), floats),
          {{"oneMKL", 1.15, mkl::uniform(floats.data(), n, 0, 1)},
           kokkos(3.5, floats, [](auto& g) { return g.frand(); })});
  // oneMKL takes 32 random bits for a double, so being level with it per bit is a ratio of 32/53 or 32/52.
  compare("uniform double", n, kybos_fill(Uniform<double>(), doubles),
          {{"oneMKL (32 bits a draw)", 32.0 / 53, mkl::uniform(doubles.data(), n, 0, 1)},
           kokkos(2, doubles, [](auto& g) { return g.drand(); }),
           standard(report, doubles, std::uniform_real_distribution<double>())});
  compare("range 1 to 6", n, kybos_fill(Range<int>(1, 6), ints),
          {{"oneMKL (32 bits a draw)", 1, mkl::range(ints.data(), n, 1, 6)},
           kokkos(2.3, ints, [](auto& g) { return g.rand(1, 7); }),
           standard(report, ints, std::uniform_int_distribution<int>(1, 6))});
  compare("normal float", n, kybos_fill(Normal<float>(), floats),
          {{"oneMKL", 1.3, mkl::normal(floats.data(), n)},
           standard(report, floats, std::normal_distribution<float>())});
  compare("normal double", n, kybos_fill(Normal<double>(), doubles),
          {{"oneMKL (32 bits a draw)", 1, mkl::normal(doubles.data(), n)},
           kokkos(24, doubles, [](auto& g) { return g.normal(); }),
           standard(report, doubles, std::normal_distribution<double>())});
  compare("exponential float", n, kybos_fill(Exponential<float>(), floats),
          {{"oneMKL", 1, mkl::exponential(floats.data(), n)}});
  compare("exponential double", n, kybos_fill(Exponential<double>(), doubles),
          {{"oneMKL (32 bits a draw)", 32.0 / 52, mkl::exponential(doubles.data(), n)},
           standard(report, doubles, std::exponential_distribution<double>())});
  compare("uniform double on [0, 7.3)", n, kybos_fill(Uniform<double>(0, 7.3), doubles),
          {{"oneMKL (32 bits a draw)", 32.0 / 53, mkl::uniform(doubles.data(), n, 0, 7.3)}});
  compare("uniform float on [0.1, 0.7)", n, kybos_fill(Uniform<float>(0.1F, 0.7F), floats),
          {{"oneMKL", 1, mkl::uniform(floats.data(), n, 0.1F, 0.7F)}});
  compare("uniform double on [0.1, 0.7)", n, kybos_fill(Uniform<double>(0.1, 0.7), doubles),
          {{"oneMKL (32 bits a draw)", 32.0 / 53, mkl::uniform(doubles.data(), n, 0.1, 0.7)}});
}

/// One that only a user would write: it has no vector kernel, but gets vectorised bits.
struct Triangular {
  using result_type = double;
  KOKKOS_FUNCTION static int bits() { return 2 * 53; }

  template <class Source>
  KOKKOS_FUNCTION double sample(Source& source) const {
    const double first = source(Uniform<double>());
    return first + source(Uniform<double>());
  }
};

template <class D, class Draw>
void other(const std::string& name, const D& distribution, const Draw& draw, double target = 5) {
  const Array<typename D::result_type> view("view", n);
  compare(name, n, kybos_fill(distribution, view), {standard(target, view, draw)});
}

void others() {
  section("Other fills of 2^15 elements");
  using Index = std::uniform_int_distribution<std::uint32_t>;
  using Real = std::uniform_real_distribution<double>;
  const auto items = rand_next(Host(), Philox4x32(1), Uniform<double>(), 1000).value;
  const std::uint64_t wide = unknown(std::uint64_t{1} << 50) + 1;

  other("bool", Bits<bool>(), std::bernoulli_distribution());
  other("uint8 bits", Bits<std::uint8_t>(), [](auto& g) { return static_cast<std::uint8_t>(g()); });
  other("uniform half", UniformHalf<float>(), std::uniform_real_distribution<float>());
  other("uniform double on (0, 1)", UniformOpen<double>(), Real());
  other("range of 2^50 + 2 values", Range<std::uint64_t>(0, wide),
        std::uniform_int_distribution<std::uint64_t>(0, wide));
  other("grid of 1001 doubles", Grid<double>(0, 1, 1001), [](auto& g) { return Index(0, 1000)(g) / 1000.0; });
  other("Unicode scalar", UnicodeScalar(), [](auto& g) {
    const char32_t offset = Index(0, 1112063)(g);
    return offset < 0xD800 ? offset : offset + 0x800;
  });
  other("pick from 1000 doubles", Pick(items), [=](auto& g) { return items(Index(0, 999)(g)); });
  other("complex normal double", Normal<Kokkos::complex<double>>(),
        [normal = std::normal_distribution<double>()](auto& g) mutable {
          return Kokkos::complex<double>{normal(g), normal(g)};
        });
  other("a user's sum of two uniforms", Triangular(), [](auto& g) { return Real()(g) + Real()(g); }, report);
}

}  // namespace

void fills() {
  headline();
  others();
}

}  // namespace bench
