// Holds a sample to the reference. A correct sampler fails any of these checks, on any case, less than once
// in 10^6 runs.
#pragma once

#include "verdict.hpp"

namespace kybos::test {

/// A draw is finite, and between the support's ends once those are rounded.
template <class V>
bool is_in_support(const Case<V>& subject, V x) {
  const Reference<V>& reference = subject.reference;
  if constexpr (std::is_integral_v<V>) {
    return x >= reference.low && x <= reference.high;
  } else {
    const Precision& type = subject.kind->precision;
    const bool positive =
        reference.low == 0 && reference.high == inf && subject.kind->name != "TruncatedNormal";
    return std::isfinite(x) && x >= (positive ? type.least : type.rounded(reference.low)) &&
           x <= type.rounded(reference.high);
  }
}

template <class V>
void check_support(const Case<V>& subject, const std::vector<V>& sample, Verdict& verdict) {
  V least = sample.front();
  V most = least;
  for (const V x : sample) {
    least = x < least || x != x ? x : least;  // NOLINT(*-redundant-expression): a NaN must stay
    most = std::max(most, x);
  }
  for (const V x : {least, most})
    verdict.require(is_in_support(subject, x), "extreme", sample.size(), x, "it is outside the support");
}

/// By Chernoff's bound, a share of n trials this far from its probability has a chance below exp(-surprise).
inline double surprise(double share, double probability, double n) {
  const auto term = [](double a, double b) { return a == 0 ? 0 : a * std::log(a / b); };
  return n * (term(share, probability) + term(1 - share, 1 - probability));
}

/// The reference's points cut the line into bins, far tails included. Every run of adjacent bins must hold
/// its share. There are fewer than 10^5 runs in all, each with two sides, and 2 10^5 exp(-27) is 4 10^-7.
template <class V>
void check_fit(const Case<V>& subject, const std::vector<V>& sample, Verdict& verdict) {
  struct Edge {
    std::string x;
    double share, cdf;
    double doubt;  // the mass that rounding may carry across it
  };
  const Precision& type = subject.kind->precision;
  const auto n = static_cast<double>(sample.size());
  std::vector<V> cuts;
  std::vector<Edge> edges{{"-inf", 0, 0, 0}};
  for (const auto& point : subject.reference.points) {
    double doubt = 0;
    if constexpr (!std::is_integral_v<V>) {
      const double size = std::abs(point.x);
      if (size < type.least_normal || size >= type.max) continue;
      doubt = type.epsilon * std::exp(point.log_density + std::log(size));
    }
    cuts.push_back(point.x);
    edges.push_back({text(point.x), 0, point.cdf(), doubt});
  }
  edges.push_back({"inf", 0, 1, 0});

  cuts.resize(32, std::numeric_limits<V>::max());
  int counts[32] = {};
  for (const V x : sample) {
    std::size_t bin = 0;
    for (std::size_t half = 16; half > 0; half /= 2) bin += half * (x > cuts[bin + half - 1]);
    ++counts[bin];
  }
  for (std::size_t i = 1; i < edges.size(); ++i) edges[i].share = edges[i - 1].share + counts[i - 1] / n;

  for (auto from = edges.begin(); from != edges.end(); ++from) {
    for (auto to = from + 1; to != edges.end(); ++to) {
      const double share = to->share - from->share;
      const double mass = to->cdf - from->cdf;
      const double doubt = to->doubt + from->doubt + type.epsilon;
      if (surprise(share, std::clamp(share, mass - doubt, mass + doubt), n) > 27) {
        verdict.note("(" + from->x + ", " + to->x + "] holds " + text(share * n) +
                     " draws, but should hold " + text(mass * n));
      }
    }
  }
}

/// The mean and the variance, to 7 standard errors.
template <class V>
void check_moments(const Case<V>& subject, const std::vector<V>& sample, Verdict& verdict) {
  if (!subject.reference.moments) return;
  const auto [mean, deviation, kurtosis] = *subject.reference.moments;
  double sum = 0;
  double squares = 0;
  for (const V x : sample) {
    const double z = static_cast<double>(x) / deviation - mean / deviation;
    sum += z;
    squares += z * z;
  }
  const auto n = static_cast<double>(sample.size());
  const double grain = subject.kind->precision.epsilon * std::abs(mean / deviation);
  verdict.require(std::abs(sum / n) < 7 / std::sqrt(n) + grain, "standardised mean", n, sum / n,
                  "it should be 0");
  // The reference gives the kurtosis to three digits.
  verdict.require(std::abs(squares / n - 1) < 7 * std::sqrt((kurtosis - 0.99) / n) + grain * grain,
                  "standardised variance", n, squares / n, "it should be 1");
}

}  // namespace kybos::test
