#pragma once

#include <functional>
#include <string>
#include <vector>

namespace plot {

/// What a figure needs of a distribution. Counts are given as doubles too.
struct Subject {
  std::string title;
  bool discrete = false;
  std::function<double(double)> density, cdf, quantile;
  std::vector<double> draws;
};

}  // namespace plot
