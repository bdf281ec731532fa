// An isotropic direction, and a uniform point in a ball, in N dimensions. Neither rejects anything. In two
// and three dimensions they come from an angle and a height, and in others from N normals.
#pragma once

#include <kybos/distribution/detail/attempted.hpp>
#include <kybos/distribution/detail/formulas/directions.hpp>

namespace kybos {
namespace detail {

/// What the two share. Only a formula of two or three dimensions has a vector kernel.
template <class T, int N, class Formula>
class RoundLaw {
  static_assert(Real<T>, "kybos::Direction and Ball: T must be float or double");
  static_assert(N >= 1 && N <= 1024, "kybos::Direction and Ball: N must be from 1 to 1024");

 public:
  using result_type = Kokkos::Array<T, static_cast<std::size_t>(N)>;

  KYBOS_INLINE static constexpr int bits() { return attempt_field_bits * Formula::most_fields; }

  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    const Words<double, N> point = first_accepted(formula_, source);
    result_type result;
    for (int i = 0; i < N; ++i) result.data()[i] = static_cast<T>(point[i]);
    return result;
  }

  template <class Run>
  bool with_recipe(Run run) const {
    if constexpr (has_angles<N>) {
      return run(formula_);
    } else {
      return false;
    }
  }

 protected:
  KYBOS_INLINE explicit RoundLaw(const Formula& formula) : formula_(formula) {}

 private:
  Formula formula_;
};

}  // namespace detail

/// A vector whose length is 1, to within rounding.
template <class T = double, int N = 3>
class Direction : public detail::RoundLaw<T, N, detail::DirectionFormula<N>> {
 public:
  using Vectorised = Direction;

  KYBOS_INLINE Direction() : Direction::RoundLaw(detail::DirectionFormula<N>()) {}
};

/// A point within the radius of the origin.
template <class T = double, int N = 3>
class Ball : public detail::RoundLaw<T, N, detail::BallFormula<N>> {
 public:
  using Vectorised = Ball;

  KYBOS_INLINE explicit Ball(T radius = 1)
      : Ball::RoundLaw(detail::BallFormula<N>{
            {}, detail::smaller(double{detail::scale_parameter("Ball", "radius", radius)}, largest)}),
        radius_(radius) {}

  KYBOS_INLINE T radius() const { return radius_; }

 private:
  static constexpr double largest = 0x1.FFFFFFFFFFFFp1023;  // from which no rounding leads to overflow

  T radius_;
};

}  // namespace kybos
