// Tabulated, categorical and vector-valued distributions. A vector counts as one element.
#include <kybos/distribution/dirichlet.hpp>
#include <kybos/distribution/multinomial.hpp>
#include <kybos/distribution/multivariate_normal.hpp>
#include <kybos/sampling/categorical.hpp>
#include <kybos/sampling/dynamic_dirichlet.hpp>
#include <kybos/sampling/dynamic_multinomial.hpp>
#include <kybos/sampling/dynamic_multivariate_normal.hpp>
#include <kybos/sampling/piecewise.hpp>

#include <cmath>
#include <numeric>
#include <random>

#include "mkl.hpp"
#include "work.hpp"

#ifdef KYBOS_BENCH_GSL
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>

namespace {

/// With GSL's default generator, and with its fastest.
template <class Draw>
std::vector<bench::Work> gsl_loop(int count, const Draw& draw) {
  const auto way = [&](const gsl_rng_type* type) -> bench::Work {
    return [=, rng = std::shared_ptr<gsl_rng>(gsl_rng_alloc(type), gsl_rng_free)] {
      for (int i = 0; i < count; ++i) draw(rng.get(), i);
    };
  };
  return {way(gsl_rng_mt19937), way(gsl_rng_taus2)};
}

}  // namespace

/// Runs some statements `count` times, with the index i and a generator `rng`.
#define GSL_LOOP(count, ...) gsl_loop(count, [&](const gsl_rng* rng, int i) { __VA_ARGS__; })
#else
#define GSL_LOOP(count, ...) std::vector<Work>()
#endif

namespace bench {
namespace {

using namespace kybos;
using std::int64_t;
using Doubles = std::vector<double>;

template <class T, class Layout = Kokkos::LayoutRight>
using Matrix = Kokkos::View<T**, Layout, Host>;

constexpr int items = 2048;

Doubles uniforms(int n) {
  Doubles values(static_cast<std::size_t>(n));
  static_cast<void>(rand_fill(serial, Philox4x32(n), UniformOpen<double>(), values));
  return values;
}

template <class T = double>
Array<T> array_of(const Doubles& values) {
  const Array<T> array("values", values.size());
  for (std::size_t i = 0; i < values.size(); ++i) array(i) = static_cast<T>(values[i]);
  return array;
}

template <class D, class V>
Work moving_fill(const D& distribution, const V& view) {
  return advancing([=](auto& g) { rand_fill(Host(), g, distribution, view); });
}

/// Each item makes its stream, and stores the sum of 4 of draw(r, x), where x is from 1 to 2 and differs each
/// time.
template <class Draw>
Work in_kernel(const Draw& draw) {
  return advancing([=, out = Array<double>("out", items / 4)](auto& g) {
    Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, items / 4), [=, streams = g.streams()](int i) {
      auto r = streams(i);
      double sum = 0;
      for (int j = 0; j < 4; ++j) sum += static_cast<double>(draw(r, 1 + (4 * i + j) * (1.0 / items)));
      out(i) = sum;
    });
  });
}

template <class T, std::size_t N>
double sum_of(const Kokkos::Array<T, N>& vector) {
  double sum = 0;
  for (std::size_t j = 0; j < N; ++j) sum += static_cast<double>(vector[j]) * static_cast<double>(j + 1);
  return sum;
}

template <class T, class Standard>
Work standard_draws(const Array<T>& out, const Standard& distribution) {
  return [=, own = distribution, engine = std::mt19937_64(42)]() mutable {
    for (std::size_t i = 0; i < out.size(); ++i) out(i) = own(engine);
  };
}

