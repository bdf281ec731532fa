#pragma once

#include <kybos/sampling/detail/weight_sums.hpp>

namespace kybos::detail {

/// The functions of a distribution over weighted indices. They count draws, and so are exact: each chance is
/// a multiple of 2^-53.
///
/// Derived has name() and table(). That has `size`, the running sums `sum(i)`, `total()`,
/// and a call operator from a draw to its index.
template <class Derived, class Index>
class WeightFunctions {
 public:
  KYBOS_FUNCTION double pmf(std::int64_t index) const { return index < 0 ? 0 : cdf(index) - cdf(index - 1); }

  KYBOS_FUNCTION double logpmf(std::int64_t index) const { return Kokkos::log(pmf(index)); }

  KYBOS_FUNCTION double cdf(std::int64_t index) const {
    const auto& table = derived().table();
    if (index < 0 || table.size == 0 || table.total() == 0) return 0;
    return to_real(draws_below(table.sum(smaller(index, table.size - 1)), table.total())) * 0x1p-53;
  }

  /// The least index that can be drawn and has cdf(index) >= u.
  KYBOS_FUNCTION Index quantile(double u) const {
    probability_parameter(Derived::name(), "u", u);
    detail::check_drawable(derived());
    return static_cast<Index>(derived().table()(last_draw_below(u)));
  }

 private:
  friend Derived;

  WeightFunctions() = default;

  KYBOS_INLINE const Derived& derived() const { return static_cast<const Derived&>(*this); }
};

}  // namespace kybos::detail
