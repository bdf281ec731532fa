#include "mkl.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

#ifdef KYBOS_BENCH_MKL
#include <mkl_vsl.h>

#define WAY(function, method, ...) Work([=] { check(function(method, stream(), __VA_ARGS__)); })
#define WAYS(...) {__VA_ARGS__}
#define FILL(function, method, ...) \
  Work([=, *this] { check(function(VSL_RNG_METHOD_##method, stream(), n, out, __VA_ARGS__)); })
#define REAL_FILL(name, ...) FILL(std::get<sizeof(T) / 8>(std::pair(&vsRng##name, &vdRng##name)), __VA_ARGS__)

namespace {

void check(int status) {
  if (status != VSL_STATUS_OK)
    throw std::runtime_error("oneMKL failed with status " + std::to_string(status));
}

VSLStreamStatePtr stream() {
  static auto* const state = [] {
    VSLStreamStatePtr fresh = nullptr;
    check(vslNewStream(&fresh, VSL_BRNG_PHILOX4X32X10, 42));
    return fresh;
  }();
  return state;
}

}  // namespace
#else
#define WAYS(...) \
  {               \
  }
#endif

// These checks misjudge a build without oneMKL.
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter, *-member-functions-to-static)
namespace bench::mkl {

std::vector<Work> bits(std::uint64_t* out, int n) {
  return WAYS(WAY(viRngUniformBits64, VSL_RNG_METHOD_UNIFORMBITS64_STD, n,
                  reinterpret_cast<unsigned long long*>(out)),
              WAY(viRngUniformBits, VSL_RNG_METHOD_UNIFORMBITS_STD, 2 * n, reinterpret_cast<unsigned*>(out)));
}

std::vector<Work> uniform(float* out, int n, float low, float high) {
  return WAYS(WAY(vsRngUniform, VSL_RNG_METHOD_UNIFORM_STD, n, out, low, high));
}

std::vector<Work> uniform(double* out, int n, double low, double high) {
  return WAYS(WAY(vdRngUniform, VSL_RNG_METHOD_UNIFORM_STD, n, out, low, high));
}

std::vector<Work> range(int* out, int n, int first, int last) {
  return WAYS(WAY(viRngUniform, VSL_RNG_METHOD_UNIFORM_STD, n, out, first, last + 1));
}

std::vector<Work> normal(float* out, int n) {
  return WAYS(WAY(vsRngGaussian, VSL_RNG_METHOD_GAUSSIAN_ICDF, n, out, 0, 1),
              WAY(vsRngGaussian, VSL_RNG_METHOD_GAUSSIAN_BOXMULLER2, n, out, 0, 1));
}

std::vector<Work> normal(double* out, int n) {
  return WAYS(WAY(vdRngGaussian, VSL_RNG_METHOD_GAUSSIAN_ICDF, n, out, 0, 1),
              WAY(vdRngGaussian, VSL_RNG_METHOD_GAUSSIAN_BOXMULLER2, n, out, 0, 1));
}

std::vector<Work> exponential(float* out, int n) {
  return WAYS(WAY(vsRngExponential, VSL_RNG_METHOD_EXPONENTIAL_ICDF, n, out, 0, 1));
}

std::vector<Work> exponential(double* out, int n) {
  return WAYS(WAY(vdRngExponential, VSL_RNG_METHOD_EXPONENTIAL_ICDF, n, out, 0, 1));
}

std::vector<Work> normal_vectors(float* out, int n, int dimension, const float* mean, const float* factor) {
  return WAYS(WAY(vsRngGaussianMV, VSL_RNG_METHOD_GAUSSIANMV_ICDF, n, out, dimension, VSL_MATRIX_STORAGE_FULL,
                  mean, factor),
              WAY(vsRngGaussianMV, VSL_RNG_METHOD_GAUSSIANMV_BOXMULLER2, n, out, dimension,
                  VSL_MATRIX_STORAGE_FULL, mean, factor));
}

std::vector<Work> normal_vectors(double* out, int n, int dimension, const double* mean,
                                 const double* factor) {
  return WAYS(WAY(vdRngGaussianMV, VSL_RNG_METHOD_GAUSSIANMV_ICDF, n, out, dimension, VSL_MATRIX_STORAGE_FULL,
                  mean, factor),
              WAY(vdRngGaussianMV, VSL_RNG_METHOD_GAUSSIANMV_BOXMULLER2, n, out, dimension,
                  VSL_MATRIX_STORAGE_FULL, mean, factor));
}

std::vector<Work> multinomial(int* out, int n, int trials, int dimension, const double* p) {
  return WAYS(WAY(viRngMultinomial, VSL_RNG_METHOD_MULTINOMIAL_MULTPOISSON, n, out, trials, dimension, p));
}

template <class T>
std::vector<Work> Reals<T>::log_normal(T mu, T sigma) const {
  return WAYS(REAL_FILL(Lognormal, LOGNORMAL_ICDF, mu, sigma, 0, 1),
              REAL_FILL(Lognormal, LOGNORMAL_BOXMULLER2, mu, sigma, 0, 1));
}

template <class T>
std::vector<Work> Reals<T>::weibull(T shape, T scale) const {
  return WAYS(REAL_FILL(Weibull, WEIBULL_ICDF, shape, 0, scale));
}

template <class T>
std::vector<Work> Reals<T>::rayleigh(T sigma) const {
  return WAYS(REAL_FILL(Rayleigh, RAYLEIGH_ICDF, 0, sigma * std::sqrt(T{2})));
}

template <class T>
std::vector<Work> Reals<T>::laplace(T location, T scale) const {
  return WAYS(REAL_FILL(Laplace, LAPLACE_ICDF, location, scale));
}

template <class T>
std::vector<Work> Reals<T>::gumbel(T location, T scale) const {
  return WAYS(REAL_FILL(Gumbel, GUMBEL_ICDF, location, scale));
}

template <class T>
std::vector<Work> Reals<T>::cauchy(T location, T scale) const {
  return WAYS(REAL_FILL(Cauchy, CAUCHY_ICDF, location, scale));
}

template <class T>
std::vector<Work> Reals<T>::gamma(T shape, T scale) const {
  return WAYS(REAL_FILL(Gamma, GAMMA_GNORM, shape, 0, scale));
}

template <class T>
std::vector<Work> Reals<T>::chi_squared(int degrees) const {
  return WAYS(REAL_FILL(ChiSquare, CHISQUARE_CHI2GAMMA, degrees));
}

template <class T>
std::vector<Work> Reals<T>::beta(T a, T b) const {
  return WAYS(REAL_FILL(Beta, BETA_CJA, a, b, 0, 1));
}

template struct Reals<float>;
template struct Reals<double>;

std::vector<Work> Counts::bernoulli(double p) const { return WAYS(FILL(viRngBernoulli, BERNOULLI_ICDF, p)); }

std::vector<Work> Counts::geometric(double p) const { return WAYS(FILL(viRngGeometric, GEOMETRIC_ICDF, p)); }

// Its other method, POISNORM, puts a normal in the place of a large mean.
std::vector<Work> Counts::poisson(double mean) const { return WAYS(FILL(viRngPoisson, POISSON_PTPE, mean)); }

std::vector<Work> Counts::binomial(int trials, double p) const {
  return WAYS(FILL(viRngBinomial, BINOMIAL_BTPE, trials, p));
}

std::vector<Work> Counts::negative_binomial(double successes, double p) const {
  return WAYS(FILL(viRngNegbinomial, NEGBINOMIAL_NBAR, successes, p));
}

}  // namespace bench::mkl
// NOLINTEND(misc-unused-parameters, readability-non-const-parameter, *-member-functions-to-static)
