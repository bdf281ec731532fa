// Unit uniforms that are never 0, for a logarithm or a division.
#pragma once

#include <kybos/distribution/detail/complex.hpp>
#include <kybos/distribution/detail/recipes.hpp>

namespace kybos {
namespace detail {

/// (k + 1) / 2^digits if Closed, else (2k + 1) / 2^digits from one bit fewer.
template <class T, bool Closed>
struct PositiveUnit {
  static_assert(Real<T>,
                "kybos::UniformOpen and UniformOpenClosed: T must be float, double or a complex of them");
  using result_type = T;

  KYBOS_INLINE bool operator==(const PositiveUnit& /*other*/) const { return true; }
  KYBOS_INLINE static constexpr int bits() { return Closed ? Format<T>::digits : Format<T>::fraction_bits; }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    return recipe()(static_cast<Unsigned<T>>(source.take(bits())));
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return run(recipe());
  }

 private:
  KYBOS_INLINE static auto recipe() {
    constexpr T least = Format<T>::epsilon / 2;
    return ExactRecipe<T, bits()>{{least, Closed ? least : 2 * least}};
  }
};

template <Complex C, bool Closed>
struct PositiveUnit<C, Closed> : ComplexOf<C, PositiveUnit<typename C::value_type, Closed>> {};

}  // namespace detail

/// Uniform on (0, 1), symmetric about 1/2.
template <class T = double>
struct UniformOpen : detail::PositiveUnit<T, false> {
  using Vectorised = UniformOpen;
};

/// Uniform on (0, 1].
template <class T = double>
struct UniformOpenClosed : detail::PositiveUnit<T, true> {
  using Vectorised = UniformOpenClosed;
};

}  // namespace kybos
