// The distributions beyond uniforms, normals and exponentials, in each of their regimes: in a fill, and
// inside a kernel that makes one for each draw.
#include <random>

#include "mkl.hpp"
#include "work.hpp"

#ifdef KYBOS_BENCH_GSL
#include <gsl/gsl_randist.h>
#define GSL(name, ...)                                                                \
  Scalar {                                                                            \
    "GSL", gsl_loop([=](const gsl_rng* g) { return gsl_ran_##name(g, __VA_ARGS__); }) \
  }
#else
#define GSL(...) \
  Scalar {       \
    "GSL", {}    \
  }
#endif

namespace bench {
namespace {

using namespace kybos;

constexpr int n = in_cache;

/// A peer that makes one draw at a time.
struct Scalar {
  const char* name;
  std::vector<Work> ways;
};

#ifdef KYBOS_BENCH_GSL
/// With its default generator, and with its fastest.
template <class Draw>
std::vector<Work> gsl_loop(const Draw& draw) {
  const Array<double> out("out", n);
  const auto way = [&](const gsl_rng_type* type) {
    return loop(out, std::shared_ptr<gsl_rng>(gsl_rng_alloc(type), gsl_rng_free),
                [=](const auto& g) { return draw(g.get()); });
  };
  return {way(gsl_rng_mt19937), way(gsl_rng_taus2)};
}
#endif

/// One distribution serves all draws, which spares it the setting up that ours does in a kernel.
template <class D>
Scalar standard(const D& distribution) {
  return {"libstdc++", {loop(Array<double>("out", n), std::mt19937_64(42), distribution)}};
}

/// Each item makes its own stream, and then a distribution for each of its draws.
template <class Make>
Work in_kernel(const Make& make) {
  constexpr int draws = 16;
  using T = typename decltype(make())::result_type;
  return [=, out = Array<T>("out", n), streams = streams_next(Philox4x32(42)).value] {
    Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, n / draws), [=](std::int64_t i) {
      auto r = streams(i);
      for (int j = 0; j < draws; ++j) out(i * draws + j) = r(make());
    });
  };
}

struct Mkl {
  std::vector<Work> ways;
  double target = 1;
};

/// Where oneMKL has the distribution, the target is against that, and otherwise against the scalar peers.
void compare_both(const std::string& name, const Work& fill, const Work& kernel, const Mkl* mkl,
                  const std::vector<Scalar>& scalars) {
  std::vector<Peer> fill_peers;
  std::vector<Peer> kernel_peers;
  if (mkl != nullptr) fill_peers.push_back({"oneMKL", mkl->target, mkl->ways});
  for (const Scalar& scalar : scalars) {
    if (mkl == nullptr) fill_peers.push_back({scalar.name, 5, scalar.ways});
    kernel_peers.push_back({scalar.name, report, scalar.ways});
  }
  compare(name + ", fill", n, fill, fill_peers);
  compare(name + ", kernel", n, kernel, kernel_peers);
}

template <class D, class... Parameters>
void time_row(const std::string& name, const Mkl* mkl, const std::vector<Scalar>& scalars,
              Parameters... given) {
  const Work fill = advancing([out = Array<typename D::result_type>("out", n), distribution = D(given...)](
                                  auto& g) { rand_fill(Host(), g, distribution, out); });
  compare_both(name, fill, in_kernel([=] { return D(unknown(given)...); }), mkl, scalars);
}

template <class D, class... Parameters>
void row(const std::string& name, const Mkl& mkl, const std::vector<Scalar>& scalars, Parameters... given) {
  time_row<D>(name, &mkl, scalars, given...);
}

/// For a distribution that oneMKL lacks.
template <class D, class... Parameters>
void own_row(const std::string& name, const std::vector<Scalar>& scalars, Parameters... given) {
  time_row<D>(name, nullptr, scalars, given...);
}

std::string text(double value) {
  char digits[32];
  std::snprintf(digits, sizeof digits, "%g", value);
  return digits;
}

template <class T>
void inversions(const std::string& type) {
  section("Inversions, " + type);
  const Array<T> buffer("buffer", n);
  const mkl::Reals<T> mkl{buffer.data(), n};
  const T a = 1.7F;
  const T b = 0.3F;
  row<LogNormal<T>>("log-normal", {mkl.log_normal(a, b)}, {standard(std::lognormal_distribution<T>(a, b))}, a,
                    b);
  row<Weibull<T>>("Weibull", {mkl.weibull(a, b)}, {GSL(weibull, b, a)}, a, b);
  row<Rayleigh<T>>("Rayleigh", {mkl.rayleigh(a)}, {GSL(rayleigh, a)}, a);
  row<Laplace<T>>("Laplace", {mkl.laplace(a, b)}, {GSL(laplace, b)}, a, b);
  row<Gumbel<T>>("Gumbel", {mkl.gumbel(a, b)}, {GSL(gumbel1, a, b)}, a, b);
  row<Cauchy<T>>("Cauchy", {mkl.cauchy(a, b)}, {GSL(cauchy, b)}, a, b);
  own_row<Logistic<T>>("logistic", {GSL(logistic, b)}, a, b);
  own_row<Pareto<T>>("Pareto", {GSL(pareto, a, b)}, a, b);
  own_row<Frechet<T>>("Frechet", {GSL(gumbel2, a, b)}, a, b);
  own_row<Triangular<T>>("triangular", {}, T{0}, b, a);
  own_row<PowerLaw<T>>("power law", {}, -a, b, T{100});
}

void truncated_normals() {
  section("Truncated normals");
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const double low : {1.0, 5.0, 10.0})
    own_row<TruncatedNormal<>>("from " + text(low), {GSL(gaussian_tail, low, 1)}, 0.0, 1.0, low, infinity);
  own_row<TruncatedNormal<>>("from -1 to 2", {}, 0.0, 1.0, -1.0, 2.0);
  own_row<TruncatedNormal<>>("narrow", {}, 0.0, 1.0, 1.0, 1.000001);
}

void gammas() {
  section("The gamma family");
  const Array<double> doubles("doubles", n);
  const Array<float> floats("floats", n);
  const mkl::Reals<double> mkl{doubles.data(), n};
  for (const double shape : {0.003, 0.3, 1.0, 1.1, 2.5, 100.0}) {
    row<Gamma<>>("gamma " + text(shape), {mkl.gamma(shape, 2), shape == 2.5 ? 2.0 : 1.0},
                 {GSL(gamma, shape, 2), standard(std::gamma_distribution<>(shape, 2))}, shape, 2.0);
  }
  row<Gamma<float>>("gamma 2.5, float", {mkl::Reals<float>{floats.data(), n}.gamma(2.5, 2)}, {}, 2.5F, 2.0F);
  for (const int degrees : {1, 4, 30})
    row<ChiSquared<>>("chi-squared " + text(degrees), {mkl.chi_squared(degrees)}, {GSL(chisq, degrees)},
                      1.0 * degrees);
  own_row<InverseGamma<>>("inverse gamma 2.5", {GSL(gamma, 2.5, 2)}, 2.5, 2.0);
  for (const auto& [first, second] :
       {std::pair(0.3, 0.6), {0.5, 4.0}, {2.0, 5.0}, {2.2, 5.0}, {200.0, 300.0}}) {
    const double a = first;
    const double b = second;
    row<Beta<>>("beta " + text(a) + " " + text(b), {mkl.beta(a, b)}, {GSL(beta, a, b)}, a, b);
  }
  for (const double degrees : {1.5, 5.0, 100.0}) {
    own_row<StudentT<>>("Student's t " + text(degrees),
                        {GSL(tdist, degrees), standard(std::student_t_distribution<>(degrees))}, degrees);
  }
}

void counts() {
  section("Counts");
  const Array<int> ints("ints", n);
  const mkl::Counts mkl{ints.data(), n};
  row<Bernoulli>("Bernoulli", {mkl.bernoulli(0.3)}, {standard(std::bernoulli_distribution(0.3))}, 0.3);
  for (const double p : {0.3, 0.01, 1e-5})
    row<GeometricFailures>("geometric " + text(p), {mkl.geometric(p)}, {GSL(geometric, p)}, p);
  for (const double mean : {0.1, 4.0, 9.9, 10.0, 100.0, 1e6}) {
    row<Poisson>("Poisson " + text(mean), {mkl.poisson(mean), mean == 4 || mean == 100 ? 3.0 : 1.0},
                 {GSL(poisson, mean), standard(std::poisson_distribution<>(mean))}, mean);
  }
  for (const auto& [first, second] :
       {std::pair(5, 0.3), {20, 0.5}, {1000, 0.001}, {1000, 0.3}, {1000000, 0.9}}) {
    const int trials = first;
    const double p = second;
    row<Binomial>("binomial " + text(trials) + " " + text(p),
                  {mkl.binomial(trials, p), trials == 1000 && p == 0.3 ? 3.0 : 1.0},
                  {GSL(binomial, p, trials), standard(std::binomial_distribution<>(trials, p))}, trials, p);
  }
  for (const auto& [first, second] : {std::pair(0.5, 0.5), {2.5, 0.2}, {0.7, 0.1}, {2.5, 0.1}, {50.0, 0.1}}) {
    const double successes = first;
    const double p = second;
    row<NegativeBinomial>("negative binomial " + text(successes) + " " + text(p),
                          {mkl.negative_binomial(successes, p)}, {GSL(negative_binomial, p, successes)},
                          successes, p);
  }
}

#ifdef KYBOS_BENCH_GSL
double gsl_ran_direction(const gsl_rng* g, int dimensions) {
  double x[3]{};
  dimensions == 2 ? gsl_ran_dir_2d(g, x, x + 1) : gsl_ran_dir_3d(g, x, x + 1, x + 2);
  return x[0];
}
#endif

void physics() {
  section("Angles and spectra");
  own_row<Direction<double, 2>>("direction in 2D", {GSL(direction, 2)});
  own_row<Direction<double, 3>>("direction in 3D", {GSL(direction, 3)});
  own_row<Ball<double, 3>>("ball in 3D", {}, 2.0);
  for (const double kappa : {0.1, 2.0, 1e6}) own_row<VonMises<>>("von Mises " + text(kappa), {}, 1.0, kappa);
  own_row<Maxwell<>>("Maxwell", {GSL(chisq, 3)}, 2.0);
  own_row<Watt<>>("Watt", {}, 0.988, 2.249);
  own_row<Planck<>>("Planck", {}, 2.0);
  for (const double temperature : {0.001, 1.0, 1000.0})
    own_row<MaxwellJuttner<>>("Maxwell-Juttner " + text(temperature), {}, temperature);
}

}  // namespace

void distributions() {
  inversions<float>("float");
  inversions<double>("double");
  truncated_normals();
  gammas();
  counts();
  physics();
}

}  // namespace bench
