#include "axis.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>

namespace plot {
namespace {

using std::numbers::ln10;

/// The least of 1, 2, 5, 10, 20, ... or 0.5, 0.2, ... that is at least this.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * 0.999) return factor * power;
  }
  return 10 * power;
}

}  // namespace

std::string number_text(double value, int digits) {
  char text[32];
  std::snprintf(text, sizeof text, "%.*g", digits, value + 0.0);  // the sum has no negative zero
  if (std::abs(value) >= 1e6) {
    // A large round number is shorter with an exponent.
    const double shown = std::strtod(text, nullptr);
    for (int fewer = 1; fewer <= 3; ++fewer) {
      char brief[32];
      std::snprintf(brief, sizeof brief, "%.*g", fewer, value);
      if (std::strtod(brief, nullptr) == shown) return brief;
    }
  }
  return text;
}

Axis Axis::linear(double low, double high, double least_step) {
  return {Scale::linear, low, high, least_step};
}
Axis Axis::logarithmic(double low, double high) { return {Scale::logarithmic, low, high, 1}; }
Axis Axis::two_sided(double low, double high) { return {Scale::two_sided, low, high, 1}; }

double Axis::coordinate(double x) const {
  if (scale_ == Scale::linear) return x;
  return scale_ == Scale::logarithmic ? std::log10(x) : std::asinh(x) / ln10;
}

double Axis::value(double place) const {
  if (place <= 0 || place >= 1) return place <= 0 ? low_ : high_;
  const double t = coordinate(low_) + place * length();
  if (scale_ == Scale::linear) return t;
  return scale_ == Scale::logarithmic ? std::pow(10, t) : std::sinh(t * ln10);
}

double Axis::stretch(double x) const {
  if (scale_ == Scale::linear) return 1;
  return ln10 * (scale_ == Scale::logarithmic ? x : std::hypot(x, 1.0));
}

/// A short axis far from 0 is labelled by distances from a round number on it.
double Axis::offset() const {
  if (scale_ != Scale::linear || length() > 1e-4 * std::abs(low_)) return 0;
  const double step = round_step(length() / 3);
  return std::round(value(0.5) / step) * step;
}

std::vector<Axis::Tick> Axis::ticks(int most) const {
  const double step = std::max(round_step(length() / most), least_step_);
  const double origin = offset();
  std::vector<Tick> ticks;
  const double first = std::floor((coordinate(low_) - origin) / step);
  for (int i = 0; i <= most + 1; ++i) {
    const double t = (first + i) * step;
    double x = t;
    if (scale_ == Scale::logarithmic) x = std::pow(10, t);
    if (scale_ == Scale::two_sided && t != 0) x = std::copysign(std::pow(10, std::abs(t)), t);
    const double at = is_linear() ? (x - (low_ - origin)) / length() : place(x);
    if (at > -1e-9 && at < 1 + 1e-9) ticks.push_back({at, number_text(x, 6)});
  }
  return ticks;
}

std::string Axis::label(const std::string& variable) const {
  if (scale_ == Scale::logarithmic) return variable + " (logarithmic)";
  if (scale_ == Scale::two_sided) return variable + " (logarithmic away from 0)";
  if (offset() == 0) return variable;
  return variable + (offset() > 0 ? " − " : " + ") + number_text(std::abs(offset()), 16);
}

}  // namespace plot
