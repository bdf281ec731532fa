// Uniform on evenly spaced real numbers. Point i of n + 1 is (first (n - i) + last i) / n, carried to twice a
// double's precision, so that the ends are exact, a symmetric grid has a true 0, and Grid(0.0, 1.0, 11) holds
// 0.3.
#pragma once

#include <kybos/core/errors.hpp>
#include <kybos/distribution/detail/offsets.hpp>
#include <kybos/distribution/detail/recipes.hpp>
#include <kybos/math/detail/with_fma.hpp>

namespace kybos {

template <class T = double>
class Grid {
  static_assert(detail::Real<T>, "kybos::Grid: T must be float or double; for integers use Range");

 public:
  using result_type = T;
  using Vectorised = Grid;

  /// `count` points from first to last, both included. It may descend.
  template <detail::Integer Count>
  KYBOS_FUNCTION Grid(T first, T last, Count count)
      : first_(detail::finite_parameter("Grid", "first", first)),
        last_(detail::finite_parameter("Grid", "last", last)),
        offsets_{steps(count)},
        points_(static_cast<double>(first_), static_cast<double>(last_), detail::to_real(offsets_.last)) {}

  KYBOS_INLINE std::uint64_t last_offset() const { return offsets_.last; }

  /// The point that many steps from first.
  KYBOS_INLINE T operator[](std::uint64_t offset) const {
    if (offset == 0 || offset == offsets_.last) return offset == 0 ? first_ : last_;
    return static_cast<T>(
        detail::with_fma([](const detail::EvenGrid* points, double i) { return (*points)(i); }, &points_,
                         detail::to_real(offset)));
  }

  KYBOS_INLINE int bits() const { return offsets_.bits(); }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    return (*this)[offsets_.sample(source)];
  }

  /// The vector kernel makes no exception of the ends, so they must come out of the formula.
  template <class Run>
  bool with_recipe(Run run) const {
    return detail::has_narrow_span(offsets_.last) && points_(0.0) == static_cast<double>(first_) &&
           points_(detail::to_real(offsets_.last)) == static_cast<double>(last_) &&
           run(detail::GridRecipe<T>{points_, static_cast<detail::u32>(offsets_.last) + 1});
  }

 private:
  template <class Count>
  KYBOS_INLINE std::uint64_t steps(Count count) const {
    const auto points = detail::count_parameter("Grid", "count", count);
    detail::require(points >= (first_ == last_ ? 1U : 2U) && points <= detail::u64{1} << 53, "Grid", "count",
                    count, "it must be from 2 to 2^53, or 1 if the ends are equal");
    return static_cast<std::uint64_t>(points) - 1;
  }

  T first_, last_;
  detail::Offsets<std::uint64_t> offsets_;
  detail::EvenGrid points_;
};

}  // namespace kybos
