#pragma once

#include <kybos/distribution/detail/normal_vector.hpp>
#include <kybos/sampling/detail/dynamic_vector.hpp>

namespace kybos {
namespace detail {

/// Writes the mean and then the factor, from a covariance or, if `columns` is not negative, from any factor.
template <Real T, class Mean, class Matrix>
struct PrepareNormalVector {
  int n, columns;
  Mean mean;
  Matrix matrix;
  T* out;
  T* scratch;

  KYBOS_INLINE Flaw<T> operator()() const {
    const Square<T, int> l{n, out + n};
    if (const Flaw<T> flaw = copy_mean(n, mean, out); flaw.found()) return flaw;
    if (columns >= 0) return triangulate(matrix, columns, l, scratch);
    if (const Flaw<T> flaw = check_covariance<T>(n, matrix); flaw.found()) return flaw;
    return factor_definite(matrix, l) ? Flaw<T>() : PivotedFactoring<T, int>(n, scratch)(matrix, l);
  }
};

}  // namespace detail

/// A MultivariateNormal whose dimension is chosen at run time. It fills rows, with the same values. It owns
/// its parameters, which its copies share, so kernels can capture it.
template <class T = double, class Space = Kokkos::DefaultExecutionSpace::memory_space>
class DynamicMultivariateNormal
    : public detail::DynamicVector<DynamicMultivariateNormal<T, Space>, T, T, Space> {
  static_assert(detail::Real<T>, "kybos::DynamicMultivariateNormal: T must be float or double");

 public:
  /// Of no dimension: a draw is an error.
  DynamicMultivariateNormal() = default;

  /// Built by one thread of an instance, in its memory space, or by the calling thread.
  template <detail::Allocator Exec, detail::AnyView Mean, detail::AnyView Covariance>
  DynamicMultivariateNormal(const Exec& exec, const Mean& mean, const Covariance& covariance) {
    build(exec, mean, covariance, true);
  }

  /// Built where the parameters are, with the fences of rand_fill.
  template <detail::AnyView Mean, detail::AnyView Covariance>
  DynamicMultivariateNormal(const Mean& mean, const Covariance& covariance)
      : DynamicMultivariateNormal(detail::FencedFor<Covariance>().exec, mean, covariance) {}

  /// With the covariance A A^T, for a matrix A with any number of columns.
  template <detail::Allocator Exec, detail::AnyView Mean, detail::AnyView Factor>
  static DynamicMultivariateNormal from_factor(const Exec& exec, const Mean& mean, const Factor& factor) {
    DynamicMultivariateNormal result;
    result.build(exec, mean, factor, false);
    return result;
  }

  template <detail::AnyView Mean, detail::AnyView Factor>
  static DynamicMultivariateNormal from_factor(const Mean& mean, const Factor& factor) {
    return from_factor(detail::FencedFor<Factor>().exec, mean, factor);
  }

  /// An entry of L.
  KYBOS_FUNCTION T factor(int row, int column) const {
    detail::check_reach<Space>(name());
    detail::check_entry(name(), row, column, this->dimension_);
    return law().factor(row, column);
  }

  template <class Vector>
  KYBOS_FUNCTION T pdf(const Vector& x) const {
    return static_cast<T>(Kokkos::exp(log_density(x)));
  }

  template <class Vector>
  KYBOS_FUNCTION T logpdf(const Vector& x) const {
    return static_cast<T>(log_density(x));
  }

  KYBOS_INLINE static constexpr const char* name() { return "DynamicMultivariateNormal"; }

  /// For fills.
  KYBOS_INLINE detail::NormalVector<T, int> law() const {
    return {this->parts_.data(), {this->dimension_, this->parts_.data() + this->dimension_}};
  }

 private:
  template <class Exec, class Mean, class Matrix>
  void build(const Exec& exec, const Mean& mean, const Matrix& matrix, bool is_covariance) {
    this->measure(exec, "the length of mean", mean, 1 << 15);
    this->template check_given<2, Exec>(matrix);
    const int n = this->dimension_;
    const int columns = detail::checked_matrix(name(), matrix, n, is_covariance);
    detail::Crew crew(name(), exec);
    this->parts_ = detail::allocate<T>(name(), exec, detail::i64{n} * (n + 1));
    T* const scratch =
        crew.template take<T>(is_covariance ? detail::PivotedFactoring<T, int>::scratch_length(n) : n);
    const detail::PrepareNormalVector<T, Mean, Matrix> job{n,      is_covariance ? -1 : columns, mean,
                                                           matrix, this->parts_.data(),          scratch};
    detail::in_one_thread(crew, job).check(name());
  }

  template <class Vector>
  KYBOS_FUNCTION double log_density(const Vector& x) const {
    this->check_point("the length of x", x);
    const CallingThread thread;
    detail::Crew crew(name(), thread);
    return law().logpdf(x, crew.template take<double>(2 * this->dimension_));
  }
};

template <detail::Allocator Exec, detail::AnyView Mean, detail::AnyView Covariance>
DynamicMultivariateNormal(const Exec&, const Mean&, const Covariance&)
    -> DynamicMultivariateNormal<detail::RealFor<Mean>, detail::MemoryOf<Exec>>;

template <detail::AnyView Mean, detail::AnyView Covariance>
DynamicMultivariateNormal(const Mean&, const Covariance&)
    -> DynamicMultivariateNormal<detail::RealFor<Mean>, detail::MemoryBy<Covariance>>;

}  // namespace kybos
