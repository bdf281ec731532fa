// What the samplers of the parity tests work on.
#pragma once

#include "sides.hpp"

namespace kybos::test::parity {

template <class D>
auto drawn(const D& distribution, int64_t n) {
  std::vector<typename D::result_type> values(n);
  static_cast<void>(rand_fill(serial, Philox4x32(n), distribution, values));
  return values;
}

inline std::vector<double> reals(int64_t n) { return drawn(Uniform<double>(), n); }

/// Of many magnitudes, with a fifth of them zero, but not the first.
inline std::vector<double> weights(int64_t n) {
  std::vector<double> values = reals(n);
  for (double& x : values) x = x < 0.2 && &x != values.data() ? 0 : 1 / ((1 - x) * (1 - x));
  return values;
}

/// The logarithms of other weights, which are zero in the same places.
inline std::vector<double> log_weights(int64_t n) {
  std::vector<double> values = weights(n);
  for (double& x : values) x = 3 * std::log(x) - 1000;
  return values;
}

/// Segments of 0 to `longest` rows.
inline std::vector<int> offsets(int64_t n, int64_t longest) {
  StatefulRNG g{Philox4x32(n)};
  std::vector<int> starts{0};
  while (starts.back() < n)
    starts.push_back(static_cast<int>(std::min(n, starts.back() + g(Range<int64_t>(0, longest)))));
  return starts;
}

/// Tiny segments; ones around a team's share; a few huge ones; and tiny ones before a huge one.
inline std::vector<std::pair<std::string, std::vector<int>>> segmentations(int64_t n) {
  std::vector<int> mixed = offsets(n / 4, 40);
  mixed.push_back(static_cast<int>(n));
  return {{"tiny segments", offsets(n, 7)},
          {"middling segments", offsets(n, 3000)},
          {"huge segments", offsets(n, n)},
          {"mixed segments", mixed}};
}

/// Distinct, and spread over 63 bits.
inline std::vector<int64_t> ids(int64_t n) {
  std::vector<int64_t> values(n);
  for (int64_t i = 0; i < n; ++i) values[i] = static_cast<int64_t>(i * 0x9E3779B97F4A7C15 & ones >> 1);
  return values;
}

}  // namespace kybos::test::parity
