// Poisson, binomial and negative binomial counts. Poisson and binomial draws invert one uniform: a small mean
// by stepping up from 0, and a large one by an expansion around the normal quantile, after Giles and
// Beentjes. Where either is in doubt, the masses are summed.
#pragma once

#include <kybos/distribution/detail/formulas/count_law.hpp>
#include <kybos/distribution/detail/formulas/gammas.hpp>
#include <kybos/distribution/detail/formulas/trials.hpp>

namespace kybos::detail {

template <class V>
struct CountGuess {
  decltype(as_bits(V())) count;
  MaskOf<V> in_doubt;
};

/// Means from here on take the expansion.
inline constexpr double least_expanded_mean = 10;

/// P is a double, or lanes that each have a law of their own.
template <class P>
struct CountSteps {
  P first_mass, top, slope;

  KYBOS_INLINE static CountSteps of(const CountLaw& law) {
    return {exp(law.log_first_mass()), law.top(), law.slope()};
  }

  template <class V>
  KYBOS_INLINE CountGuess<V> operator()(V u) const {
    using Bits = decltype(as_bits(u));
    const V limit(1 - 0x1p-20);  // beyond it, the sum has too few digits of the tail
    const V level = smaller(u, limit);
    Bits count(0);
    P mass = first_mass;
    P sum = mass;
    for (double k = 0; any(V(sum) < level); ++k) {
      count = where(V(sum) < level, count + Bits(1), count);
      mass = product(mass, fused(slope, P(-k), top) * P(1 / (k + 1)));
      sum = sum + mass;
    }
    return {count, u > limit};
  }
};

template <class P>
struct CountExpansion {
  decltype(as_bits(P())) base;  // a whole number near the mean
  Words<P, 5> terms;            // of the rest, in powers of the normal
  P error;

  CountExpansion() = default;

  /// The mean is high + low, from 10 to just below 2^63.
  KYBOS_INLINE CountExpansion(P high, P low, double p) : base(to_integer(high)) {
    const double pq = product(p, 1 - p);
    const double skew = 1 - (p + p);
    const P sigma = square_root(high * P(1 - p));
    const P r = P(1) / sigma;
    const P last = product(r * r, P(skew * (2 + pq) / 1620));
    terms = {fused(last, P(-16), ((high - round_down(high)) + low) + P((1 + p) / 3)),
             fused(r, P(fused(14.0, pq, -2.0) / 72), sigma), fused(last, P(7), P(skew / 6)),
             product(r, P(fused(-2.0, pq, -1.0) / 72)), product(last, P(3))};
    // From 2^13 on, what the terms leave out is less than their rounding.
    error = where(sigma < P(0x1p13), r * r * r, P(0));
  }

  template <class V>
  KYBOS_INLINE CountGuess<V> operator()(V w) const {
    const V x = polynomial(w, terms);
    const V whole = round_down(x);
    const V cube = w * w * w;
    // At least 1.5 times the error at every step of the CDF; count_test.cpp checks that it suffices.
    const V doubt = product(fused(cube * cube, V(0.002), V(0.024)), V(error));
    return {decltype(as_bits(w))(base) + to_integer(whole), V(0.5) - absolute((x - whole) - V(0.5)) < doubt};
  }
};

/// The count that a guess stands for, once its doubts are settled. `law_of` takes a lane of each argument.
template <class V, class Bits, class LawOf, class... Args>
KYBOS_INLINE Bits settled_count(const CountGuess<V>& guess, Bits k, bool from_top, const LawOf& law_of,
                                const Args&... args) {
  const auto settle = [&](u64 field, u64 near, auto... lane) {
    return summed_quantile(law_of(lane...), sides(GridLevel<u64>{field}, from_top), to_real(near));
  };
  return patched(guess.in_doubt, guess.count, settle, k, guess.count, args...);
}

/// Inverts a Poisson or binomial law in each lane, whose mean is high + low. `steps(small)` gives the
/// CountSteps of the lanes in that mask, and a first mass of 1 in the others. `normal()` gives the level's
/// normal.
template <class V, class Level, class Steps, class NormalOf>
KYBOS_INLINE CountGuess<V> guess_by_lane(const HighLow<V>& mean, double p, const Level& level,
                                         const Steps& steps, const NormalOf& normal) {
  const V least(least_expanded_mean);
  const auto small = mean.high < least;
  CountGuess<V> guess{as_bits(V(0)), small};
  if (any(small)) guess = steps(small)(level.lower());
  if (!any(!small)) return guess;
  const auto large = CountExpansion<V>(larger(mean.high, least), mean.low, p)(normal());
  return {where(small, guess.count, large.count), (small && guess.in_doubt) || (!small && large.in_doubt)};
}

/// Inverts a Poisson or binomial law.
class CountFormula : public Takes<1> {
 public:
  KYBOS_INLINE explicit CountFormula(double mean) : law_{CountLaw::Kind::poisson, mean} { prepare(mean, 0); }

