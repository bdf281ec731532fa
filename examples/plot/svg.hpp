// The few SVG shapes that a chart needs. Each function returns markup.
#pragma once

#include <string>
#include <vector>

#include "axis.hpp"

namespace plot {

struct Point {
  double x, y;
};

using Line = std::vector<Point>;

/// Lines as one path. `style` is its attributes.
std::string path(const std::vector<Line>& lines, const std::string& style);
std::string dots(const Line& centres, const std::string& colour);
/// `words` are escaped.
std::string text(Point at, const std::string& words, const std::string& style = "");
/// On an opaque white card, so that it reads the same on a light and on a dark page.
std::string document(Point size, const std::string& title, const std::string& body);

/// A rectangle with two axes.
struct Panel {
  Point corner, size;
  Axis x, y;

  /// The pixel for a pair of values, or the nearest that is in the rectangle.
  Point at(double x_value, double y_value) const;
  /// The axes, their ticks and their labels.
  std::string frame(const std::string& x_label, const std::string& y_label) const;
};

}  // namespace plot
