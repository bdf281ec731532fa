// The size of a Jacobian's determinant.
#pragma once

#include <kybos/core/detail/lanes.hpp>

#include <Kokkos_Core.hpp>

namespace kybos::detail {

/// A derivative, or a determinant that the user has worked out.
template <class T>
  requires std::is_arithmetic_v<T>
KYBOS_INLINE double log_abs_determinant(T derivative) {
  return Kokkos::log(absolute(static_cast<double>(derivative)));
}

/// By Gaussian elimination with partial pivoting. The logarithm cannot overflow where the product would.
template <class T, std::size_t N>
KYBOS_FUNCTION double log_abs_determinant(const Kokkos::Array<Kokkos::Array<T, N>, N>& matrix) {
  double a[N][N];
  for (std::size_t i = 0; i < N * N; ++i) a[i / N][i % N] = static_cast<double>(matrix[i / N][i % N]);
  double sum = 0;
  for (std::size_t j = 0; j < N; ++j) {
    std::size_t pivot = j;
    for (std::size_t i = j + 1; i < N; ++i) {
      if (absolute(a[i][j]) > absolute(a[pivot][j]) || Kokkos::isnan(a[i][j])) pivot = i;
    }
    for (std::size_t k = j; k < N; ++k) Kokkos::kokkos_swap(a[j][k], a[pivot][k]);
    sum += log_abs_determinant(a[j][j]);
    if (a[j][j] == 0) break;
    for (std::size_t i = j + 1; i < N; ++i) {
      const double factor = a[i][j] / a[j][j];
      for (std::size_t k = j + 1; k < N; ++k) a[i][k] -= factor * a[j][k];
    }
  }
  return sum;
}

}  // namespace kybos::detail
