// The generalised inverse of a distribution function: the least x with cdf(x) >= u.
//
// The search keeps a bracket of representable values and ends when one is left, so the answer is exact, at
// jumps and flat stretches too. It interpolates where three points pass Chandrupatla's test, and otherwise
// splits the bracket. If that has not finished soon, it bisects the values' ranks.
//
// To invert an upper tail with all its digits, pass the negatives of that tail and of its level.
#pragma once

#include <kybos/core/detail/lanes.hpp>

namespace kybos::detail {

template <class T>
concept Searchable = OneOf<T, float, double, i64>;

/// The ends of the finite range of T.
template <Searchable T>
struct FiniteRange {
  static constexpr T low = std::numeric_limits<T>::lowest();
  static constexpr T high = std::numeric_limits<T>::max();
};

/// Numbers the values of T in order, without gaps. Both zeros have rank 0.
template <Searchable T>
KYBOS_INLINE i64 rank_of(T x) {
  if constexpr (Real<T>) {
    const auto size = static_cast<i64>(as_bits(absolute(x)));
    return x < 0 ? -size : size;
  } else {
    return x;
  }
}

template <Searchable T>
KYBOS_INLINE T value_of_rank(i64 rank) {
  if constexpr (Real<T>) {
    const T size = as_real(static_cast<Unsigned<T>>(magnitude(rank)));
    return rank < 0 ? -size : size;
  } else {
    return rank;
  }
}

/// Chooses where to evaluate the distribution function next.
template <Searchable T>
class InverseSearch {
 public:
  /// After this many evaluations it only bisects.
  static constexpr int guided_steps = 40;

  KYBOS_INLINE InverseSearch(double u, T low, T high)
      : u_(u),
        first_(rank_of(low)),
        last_(rank_of(high)),
        newest_{low, miss(u < 0 ? -1 : 0)},
        opposite_{high, miss(u < 0 ? 0 : 1)} {}

  KYBOS_INLINE bool done() const { return first_ >= last_; }
  KYBOS_INLINE T answer() const { return value_of_rank<T>(last_); }

  /// The nearest point to x whose value would shrink the bracket.
  KYBOS_INLINE T inside(T x) const { return value_of_rank<T>(clamp(rank_of(x), first_, last_ - 1)); }

  /// Takes in cdf(x), and returns the next point. A positive `stride` says that the answer is about that
  /// near.
  KYBOS_FUNCTION T next(T x, double value, double stride = 0) {
    const bool reached = value >= u_;
    const bool crossed = reached != reached_;
    (reached ? last_ : first_) = rank_of(x) + (reached ? 0 : 1);
    if (done()) return x;
    const Point dropped = crossed ? opposite_ : newest_;
    if (crossed) opposite_ = newest_;
    newest_ = {x, miss(value)};
    reached_ = reached;
    if (++steps_ >= guided_steps) return value_of_rank<T>(middle_rank());

    const double width = distance(x, opposite_.x);
    if (stride == 0) {
      const double share = interpolated_share(dropped);
      if (share > 0) {
        growth_ = 2;
        return moved(product(share, width));
      }
      // A short step fell short, as it does among the cdf's rounding errors: longer ones will pass the
      // answer.
      if (!crossed) stride = product(growth_, absolute(distance(dropped.x, x)));
    }
    if (stride > 0 && stride < absolute(width) / 2) {
      growth_ = larger(2 * growth_, 2.0);
      return moved(width < 0 ? -stride : stride);
    }
    growth_ = 0;
    return split();
  }

  /// Halves the bracket. A wide one is instead cut at 0, then at 1, and then at exponents that double, since
  /// most answers are of ordinary size.
  KYBOS_FUNCTION T split() const {
    if (first_ <= 0 && last_ > 0) return 0;
    const auto low = static_cast<double>(reached_ ? opposite_.x : newest_.x);
    const auto high = static_cast<double>(answer());
    const i64 near = rank_of(smaller(absolute(low), absolute(high)));
    const i64 far = rank_of(larger(absolute(low), absolute(high)));
    constexpr i64 one = Format<double>::one_bits;
    constexpr i64 binade = i64{1} << Format<double>::fraction_bits;
    const i64 half = (far - near) / 2;
    if (half < binade) return value_of_rank<T>(middle_rank());
    const i64 cut = near >= one  ? near + smaller(half, near - one + binade)
                    : far <= one ? far - smaller(half, one - far + binade)
                                 : one;
    const auto size = static_cast<T>(value_of_rank<double>(cut));
    return inside(last_ > 0 ? size : -size);
  }

