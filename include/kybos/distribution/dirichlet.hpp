// The Dirichlet distribution: N shares that sum to 1, with a density in proportion to the product of
// x[i]^(alpha[i] - 1).
//
// A draw is N gammas over their sum. Alphas may be as small as T holds.
#pragma once

#include <kybos/distribution/detail/dirichlet_vector.hpp>

namespace kybos {

/// A vector is a braced list, a C array, a Kokkos::Array, a View or a container, which the calling thread
/// reads.
template <class T, int N>
class Dirichlet {
  static_assert(detail::Real<T>, "kybos::Dirichlet: T must be float or double");
  static_assert(N >= 1 && N <= 256,
                "kybos::Dirichlet: N must be from 1 to 256; for more, use DynamicDirichlet");
  static constexpr auto length = static_cast<std::size_t>(N);

 public:
  using result_type = Kokkos::Array<T, length>;
  using Vectorised = Dirichlet;

  template <class Alpha = T[length]>
  KYBOS_INLINE explicit Dirichlet(const Alpha& alpha) {
    detail::check_own_vector(name(), "the length of alpha", alpha, N);
    detail::prepare_dirichlet<T>(detail::Known<N>(), alpha, parts_.data(), scales_).check(name());
  }

  /// Of the first N - 1 shares. It is 0 unless all N sum to 1, to within rounding.
  template <class Vector = result_type>
  KYBOS_FUNCTION T pdf(const Vector& x) const {
    return static_cast<T>(Kokkos::exp(log_density(x)));
  }

  template <class Vector = result_type>
  KYBOS_FUNCTION T logpdf(const Vector& x) const {
    return static_cast<T>(log_density(x));
  }

  KYBOS_INLINE int bits() const { return law().bits(); }

  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    result_type x{};
    law().sample(source, x.data());
    return x;
  }

  /// For fills.
  KYBOS_INLINE detail::DirichletVector<T, detail::Known<N>> law() const {
    return {{{}, parts_.data(), scales_}};
  }

 private:
  KYBOS_INLINE static constexpr const char* name() { return "Dirichlet"; }

  template <class Vector>
  KYBOS_INLINE double log_density(const Vector& x) const {
    detail::check_own_vector(name(), "the length of x", x, N);
    return law().logpdf(name(), x);
  }

  Words<detail::DirichletPart, N> parts_;
  detail::DirichletScales scales_;
};

template <std::size_t N>
Dirichlet(const double (&)[N]) -> Dirichlet<double, static_cast<int>(N)>;

template <detail::Real T, std::size_t N>
Dirichlet(const T (&)[N]) -> Dirichlet<T, static_cast<int>(N)>;

template <detail::Real T, std::size_t N>
Dirichlet(const Kokkos::Array<T, N>&) -> Dirichlet<T, static_cast<int>(N)>;

}  // namespace kybos
