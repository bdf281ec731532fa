// Reads reference.inc, which scripts/make_laws.py computes with mpmath. Its first block lists the probability
// levels. Each other block is one case:
//
//   NAME PARAMETER...
//   support LOW HIGH
//   moments MEAN DEVIATION KURTOSIS                  if a sample's moments are close to normal
//   q LEVEL QUANTILE CONDITION                       for a continuous law; LEVEL is an index
//   x X LOG_DENSITY CONDITION TAIL CONDITION         TAIL is P(<= X) or, if smaller, -P(> X)
//
// A condition is the relative change in the quantile, the density or the tail, in epsilons, if x and the
// parameters each change by one. A location or a bound is exact, and x changes in proportion to its distance
// from that. No formula in floating point can be expected to do much better. Where the docs concede more,
// `blur` in scripts/exact_laws.py says so.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace kybos::test {

inline constexpr const char* reference_blocks[] = {
#include "reference.inc"
};

/// Reads the next word. Unlike >>, it takes hexadecimal, infinite and subnormal numbers.
template <class V = double>
V read(std::istream& words) {
  std::string word;
  words >> word;
  if constexpr (std::is_integral_v<V>) {
    return std::stoll(word);
  } else {
    return std::strtod(word.c_str(), nullptr);
  }
}

/// The first line of a block: a name and some numbers.
struct Heading {
  std::string name;
  std::vector<double> numbers;

  explicit Heading(const std::string& block) {
    std::istringstream words(block.substr(0, block.find('\n')));
    for (words >> name; !words.eof();) numbers.push_back(read(words));
  }
};

/// V is double for a continuous law, and std::int64_t for a discrete one.
template <class V>
struct Reference {
  struct Moments {
    double mean, deviation, kurtosis;
  };

  struct Quantile {
    double u, x, condition;
  };

  struct Point {
    V x;
    double log_density, density_condition, tail, tail_condition;

    double cdf() const { return std::signbit(tail) ? 1 + tail : tail; }
    /// The error of the CDF, in epsilons, that rounding it and its inputs explains.
    double cdf_rounding() const { return cdf() + (tail == 0 ? 0 : std::abs(tail) * tail_condition); }
  };

  V low{}, high{};
  std::optional<Moments> moments;
  std::vector<Quantile> quantiles;
  std::vector<Point> points;  // in ascending order

  explicit Reference(const std::string& block) {
    static const std::vector<double> levels = Heading(reference_blocks[0]).numbers;
    std::istringstream words(block.substr(block.find('\n')));
    for (std::string key; words >> key;) {
      if (key == "support") {
        low = read<V>(words);
        high = read<V>(words);
      } else if (key == "moments") {
        moments = {read(words), read(words), read(words)};
      } else if (key == "q") {
        quantiles.push_back({levels.at(read<std::size_t>(words)), read(words), read(words)});
      } else {
        points.push_back({read<V>(words), read(words), read(words), read(words), read(words)});
      }
    }
  }
};

}  // namespace kybos::test
