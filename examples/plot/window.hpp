#pragma once

#include "axis.hpp"
#include "subject.hpp"

namespace plot {

/// The part of the line that a figure shows, cut into equal bins.
struct Window {
  Axis axis;
  int bins;
  bool atoms;  // whether each bin holds one value, in its middle
};

/// It takes in the quantiles of `outer_level` and 1 - `outer_level`, and as much of the tails as leaves the
/// bulk legible.
Window choose_window(const Subject& subject, double outer_level);

}  // namespace plot
