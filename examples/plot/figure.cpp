#include "figure.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "svg.hpp"
#include "window.hpp"

namespace plot {
namespace {

constexpr Point page{720, 570};
constexpr Point panel_size{600, 190};
constexpr double left = 88;
constexpr int curve_steps = 300;

const std::string exact_colour = "#b8430f";
const std::string draws_colour = "#2b6cb0";
const std::string curve_style =
    "fill='none' stroke='" + exact_colour + "' stroke-width='2' stroke-linejoin='round'";

/// A legend above a panel: what is blue, and what is red.
std::string legend(const Panel& panel, const std::string& blue, const std::string& red) {
  const double y = panel.corner.y - 12;
  return text({left, y}, blue, "fill='" + draws_colour + "'") +
         text({left + panel_size.x, y}, red, "text-anchor='end' fill='" + exact_colour + "'");
}

double edge(const Window& window, double bin) { return window.axis.value(bin / window.bins); }

/// The probability in each bin.
std::vector<double> masses(const Subject& subject, const Window& window) {
  std::vector<double> masses;
  masses.reserve(static_cast<std::size_t>(window.bins));
  for (int i = 0; i < window.bins; ++i)
    masses.push_back(subject.cdf(edge(window, i + 1)) - subject.cdf(edge(window, i)));
  return masses;
}

/// The share of the draws in each bin.
std::vector<double> shares(const Subject& subject, const Window& window) {
  std::vector<double> counts(static_cast<std::size_t>(window.bins));
  for (const double x : subject.draws) {
    if (x < window.axis.low() || x > window.axis.high()) continue;
    ++counts[std::min(static_cast<std::size_t>(window.axis.place(x) * window.bins), counts.size() - 1)];
  }
  for (double& count : counts) count /= static_cast<double>(subject.draws.size());
  return counts;
}

/// The value of a curve's point number i. That of a discrete law is a count.
double abscissa(const Subject& subject, const Axis& axis, int i) {
  const double x = axis.value(static_cast<double>(i) / curve_steps);
  return subject.discrete ? std::clamp(std::round(x), std::ceil(axis.low()), std::floor(axis.high())) : x;
}

/// The density for each unit of the axis's coordinate.
Line densities(const Subject& subject, const Axis& axis) {
  Line values;
  for (int i = 0; i <= curve_steps; ++i) {
    const double x = abscissa(subject, axis, i);
    values.push_back({x, subject.density(x) * axis.stretch(x)});
  }
  return values;
}

/// The parts of a curve that are below the panel's top.
std::vector<Line> clipped(const Line& values, const Panel& panel) {
  std::vector<Line> parts(1);
  for (const auto& [x, y] : values) {
    parts.back().push_back(panel.at(x, y));
    if (y <= panel.y.high()) continue;
    const bool all_above = parts.back().size() <= 2 && parts.back().front().y == panel.corner.y;
    if (all_above) parts.pop_back();
    parts.push_back({panel.at(x, y)});
  }
  return parts;
}

std::string density_panel(const Subject& subject, const Window& window, const char* variable) {
  const std::vector<double> exact = masses(subject, window);
  const std::vector<double> drawn = shares(subject, window);
  const Line curve = window.atoms ? Line() : densities(subject, window.axis);
  const double width = window.atoms ? 1 : window.axis.length() / window.bins;
  // The bins set the height, with room for a peak between them, but not for an infinite one.
  const double tallest =
      std::max(*std::max_element(exact.begin(), exact.end()), *std::max_element(drawn.begin(), drawn.end())) /
      width;
  if (tallest == 0) throw std::range_error("the values are all too large or too small to draw");
  double top = tallest;
  for (const Point& value : curve) top = std::max(top, std::min(value.y, 1.4 * tallest));
  const Panel panel{{left, 66}, panel_size, window.axis, Axis::linear(0, 1.08 * top)};

  std::vector<Line> bars;
  Line atoms;
  double shown = 0;
  for (int i = 0; i < window.bins; ++i) {
    const auto bin = static_cast<std::size_t>(i);
    const double gap = window.atoms ? 0.12 : 0.04;
    const double from = edge(window, i + gap);
    const double to = edge(window, i + 1 - gap);
    const double height = drawn[bin] / width;
    if (height > 0)
      bars.push_back({panel.at(from, 0), panel.at(from, height), panel.at(to, height), panel.at(to, 0)});
    if (exact[bin] > 0) atoms.push_back(panel.at(edge(window, i + 0.5), exact[bin]));
    shown += drawn[bin];
  }

  std::string note = "Histogram of " + std::to_string(subject.draws.size()) + " draws";
  if (shown < 1 - 1e-12) note += " (" + number_text(100 * (1 - shown), 3) + "% lie outside)";
  const bool mass = window.atoms || subject.discrete;
  return path(bars, "fill='#9cc2e8'") +
         panel.frame(variable, mass                      ? "probability"
                               : window.axis.is_linear() ? "density"
                                                         : "density per decade") +
         (window.atoms ? dots(atoms, exact_colour) : path(clipped(curve, panel), curve_style)) +
         legend(panel, note, mass ? "Exact probability" : "Exact density");
}

Line cdf_curve(const Subject& subject, const Window& window, const Panel& panel) {
  Line curve;
  if (window.atoms) {
    for (int i = 0; i <= window.bins; ++i) {
      const double level = subject.cdf(edge(window, i));
      for (const double side : {-0.5, 0.5}) curve.push_back(panel.at(edge(window, i + side), level));
    }
    return curve;
  }
  for (int i = 0; i <= curve_steps; ++i) {
    const double x = abscissa(subject, window.axis, i);
    if (subject.discrete) curve.push_back(panel.at(x, subject.cdf(x - 1)));
    curve.push_back(panel.at(x, subject.cdf(x)));
  }
  return curve;
}

std::string cdf_panel(const Subject& subject, const Window& window, const char* variable, int levels) {
  const Panel panel{{left, 332}, panel_size, window.axis, Axis::linear(0, 1)};
  std::vector<Line> guides;
  Line quantiles;
  for (int i = 1; i <= levels; ++i) {
    const double u = i / (levels + 1.0);
    const double x = subject.quantile(u);
    if (x < window.axis.low() || x > window.axis.high()) continue;
    guides.push_back({panel.at(window.axis.low(), u), panel.at(x, u), panel.at(x, 0)});
    quantiles.push_back(panel.at(x, 0));
  }
  return path(guides, "fill='none' stroke='#6a9fd4'") + panel.frame(variable, "cumulative probability") +
         path({cdf_curve(subject, window, panel)}, curve_style) + dots(quantiles, draws_colour) +
         legend(panel, "Evenly spaced levels, mapped to their quantiles", "CDF");
}

}  // namespace

std::string figure(const Subject& subject, int levels) {
  const Window window = choose_window(subject, 1 / (levels + 1.0));
  const char* const variable = subject.discrete ? "k" : "x";
  return document(page, subject.title,
                  text({page.x / 2, 28}, subject.title, "text-anchor='middle' font-size='16'") +
                      density_panel(subject, window, variable) +
                      cdf_panel(subject, window, variable, levels));
}

}  // namespace plot
