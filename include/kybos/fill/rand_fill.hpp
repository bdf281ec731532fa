// rand_fill: draw i goes to logical element i, counted with the last index running fastest. It returns the
// next generator, or advances a StatefulRNG. Vectors also go to the rows of an array of their components.
#pragma once

#include <kybos/core/detail/view_elements.hpp>
#include <kybos/fill/detail/checks.hpp>
#include <kybos/fill/detail/launch.hpp>
#include <kybos/generator/draw.hpp>

#include <iterator>

namespace kybos {

class Block;

namespace detail {

/// `start` is a generator or an Excerpt. Returns the next generator.
KYBOS_ALLOW_HOST_TYPES
template <class Space, class Exec, class G, class D, class Element, int Rank>
KYBOS_INLINE auto fill_from(const Exec& exec, const G& start, const D& distribution,
                            const Elements<Element, Rank>& out, [[maybe_unused]] i64 last_extent) {
  constexpr bool by_rows = FillsRowsOf<D, Element>;
  i64 length = 1;
  if constexpr (by_rows) {
    length = checked_row_length(distribution, last_extent);
  } else {
    check_element_type<D, Element>();
  }
  check_spaces<Exec, D, Space>();
  const auto next = check_fill("rand_fill", start, distribution, out, length);
  using AllDraws = Draws<G, D>;
  if constexpr (by_rows) {
    if (out.size() > 0)
      launch_fill(exec, AllDraws{start, distribution}, VectorRows<Element, Rank>(out, length));
  } else if constexpr (std::is_same_v<Element,
                                      typename D::result_type>) {  // else only the static_assert speaks
    if (out.size() > 0) launch_fill(exec, AllDraws{start, distribution}, out);
  }
  if constexpr (Team<Exec>) exec.team_barrier();
  return next;
}

KYBOS_ALLOW_HOST_TYPES
template <class Space, class Exec, class R, class D, class Out>
KYBOS_FUNCTION auto fill(const Exec& exec, R& rng, const D& distribution, const Out& out, i64 last_extent) {
  return commit(rng, fill_from<Space>(exec, current(rng), distribution, out, last_extent));
}

template <class V>
KYBOS_INLINE i64 last_extent_of(const V& view) {
  const auto rank = static_cast<unsigned>(view.rank());
  return rank == 0 ? 1 : static_cast<i64>(view.extent(rank - 1));
}

KYBOS_ALLOW_HOST_TYPES
template <class Exec, class R, class D, class V>
KYBOS_FUNCTION auto fill_view(const Exec& exec, R& rng, const D& distribution, const V& view) {
  return fill<typename V::memory_space>(exec, rng, distribution, elements_of(view), last_extent_of(view));
}

template <class R, class D, class V, class... Place>
auto fill_with_fences(R& rng, const D& distribution, const V& view, const Place&... place) {
  Kokkos::fence(fill_label);
  const typename V::execution_space exec;
  const auto next = rand_fill(exec, current(rng), distribution, view, place...);
  exec.fence(fill_label);
  return commit(rng, next);
}

template <class R, class D, class Destination>
KYBOS_FUNCTION constexpr void explain_fill() {
  static_assert(AnyRng<R>,
                "kybos::rand_fill: the arguments are (exec, generator, distribution, destination)");
  static_assert(
      Rng<R> || !AnyRng<R>,
      "kybos::rand_fill: a const StatefulRNG cannot advance; in a kernel, make one from streams(id)");
  static_assert(Distribution<D>,
                "kybos::rand_fill: the distribution must have a result_type, bits() and sample()");
  static_assert(AnyView<Destination> || !Rng<R> || !Distribution<D>,
                "kybos::rand_fill: the destination must be a View; for an array or a container, pass "
                "kybos::serial first");
}

template <class C>
concept Container = !AnyView<std::remove_cvref_t<C>> && !std::is_array_v<std::remove_reference_t<C>> &&
                    requires(C& container) { std::distance(container.begin(), container.end()); };

}  // namespace detail

/// On an execution space instance. It does not fence.
template <detail::Instance Exec, detail::Rng R, Distribution D, detail::AnyView V>
auto rand_fill(const Exec& exec, R&& rng, const D& distribution, const V& view) {
  return detail::fill_view(exec, rng, distribution, view);
}

/// On the View's own execution space. Like Kokkos::fill_random, it fences everything before and that space
/// after.
template <detail::Rng R, Distribution D, detail::AnyView V>
auto rand_fill(R&& rng, const D& distribution, const V& view) {
  return detail::fill_with_fences(rng, distribution, view);
}

/// By a team, whose threads all pass the same generator and share the work. It ends in a team barrier.
template <detail::Team Member, detail::Rng R, Distribution D, detail::AnyView V>
KYBOS_FUNCTION auto rand_fill(const Member& team, R&& rng, const D& distribution, const V& view) {
  return detail::fill_view(team, rng, distribution, view);
}

/// By the calling thread alone, on the host or in a kernel.
template <detail::Rng R, Distribution D, detail::AnyView V>
KYBOS_FUNCTION auto rand_fill(CallingThread thread, R&& rng, const D& distribution, const V& view) {
  return detail::fill_view(thread, rng, distribution, view);
}

template <detail::Rng R, Distribution D, class T, std::size_t N>
KYBOS_FUNCTION auto rand_fill(CallingThread thread, R&& rng, const D& distribution, T (&array)[N]) {
  using Element = std::remove_all_extents_t<T>;
  const auto elements = detail::elements_of(reinterpret_cast<Element*>(&array),
                                            detail::i64{sizeof(T[N])} / detail::i64{sizeof(Element)});
  return detail::fill<Kokkos::AnonymousSpace>(thread, rng, distribution, elements,
                                              std::extent_v<T[N], std::rank_v<T>>);
}

template <detail::Rng R, Distribution D, class T, std::size_t N>
KYBOS_FUNCTION auto rand_fill(CallingThread thread, R&& rng, const D& distribution,
                              Kokkos::Array<T, N>& array) {
  return detail::fill<Kokkos::AnonymousSpace>(thread, rng, distribution,
                                              detail::elements_of(array.data(), detail::i64{N}), N);
}

/// On the host, the calling thread also fills a standard container or a std::span.
template <detail::Rng R, Distribution D, detail::Container C>
auto rand_fill(CallingThread thread, R&& rng, const D& distribution, C&& container) {
  using Iterator = decltype(container.begin());
  const detail::i64 size = std::distance(container.begin(), container.end());
  if constexpr (std::contiguous_iterator<Iterator>) {
    return detail::fill<Kokkos::HostSpace>(
        thread, rng, distribution, detail::elements_of(std::to_address(container.begin()), size), size);
  } else {
    using Element = std::iter_value_t<Iterator>;
    constexpr bool writable = std::is_assignable_v<std::iter_reference_t<Iterator>, Element>;
    detail::check_element_type<D, std::conditional_t<writable, Element, const Element>>();
    detail::check_spaces<CallingThread, D, Kokkos::HostSpace>();
    if (size > 0) detail::check_drawable(distribution);
    const auto next = detail::after_draws("rand_fill", detail::current(rng), distribution, "size", size);
    [&]() noexcept {
      StatefulRNG cursor(detail::current(rng));
      for (auto&& element : container) element = cursor(distribution);
    }();
    return detail::commit(rng, next);
  }
}

/// These two only explain calls that none of the above take.
template <class R, class D, class Destination>
  requires(!detail::Rng<R> || !Distribution<D> || !detail::AnyView<Destination>)
KYBOS_FUNCTION auto rand_fill(R&& /*rng*/, const D& /*distribution*/, const Destination& /*destination*/) {
  detail::explain_fill<R, D, Destination>();
}

template <class Exec, class R, class D, class Destination>
  requires(!std::is_same_v<Destination, Block> &&
           (!detail::Rng<R> || !Distribution<D> ||
            !(detail::AnyView<Destination> || std::is_same_v<Exec, CallingThread>)))
KYBOS_FUNCTION auto rand_fill(const Exec& /*exec*/, R&& /*rng*/, const D& /*distribution*/,
                              const Destination& /*destination*/) {
  detail::explain_fill<R, D, Destination>();
}

}  // namespace kybos