 private:
  struct Point {
    T x;
    double miss;
  };

  /// It aims a little below u, at the near end of the values that round to u.
  KYBOS_INLINE double miss(double value) const {
    return (settled(value) - u_) + settled(absolute(u_) / 0x1p54);
  }

  KYBOS_INLINE u64 span() const { return static_cast<u64>(last_) - static_cast<u64>(first_); }
  KYBOS_INLINE i64 middle_rank() const { return first_ + static_cast<i64>(span() / 2); }

  KYBOS_INLINE static double distance(T from, T to) {
    if constexpr (Real<T>) {
      return static_cast<double>(to) - static_cast<double>(from);
    } else {
      const auto size =
          static_cast<double>(static_cast<u64>(larger(from, to)) - static_cast<u64>(smaller(from, to)));
      return to < from ? -size : size;
    }
  }

  /// The newest point, moved towards the opposite one.
  KYBOS_INLINE T moved(double by) const {
    if constexpr (Real<T>) {
      return inside(static_cast<T>(static_cast<double>(newest_.x) + by));
    } else {
      const u64 steps = smaller(static_cast<u64>(smaller(absolute(by), 0x1p63)), span() - 1);
      return static_cast<i64>(reached_ ? static_cast<u64>(last_) - 1 - steps
                                       : static_cast<u64>(first_) + steps);
    }
  }

  /// How far towards the opposite point the inverse parabola through the three points meets u, or 0 if that
  /// parabola is not monotone.
  KYBOS_INLINE double interpolated_share(const Point& dropped) const {
    const double a = newest_.miss;
    const double b = opposite_.miss;
    const double c = dropped.miss;
    const double p = distance(dropped.x, newest_.x) / distance(dropped.x, opposite_.x);
    const double q = (c - a) / (c - b);
    const bool monotone = q * q < p && p < q * (2 - q);
    if (!monotone) return 0;
    return fused(a / (b - a), c / (b - c), p / (p - 1) * (a / (c - a)) * (b / (c - b)));
  }

  double u_;
  i64 first_, last_;         // the answer's rank is from first_ to last_
  Point newest_, opposite_;  // on the two sides of the answer; at first, the bounds with assumed values
  bool reached_ = false;     // whether the newest is at or above the answer
  double growth_ = 0;        // of the next stride over the last step; 0 after a split
  int steps_ = 0;
};

/// The least x in [low, high] with cdf(x) >= u, or high if there is none. The bounds must be finite and in
/// order. The search starts at `guess`, which should be within about `error` of the answer; any guess gives
/// the same answer. It evaluates cdf at most 40 times more than T has bits, and never at high.
KYBOS_ALLOW_HOST_TYPES
template <Searchable T, class Cdf>
KYBOS_FUNCTION T generalised_inverse(const Cdf& cdf, double u, T low, T high, T guess, double error) {
  InverseSearch<T> search(settled(u), low, high);
  if (search.done()) return low;
  for (T x = search.inside(guess); !search.done(); error = 0)
    x = search.next(x, static_cast<double>(cdf(x)), error);
  return search.answer();
}

/// For a guess that is right to about one step for an integer, or a few per cent for a real.
template <Searchable T, class Cdf>
KYBOS_FUNCTION T generalised_inverse(const Cdf& cdf, double u, T low, T high, T guess) {
  const double error = Real<T> ? absolute(static_cast<double>(guess)) / 16 : 0.5;
  return generalised_inverse(cdf, u, low, high, guess, error);
}

/// Without a guess. It tries low first, which may be a jump, unless that is the end of T's range, where
/// formulas tend to overflow.
template <Searchable T, class Cdf>
KYBOS_FUNCTION T generalised_inverse(const Cdf& cdf, double u, T low, T high) {
  return generalised_inverse(cdf, u, low, high, low == FiniteRange<T>::low ? T{0} : low, 0);
}

}  // namespace kybos::detail
