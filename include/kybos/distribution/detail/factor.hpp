// The lower triangular factor L of a covariance L L^T, with the same bits everywhere. Its diagonal is not
// negative, and where that is 0, so is the whole column.
#pragma once

#include <kybos/distribution/detail/vector_arguments.hpp>

namespace kybos::detail {

/// An n by n matrix, stored by columns. It does not own them.
template <class T, class Size>
struct Square {
  Size n;
  T* data;

  KYBOS_INLINE T& operator()(int i, int j) const { return data[i64{j} * n + i]; }

  KYBOS_INLINE void clear() const {
    for (i64 i = 0; i < i64{n} * n; ++i) data[i] = 0;
  }
};

/// What rounding may leave of a sum of n terms of size 1 that should be 0.
template <Real T>
KYBOS_INLINE T rounding_noise(int n) {
  return smaller(static_cast<T>(n) * 4 * Format<T>::epsilon, input_tolerance<T>() / 4);
}

/// Checks all that needs no factor.
template <Real T, class Size, class Matrix>
KYBOS_INLINE Flaw<T> check_covariance(Size n, const Matrix& c) {
  using Kind = typename Flaw<T>::Kind;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      const T value = entry<T>(c, i, j);
      if (!is_finite(value)) return {Kind::covariance, value, i, j};
      if (i == j && value < 0) return {Kind::variance, value, i, j};
    }
    for (int j = 0; j < i; ++j) {
      const T gap = absolute(entry<T>(c, i, j) - entry<T>(c, j, i));
      if (gap != 0 &&
          gap > square_root(entry<T>(c, i, i)) * square_root(entry<T>(c, j, j)) * input_tolerance<T>())
        return {Kind::asymmetric, entry<T>(c, i, j), i, j};
      if (entry<T>(c, i, j) != 0 && smaller(entry<T>(c, i, i), entry<T>(c, j, j)) == 0)
        return {Kind::indefinite};
    }
  }
  return {};
}

/// Cholesky's method. It gives up on a matrix that is near underflow, or near to a singular one.
template <Real T, class Size, class Matrix>
KYBOS_INLINE bool factor_definite(const Matrix& c, const Square<T, Size>& l) {
  using F = Format<T>;
  constexpr T least_share = sizeof(T) == 4 ? T{0x1p-10} : T{0x1p-20};
  for (int j = 0; j < l.n; ++j) {
    for (int i = 0; i < l.n; ++i) l(i, j) = i < j ? 0 : entry<T>(c, i, j);
    for (int k = 0; k < j; ++k) {
      const T along = -l(j, k);
      for (int i = j; i < l.n; ++i) l(i, j) = fused(l(i, k), along, l(i, j));
    }
    const bool is_safe = l(j, j) >= larger(entry<T>(c, j, j) * least_share, F::least_normal / F::epsilon);
    if (!is_safe) return false;
    const T root = l(j, j) = square_root(l(j, j));
    for (int i = j + 1; i < l.n; ++i) l(i, j) /= root;
  }
  return true;
}

/// Makes L L^T + v v^T the new L L^T, by Givens's rotations. It overwrites v.
template <Real T, class Size>
KYBOS_INLINE void add_column(const Square<T, Size>& l, T* v) {
  for (int j = 0; j < l.n; ++j) {
    if (v[j] == 0) continue;
    if (l(j, j) == 0) {
      T size = 0;
      for (int k = 0; k < j; ++k) size = larger(size, absolute(l(j, k)));
      if (absolute(v[j]) <= size * rounding_noise<T>(l.n)) continue;
      for (int i = j; i < l.n; ++i) l(i, j) = v[j] < 0 ? 0 - v[i] : v[i];
      return;
    }
    const T size = larger(l(j, j), absolute(v[j]));
    const T a = l(j, j) / size;
    const T b = v[j] / size;
    const T length = square_root(fused(a, a, product(b, b)));
    const T cosine = a / length;
    const T sine = b / length;
    l(j, j) = product(length, size);
    for (int i = j + 1; i < l.n; ++i) {
      const T old = l(i, j);
      l(i, j) = fused(cosine, old, product(sine, v[i]));
      v[i] = fused(cosine, v[i], product(-sine, old));
    }
  }
}

