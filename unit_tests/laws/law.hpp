// One interface for all distributions, so that each check is compiled once for reals and once for counts.
#pragma once

#include <memory>
#include <span>

#include "support.hpp"

namespace kybos::test {

/// Feeds a sampler `length` chosen bits, and then random ones, so that a rejection loop ends. The chosen ones
/// are those of `word` from the top down, round and round.
class Script {
 public:
  Script(uint64_t word, int length) : word_(word), left_(length) {}

  /// Spells an open uniform, given as an odd multiple of 2^-53. A float reads its first 23 bits, and any more
  /// to refine them.
  static Script of_uniform(double u) { return {static_cast<uint64_t>(std::ldexp(u, 52)) << 12, 52}; }

  KOKKOS_FUNCTION uint64_t take(int count) {
    if (++reads_ > 10000) detail::fail("test", "the sampler does not stop");
    left_ -= count;
    if (left_ < 0) return random_word() >> (64 - count);
    word_ = Kokkos::rotl(word_, count);
    return word_ & detail::low_mask(count);
  }

  template <class D>
  KOKKOS_FUNCTION typename D::result_type operator()(const D& part) {
    return part.sample(*this);
  }

 private:
  KYBOS_OUT_OF_LINE uint64_t random_word() const { return rand_at(Philox4x32(1), Bits<uint64_t>(), reads_); }

  uint64_t word_;
  int left_;
  int reads_ = 0;
};

/// What holds every value of a result type.
template <class T>
using Widened = std::conditional_t<std::is_floating_point_v<T>, double, int64_t>;

/// What a distribution's functions give.
template <class T>
using ProbabilityOf = std::conditional_t<std::is_floating_point_v<T>, T, double>;

template <class V>
class Law {
 public:
  virtual ~Law() = default;
  virtual int bits() const = 0;
  virtual V scripted(Script script) const = 0;
  virtual std::vector<V> filled(const Philox4x32& rng, int n) const = 0;
  virtual std::vector<V> stateful(const Philox4x32& rng, int n) const = 0;
  virtual double density(V x) const = 0;
  virtual double log_density(V x) const = 0;
  virtual double cdf(V x) const = 0;
  virtual V quantile(double u) const = 0;
};

/// Bernoulli's functions take a count, like those of the other discrete laws.
template <class T>
using ArgumentOf = std::conditional_t<std::is_floating_point_v<T>, T, int64_t>;

template <class D>
KOKKOS_FUNCTION double density_of(const D& distribution, ArgumentOf<typename D::result_type> x) {
  if constexpr (std::is_floating_point_v<typename D::result_type>) {
    return distribution.pdf(x);
  } else {
    return distribution.pmf(x);
  }
}

template <class D>
KOKKOS_FUNCTION double log_density_of(const D& distribution, ArgumentOf<typename D::result_type> x) {
  if constexpr (std::is_floating_point_v<typename D::result_type>) {
    return distribution.logpdf(x);
  } else {
    return distribution.logpmf(x);
  }
}

template <class D>
class LawOf final : public Law<Widened<typename D::result_type>> {
  using T = typename D::result_type;
  using V = Widened<T>;

 public:
  explicit LawOf(const D& distribution) : distribution_(distribution) {}

  int bits() const override { return distribution_.bits(); }
  V scripted(Script script) const override { return script(distribution_); }

  std::vector<V> filled(const Philox4x32& rng, int n) const override {
    const auto values = std::make_unique_for_overwrite<T[]>(static_cast<std::size_t>(n));
    static_cast<void>(rand_fill(serial, rng, distribution_, std::span(values.get(), values.get() + n)));
    return {values.get(), values.get() + n};
  }

  std::vector<V> stateful(const Philox4x32& rng, int n) const override {
    std::vector<V> values(static_cast<std::size_t>(n));
    StatefulRNG g(rng);
    for (V& value : values) value = g(distribution_);
    return values;
  }

  double density(V x) const override { return density_of(distribution_, narrowed(x)); }
  double log_density(V x) const override { return log_density_of(distribution_, narrowed(x)); }
  double cdf(V x) const override { return distribution_.cdf(narrowed(x)); }
  V quantile(double u) const override { return distribution_.quantile(static_cast<ProbabilityOf<T>>(u)); }

 private:
  static ArgumentOf<T> narrowed(V x) { return static_cast<ArgumentOf<T>>(x); }

  D distribution_;
};

/// The type in which a law computes.
struct Precision {
  double epsilon, least, least_normal, max;

  template <class T>
  static Precision of() {
    using Limits = std::numeric_limits<T>;
    return {Limits::epsilon(), Limits::denorm_min(), Limits::min(), Limits::max()};
  }

  bool is_float() const { return max < 1e39; }
  double saturated(double x) const { return std::clamp(x, -max, max); }
  double rounded(double x) const { return is_float() ? static_cast<float>(x) : x; }
  bool holds(double x) const { return rounded(x) == x; }
  static bool holds(int64_t /*count*/) { return true; }

  double next(double x, double towards) const {
    return is_float() ? std::nextafter(static_cast<float>(x), static_cast<float>(towards))
                      : std::nextafter(x, towards);
  }
};

}  // namespace kybos::test
