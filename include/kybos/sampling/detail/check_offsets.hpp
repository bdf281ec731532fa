#pragma once

#include <kybos/sampling/detail/arrays.hpp>
#include <kybos/sampling/detail/segments.hpp>

namespace kybos::detail {

/// A list of integers, such as offsets or ids.
template <class A>
concept IntegerList = Integer<typename A::Item> && requires(const A& array) { Naturals(array.elements()); };

#define KYBOS_CHECK_LIST(call, Exec, Type, what)                                    \
  static_assert(detail::IntegerList<detail::ArrayOf<Type>>,                         \
                "kybos::" call ": " what " must be integers, in a View of rank 1"); \
  KYBOS_CHECK_REACH(call, Exec, detail::ArrayOf<Type>, what)

template <class T>
struct OffsetSurvey {
  FirstBad<T> bad;
  i64 longest = 0;

  KYBOS_INLINE void join(const OffsetSurvey& other) {
    bad.join(other.bad);
    longest = larger(longest, other.longest);
  }

  KYBOS_FUNCTION void check(const char* call, i64 segments) const {
    if (!bad.found()) return;
    fail_at(call, "offsets", bad.index, bad.value,
            bad.index == 0 && bad.value != 0 ? "the first offset must be 0"
            : bad.index == segments          ? "the last offset must be the number of elements"
                                             : "offsets must never fall, or pass the number of elements");
  }
};

template <class T>
struct SurveyOffsets {
  Elements<T, 1> offsets;
  i64 size;

  KYBOS_FUNCTION OffsetSurvey<std::remove_const_t<T>> operator()(i64 first, i64 last) const {
    i64 longest = 0;
    for (i64 s = first; s < last; ++s) {
      const auto offset = static_cast<i64>(offsets[s]);
      const i64 before = s > 0 ? static_cast<i64>(offsets[s - 1]) : 0;
      const i64 low = s + 1 == offsets.size() ? size : larger<i64>(before, 0);
      if (!fits<i64>(offsets[s]) || offset < low || offset > (s > 0 ? size : 0)) return {{s, offsets[s]}};
      longest = larger(longest, offset - larger<i64>(before, 0));
    }
    return {{}, longest};
  }
};

/// The segments of `size` elements, from offsets that rise from 0 to that size.
template <class Exec, class A>
KYBOS_FUNCTION Segments checked_segments(const Crew<Exec>& crew, const A& offsets, i64 size) {
  using T = typename A::Element;
  check_input(crew, offsets);
  const i64 count = offsets.size() - 1;
  if (count < 0 && size > 0) fail(crew.call(), "there are elements, but no offsets");
  if (count < 0) return {0, 0, 0};
  const auto survey = crew.template reduce<OffsetSurvey<typename A::Item>>(
      crew.runs(offsets.size()), SurveyOffsets<T>{offsets.elements(), size});
  survey.check(crew.call(), count);
  return {size, survey.longest, count, Naturals(offsets.elements())};
}

}  // namespace kybos::detail
