// Prints a digest of every distribution's draws. It is built with several sets of flags, and each build must
// print digest.txt, so that file also pins the values.
#include <cstdio>
#include <cstring>
#include <span>
#include <valarray>

#include "every_distribution.hpp"
#include "every_formula.hpp"

namespace {

using namespace kybos;

constexpr int n = 100000;

class Digest {
 public:
  template <class T>
  void add(const T& value) {
    unsigned char bytes[sizeof(T)];
    std::memcpy(bytes, &value, sizeof(T));
    for (const unsigned char byte : bytes) state_ = (state_ ^ byte) * 0x100000001B3;
  }

  void print(const std::string& name) const { std::printf("%016llx %s\n", state_, name.c_str()); }

 private:
  unsigned long long state_ = 0xCBF29CE484222325;
};

template <class G, class D>
void digest(const std::string& name, const D& distribution) {
  const G rng(2026, Position{3});
  const auto view =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), rand_next(rng, distribution, n).value);
  StatefulRNG g(rng);
  Digest digest;
  for (int i = 0; i < n; ++i) {
    digest.add(view(i));
    digest.add(g(distribution));
  }
  digest.print(name);
}

/// The same with less to compile.
template <class D>
void digest_serially(const std::string& name, const D& distribution) {
  std::valarray<typename D::result_type> values(n / 5);
  StatefulRNG g(
      rand_fill(serial, Philox4x32(2026, Position{3}), distribution, std::span(&values[0], values.size())));
  Digest digest;
  for (const auto& value : values) {
    digest.add(value);
    digest.add(g(distribution));
  }
  digest.print(name);
}

/// Parameters that are the caller's products, and draws that the caller adds to: all invite a compiler to
/// fuse.
template <class T>
void digest_inlined(const std::string& name) {
  StatefulRNG g(Philox4x32(2026));
  Digest digest;
  for (int i = 0; i < n; ++i) {
    const T a = g(UniformOpen<T>());
    const T b = g(UniformOpen<T>());
    digest.add(g(Normal<T>(a * T(0.3), 1)) + b);
    digest.add(g(Normal<T>()) + b);
    digest.add(g(Exponential<T>(a * b)) + b);
    digest.add(g(Exponential<T>()) - b);
    digest.add(g(Uniform<T>(a * T(-0.7), b * T(1.1))) + b);
    digest.add(g(Uniform<T>(0, b * T(1.3))) - a);
    digest.add(g(Grid<T>(a * T(1.7), b * T(1.9), 11)) + b);
  }
  digest.print(name);
}

void digest_inlined_formulas() {
  StatefulRNG g(Philox4x32(2026));
  Digest digest;
  for (int i = 0; i < n / 10; ++i) {
    const double a = g(UniformOpen<double>());
    const double b = g(UniformOpen<double>());
    digest.add(g(Triangular<double>(a * -0.7, a * b, b * 1.1)) + b);
    digest.add(g(PowerLaw<double>(a * -2.3, a * b, b * 1.1)) + b);
    digest.add(g(TruncatedNormal<double>(a * 9.1, b * 0.7, a * b, b * 1.1)) + b);
    digest.add(g(Beta<double>(a * 2.3, b * 2.3)) + b);
    digest.add(g(StudentT<double>(a * 7.3)) + b);
    digest.add(g(VonMises<double>(a * b, b * 7.3)) + b);
    digest.add(g(Watt<double>(a * b, b * 7.3)) + b);
    digest.add(g(MaxwellJuttner<double>(a * b)) + b);
    digest.add(g(Ball<double>(a * b))[0] + b);
    digest.add(g(Binomial(i, a * b)));
    digest.add(g(NegativeBinomial(a * 7.3, a * b)));
  }
  digest.print("inlined formulas");
}