template <class T>
void tabulated(int pieces) {
  const std::string size = std::to_string(pieces) + (sizeof(T) == 4 ? ", float" : "");
  Doubles edges = uniforms(pieces + 1);
  std::partial_sum(edges.begin(), edges.end(), edges.begin());
  const Doubles heights = uniforms(pieces);
  const Doubles values = uniforms(pieces + 2);
  const PiecewiseConstant constant(Host(), array_of<T>(edges), heights);
  const PiecewiseLinear linear(Host(), array_of<T>(edges), std::span(values).first(edges.size()));
  const std::piecewise_constant_distribution<T> their_constant(edges.begin(), edges.end(), heights.begin());
  const std::piecewise_linear_distribution<T> their_linear(edges.begin(), edges.end(), values.begin());
  const Array<T> out("out", in_cache);
  const auto rows = [&](const std::string& name, const auto& ours, const auto& theirs) {
    compare(name + size, in_cache, moving_fill(ours, out), {{"libstdc++", 5, {standard_draws(out, theirs)}}});
    compare(name + size + ", in kernel", items, in_kernel([=](auto& r, double /*x*/) { return r(ours); }),
            {{"libstdc++", report, {standard_draws(Array<T>("out", items), theirs)}}});
  };
  rows("constant pieces, ", constant, their_constant);
  rows("linear pieces, ", linear, their_linear);
  compare(
      "building linear pieces, " + size, pieces,
      [&, xs = array_of<T>(edges)] { PiecewiseLinear(Host(), xs, std::span(values).first(edges.size())); },
      {{"libstdc++", report, {[&] {
          const std::piecewise_linear_distribution<T> built(edges.begin(), edges.end(), values.begin());
          keep(&built);
        }}}});
}

void categorical(int n) {
  const Doubles weights = uniforms(n);
  const Array<int64_t> out("out", in_cache);
  const std::discrete_distribution<int64_t> theirs(weights.begin(), weights.end());
  compare("categorical of " + std::to_string(n), in_cache, moving_fill(Categorical<128>(weights), out),
          {{"libstdc++", 5, {standard_draws(out, theirs)}},
           {"WeightTable", report, {moving_fill(WeightTable(Host(), weights), out)}}});
}

/// Correlations that fall with distance.
template <class T>
Matrix<T> covariance_of(int n) {
  const Matrix<T> covariance("covariance", n, n);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) covariance(i, j) = static_cast<T>(std::pow(0.5, std::abs(i - j) / 4.0));
  }
  return covariance;
}

template <class T>
void normal_vectors(int n) {
  const int count = static_cast<int>(in_cache) / n;
  const Array<T> mean("mean", n);
  const DynamicMultivariateNormal law(Host(), mean, covariance_of<T>(n));
  const Matrix<T> factor("factor", n, n);
  for (int i = 0; i < n * n; ++i) factor.data()[i] = law.factor(i / n, i % n);
  const Matrix<T> out("out", count, n);
  std::vector<Peer> peers{
      {"oneMKL", 1, mkl::normal_vectors(out.data(), count, n, mean.data(), factor.data())}};
  if constexpr (std::is_same_v<T, double>) {
    const auto length = static_cast<std::size_t>(n);
    peers.push_back({
      "GSL", 5,
          GSL_LOOP(count, const auto mu = gsl_vector_view_array(mean.data(), length);
                   const auto l = gsl_matrix_view_array(factor.data(), length, length);
                   auto x = gsl_vector_view_array(&out(i, 0), length);
                   gsl_ran_multivariate_gaussian(rng, &mu.vector, &l.matrix, &x.vector))
    });
    compare("normal vectors of " + std::to_string(n), count, moving_fill(law, out), peers);
  } else {
    compare("normal vectors of " + std::to_string(n) + ", float", count, moving_fill(law, out), peers);
  }
}

void destinations() {
  constexpr int count = in_cache / 3;
  const MultivariateNormal<double, 3> law({0, 0, 0}, covariance_of<double>(3));
  const Work arrays = moving_fill(law, Array<Kokkos::Array<double, 3>>("out", count));
  compare("rows of 3, LayoutRight", count, moving_fill(law, Matrix<double>("out", count, 3)),
          {{"a View of arrays", 1 / 1.1, {arrays}}});
  compare("rows of 3, LayoutLeft", count,
          moving_fill(law, Matrix<double, Kokkos::LayoutLeft>("out", count, 3)),
          {{"a View of arrays", 0.5, {arrays}}});
}

void dirichlet(int n, const char* text) {
  const int count = static_cast<int>(in_cache) / 4 / n;
  const Doubles alpha(static_cast<std::size_t>(n), std::stod(text));
  const Matrix<double> out("out", count, n);
  compare("Dirichlet of " + std::to_string(n) + ", alpha " + text, count,
          moving_fill(DynamicDirichlet(Host(), array_of(alpha)), out),
          {{"GSL", 5, GSL_LOOP(count, gsl_ran_dirichlet(rng, alpha.size(), alpha.data(), &out(i, 0)))}});
}

