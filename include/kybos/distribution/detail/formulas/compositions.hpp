// The formulas of vectors with a fixed sum, for any dimension. A lane is a draw: `next.one()` and
// `next.two()` give its next fields of 52 bits, and `x[i]` is its component i. They point to their
// parameters. Nothing here uses Kokkos.
//
// Each step of a component has an overload for scalars, which all sources of bits share.
#pragma once

#include <kybos/distribution/detail/formulas/counts.hpp>
#include <kybos/math/detail/with_fma.hpp>

namespace kybos::detail {

/// The largest dimension that has a vector kernel.
inline constexpr int most_composed = 256;

/// `next` for one draw.
template <class Source>
struct FieldsOf {
  Source& source;

  KYBOS_INLINE u64 one() const { return source.take(attempt_field_bits); }
  KYBOS_INLINE Words<u64, 2> two() const { return {one(), one()}; }
};

/// Two more lane operations: the standard normal of a field, and the nearest T as a double.
KYBOS_INLINE double normal_of(u64 k) { return inverse_normal(k); }

template <Real T>
KYBOS_INLINE double rounded_to(double value) {
  return static_cast<double>(static_cast<T>(value));
}

/// The inputs of an attempt at a gamma.
template <class Bits>
struct GammaInputs {
  using V = decltype(as_real(Bits()));
  static constexpr bool screening = false;
  Words<Bits, 2> fields;

  KYBOS_INLINE GridLevel<Bits> level(int j) const { return GridLevel<Bits>{fields[j]}; }
  KYBOS_INLINE V normal(int j) const { return normal_of(fields[j]); }
};

struct DirichletPart {
  StandardGamma gamma{1};
  double rate = 0;  // from log(u) to the logarithm of the boost, in DirichletScales's unit

  KYBOS_INLINE int fields() const { return gamma.reads_one_field() ? 1 : gamma.is_boosted() ? 3 : 2; }

  template <class Bits, class V = decltype(as_real(Bits()))>
  KYBOS_INLINE V log_boost(Bits k) const {
    return product(GridLevel<Bits>{k}.log_lower(), V(rate));
  }

  KYBOS_INLINE double log_boost(u64 k) const {
    return with_fma([](const DirichletPart* part, u64 field) { return part->log_boost<u64>(field); }, this,
                    k);
  }

  /// The gamma times a factor or, if the attempt fails, minus that factor.
  template <class Bits, class V>
  KYBOS_INLINE V attempt(const Words<Bits, 2>& fields, V factor) const {
    const auto [value, accepted] = gamma(GammaInputs<Bits>{fields}, 0);
    return where(accepted, product(value, factor), V(0) - factor);
  }

  KYBOS_INLINE double attempt(const Words<u64, 2>& fields, double factor) const {
    return with_fma(
        [](const DirichletPart* part, Words<u64, 2> k, double by) { return part->attempt<u64>(k, by); }, this,
        fields, factor);
  }
};

struct DirichletScales {
  double unit = 1;   // large where all gammas have a boost, so that the largest one's logarithm is finite
  double scale = 1;  // of the gammas, so that their sum is finite
  int boosted = 0;   // how many gammas have a boost
  int fields = 0;

  template <class V>
  KYBOS_INLINE V factor(V log_boost) const {
    return scaled_exp(product(log_boost, V(unit)), V(scale));
  }

  KYBOS_INLINE double factor(double log_boost) const {
    return with_fma([](const DirichletScales* scales, double x) { return scales->factor<double>(x); }, this,
                    log_boost);
  }
};

/// Gammas over their sum. Their boosts are divided by the largest, while they are still logarithms. All that
/// is kept of a component is one T, so a draw needs no memory but its own row.
template <Real T, class Size = int>
struct DirichletFormula {
  using Result = T;
  Size dimension;
  const DirichletPart* parts;
  DirichletScales scales;

  KYBOS_INLINE int fields() const { return scales.fields; }

  /// Sets each component to its first attempt. Returns where one has failed.
  template <class Next, class Row>
  KYBOS_INLINE auto start(Next& next, const Row& x) const {
    using V = decltype(as_real(next.one()));
    V top(scales.boosted == dimension ? -Format<double>::max : 0);
    for (int i = 0; i < dimension && scales.boosted > 0; ++i) {
      if (parts[i].gamma.is_boosted()) top = larger(top, keep(x[i], parts[i].log_boost(next.one())));
    }
    V least(0);
    for (int i = 0; i < dimension; ++i) {
      const DirichletPart& part = parts[i];
      const V factor = part.gamma.is_boosted() ? scales.factor(V(x[i]) - top) : V(scales.scale);
      const auto fields = part.gamma.reads_one_field() ? twice(next.one()) : next.two();
      least = smaller(least, keep(x[i], part.attempt(fields, factor)));
    }
    return least < V(0);
  }

