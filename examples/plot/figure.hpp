#pragma once

#include "subject.hpp"

namespace plot {

/// An SVG of two panels: a histogram of the draws over the density, and the CDF with evenly spaced
/// probability levels mapped to their quantiles.
std::string figure(const Subject& subject, int levels);

}  // namespace plot