void multinomial(int n, int trials) {
  const int count = static_cast<int>(in_cache) / 4 / n;
  Doubles p = uniforms(n);
  const double total = std::accumulate(p.begin(), p.end(), 0.0);
  for (double& share : p) share /= total;
  const Matrix<int> narrow("out", count, n);
  compare("multinomial of " + std::to_string(n) + ", n = " + std::to_string(trials), count,
          moving_fill(DynamicMultinomial(Host(), trials, array_of(p)), Matrix<int64_t>("out", count, n)),
          {{"oneMKL", 1, mkl::multinomial(narrow.data(), count, trials, n, p.data())},
           {"GSL", 5,
            GSL_LOOP(count, gsl_ran_multinomial(rng, p.size(), static_cast<unsigned>(trials), p.data(),
                                                reinterpret_cast<unsigned*>(&narrow(i, 0))))}});
}

/// The parameters change with every draw, for the peers too.
void made_in_kernels() {
  const Array<double> out("out", items);
  const auto x_of = [](int i) { return 1 + i * (1.0 / items); };
  compare("categorical of 4", items,
          in_kernel([](auto& r, double x) { return r(Categorical({x, 1, 2 - x, 0.5})); }),
          {{"libstdc++", report, {[&, engine = std::mt19937_64(42)]() mutable {
              for (int i = 0; i < items; ++i)
                out(i) = std::discrete_distribution<int>({x_of(i), 1, 2 - x_of(i), 0.5})(engine);
            }}}});
  compare("normal vector of 3", items, in_kernel([](auto& r, double x) {
            return sum_of(
                r(MultivariateNormal<double, 3>({0, x, 0}, {{x, 0.5, 0.25}, {0.5, x, 0.5}, {0.25, 0.5, x}})));
          }),
          {{"GSL", report,
            GSL_LOOP(items, const double x = x_of(i); double mean[] = {0, x, 0};
                     double c[] = {x, 0.5, 0.25, 0.5, x, 0.5, 0.25, 0.5, x}; double draw[3];
                     const auto mu = gsl_vector_view_array(mean, 3); auto l = gsl_matrix_view_array(c, 3, 3);
                     auto to = gsl_vector_view_array(draw, 3); gsl_linalg_cholesky_decomp1(&l.matrix);
                     gsl_ran_multivariate_gaussian(rng, &mu.vector, &l.matrix, &to.vector))}});
  for (const double scale : {2.5, 0.125}) {
    compare(scale > 1 ? "Dirichlet of 4, alphas above 1" : "Dirichlet of 4, alphas below 1", items,
            in_kernel([=](auto& r, double x) {
              return sum_of(r(Dirichlet({scale * x, scale, 2 * scale, scale * x})));
            }),
            {{"GSL", report,
              GSL_LOOP(items, const double alpha[] = {scale * x_of(i), scale, 2 * scale, scale * x_of(i)};
                       double draw[4]; gsl_ran_dirichlet(rng, 4, alpha, draw))}});
  }
  for (const unsigned n : {10U, 1000U}) {
    compare("multinomial of 4, n = " + std::to_string(n), items,
            in_kernel([=](auto& r, double x) { return sum_of(r(Multinomial<4>(n, {x, 1, 2 * x, 0.5}))); }),
            {{"GSL", report,
              GSL_LOOP(items, const double p[] = {x_of(i), 1, 2 * x_of(i), 0.5}; unsigned draw[4];
                       gsl_ran_multinomial(rng, 4, n, p, draw))}});
  }
}

}  // namespace

void vectors() {
  section("Tables and vectors");
  for (const int pieces : {10, 1000, 100000}) tabulated<double>(pieces);
  tabulated<float>(1000);
  for (const int n : {2, 4, 16, 40, 100}) categorical(n);
  for (const int n : {2, 3, 10, 100, 1000}) normal_vectors<double>(n);
  for (const int n : {3, 30}) normal_vectors<float>(n);
  destinations();
  for (const char* alpha : {"1e-4", "0.3", "0.5", "1", "1.2", "2.5", "100"}) dirichlet(4, alpha);
  for (const char* alpha : {"0.1", "2.5"}) dirichlet(100, alpha);
  for (const int trials : {1, 10, 50, 1000, 1000000}) multinomial(4, trials);
  for (const int trials : {10, 1000, 1000000}) multinomial(100, trials);
  section("Tables and vectors, made for each draw inside a kernel");
  made_in_kernels();
}

}  // namespace bench