  /// For p above 1/2, it counts the failures.
  KYBOS_INLINE CountFormula(i64 trials, double p)
      : law_{}, trials_(static_cast<u64>(trials)), from_top_(p > 0.5) {
    const HighLow<double> n = two_sum(to_real(trials_ >> 32 << 32), to_real(trials_ & 0xFFFFFFFF));
    law_ = {CountLaw::Kind::binomial, n.high, smaller(p, 1 - p)};
    const HighLow<double> mean = two_product(n.high, law_.p);
    prepare(mean.high, fused(n.low, law_.p, mean.low));
  }

  KYBOS_INLINE const CountLaw& law() const { return law_; }
  KYBOS_INLINE i64 trials() const { return static_cast<i64>(trials_); }
  KYBOS_INLINE unsigned normals() const { return is_expanded_ ? 1 : 0; }

  template <class In, class V = typename In::V>
  KYBOS_INLINE auto operator()(const In& in) const {
    const auto level = in.level(0);
    const CountGuess<V> guess = is_expanded_ ? expansion_(times_sign(in.normal(0), V(from_top_ ? -1 : 1)))
                                             : steps_(sides(level, from_top_).near);
    const auto count = settled_count(guess, level.k, from_top_, [law = law_] { return law; });
    return from_top_ ? decltype(count)(trials_) - count : count;
  }

 private:
  KYBOS_INLINE void prepare(double mean, double mean_rest) {
    is_expanded_ = mean >= least_expanded_mean;
    if (is_expanded_) {
      expansion_ = {mean, mean_rest, law_.p};
    } else {
      steps_ = CountSteps<double>::of(law_);
    }
  }

  CountLaw law_;
  CountSteps<double> steps_{};
  CountExpansion<double> expansion_{};
  u64 trials_ = 0;
  bool from_top_ = false;
  bool is_expanded_ = false;
};

/// Where the mean is small and the tail short, it steps up from 0. Elsewhere it is a Poisson draw whose mean
/// is a gamma.
class NegativeBinomialFormula {
 public:
  static constexpr int most_fields = 4;

  KYBOS_INLINE NegativeBinomialFormula(double successes, double p)
      : law_{CountLaw::Kind::negative_binomial, successes, p},
        scale_(smaller((1 - p) / p, Format<double>::max)),
        by_steps_(p >= 0.15 && mean() < 16),
        gamma_(by_steps_ ? 1 : successes) {
    if (by_steps_) steps_ = CountSteps<double>::of(law_);
  }

  KYBOS_INLINE const CountLaw& law() const { return law_; }
  KYBOS_INLINE double mean() const { return law_.size * scale_; }
  KYBOS_INLINE int fields() const { return by_steps_ ? 1 : gamma_.is_boosted() ? 4 : 3; }
  KYBOS_INLINE unsigned normals() const { return by_steps_ ? 0 : gamma_.normals() | 0b100; }

  template <class In, class V = typename In::V>
  KYBOS_INLINE auto operator()(const In& in) const {
    if (by_steps_) {
      const auto level = in.level(0);
      return attempt(settled_count(steps_(level.lower()), level.k, false, [law = law_] { return law; }),
                     V(0) < V(1));
    }
    const auto [value, accepted] = gamma_(in, 0);
    return attempt(poisson(in, gamma_.boosted(in, 3, value, scale_)), accepted);
  }

 private:
  template <class In, class V>
  KYBOS_INLINE static auto poisson(const In& in, V mean) {
    const V most(0x1p63 - 0x1p35);  // no draw from there overflows
    const auto level = in.level(2);
    const auto steps = [&](const auto& small) KYBOS_INLINE_LAMBDA {
      const V top = where(small, mean, V(0));
      return CountSteps<V>{exp(-top), top, V(0)};
    };
    const auto normal = [&]() KYBOS_INLINE_LAMBDA { return in.normal(2); };
    const auto guess = guess_by_lane(HighLow<V>{smaller(mean, most), V(0)}, 0, level, steps, normal);
    const auto law_of = [](double lane) { return CountLaw{CountLaw::Kind::poisson, lane}; };
    return where(mean > most, saturated_count(mean), settled_count(guess, level.k, false, law_of, mean));
  }

  CountLaw law_;
  double scale_;  // of the gamma
  bool by_steps_;
  StandardGamma gamma_;
  CountSteps<double> steps_{};
};

}  // namespace kybos::detail
