// The Dirichlet distribution, for a dimension that the compiler knows or not.
#pragma once

#include <kybos/distribution/detail/formulas/compositions.hpp>
#include <kybos/distribution/detail/vector_arguments.hpp>

namespace kybos::detail {

template <Real T, class Size, class Alpha>
KYBOS_INLINE Flaw<T> prepare_dirichlet(Size n, const Alpha& alpha, DirichletPart* parts,
                                       DirichletScales& scales) {
  double largest = 0;
  scales = {};
  for (int i = 0; i < n; ++i) {
    const T value = entry<T>(alpha, i);
    const bool is_valid = value > 0 && is_finite(value);
    if (!is_valid) return {Flaw<T>::Kind::alpha, value, i};
    parts[i] = {StandardGamma(static_cast<double>(value))};
    largest = larger(largest, parts[i].gamma.shape());
    scales.fields += parts[i].fields();
    scales.boosted += parts[i].gamma.is_boosted() ? 1 : 0;
  }
  const double reference = scales.boosted == n ? largest : 1;
  scales.unit = finite_reciprocal(reference);
  scales.scale = largest > 0x1p64 ? 0x1p-40 : 1;
  for (int i = 0; i < n && scales.boosted > 0; ++i) parts[i].rate = reference / parts[i].gamma.shape();
  return {};
}

/// It does not own its parameters.
template <Real T, class Size>
struct DirichletVector {
  static constexpr int least_kernel_draws = 3;
  DirichletFormula<T, Size> formula;

  KYBOS_INLINE int bits() const { return formula.fields() * attempt_field_bits; }

  template <class Source, class Row>
  KYBOS_INLINE void sample(Source& source, const Row& x) const {
    const FieldsOf<Source> next{source};
    if (formula.start(next, x)) formula.retry(next, x);
    formula.template normalise<double>(x, false);
  }

  /// Finishes a draw that a kernel has listed, from its private stream.
  template <class Source, class Row>
  KYBOS_FUNCTION void resume(Source& source, const Row& x) const {
    const FieldsOf<Source> next{source};
    formula.retry(next, x);
    formula.template normalise<double>(x, false);
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return formula.dimension <= most_composed &&
           run(DirichletFormula<T>{formula.dimension, formula.parts, formula.scales});
  }

  /// In Loader's form, where nothing large cancels.
  template <class Vector>
  KYBOS_FUNCTION double logpdf(const char* call, const Vector& x) const {
    constexpr double infinity = Format<double>::infinity;
    double total = 0;
    double sum = 0;
    bool is_outside = false;
    for (int i = 0; i < formula.dimension; ++i) {
      total += formula.parts[i].gamma.shape();
      sum += static_cast<double>(entry<T>(x, i));
      is_outside = is_outside || entry<T>(x, i) < 0;
      if (Kokkos::isnan(entry<T>(x, i))) return static_cast<double>(entry<T>(x, i));
    }
    require(is_finite(total), call, "the sum of alpha", total, "it must be finite for a density");
    if (is_outside || absolute(sum - 1) > static_cast<double>(input_tolerance<T>())) return -infinity;

    double result = factorial_excess(total) - log_of_any(total);
    for (int i = 0; i < formula.dimension; ++i) {
      const double alpha = formula.parts[i].gamma.shape();
      const auto value = static_cast<double>(entry<T>(x, i));
      if (value == 0 && alpha > 1) return -infinity;
      result -= factorial_excess(alpha) - log_of_any(alpha);
      if (value == 0) {
        result += alpha < 1 ? infinity : log(total) + 1;
      } else {
        result -= deviance(alpha, total, value, fused(-total, value, alpha)) + log_of_any(value);
      }
    }
    return result;
  }
};

}  // namespace kybos::detail
