// The multivariate normal's formulas, for a dimension that the compiler knows or not.
#pragma once

#include <kybos/distribution/detail/factor.hpp>
#include <kybos/distribution/detail/formulas/vectors.hpp>
#include <kybos/distribution/normal.hpp>

namespace kybos::detail {

template <Real T, class Size, class Mean>
KYBOS_INLINE Flaw<T> copy_mean(Size n, const Mean& mean, T* out) {
  for (int i = 0; i < n; ++i) {
    out[i] = entry<T>(mean, i);
    if (!is_finite(out[i])) return {Flaw<T>::Kind::mean, out[i], i};
  }
  return {};
}

/// mean + L z, for n standard normals z. It does not own its parameters.
template <Real T, class Size>
struct NormalVector {
  static constexpr int least_kernel_draws = 1;
  const T* mean;
  Square<const T, Size> factor;

  KYBOS_INLINE int bits() const { return factor.n * Normal<T>::bits(); }

  template <class Source, class Row>
  KYBOS_INLINE void sample_normals(Source& source, const Row& z) const {
    for (int j = 0; j < factor.n; ++j) z[j] = source(Normal<T>());
  }

  template <class Source, class Row>
  KYBOS_INLINE void sample(Source& source, const Row& x) const {
    sample_normals(source, x);
    with_fma([](NormalVector law, Row z) { law.correlate(z); }, *this, x);
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return factor.n <= NormalVectorRecipe<T>::most && run(NormalVectorRecipe<T>{factor.n, mean, factor.data});
  }

  /// Turns z into the draw. The vector kernels start each sum with the zeros above the diagonal, which
  /// changes nothing, since no mean is -0.
  template <class Row>
  KYBOS_INLINE void correlate(const Row& z) const {
    for (int j = factor.n - 1; j >= 0; --j) {
      const T normal = z[j];
      z[j] = mean[j];
      for (int i = j; i < factor.n; ++i) z[i] = fused(factor(i, j), normal, z[i]);
    }
  }

  /// It solves for z, and carries a bound on each one's error, which tells whether x is in the plane of a
  /// singular distribution. The scratch is 2 n long.
  template <class Vector>
  KYBOS_INLINE double logpdf(const Vector& x, double* scratch) const {
    constexpr double infinity = Format<double>::infinity;
    const int n = factor.n;
    double* const z = scratch;
    double* const errors = scratch + n;
    const auto noise = static_cast<double>(rounding_noise<T>(n));
    double sum = n * -0.918938533204672741780;  // log(2 pi) / 2
    bool is_singular = false;
    bool is_outside = false;
    for (int i = 0; i < n; ++i) {
      const auto value = static_cast<double>(entry<T>(x, i));
      if (Kokkos::isnan(value)) return value;
      double rest = value - static_cast<double>(mean[i]);
      double error = noise * larger(absolute(value), absolute(static_cast<double>(mean[i])));
      for (int j = 0; j < i; ++j) {
        rest -= static_cast<double>(factor(i, j)) * z[j];
        error += absolute(static_cast<double>(factor(i, j))) * errors[j];
      }
      const auto sigma = static_cast<double>(factor(i, i));
      z[i] = sigma > 0 ? rest / sigma : 0;
      errors[i] = sigma > 0 ? error / sigma + noise * absolute(z[i]) : 0;
      sum -= sigma > 0 ? z[i] / 2 * z[i] + Kokkos::log(sigma) : 0;
      is_singular = is_singular || sigma == 0;
      is_outside = is_outside || !is_finite(rest) || (sigma == 0 && absolute(rest) > error);
    }
    return is_outside ? -infinity : is_singular ? infinity : sum;
  }
};

}  // namespace kybos::detail
