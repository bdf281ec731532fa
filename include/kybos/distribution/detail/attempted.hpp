// The base of a distribution whose draws come from a formula of formulas/attempts.hpp.
#pragma once

#include <kybos/distribution/detail/formulas/attempts.hpp>
#include <kybos/distribution/detail/functions.hpp>

namespace kybos::detail {

template <class Formula>
KYBOS_INLINE constexpr int attempt_bits(const Formula& formula) {
  return fixed_bits(formula.fields(), is_screened(formula));
}

template <bool Screening, class Formula, int N>
KYBOS_INLINE auto outcome_of(const Formula& formula, const Words<u64, N>& fields) {
  const auto apply = [](const Formula* f, const Words<u64, N>* given) {
    return (*f)(ScalarInputs<N>{*given, Screening});
  };
  return with_fma(apply, &formula, &fields);
}

template <class Formula, class Source>
KYBOS_INLINE auto read_fields(const Formula& formula, Source& source) {
  Words<u64, Formula::most_fields> fields{};
  KYBOS_UNROLL
  for (int j = 0; j < Formula::most_fields; ++j) {
    if (j < formula.fields()) fields[j] = source.take(attempt_field_bits);
  }
  return fields;
}

template <class Formula, class Source>
KYBOS_INLINE auto read_screened(const Formula& formula, Source& source) {
  Words<u64, Formula::most_fields> fields{};
  KYBOS_UNROLL
  for (int j = 0; j < Formula::most_fields; j += 2) {
    const u64 word = j < formula.fields() ? source.take(64) : 0;
    fields[j] = screened_field(word, 0, unscreened_mask);
    if (j + 1 < Formula::most_fields) fields[j + 1] = screened_field(word, 1, unscreened_mask);
  }
  return fields;
}

/// The value of the first attempt that is accepted.
template <class Formula, class Source>
KYBOS_INLINE auto first_accepted(const Formula& formula, Source& source) {
  using Fields = Words<u64, Formula::most_fields>;
  if constexpr (!MayBeRejected<decltype(outcome_of<false>(formula, Fields()))>) {
    return outcome_of<false>(formula, read_fields(formula, source));
  } else {
    Fields screened{};
    bool pending = is_screened(formula);
    if (pending) {
      screened = read_screened(formula, source);
      const auto outcome = outcome_of<true>(formula, screened);
      if (outcome.accepted) [[likely]] {
        return outcome.value;
      }
    }
    for (;; pending = false) {
      Fields fields = read_fields(formula, source);
      KYBOS_UNROLL
      for (int j = 0; j < Formula::most_fields; ++j) {
        if (pending) fields[j] = j % 2 == 0 ? screened[j] : screened[j] & (fields[j] | ~unscreened_mask);
      }
      const auto outcome = outcome_of<false>(formula, fields);
      if (outcome.accepted) return outcome.value;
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
