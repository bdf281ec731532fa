// oneMKL's Philox4x32-10, by each of its methods that could be the fastest. Without oneMKL the lists are
// empty.
#pragma once

#include "harness.hpp"

namespace bench::mkl {

std::vector<Work> bits(std::uint64_t* out, int n);
std::vector<Work> uniform(float* out, int n, float low, float high);
std::vector<Work> uniform(double* out, int n, double low, double high);
std::vector<Work> range(int* out, int n, int first, int last);
std::vector<Work> normal(float* out, int n);
std::vector<Work> normal(double* out, int n);
std::vector<Work> exponential(float* out, int n);
std::vector<Work> exponential(double* out, int n);
std::vector<Work> normal_vectors(float* out, int n, int dimension, const float* mean, const float* factor);
std::vector<Work> normal_vectors(double* out, int n, int dimension, const double* mean, const double* factor);
std::vector<Work> multinomial(int* out, int n, int trials, int dimension, const double* p);

/// These take the parameters of Kybos's distributions, for float and double.
template <class T>
struct Reals {
  T* out;
  int n;

  std::vector<Work> log_normal(T mu, T sigma) const;
  std::vector<Work> weibull(T shape, T scale) const;
  std::vector<Work> rayleigh(T sigma) const;
  std::vector<Work> laplace(T location, T scale) const;
  std::vector<Work> gumbel(T location, T scale) const;
  std::vector<Work> cauchy(T location, T scale) const;
  std::vector<Work> gamma(T shape, T scale) const;
  std::vector<Work> chi_squared(int degrees) const;
  std::vector<Work> beta(T a, T b) const;
};

struct Counts {
  int* out;
  int n;

  std::vector<Work> bernoulli(double p) const;
  std::vector<Work> geometric(double p) const;
  std::vector<Work> poisson(double mean) const;
  std::vector<Work> binomial(int trials, double p) const;
  std::vector<Work> negative_binomial(double successes, double p) const;
};

}  // namespace bench::mkl
