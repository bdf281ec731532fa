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
  KYBOS_INLINE Range(First first, Last last, Step step = 1) : first_(end("first", first)) {
    const T stop = end("last", last);
    detail::require(step != 0, "Range", "step", step, "it must not be 0");
    const bool descending = detail::is_negative(step);
    detail::require(descending ? stop <= first_ : stop >= first_, "Range", "last", last,
                    descending ? "the range is empty: with a negative step it must not be above first"
                               : "the range is empty: with a positive step it must not be below first");
    const auto distance = static_cast<U>(descending ? U(first_) - U(stop) : U(stop) - U(first_));
    const auto stride = detail::magnitude(step);
    offsets_.last = stride == 1 ? distance : static_cast<U>(distance / stride);
    step_ = static_cast<U>(descending ? U{0} - static_cast<U>(stride) : static_cast<U>(stride));
  }

  /// One less than the number of values, which T itself may be too small for.
  KYBOS_INLINE U last_offset() const { return offsets_.last; }

  /// The value that many steps from first.
  KYBOS_INLINE T operator[](U offset) const {
    using Wrapping = std::common_type_t<U, unsigned>;
    return static_cast<T>(Wrapping{static_cast<U>(first_)} + Wrapping{step_} * offset);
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

  T first_;
  U step_ = 1;  // in two's complement
  detail::Offsets<U> offsets_;
};

template <class First, class Last, class... Step>
Range(First, Last, Step...) -> Range<std::common_type_t<First, Last>>;

}  // namespace kybos
