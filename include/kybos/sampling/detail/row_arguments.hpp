// The last arguments of a call that moves rows: one or more arrays, and perhaps its scratch.
#pragma once

#include <kybos/sampling/detail/options.hpp>
#include <kybos/sampling/detail/rows.hpp>
#include <kybos/sampling/detail/shared_elements.hpp>

namespace kybos::detail {

template <class Exec, class T>
constexpr bool can_move_rows() {
  if constexpr (AnyArray<T>) {
    return (AnyView<std::remove_cvref_t<T>> || std::is_same_v<Exec, CallingThread>) &&
           !std::is_const_v<typename ArrayOf<T>::Element> &&
           may_reach<Exec, typename ArrayOf<T>::memory_space>();
  } else {
    return ScratchArgument<T>;
  }
}

template <class Exec, class T>
inline constexpr bool moves_rows = can_move_rows<Exec, T>();

#define KYBOS_CHECK_ROWS(call, Exec, First, More) \
  KYBOS_CHECK_DESTINATION(call, Exec, First);     \
  static_assert(                                  \
      (detail::moves_rows<Exec, More> && ...),    \
      "kybos::" call                              \
      ": each array must be a View that is not const, in memory that the execution space can access")

/// The arrays, as a list. This is its end.
template <class... Rest>
struct RowArguments {
  template <class... Scratches>
  KYBOS_INLINE explicit RowArguments(const char* /*call*/, Scratches&... /*scratch*/) {}

  template <class Exec>
  KYBOS_INLINE void check(const Crew<Exec>& /*crew*/, bool /*written*/) const {}

  template <class Other>
  KYBOS_INLINE bool overlaps(const Other& /*other*/) const {
    return false;
  }

  template <class Work, class... Each>
  KYBOS_INLINE void apply(const Work& work, const Each&... each) const {
    work(each...);
  }
};

template <AnyArray First, class... Rest>
struct RowArguments<First, Rest...> {
  const ArrayOf<First> array;
  const decltype(rows_of(std::declval<First&>(), array)) rows;
  const RowArguments<Rest...> rest;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION RowArguments(const char* call, First& first, Rest&... more)
      : array(array_of(apart(call, first, more...))), rows(rows_of(first, array)), rest(call, more...) {}

  KYBOS_INLINE i64 count() const { return rows.count(); }

  template <class Exec>
  KYBOS_FUNCTION void check(const Crew<Exec>& crew, bool written = true) const {
    written ? check_output(crew, array) : check_input(crew, array);
    if constexpr (requires { rest.count(); }) {
      require(rest.count() == count(), crew.call(), "an array's number of rows", rest.count(),
              "all the arrays must have as many as the first");
    }
    if (written && rest.overlaps(array)) fail(crew.call(), "two of the arrays overlap");
    rest.check(crew, written);
  }

  template <class Other>
  KYBOS_FUNCTION bool overlaps(const Other& other) const {
    return overlap(array.elements(), other.elements()) || rest.overlaps(other);
  }

  /// Calls work(the rows of each array).
  template <class Work, class... Each>
  KYBOS_FUNCTION void apply(const Work& work, const Each&... each) const {
    rest.apply(work, each..., rows);
  }

 private:
  KYBOS_FUNCTION static First& apart([[maybe_unused]] const char* call, First& first, Rest&... more) {
    (check_not_shared(call, first, more, "two of the arrays overlap"), ...);
    return first;  // NOLINT(*-return-const-ref-from-parameter): it is the caller's argument
  }
};

template <class Exec, class Keys>
struct OrderRows {
  Crew<Exec>& crew;
  Keys keys;
  Segments segments;

  KYBOS_INLINE OrderRows(Crew<Exec>& workers, const Keys& given, const Segments& parts)
      : crew(workers), keys(given), segments(parts) {}

  template <class... Each>
  KYBOS_INLINE void operator()(const Each&... each) const {
    order_rows(crew, keys, segments, each...);
  }
};

}  // namespace kybos::detail
