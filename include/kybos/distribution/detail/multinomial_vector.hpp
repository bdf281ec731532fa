// The multinomial distribution, for a dimension that the compiler knows or not.
#pragma once

#include <kybos/distribution/detail/formulas/compositions.hpp>
#include <kybos/distribution/detail/vector_arguments.hpp>

namespace kybos::detail {

/// It sums the weights from the last, and never subtracts, so a small one keeps its digits beside a large
/// one.
template <class Size, class Given>
KYBOS_INLINE Flaw<double> prepare_multinomial(Size n, const Given& weights, MultinomialPart* parts) {
  double largest = 0;
  for (int i = 0; i < n; ++i) {
    const auto weight = entry<double>(weights, i);
    const bool is_valid = weight >= 0 && is_finite(weight);
    if (!is_valid) return {Flaw<double>::Kind::weight, weight, i};
    largest = larger(largest, weight);
  }
  if (largest == 0) return {Flaw<double>::Kind::no_weight};
  double later = 0;
  for (int i = n - 1; i >= 0; --i) {
    auto weight = entry<double>(weights, i);
    if (largest > 0x1p960) weight = product(weight, 0x1p-40);  // so that the sum is finite
    const double lesser = smaller(weight, later);
    const double rare = lesser == 0 ? 0 : lesser / (weight + later);
    parts[i] = {weight, rare, later < weight, rare / (1 - rare),
                rare == 0 ? 0 : with_fma([](double p) { return log1p(-p); }, rare)};
    later += weight;
  }
  for (int i = 0; i < n; ++i) parts[i].share /= later;
  return {};
}

/// It does not own its parameters.
template <class Size>
struct MultinomialVector {
  static constexpr int least_kernel_draws = 3;
  MultinomialFormula<Size> formula;

  KYBOS_INLINE int bits() const { return formula.fields() * attempt_field_bits; }

  template <class Source, class Row>
  KYBOS_INLINE void sample(Source& source, const Row& x) const {
    const FieldsOf<Source> next{source};
    formula(next, x);
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return formula.dimension <= most_composed &&
           run(MultinomialFormula<>{formula.dimension, formula.parts, formula.trials});
  }

  /// In Loader's form, where nothing large cancels.
  template <class Vector>
  KYBOS_INLINE double logpmf(const Vector& counts) const {
    constexpr double infinity = Format<double>::infinity;
    const auto n = static_cast<double>(formula.trials);
    double result = n > 0 ? factorial_excess(n) : 0;
    i64 left = formula.trials;
    for (int i = 0; i < formula.dimension; ++i) {
      const i64 count = entry<i64>(counts, i);
      const double share = formula.parts[i].share;
      if (count < 0 || count > left || (count > 0 && share == 0)) return -infinity;
      left -= count;
      const auto k = static_cast<double>(count);
      result -= count == 0 ? n * share : factorial_excess(k) + deviance(k, n, share, fused(-n, share, k));
    }
    return left == 0 ? smaller(result, 0.0) : -infinity;
  }
};

}  // namespace kybos::detail