  /// Makes more attempts where the first failed, for one draw.
  template <class Next, class Row>
  KYBOS_INLINE void retry(Next& next, const Row& x) const {
    for (int i = 0; i < dimension; ++i) {
      while (x[i] < 0) keep(x[i], parts[i].attempt(next.two(), -static_cast<double>(x[i])));
    }
  }

  /// Leaves the lanes that have failed as they are.
  template <class V, class Row>
  KYBOS_INLINE void normalise(const Row& x, const MaskOf<V>& failed) const {
    V sum(0);
    for (int i = 0; i < dimension; ++i) sum = sum + V(x[i]);
    sum = where(failed, V(1), sum);
    for (int i = 0; i < dimension; ++i) keep(x[i], V(x[i]) / sum);
  }

 private:
  template <class Bits>
  KYBOS_INLINE static Words<Bits, 2> twice(const Bits& k) {
    return {k, k};
  }

  template <class Component, class V>
  KYBOS_INLINE static V keep(Component& component, const V& value) {
    const V kept = rounded_to<T>(value);
    component = static_cast<Component>(kept);
    return kept;
  }
};

struct MultinomialPart {
  double share = 0;       // of all the weights
  double rare = 0;        // this weight's share of those from here on or, if that is less, the later ones'
  bool from_top = false;  // whether it is the later ones'
  double odds = 0;        // rare / (1 - rare)
  double log_common = 0;  // log(1 - rare)

  /// A count of the rare side: CountFormula, with a number of trials for each lane.
  template <class Bits, class V = decltype(as_real(Bits()))>
  KYBOS_INLINE Bits binomial(Bits count, Bits field) const {
    const double p = rare;
    const GridLevel<Bits> level{from_top ? field ^ Bits(low_mask(attempt_field_bits)) : field};
    const HighLow<V> n = two_sum(to_real(count & Bits(~low_mask(32))), to_real(count & Bits(low_mask(32))));
    const HighLow<V> mean = two_product(n.high, V(p));
    const auto steps = [&](const auto& small) KYBOS_INLINE_LAMBDA {
      const V few = where(small, n.high, V(0));
      return CountSteps<V>{exp(product(few, V(log_common))), product(few, V(odds)), V(odds)};
    };
    const auto normal = [&]() KYBOS_INLINE_LAMBDA { return normal_of(level.k); };
    const auto guess =
        guess_by_lane(HighLow<V>{mean.high, fused(n.low, V(p), mean.low)}, p, level, steps, normal);
    const auto law_of = [p](double trials) { return CountLaw{CountLaw::Kind::binomial, trials, p}; };
    return settled_count(guess, level.k, false, law_of, n.high);
  }

  KYBOS_INLINE u64 binomial(u64 count, u64 field) const {
    return with_fma([](const MultinomialPart* part, u64 n, u64 k) { return part->binomial<u64>(n, k); }, this,
                    count, field);
  }
};

/// Each count is a binomial of the trials that are left.
template <class Size = int>
struct MultinomialFormula {
  using Result = i64;
  Size dimension;
  const MultinomialPart* parts;
  i64 trials;

  KYBOS_INLINE int fields() const { return larger(dimension - 1, 1); }

  template <class Next, class Row>
  KYBOS_INLINE void operator()(Next& next, const Row& x) const {
    using Bits = decltype(next.one());
    using Component = std::remove_reference_t<decltype(x[0])>;
    Bits left(static_cast<u64>(trials));
    for (int i = 0; i + 1 < dimension; ++i) {
      const MultinomialPart& part = parts[i];
      const Bits k = next.one();
      const Bits rare = part.rare > 0 && any(left > Bits(0)) ? part.binomial(left, k) : Bits(0);
      const Bits count = part.from_top ? left - rare : rare;
      x[i] = static_cast<Component>(count);
      left = left - count;
    }
    x[dimension - 1] = static_cast<Component>(left);
  }
};

}  // namespace kybos::detail
