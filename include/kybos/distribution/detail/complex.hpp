#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/core/errors.hpp>

#include <complex>

namespace kybos::detail {

template <class C>
concept HostComplex = OneOf<C, std::complex<float>, std::complex<double>>;

template <class C>
concept Complex = OneOf<C, Kokkos::complex<float>, Kokkos::complex<double>> || HostComplex<C>;

/// A complex number from two draws of a real distribution, the real part first.
template <Complex C, class Part>
class ComplexOf {
 public:
  using result_type = C;
  using memory_space = std::conditional_t<HostComplex<C>, Kokkos::HostSpace, Kokkos::AnonymousSpace>;

  ComplexOf() = default;
  KYBOS_INLINE ComplexOf(const Part& real, const Part& imaginary) : real_(real), imaginary_(imaginary) {}

  KYBOS_INLINE static constexpr int bits() { return 2 * Part::bits(); }

  KYBOS_ALLOW_HOST_TYPES
  template <class Source>
  KYBOS_INLINE C sample(Source& source) const {
    KOKKOS_IF_ON_DEVICE(
        (if (HostComplex<C>) fail("sample", "a device needs Kokkos::complex, not std::complex");))
    const auto real = source(real_);
    return C(real, source(imaginary_));
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return real_ == imaginary_ && real_.with_recipe(run);
  }

 private:
  Part real_, imaginary_;
};

}  // namespace kybos::detail
