// The base of a distribution whose draws come from a formula of formulas/attempts.hpp.
#pragma once

#include <kybos/distribution/detail/formulas/attempts.hpp>
#include <kybos/distribution/detail/functions.hpp>

namespace kybos::detail {

template <class Formula>
KYBOS_INLINE constexpr int attempt_bits(const Formula& formula) {
  return fixed_bits(formula.fields(), is_screened(formula));
}

/// The value of the first attempt that is accepted.
template <class Formula, class Source>
KYBOS_INLINE auto first_accepted(const Formula& formula, Source& source) {
  constexpr int most = Formula::most_fields;
  ScalarInputs<most> in{{}, is_screened(formula)};
  u64 kept = 0;  // the bits of the odd fields that stay; if any do, so do the even fields
  for (;; kept = in.screening ? ~unscreened_mask : 0, in.screening = false) {
    KYBOS_UNROLL
    for (int j = 0; j < most; j += 2) {
      if (j >= formula.fields()) continue;
      const u64 first = source.take(in.screening ? 64 : attempt_field_bits);
      if (kept == 0) in.fields[j] = in.screening ? screened_field(first, 0, u64{0}) : first;
      if (j + 1 < most && j + 1 < formula.fields()) {
        in.fields[j + 1] = in.screening
                               ? screened_field(first, 1, unscreened_mask)
                               : (in.fields[j + 1] & kept) | (source.take(attempt_field_bits) & ~kept);
      }
    }
    const auto outcome = with_fma(
        [](const Formula* f, const ScalarInputs<most>* given) { return (*f)(*given); }, &formula, &in);
    if constexpr (MayBeRejected<decltype(outcome)>) {
      if (outcome.accepted) [[likely]] {
        return outcome.value;
      }
    } else {
      return outcome;
    }
  }
}

/// Base gives the result_type and the functions.
template <class Self, class Base, class Formula>
class Attempted : public Base {
  static_assert(Real<typename Base::result_type> || std::is_base_of_v<CountFunctions<Self, i64>, Base>,
                "kybos: this distribution's T must be float or double; write 2.0, not 2");

 public:
  using Vectorised = Self;

  KYBOS_INLINE int bits() const { return attempt_bits(formula_); }

  template <class Source>
  KYBOS_INLINE typename Base::result_type sample(Source& source) const {
    return static_cast<typename Base::result_type>(first_accepted(formula_, source));
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return run(formula_);
  }

 protected:
  KYBOS_INLINE explicit Attempted(const Formula& formula) : formula_(formula) {}

  KYBOS_INLINE const Formula& formula() const { return formula_; }

 private:
  Formula formula_;
};

template <class Self, class T, class Formula>
using AttemptedReal = Attempted<Self, RealFunctions<Self, T>, Formula>;

template <class Self, class Formula>
using AttemptedCount = Attempted<Self, CountFunctions<Self, i64>, Formula>;

}  // namespace kybos::detail
