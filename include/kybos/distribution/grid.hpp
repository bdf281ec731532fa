// Uniform on evenly spaced real numbers. Point i of n + 1 is (first (n - i) + last i) / n, carried to twice a double's
// precision, so that the ends are exact, a symmetric grid has a true 0, and Grid(0.0, 1.0, 11) holds 0.3.
#pragma once

#include <kybos/core/errors.hpp>
#include <kybos/distribution/detail/offsets.hpp>
#include <kybos/math/detail/two_sum.hpp>
#include <kybos/math/detail/with_fma.hpp>

namespace kybos {

template <class T = double>
class Grid {
  static_assert(detail::Real<T>, "kybos::Grid: T must be float or double; for integers use Range");

 public:
  using result_type = T;

  /// `count` points from first to last, both included. It may descend.
  template <detail::Integer Count>
  KYBOS_FUNCTION Grid(T first, T last, Count count)
      : first_(detail::finite_parameter("Grid", "first", first)), last_(detail::finite_parameter("Grid", "last", last)) {
    const auto points = detail::count_parameter("Grid", "count", count);
    detail::require(points >= (first == last ? 1U : 2U) && points <= detail::u64{1} << 53, "Grid", "count", count,
                    "it must be from 2 to 2^53, or 1 if the ends are equal");
    offsets_.last = static_cast<detail::u64>(points) - 1;
  }

  KYBOS_INLINE std::uint64_t last_offset() const { return offsets_.last; }

  /// The point that many steps from first.
  KYBOS_INLINE T operator[](std::uint64_t offset) const {
    if (offset == 0 || offset == offsets_.last) return offset == 0 ? first_ : last_;
    return static_cast<T>(detail::with_fma([](auto... values) { return point(values...); }, double{first_},
                                           double{last_}, detail::to_real(offset), detail::to_real(offsets_.last)));
  }

  KYBOS_INLINE int bits() const { return offsets_.bits(); }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    return (*this)[offsets_.sample(source)];
  }

 private:
  KYBOS_INLINE static double point(double first, double last, double i, double n) {
    using detail::product;
    const double size = detail::larger(detail::absolute(first), detail::absolute(last));
    const int exponent = size > 0x1p900 ? -100 : size < 0x1p-800 ? 300 : 0;
    const auto there = detail::power_of_two<double>(exponent);
    const auto a = detail::two_product(first * there, n - i);
    const auto b = detail::two_product(last * there, i);
    const auto sum = detail::two_sum(a.high, b.high);
    const double inverse = 1 / n;
    const double rough = product(sum.high, inverse);
    const double rest = detail::fused(-rough, n, sum.high) + (sum.low + (a.low + b.low));
    return product(detail::fused(rest, inverse, rough), detail::power_of_two<double>(-exponent));
  }

  T first_, last_;
  detail::Offsets<detail::u64> offsets_;
};

}  // namespace kybos
