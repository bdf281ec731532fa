// The discrete laws. Poisson and binomial draws invert one uniform: a small mean by stepping up from 0, and a
// large one by an expansion around the normal quantile, after Giles and Beentjes. Where either is in doubt,
// the masses are summed.
#pragma once

#include <kybos/distribution/detail/formulas/count_law.hpp>
#include <kybos/distribution/detail/formulas/gammas.hpp>

namespace kybos::detail {

inline constexpr i64 largest_count = 0x7FFFFFFFFFFFFFFF;

/// The whole part of x, which is not negative, or the largest count.
template <class V>
KYBOS_INLINE auto saturated_count(V x) {
  using Bits = decltype(as_bits(x));
  return where(x < V(0x1p63), to_integer(smaller(x, V(0x1.FFFFFFFFFFFFFp62))), Bits(u64{largest_count}));
}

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

KYBOS_INLINE double guess_of(u64 count) { return static_cast<double>(static_cast<i64>(count)); }

/// A Poisson or binomial law.
class CountFormula {
 public:
  static constexpr int most_fields = 1;

  KYBOS_INLINE explicit CountFormula(double mean) : law_{mean} { prepare(-mean, 0); }

  /// For p above 1/2, it counts the failures.
  KYBOS_INLINE CountFormula(i64 trials, double p)
      : law_{}, trials_(static_cast<u64>(trials)), from_top_(p > 0.5) {
    const double rare = smaller(p, 1 - p);
    const HighLow<double> n = two_sum(to_real(trials_ >> 32 << 32), to_real(trials_ & 0xFFFFFFFF));
    const HighLow<double> mean = two_product(n.high, rare);
    law_ = {mean.high, rare, n.high};
    prepare(is_expanded() ? 0 : product(n.high, log1p(-rare)), fused(n.low, rare, mean.low));
  }

  KYBOS_INLINE double mean() const { return law_.mean; }
  KYBOS_INLINE i64 trials() const { return static_cast<i64>(trials_); }
  KYBOS_INLINE static constexpr int fields() { return 1; }
  KYBOS_INLINE unsigned normals() const { return is_expanded() ? 1 : 0; }

  template <class In, class V = typename In::V>
  KYBOS_INLINE auto operator()(const In& in) const {
    const auto level = in.level(0);
    const CountGuess<V> guess = is_expanded() ? expansion_(from_top_ ? -in.normal(0) : in.normal(0))
                                              : steps_(sides(level, from_top_).near);
    const auto settle = [this](u64 k, u64 near) {
      return summed_quantile(law_, sides(GridLevel<u64>{k}, from_top_), guess_of(near));
    };
    const auto count = patched(guess.in_doubt, guess.count, settle, level.k, guess.count);
    return from_top_ ? decltype(count)(trials_) - count : count;
  }

 private:
  KYBOS_INLINE bool is_expanded() const { return law_.mean >= least_expanded_mean; }

  KYBOS_INLINE void prepare(double log_first_mass, double mean_rest) {
    if (is_expanded()) {
      expansion_ = {law_.mean, mean_rest, law_.p};
    } else {
      steps_ = {exp(log_first_mass), law_.top(), law_.slope()};
    }
  }

  CountLaw law_;
  CountSteps<double> steps_{};
  CountExpansion<double> expansion_{};
  u64 trials_ = 0;
  bool from_top_ = false;
};

/// A Poisson draw whose mean is a gamma.
struct NegativeBinomialFormula : OneGamma<1> {
  double scale;

  template <class In, class V = typename In::V>
  KYBOS_INLINE auto operator()(const In& in) const {
    const auto [value, accepted] = gamma(in, 0);
    const V mean = gamma.boosted(in, boost_field, value, scale);
    const V least(least_expanded_mean);
    const V most(0x1p63 - 0x1p35);  // no draw from there overflows
    const auto small = mean < least;
    const auto level = in.level(2);
    CountGuess<V> guess{as_bits(V(0)), small};
    if (any(small)) {
      const V top = where(small, mean, V(0));
      guess = CountSteps<V>{exp(-top), top, V(0)}(level.lower());
    }
    if (any(!small)) {
      const auto large = CountExpansion<V>(clamp(mean, least, most), V(0), 0)(in.normal(2));
      guess = {where(small, guess.count, large.count),
               (small && guess.in_doubt) || (!small && large.in_doubt)};
    }
    const auto settle = [](double of, u64 k, u64 near) {
      return summed_quantile({of}, sides(GridLevel<u64>{k}, false), guess_of(near));
    };
    const auto count = patched(guess.in_doubt, guess.count, settle, mean, level.k, guess.count);
    return attempt(where(mean > most, saturated_count(mean), count), accepted);
  }
};

/// `first` plus the whole part of an exponential.
struct GeometricRecipe {
  using Result = u64;
  static constexpr int field_bits = 52;
  double mean;  // of the exponential
  double first;

  template <class Bits>
  KYBOS_INLINE Bits operator()(Bits k) const {
    using V = decltype(as_real(k));
    return saturated_count(round_down(GridLevel<Bits>{k}.log_upper() * V(-mean)) + V(first));
  }
};

/// Compares a uniform with p, 16 binary digits at a time. These are the first.
struct BernoulliRecipe {
  using Result = std::uint8_t;
  static constexpr int field_bits = 16;
  u32 digits;

  template <class Bits>
  KYBOS_INLINE Bits operator()(Bits k) const {
    return shift_right<31>(k - Bits(digits));
  }

  template <class Bits>
  KYBOS_INLINE auto needs_more(Bits k) const {
    return k == Bits(digits);
  }
};

}  // namespace kybos::detail
