// The multivariate normal distribution, with density exp(-(x - mean)^T C^-1 (x - mean) / 2) / sqrt(det(2 pi
// C)) for the covariance C.
//
// A draw is mean + L z, for N standard normals z and the lower triangular L with L L^T = C.
#pragma once

#include <kybos/distribution/detail/normal_vector.hpp>

namespace kybos {

/// A vector is a braced list, a C array, a Kokkos::Array, a View or a container, and a matrix is an array of
/// rows or a View of rank 2. The calling thread reads them, and the distribution keeps a copy.
template <class T, int N>
class MultivariateNormal {
  static_assert(detail::Real<T>, "kybos::MultivariateNormal: T must be float or double");
  static_assert(N >= 1 && N <= 64,
                "kybos::MultivariateNormal: N must be from 1 to 64; for more, use DynamicMultivariateNormal");
  static constexpr auto length = static_cast<std::size_t>(N);
  using Size = detail::Known<N>;
  using Matrix = Kokkos::Array<Kokkos::Array<T, length>, length>;
  using Factor = Words<T, N * N>;

 public:
  using result_type = Kokkos::Array<T, length>;
  using Vectorised = MultivariateNormal;

  /// The covariance must be symmetric and positive semi-definite. It may be singular.
  template <class Mean = T[length], class Covariance = T[length][length]>
  KYBOS_INLINE MultivariateNormal(const Mean& mean, const Covariance& covariance) : MultivariateNormal(mean) {
    detail::check_in_reach(name(), covariance);
    detail::checked_matrix(name(), covariance, N, true);
    detail::check_covariance<T>(Size(), covariance).check(name());
    const bool is_definite = detail::with_fma(
        [](const Covariance* c, T* l) { return detail::factor_definite(*c, detail::Square<T, Size>{{}, l}); },
        &covariance, factor_.data());
    if (!is_definite) [[unlikely]] {
      Matrix copy;
      for (std::size_t i = 0; i < length; ++i) {
        for (std::size_t j = 0; j < length; ++j)
          copy[i][j] = detail::entry<T>(covariance, static_cast<int>(i), static_cast<int>(j));
      }
      factor_ = factor_with_pivots(copy);
    }
  }

  /// With the covariance A A^T, for any matrix A of N rows. A braced list stands for a square one.
  template <class Mean = T[length], class Given = T[length][length]>
  KYBOS_INLINE static MultivariateNormal from_factor(const Mean& mean, const Given& factor) {
    MultivariateNormal result(mean);
    detail::check_in_reach(name(), factor);
    const int columns = detail::checked_matrix(name(), factor, N, false);
    const auto triangulate = [](const Given* a, int width, T* l) {
      T scratch[length];
      return detail::triangulate(*a, width, detail::Square<T, Size>{{}, l}, +scratch);
    };
    detail::with_fma(triangulate, &factor, columns, result.factor_.data()).check(name());
    return result;
  }

  /// These refuse short lists, which C++ would pad with zeros.
  template <std::size_t M, class Other = T[length][length]>
    requires(M < length)
  MultivariateNormal(const T (&mean_is_too_short)[M], const Other&) = delete;

  template <std::size_t Rows, std::size_t Columns, class Other = T[length]>
    requires(Rows < length || Columns < length)
  MultivariateNormal(const Other&, const T (&covariance_is_too_small)[Rows][Columns]) = delete;

  template <std::size_t M, class Other = T[length][length]>
    requires(M < length)
  static void from_factor(const T (&mean_is_too_short)[M], const Other&) = delete;

  template <std::size_t Rows, std::size_t Columns, class Other = T[length]>
    requires(Rows < length)
  static void from_factor(const Other&, const T (&factor_has_too_few_rows)[Rows][Columns]) = delete;

  KYBOS_INLINE const result_type& mean() const { return mean_; }

  /// An entry of L.
  KYBOS_INLINE T factor(int row, int column) const {
    detail::check_entry(name(), row, column, N);
    return law().factor(row, column);
  }

  /// That of a singular distribution is infinite in its plane, to within rounding, and 0 elsewhere.
  template <class Vector = result_type>
  KYBOS_FUNCTION T pdf(const Vector& x) const {
    return static_cast<T>(Kokkos::exp(log_density(x)));
  }

  template <class Vector = result_type>
  KYBOS_FUNCTION T logpdf(const Vector& x) const {
    return static_cast<T>(log_density(x));
  }

  KYBOS_INLINE static constexpr int bits() { return N * Normal<T>::bits(); }

  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    result_type x;
    law().sample(source, x.data());
    return x;
  }

  /// For fills.
  KYBOS_INLINE detail::NormalVector<T, Size> law() const { return {mean_.data(), {{}, factor_.data()}}; }

 private:
  KYBOS_INLINE static constexpr const char* name() { return "MultivariateNormal"; }

  template <class Mean>
  KYBOS_INLINE explicit MultivariateNormal(const Mean& mean) : mean_{}, factor_{} {
    detail::check_own_vector(name(), "the length of mean", mean, N);
    detail::copy_mean(Size(), mean, mean_.data()).check(name());
  }

  /// It works on copies, so that the usual case can keep its matrices in registers.
  KYBOS_OUT_OF_LINE static Factor factor_with_pivots(const Matrix& covariance) {
    using Factoring = detail::PivotedFactoring<T, Size>;
    T scratch[static_cast<std::size_t>(Factoring::scratch_length(N))];
    Factor factor;
    Factoring({}, scratch)(covariance, {{}, factor.data()}).check(name());
    return factor;
  }

  template <class Vector>
  KYBOS_INLINE double log_density(const Vector& x) const {
    detail::check_own_vector(name(), "the length of x", x, N);
    double scratch[2 * length];
    return law().logpdf(x, scratch);
  }

  result_type mean_;
  Factor factor_;
};

template <std::size_t N, class Covariance = double[N][N]>
MultivariateNormal(const double (&)[N], const Covariance&) -> MultivariateNormal<double, static_cast<int>(N)>;

template <std::same_as<float> T, std::size_t N, class Covariance = T[N][N]>
MultivariateNormal(const T (&)[N], const Covariance&) -> MultivariateNormal<T, static_cast<int>(N)>;

template <detail::Real T, std::size_t N, class Covariance = T[N][N]>
MultivariateNormal(const Kokkos::Array<T, N>&, const Covariance&)
    -> MultivariateNormal<T, static_cast<int>(N)>;

}  // namespace kybos
