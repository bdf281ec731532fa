// Kernels of one draw each, whose arithmetic scripts/check-cuda reads. They are never run.
//
// Each takes its parameters from a caller's products, and adds to its result: both invite a compiler to fuse.
#include "every_distribution.hpp"
#include "every_formula.hpp"
#include "laws/catalogue.hpp"

#ifdef __CUDACC__
#define KYBOS_KERNEL __global__
#else
#define KYBOS_KERNEL
#endif

namespace kybos::test {

/// Bits that the compiler cannot know.
struct UnknownBits {
  const std::uint64_t* words;

  KOKKOS_INLINE_FUNCTION std::uint64_t take(int count) { return *words++ & detail::low_mask(count); }

  template <class D>
  KOKKOS_INLINE_FUNCTION typename D::result_type operator()(const D& part) {
    return part.sample(*this);
  }
};

template <class T>
KOKKOS_INLINE_FUNCTION void add_to(T& sum, const T& value) {
  if constexpr (std::is_floating_point_v<T> || detail::Complex<T>) {
    sum += value;
  } else {
    sum = value;
  }
}

template <class T, std::size_t N>
KOKKOS_INLINE_FUNCTION void add_to(Kokkos::Array<T, N>& sums, const Kokkos::Array<T, N>& values) {
  for (std::size_t i = 0; i < N; ++i) add_to(sums[i], values[i]);
}

/// The distribution comes from the host.
template <class D>
KYBOS_KERNEL void given(D distribution, UnknownBits bits, typename D::result_type* sum) {
  add_to(*sum, bits(distribution));
}

/// The kernel makes it with its default parameters, which the compiler knows.
template <class D>
KYBOS_KERNEL void standard(UnknownBits bits, typename D::result_type* sum) {
  add_to(*sum, bits(D()));
}

/// Parameter i, as a product.
template <class T>
struct Products {
  const T* factors;

  KOKKOS_INLINE_FUNCTION T operator()(int i) const { return factors[2 * i] * factors[2 * i + 1]; }
};

/// The kernel makes it from the first N products.
template <class D, class T, int... I>
KYBOS_KERNEL void made(Products<T> p, UnknownBits bits, typename D::result_type* sum) {
  add_to(*sum, bits(D(p(I)...)));
}

/// Or from numbers that the compiler knows. A factor of 2 turns a multiplication into an addition.
template <class D, class T, int... Parameters>
KYBOS_KERNEL void literal(UnknownBits bits, typename D::result_type* sum) {
  add_to(*sum, bits(D(T{Parameters}...)));
}

/// The others, whose parameters are not just a list of reals.
template <class T>
KYBOS_KERNEL void made_otherwise(Products<T> p, int n, UnknownBits bits, T* sums) {
  using C = Kokkos::complex<T>;
  sums[0] += bits(Grid<T>(p(0), p(1), n));
  sums[1] += bits(UniformHalf<T>(p(2), p(3)));
  const C uniform = bits(Uniform<C>(C(p(4), p(5)), C(p(6), p(7))));
  const C normal = bits(Normal<C>(C(p(8), p(9)), p(10)));
  sums[2] += uniform.real() + uniform.imag() + normal.real() + normal.imag();
  sums[3] += static_cast<T>(bits(Binomial(n, p(11))));
}

template <class T>
KYBOS_KERNEL void made_from_weights(Products<T> p, int n, UnknownBits bits, std::int64_t* counts) {
  const T weights[] = {p(0), p(1), p(2)};
  counts[0] = bits(Categorical(weights));
  counts[1] = bits(Categorical<3>(LogWeights(weights)));
  counts[2] = bits(WeightedPick(weights));
  counts[3] = bits(WeightedPick(LogWeights(weights)));
  counts[4] = bits(Multinomial<3>(n, weights))[1];
}

template <class T>
KYBOS_KERNEL void made_vectors(Products<T> p, UnknownBits bits, Kokkos::Array<T, 3>* sums) {
  const T vector[] = {p(0), p(1), p(2)};
  const T matrix[3][3] = {{p(3), p(4), p(5)}, {p(6), p(7), p(8)}, {p(9), p(10), p(11)}};
  add_to(sums[0], bits(MultivariateNormal<T, 3>(vector, matrix)));
  add_to(sums[1], bits(MultivariateNormal<T, 3>::from_factor(vector, matrix)));
  add_to(sums[2], bits(Dirichlet<T, 3>(vector)));
}

/// A user's function, with no arithmetic of its own to fuse.
template <class Result, class Argument>
struct Root {
  KOKKOS_INLINE_FUNCTION Result operator()(Argument x) const {
    return static_cast<Result>(Kokkos::sqrt(static_cast<double>(x)));
  }
};

/// Naming a kernel has it compiled.
void keep(const void* kernel);

template <class... Arguments>
void keep(void (*kernel)(Arguments...)) {
  keep(reinterpret_cast<const void*>(kernel));
}

template <class D>
void keep_given() {
  keep(&given<D>);
  if constexpr (std::is_default_constructible_v<D> && !requires { typename D::memory_space; })
    keep(&standard<D>);
}

template <class D, class First, class... Rest>
void keep_made(const Maker<D, First, Rest...>& /*maker*/) {
  if constexpr (std::is_floating_point_v<First>) {
    []<int... I>(std::integer_sequence<int, I...>) {
      keep(&made<D, First, I...>);
      keep(&literal<D, First, (I + 1)...>);
      keep(&literal<D, First, (2 - I)...>);
    }(std::make_integer_sequence<int, 1 + sizeof...(Rest)>());
  }
}

template <class T>
void keep_others() {
  keep(&made_otherwise<T>);
  keep(&made_from_weights<T>);
  keep(&made_vectors<T>);
  keep(&made<Ball<T, 3>, T, 0>);
  keep_given<Direction<T, 5>>();
  keep_given<PiecewiseConstant<T>>();
  keep_given<PiecewiseLinear<T>>();
  keep_given<FromQuantile<Root<T, double>>>();
  keep_given<FromCdf<Root<double, T>>>();
  keep_given<Rejection<Uniform<T>, Root<T, T>>>();
}

void keep_draws() {
  const auto of_object = []<class D>(const std::string& /*name*/, const D&) { keep_given<D>(); };
  for_each_distribution(of_object);
  for_each_formula(of_object);
  const auto of_maker = [](auto maker, auto... /*description*/) { keep_made(maker); };
  for_each_kind(of_maker);
  keep_others<float>();
  keep_others<double>();
  keep_given<FromCdf<Root<double, std::int64_t>>>();
}

}  // namespace kybos::test
