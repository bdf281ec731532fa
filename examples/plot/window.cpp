#include "window.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace plot {
namespace {

constexpr int most_bins = 60;
constexpr double tail = 0.001;  // left out on each side
// Within these, no length or density overflows.
constexpr double tiny = 1e-300;
constexpr double huge = 1e300;

Window around_point(double x) {
  const double margin = x == 0 ? 1 : std::clamp(1.0, std::abs(x) * 1e-3, std::abs(x));
  return {Axis::linear(x - margin, x + margin), 41, true};
}

/// Bins of whole numbers, with their edges between them.
Window of_counts(double low, double high) {
  const double width = std::ceil((high - low + 1) / most_bins);
  const double bins = std::ceil((high - low + 1) / width);
  return {Axis::linear(low - 0.5, low - 0.5 + bins * width, 1), static_cast<int>(bins), width == 1};
}

/// Widens an axis to an end of the support that is near.
Axis with_near_ends(const Subject& subject, const Axis& axis) {
  const double margin = std::max(0.2, subject.discrete ? 2 / axis.length() : 0);
  const double low = subject.quantile(0);
  const double high = subject.quantile(1);
  return axis.over(axis.place(low) >= -margin ? low : axis.low(),
                   axis.place(high) <= 1 + margin ? high : axis.high());
}

/// Whether the values spread over many decades.
bool needs_logarithm(const Subject& subject) {
  const auto& q = subject.quantile;
  if (subject.discrete) return false;
  if (q(0) >= 0) return q(0.9) > 7 * q(0.5) || q(0.99) > 25 * q(0.5) || q(0.5) < tiny;
  return std::isinf(q(0)) && q(0.9) / 20 - q(0.1) / 20 > q(0.6) - q(0.4) && q(0.9) > 1 && q(0.1) < -1;
}

}  // namespace

Window choose_window(const Subject& subject, double outer_level) {
  const auto q = [&](double u) { return std::clamp(subject.quantile(u), -huge, huge); };
  const double median = q(0.5);
  if (std::max(std::abs(q(0.45)), std::abs(q(0.55))) == huge)
    throw std::range_error("the values are too large to draw");
  double low = q(tail);
  double high = q(1 - tail);
  const bool countable = subject.discrete && std::abs(median) < 1e14;
  if (high - low <= 1e-13 * std::abs(median) && !countable && (median == 0 || std::abs(median) > tiny))
    return around_point(median);
  if (high - low < 1e10 * tiny && !subject.discrete)
    throw std::range_error("the values are too small to draw");

  if (needs_logarithm(subject)) {
    if (low < 0) return {Axis::two_sided(q(outer_level / 4), q(1 - outer_level / 4)), most_bins, false};
    return {with_near_ends(subject, Axis::logarithmic(std::max(low, tiny), high)), most_bins, false};
  }
  if (const double spread = q(0.9) - q(0.1); spread > 1e-13 * std::abs(median)) {
    const double reach = std::max(1.5 * spread, subject.discrete ? 10.0 : 0.0);
    low = std::max(low, std::min(q(outer_level), q(0.1) - reach));
    high = std::min(high, std::max(q(1 - outer_level), q(0.9) + reach));
  }
  const Axis axis = low < high ? with_near_ends(subject, Axis::linear(low, high)) : Axis::linear(low, high);
  if (!subject.discrete) return {axis, most_bins, false};
  const double room = axis.length() < 3 ? 1 : 0;  // so that a few bars do not fill the panel
  return of_counts(axis.low() - room, axis.high() + room);
}

}  // namespace plot