/// Cholesky's method with pivoting, for any symmetric matrix: it takes the largest variance that is left,
/// until only noise is. Powers of two first bring the variances near 1, so that their scales do not matter.
template <Real T, class Size>
class PivotedFactoring {
 public:
  KYBOS_INLINE static constexpr i64 scratch_length(int n) { return i64{n} * (n + 2); }

  KYBOS_INLINE PivotedFactoring(Size n, T* scratch)
      : rest_{n, scratch}, sigmas_(scratch + i64{n} * n), column_(sigmas_ + n) {}

  template <class Matrix>
  KYBOS_INLINE Flaw<T> operator()(const Matrix& c, const Square<T, Size>& l) const {
    const int n = l.n;
    for (int i = 0; i < n; ++i) sigmas_[i] = square_root(entry<T>(c, i, i));
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i) rest_(i, j) = entry<T>(c, larger(i, j), smaller(i, j)) / unit(i) / unit(j);
    }
    l.clear();
    while (take_column()) add_column(l, column_);
    bool is_noise = true;
    for (int j = 0; j < n; ++j) {
      const T limit = sigmas_[j] / unit(j) * input_tolerance<T>();
      for (int i = 0; i < n; ++i)
        is_noise = is_noise && absolute(rest_(i, j)) <= sigmas_[i] / unit(i) * limit;
    }
    return {is_noise ? Flaw<T>::Kind::none : Flaw<T>::Kind::indefinite};
  }

 private:
  /// A standard deviation, rounded down to a power of two.
  KYBOS_INLINE T unit(int i) const {
    return sigmas_[i] == 0 ? 1 : as_real(as_bits(sigmas_[i]) & ~Format<T>::fraction_mask);
  }

  KYBOS_INLINE bool take_column() const {
    const int n = rest_.n;
    int best = 0;
    for (int i = 1; i < n; ++i) best = rest_(i, i) > rest_(best, best) ? i : best;
    const T pivot = rest_(best, best);
    // A float has too few digits to allow for the worst rounding: that would drop variances which users mean.
    const T likely = add_exact_product(T{4}, square_root(static_cast<T>(n)), T{16}) * Format<T>::epsilon;
    const T noise = smaller(4 * rounding_noise<T>(n), sizeof(T) == 4 ? likely : 1);
    bool is_usable = pivot > noise;
    for (int i = 0; i < n; ++i) is_usable = is_usable && absolute(rest_(i, best)) <= 2 * pivot;
    if (!is_usable) return false;

    const T root = square_root(pivot);
    for (int i = 0; i < n; ++i)
      column_[i] = absolute(rest_(i, best)) > noise / 16 ? rest_(i, best) / root : 0;
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i) rest_(i, j) = fused(-column_[i], column_[j], rest_(i, j));
    }
    for (int i = 0; i < n; ++i) {
      rest_(i, best) = rest_(best, i) = 0;
      column_[i] = product(column_[i], unit(i));
    }
    return true;
  }

  Square<T, Size> rest_;
  T* sigmas_;
  T* column_;
};

/// L from any matrix A with n rows, so that L L^T = A A^T. The scratch is n long.
template <Real T, class Size, class Matrix>
KYBOS_INLINE Flaw<T> triangulate(const Matrix& a, int columns, const Square<T, Size>& l, T* scratch) {
  for (int i = 0; i < l.n; ++i) {
    for (int j = 0; j < columns; ++j) {
      const T value = entry<T>(a, i, j);
      if (!is_finite(value * value)) return {Flaw<T>::Kind::factor, value, i, j};
    }
  }
  l.clear();
  for (int j = 0; j < columns; ++j) {
    for (int i = 0; i < l.n; ++i) scratch[i] = entry<T>(a, i, j);
    add_column(l, scratch);
  }
  return {};
}

}  // namespace kybos::detail
