#pragma once

#include <string>
#include <vector>

namespace plot {

/// The shortest text for a number, rounded to this many digits.
std::string number_text(double value, int digits = 15);

/// Maps values to places from 0 to 1. On the way they become coordinates, which are evenly spaced.
class Axis {
 public:
  struct Tick {
    double place;
    std::string label;
  };

  /// Ticks are at least `least_step` apart.
  static Axis linear(double low, double high, double least_step = 0);
  static Axis logarithmic(double low, double high);
  /// Logarithmic on both sides of 0, and linear within about 1 of it.
  static Axis two_sided(double low, double high);

  /// The same kind of axis between other ends.
  Axis over(double low, double high) const { return {scale_, low, high, least_step_}; }

  double low() const { return low_; }
  double high() const { return high_; }
  bool is_linear() const { return scale_ == Scale::linear; }

  double place(double x) const { return (coordinate(x) - coordinate(low_)) / length(); }
  double value(double place) const;

  /// In coordinates, which are decades unless the axis is linear.
  double length() const { return coordinate(high_) - coordinate(low_); }
  /// The change in x for each unit of the coordinate.
  double stretch(double x) const;

  std::vector<Tick> ticks(int most) const;
  /// What the ticks' labels are values of.
  std::string label(const std::string& variable) const;

 private:
  enum class Scale : unsigned char { linear, logarithmic, two_sided };

  Axis(Scale scale, double low, double high, double least_step)
      : scale_(scale), low_(low), high_(high), least_step_(least_step) {}

  double coordinate(double x) const;
  double offset() const;

  Scale scale_;
  double low_, high_, least_step_;
};

}  // namespace plot
