// The arrays of a call that moves rows between ranks.
#pragma once

#include <kybos/mpi/detail/call.hpp>
#include <kybos/mpi/detail/cargo.hpp>

#include <array>
#include <tuple>

namespace kybos::detail {

template <class T>
inline constexpr bool is_tuple = false;

template <class... T>
inline constexpr bool is_tuple<std::tuple<T...>> = true;

/// One array, or a tuple of them.
template <class T>
concept RowList = AnyArray<T> || is_tuple<std::remove_cvref_t<T>>;

/// A tuple of references to those of the arguments that are arrays, or to a tuple's.
template <class... Args>
auto arrays_among(Args&... args) {
  const auto pick = []<class Arg>([[maybe_unused]] Arg& arg) {
    if constexpr (is_tuple<std::remove_const_t<Arg>>) {
      return std::apply([](auto&... each) { return std::tie(each...); }, arg);
    } else if constexpr (AnyArray<Arg&>) {
      return std::tie(arg);
    } else {
      return std::tuple();
    }
  };
  return std::tuple_cat(pick(args)...);
}

template <class T, class... Args>
T option_among(T otherwise, const Args&... args) {
  ((otherwise = choice_among<T>(otherwise, args)), ...);
  return otherwise;
}

template <class Exec, class Sources, class Destinations>
inline constexpr bool can_move_between = false;

template <class Exec, class... From, class... To>
  requires(sizeof...(From) == sizeof...(To) && sizeof...(To) > 0)
inline constexpr bool can_move_between<Exec, std::tuple<From&...>, std::tuple<To&...>> =
    ((moves_rows<Exec, To&> && may_reach<Exec, typename ArrayOf<From>::memory_space>() &&
      std::is_same_v<typename ArrayOf<From>::Item, typename ArrayOf<To>::Item>) &&
     ...);

#define KYBOS_CHECK_ROW_LISTS(call, Exec, sources, destinations)                                \
  static_assert(detail::can_move_between<Exec, decltype(detail::arrays_among(sources)),         \
                                         decltype(detail::arrays_among(destinations))>,         \
                "kybos::" call                                                                  \
                ": each source needs a destination that is a View of its element type and not " \
                "const, all in memory that the execution space can access")

template <class... From, class... To>
bool any_overlap(const RowArguments<From...>& sources, const RowArguments<To...>& destinations) {
  if constexpr (sizeof...(From) == 0) {
    return false;
  } else {
    return destinations.overlaps(sources.array) || any_overlap(sources.rest, destinations);
  }
}

/// Checks the arrays, and returns work(split, source cargo, destination cargo, whether they overlap).
template <class Exec, class... From, class... To, class Work>
auto with_cargoes(Group& group, const Crew<Exec>& crew, const std::tuple<From&...>& from,
                  const std::tuple<To&...>& to, const Work& work) {
  const auto sources =
      std::apply([&](auto&... each) { return RowArguments<const From...>(crew.call(), each...); }, from);
  const auto destinations =
      std::apply([&](auto&... each) { return RowArguments<To...>(crew.call(), each...); }, to);
  sources.check(crew, false);
  destinations.check(crew);
  const auto source = row_cargo(sources);
  const auto sink = row_cargo(destinations);
  const auto with_shapes = [](Side side, const auto& arrays) {  // which tell 2 x 3 from 3 x 2
    std::apply(
        [&](const auto&... each) {
          ((side.widths = mixed(side.widths, hash_of_other_extents(each, 3))), ...);
        },
        arrays);
    return side;
  };
  return work(Split(group, with_shapes(side_of(source), from), with_shapes(side_of(sink), to)), source, sink,
              any_overlap(sources, destinations));
}

/// A View or a container that a call can replace by a new one.
template <class A>
concept Replaceable =
    std::is_lvalue_reference_v<A> && !std::is_const_v<std::remove_reference_t<A>> &&
    (requires(A array) { array.resize(1); } ||
     (Kokkos::is_view_v<std::remove_cvref_t<A>> && std::remove_cvref_t<A>::rank_dynamic() > 0 &&
      !std::remove_cvref_t<A>::memory_traits::is_unmanaged &&
      !std::is_same_v<typename std::remove_cvref_t<A>::array_layout, Kokkos::LayoutStride>));

#define KYBOS_CHECK_REPLACEABLE(call, First, More)                                                   \
  static_assert(                                                                                     \
      detail::Replaceable<First> && ((!detail::AnyArray<More> || detail::Replaceable<More>) && ...), \
      "kybos::" call                                                                                 \
      ": to be replaced, each array must be a variable that is not const, and a managed View with "  \
      "a first extent that is chosen at run time; for an OffsetView or a DynRankView, use the _fill form")

/// A new array like an old one. An empty View takes its other extents from the rank `model`, unless that is
/// -1.
template <class Exec, class A>
A like_but_rows(Group& group, const Exec& exec, const A& old, i64 rows, i64 model) {
  if constexpr (AnyView<A>) {
    std::array<std::size_t, A::rank_dynamic()> extents{};
    for (unsigned r = 0; r < extents.size(); ++r) extents[r] = old.extent(r);
    if (extents.size() > 1 && model >= 0) {
      const auto others = group.broadcast(extents, model);
      if (old.extent(0) == 0) extents = others;
    }
    extents[0] = static_cast<std::size_t>(rows);
    const std::string label = old.is_allocated() ? old.label() : std::string("kybos::") + group.call();
    const auto made = [&](auto... each) {
      if constexpr (Instance<Exec>) {
        return A(Kokkos::view_alloc(exec, label, Kokkos::WithoutInitializing), each...);
      } else {
        return A(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), each...);
      }
    };
    const A view = std::apply(made, extents);
    if constexpr (std::is_same_v<typename A::memory_space, Kokkos::HostSpace>)
      prefer_huge_pages(view.data(), view.span() * sizeof(typename A::value_type));
    return view;
  } else {
    return A(static_cast<std::size_t>(rows));
  }
}

/// Makes new arrays of rows_for(total) rows, and runs work(new arrays). If that succeeds on all ranks, they
/// replace the old ones.
template <class Exec, class... A, class RowsFor, class Work>
auto replacing(Group& group, const Crew<Exec>& crew, std::tuple<A&...> old, const RowsFor& rows_for,
               const Work& work) {
  const i64 count = [&](const auto& first) {
    return static_cast<i64>(rows_of(first, array_of(first)).count());
  }(std::get<0>(old));
  const Group::Tally all = group.agree({count, static_cast<double>(count > 0 ? group.rank() : -1)});
  const i64 rows = rows_for(all.sum);
  const auto model = static_cast<i64>(all.largest);
  auto fresh = std::apply(
      [&](const auto&... each) {
        return std::tuple<A...>{like_but_rows(group, crew.exec(), each, rows, model)...};
      },
      old);
  const auto result = work(arrays_among(fresh));
  wait_for(crew);
  group.agree();
  group.close();
  old = std::move(fresh);
  return result;
}

}  // namespace kybos::detail