/// The parts of sampling whose formulas are Kybos's own.
void digest_sampling() {
  StatefulRNG g(Philox4x32(2026));
  const auto print = [](const char* name, const auto& view) {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
    Digest digest;
    for (std::size_t i = 0; i < host.size(); ++i) digest.add(host.data()[i]);
    digest.print(name);
  };
  const auto logs = rand_next(g, Normal<double>(0, 3), n);
  const WeightTable table(serial, LogWeights(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), logs)));
  const Kokkos::View<double*, Kokkos::HostSpace> shares("shares", n);
  for (int i = 0; i < n; ++i) shares(i) = table.pmf(i);
  print("shares of log-weights", shares);
  print("a race of log-weights", randsample_next(g, Range<int>(1, n), LogWeights(logs), Replace::no));
  print("stratified resampling", resample_next(g, LogWeights(logs), n, Resampling::stratified));

  StatefulRNG noise(Philox4x32(2027));
  print("a Gumbel-softmax", gumbel_softmax_next(noise, logs, 7.3));

  const Kokkos::View<std::int64_t**, Kokkos::LayoutRight> lazy("lazy", 60, 13);
  const Kokkos::View<int*> offsets("offsets", 2);
  for (int row = 0; row < 60; ++row) {
    permutation_fill(permutation_next(g, (std::uint64_t{13} << row) + static_cast<unsigned>(row)),
                     Kokkos::subview(lazy, row, Kokkos::ALL));
  }
  print("lazy permutations", lazy);

  const auto ids = randperm_next<int>(g, n);
  Kokkos::deep_copy(Kokkos::subview(offsets, 1), n);
  keyed_shuffle_inplace(g.streams(), offsets, ids);
  print("a shuffle by ids", ids);
}

/// Tables and vectors, by a fill and by single draws. Their parameters are products, which invite fusing.
template <class T>
void digest_vectors(const std::string& type) {
  StatefulRNG g(Philox4x32(2026));
  const T a = g(UniformOpen<T>());
  const T b = g(UniformOpen<T>());
  const auto print = [&](const char* name, const auto& distribution) {
    std::vector<typename std::remove_cvref_t<decltype(distribution)>::result_type> values(n / 10);
    rand_fill(serial, g, distribution, values);
    Digest digest;
    for (const auto& value : values) {
      digest.add(value);
      digest.add(g(distribution));
    }
    digest.print(name + type);
  };
  const T edges[] = {-a * b, a * T(0.3), a * T(0.3), 1 + a};
  print("constant pieces of ", PiecewiseConstant(serial, edges, std::array{a * b, b, b * b}));
  print("linear pieces of ", PiecewiseLinear(serial, edges, std::array{a * b, b, T{0}, a * a}));
  using Normals = MultivariateNormal<T, 3>;
  print("normal vectors of ", Normals({a * b, 0, b}, {{3, a * b, a}, {a * b, 2, b * b}, {a, b * b, 3}}));
  print("singular normal vectors of ",
        Normals({}, {{a * a, a * b, 0}, {a * b, b * b, 0}, {0, 0, a * T(0.7)}}));
  print("factored normal vectors of ",
        Normals::from_factor({}, {{a * b, 1, b}, {b * b, a, 2}, {a, a * a, 1}}));
  print("Dirichlet of ", Dirichlet<T, 4>({a * b, 1, a * T(9.1), b * T(1e-3)}));
  if constexpr (sizeof(T) == 8) print("multinomial of ", Multinomial<4>(60, {a * b, 0.1, a * a, b}));
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(*-exception-escape)
  const Kokkos::ScopeGuard kokkos(argc, argv);
  test::for_each_distribution(
      [](const std::string& name, const auto& distribution) { digest<Philox4x32>(name, distribution); });
  digest_inlined<float>("inlined floats");
  digest_inlined<double>("inlined doubles");
  const test::Greedy private_words{1, 6, 64};
  digest<Philox2x32>("private streams of 2x32", private_words);
  digest<Philox2x64>("private streams of 2x64", private_words);
  digest<Threefry4x64>("private streams of 4x64", private_words);
  digest<ChaCha8>("private streams of ChaCha", private_words);
  digest_sampling();
  digest_vectors<float>("floats");
  digest_vectors<double>("doubles");
  test::for_each_formula(
      [](const std::string& name, const auto& distribution) { digest_serially(name, distribution); });
  digest_inlined_formulas();
}
