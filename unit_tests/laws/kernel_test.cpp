// Each thread of a kernel constructs a distribution, makes an addressed draw and calls its functions.
#include "verdict.hpp"

namespace kybos::test {
namespace {

struct KernelResult {
  double real;    // the draw, or
  int64_t count;  // for a discrete law
  double density, log_density, cdf, quantile;
};

template <class M>
struct KernelOf {
  const double* parameters;
  KernelResult* results;

  KOKKOS_FUNCTION void operator()(int thread) const {
    using T = typename M::Type::result_type;
    const auto distribution = M::make(parameters);
    const T x = rand_at(Philox4x32(7), distribution, thread);
    KernelResult& result = results[thread];
    if constexpr (std::is_floating_point_v<T>) {
      result.real = x;
    } else {
      result.count = x;
    }
    result.density = density_of(distribution, x);
    result.log_density = log_density_of(distribution, x);
    if constexpr (M::cdf_in_kernels) {
      result.cdf = distribution.cdf(x);
      result.quantile = static_cast<double>(distribution.quantile(ProbabilityOf<T>{0.75}));
    }
  }
};

std::vector<KernelResult> run_in_kernel(int kind, const Parameters& values, int threads) {
  const Array<double> parameters = to_array(values);
  const Array<KernelResult> results("results", threads);
  const std::string label = "law";
  const Kokkos::RangePolicy<Exec> policy(0, threads);
  int index = 0;
  auto launch = [&]<class M>(M /*maker*/, const char* /*name*/, const char* /*rules*/, Method /*method*/) {
    if (index++ == kind) Kokkos::parallel_for(label, policy, KernelOf<M>{parameters.data(), results.data()});
  };
  for_each_kind(launch);
  return to_vector(results);
}

template <class V>
void check_kernel(const Case<V>& subject, Verdict& verdict) {
  constexpr int threads = 50;
  const Law<V>& law = *subject.law;
  const Precision& type = subject.kind->precision;
  const std::vector<KernelResult> results = run_in_kernel(subject.kind->index, subject.parameters, threads);
  const std::vector<V> draws = law.filled(Philox4x32(7), threads);
  // A device's math library is not the host's, so functions are compared loosely, and only where they are
  // well conditioned.
  const auto compare = [&](const char* what, auto at, double value, double expected) {
    verdict.near(what, at, value, expected, 16 * (1 + std::abs(expected)), type);
  };
  for (std::size_t i = 0; i < threads; ++i) {
    const KernelResult& result = results[i];
    const V x = draws[i];
    verdict.equal("rand_at", i,
                  std::is_integral_v<V> ? static_cast<V>(result.count) : static_cast<V>(result.real), x);
    if (!subject.ordinary) continue;
    compare("density", x, result.density, law.density(x));
    compare("log density", x, result.log_density, law.log_density(x));
    if (!subject.kind->cdf_in_kernels) continue;
    compare("cdf", x, result.cdf, law.cdf(x));
    compare("quantile", 0.75, result.quantile, static_cast<double>(law.quantile(0.75)));
  }
}

TEST(Kernel, DrawsAndComputesAsTheHostDoes) {
  expect_of_every_case([](const auto& subject, Verdict& verdict) { check_kernel(subject, verdict); });
}

}  // namespace
}  // namespace kybos::test
