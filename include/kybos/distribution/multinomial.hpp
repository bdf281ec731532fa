// The multinomial distribution: how many of n trials give each of N outcomes, whose chances are in proportion
// to some weights.
//
// Each count but the last is a binomial of the trials that are left, by inversion, so the cost does not grow
// with n.
#pragma once

#include <kybos/distribution/detail/multinomial_vector.hpp>

namespace kybos {

/// A vector is a braced list, a C array, a Kokkos::Array, a View or a container, which the calling thread
/// reads.
template <int N>
class Multinomial {
  static_assert(N >= 1 && N <= 256,
                "kybos::Multinomial: N must be from 1 to 256; for more, use DynamicMultinomial");
  static constexpr auto length = static_cast<std::size_t>(N);

 public:
  using result_type = Kokkos::Array<std::int64_t, length>;
  using Vectorised = Multinomial;

  /// The weights need not sum to 1.
  template <detail::Integer Trials, class Weights = double[length]>
  KYBOS_INLINE Multinomial(Trials n, const Weights& weights) : trials_(detail::trials_parameter(name(), n)) {
    detail::check_own_vector(name(), "the number of weights", weights, N);
    detail::prepare_multinomial(detail::Known<N>(), weights, parts_.data()).check(name());
  }

  /// This refuses a short list, which C++ would pad with zeros.
  template <detail::Integer Trials, std::size_t M>
    requires(M < length)
  Multinomial(Trials, const double (&weights_are_too_few)[M]) = delete;

  template <class Vector = result_type>
  KYBOS_FUNCTION double pmf(const Vector& counts) const {
    return Kokkos::exp(logpmf(counts));
  }

  template <class Vector = result_type>
  KYBOS_FUNCTION double logpmf(const Vector& counts) const {
    detail::check_own_vector(name(), "the number of counts", counts, N);
    return law().logpmf(counts);
  }

  KYBOS_INLINE int bits() const { return law().bits(); }

  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    result_type counts{};
    law().sample(source, counts.data());
    return counts;
  }

  /// For fills.
  KYBOS_INLINE detail::MultinomialVector<detail::Known<N>> law() const {
    return {{{}, parts_.data(), trials_}};
  }

 private:
  KYBOS_INLINE static constexpr const char* name() { return "Multinomial"; }

  std::int64_t trials_;
  Words<detail::MultinomialPart, N> parts_;
};

template <detail::Integer Trials, std::size_t N>
Multinomial(Trials, const double (&)[N]) -> Multinomial<static_cast<int>(N)>;

template <detail::Integer Trials, class T, std::size_t N>
Multinomial(Trials, const T (&)[N]) -> Multinomial<static_cast<int>(N)>;

template <detail::Integer Trials, class T, std::size_t N>
Multinomial(Trials, const Kokkos::Array<T, N>&) -> Multinomial<static_cast<int>(N)>;

}  // namespace kybos
