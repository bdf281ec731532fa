#pragma once

#include <kybos/core/errors.hpp>
#include <kybos/distribution/detail/offsets.hpp>
#include <kybos/distribution/detail/recipes.hpp>

namespace kybos {

/// Uniform on first, first + step, ... as far as last, which is included if a step lands on it.
template <class T>
class Range {
  static_assert(detail::Integer<T>,
                "kybos::Range: T must be an integer type; for real numbers use Uniform or Grid");
  using U = detail::Unsigned<T>;

 public:
  using result_type = T;
  using Vectorised = Range;

  /// The arguments may be of any integer types, so that an unsigned range can descend. T must hold both ends.
  template <detail::Integer First, detail::Integer Last, detail::Integer Step = int>
  KYBOS_INLINE Range(First first, Last last, Step step = 1)
      : first_(end("first", first)), descending_(detail::is_negative(step)) {
    const T stop = end("last", last);
    detail::require(step != 0, "Range", "step", step, "it must not be 0");
    detail::require(descending_ ? stop <= first_ : stop >= first_, "Range", "last", last,
                    descending_ ? "the range is empty: with a negative step it must not be above first"
                                : "the range is empty: with a positive step it must not be below first");
    const auto distance = static_cast<U>(descending_ ? U(first_) - U(stop) : U(stop) - U(first_));
    const auto stride = detail::magnitude(step);
    offsets_.last = stride == 1 ? distance : static_cast<U>(distance / stride);
    step_ = static_cast<U>(descending_ ? U{0} - static_cast<U>(stride) : static_cast<U>(stride));
  }

  /// One less than the number of values, which T itself may be too small for.
  KYBOS_INLINE U last_offset() const { return offsets_.last; }

  /// The value that many steps from first.
  KYBOS_INLINE T operator[](U offset) const {
    using Wrapping = std::common_type_t<U, unsigned>;
    const Wrapping value = Wrapping{static_cast<U>(first_)} + Wrapping{step_} * offset;
    return static_cast<T>(value);
  }

  /// The chance of a draw of x, which may be of any integer type.
  template <detail::Integer X>
  KYBOS_FUNCTION double pmf(X x) const {
    return spans(x) && above_least(x) % stride() == 0 ? 1 / size() : 0;
  }

  template <detail::Integer X>
  KYBOS_FUNCTION double logpmf(X x) const {
    return std::log(pmf(x));
  }

  /// The chance of a draw of at most x.
  template <detail::Integer X>
  KYBOS_FUNCTION double cdf(X x) const {
    if (spans(x)) return share_up_to(static_cast<U>(above_least(x) / stride()));
    return (detail::fits<T>(x) ? static_cast<T>(x) < ranked(0) : detail::is_negative(x)) ? 0 : 1;
  }

  /// The least value x with cdf(x) >= u; for u = 1, the largest.
  KYBOS_FUNCTION T quantile(double u) const {
    detail::probability_parameter("Range", "u", u);
    U low = u == 1 ? offsets_.last : 0;
    for (U high = offsets_.last; low < high;) {
      const auto middle = static_cast<U>(low + (high - low) / 2U);
      if (share_up_to(middle) >= u) {
        high = middle;
      } else {
        low = static_cast<U>(middle + 1U);
      }
    }
    return ranked(low);
  }

  KYBOS_INLINE int bits() const { return offsets_.bits(); }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    return (*this)[offsets_.sample(source)];
  }

  template <class Run>
  bool with_recipe(Run run) const {
    if constexpr (sizeof(T) == 8) {
      if (bits() == 128)
        return ~offsets_.last != 0 &&
               run(detail::WideRangeRecipe{static_cast<U>(first_), step_, offsets_.last + 1});
    }
    if constexpr (sizeof(T) <= 8) {
      return detail::has_narrow_span(offsets_.last) &&
             run(detail::RangeRecipe<U>{static_cast<U>(first_), step_,
                                        static_cast<detail::u32>(offsets_.last) + 1});
    } else {
      return false;
    }
  }

 private:
  template <class Given>
  KYBOS_INLINE static T end(const char* name, Given value) {
    detail::require(detail::fits<T>(value), "Range", name, value, "the range's type cannot hold it");
    return static_cast<T>(value);
  }

  KYBOS_INLINE double size() const { return static_cast<double>(offsets_.last) + 1; }
  KYBOS_INLINE double share_up_to(U rank) const { return (static_cast<double>(rank) + 1) / size(); }
  KYBOS_INLINE T ranked(U rank) const {
    return (*this)[descending_ ? static_cast<U>(offsets_.last - rank) : rank];
  }

  KYBOS_INLINE U stride() const {
    return offsets_.last == 0 ? U{1} : descending_ ? static_cast<U>(U{0} - step_) : step_;
  }

  template <class X>
  KYBOS_INLINE bool spans(X x) const {
    return detail::fits<T>(x) && ranked(0) <= static_cast<T>(x) && static_cast<T>(x) <= ranked(offsets_.last);
  }

  template <class X>
  KYBOS_INLINE U above_least(X x) const {
    return static_cast<U>(static_cast<U>(x) - static_cast<U>(ranked(0)));
  }

  T first_;
  bool descending_;
  U step_ = 1;  // in two's complement
  detail::Offsets<U> offsets_;
};

template <class First, class Last, class... Step>
Range(First, Last, Step...) -> Range<std::common_type_t<First, Last>>;

}  // namespace kybos
