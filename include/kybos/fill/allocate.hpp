// The allocating form of rand_next: a new View with the given extents, as {view, rng}.
#pragma once

#include <kybos/fill/rand_fill.hpp>

#include <limits>

namespace kybos {
namespace detail {

template <class T, std::size_t Rank>
struct Pointers {
  using type = typename Pointers<T, Rank - 1>::type*;
};

template <class T>
struct Pointers<T, 0> {
  using type = T;
};

template <Instance Exec, class G, class D, Integer... Extents>
auto allocate_for_draws(const Exec& exec, const G& rng, const D& distribution, Extents... extents) {
  static_assert(sizeof...(Extents) <= max_rank, "kybos::rand_next: a View has at most 8 dimensions");
  using T = typename D::result_type;
  constexpr u64 limit = u64{std::numeric_limits<i64>::max()} / sizeof(T);
  u64 size = 1;
  bool empty = false;
  const auto checked = [&](auto extent) {
    const auto length = count_parameter("rand_next", "an extent", extent);
    require(length <= limit / size, "rand_next", "an extent", extent, "the View would pass 2^63 bytes");
    empty = empty || length == 0;
    size *= larger(static_cast<u64>(length), u64{1});
  };
  (checked(extents), ...);
  static_cast<void>(
      advanced("rand_next", rng, bit_count(empty ? 0 : size, draw_bits("rand_next", distribution))));

  using View = Kokkos::View<typename Pointers<T, sizeof...(Extents)>::type, Exec>;
  const std::string label = "kybos::rand_next";
  if constexpr (std::is_trivially_copyable_v<T>) {
    return View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label),
                static_cast<std::size_t>(extents)...);
  } else {
    return View(Kokkos::view_alloc(exec, label), static_cast<std::size_t>(extents)...);
  }
}

}  // namespace detail

/// In the instance's memory space. It does not fence.
template <detail::Instance Exec, detail::Rng R, Distribution D, detail::Integer Extent,
          detail::Integer... More>
[[nodiscard]] auto rand_next(const Exec& exec, R&& rng, const D& distribution, Extent extent, More... more) {
  const auto view = detail::allocate_for_draws(exec, detail::current(rng), distribution, extent, more...);
  return detail::commit(rng, rand_fill(exec, detail::current(rng), distribution, view), view);
}

/// On the default execution space, with the fences of rand_fill.
template <detail::Rng R, Distribution D, detail::Integer Extent, detail::Integer... More>
[[nodiscard]] auto rand_next(R&& rng, const D& distribution, Extent extent, More... more) {
  const auto view = detail::allocate_for_draws(Kokkos::DefaultExecutionSpace(), detail::current(rng),
                                               distribution, extent, more...);
  return detail::commit(rng, rand_fill(detail::current(rng), distribution, view), view);
}

/// In host memory, filled by the calling thread.
template <detail::Rng R, Distribution D, detail::Integer Extent, detail::Integer... More>
[[nodiscard]] auto rand_next(CallingThread thread, R&& rng, const D& distribution, Extent extent,
                             More... more) {
  const Kokkos::DefaultHostExecutionSpace host;
  const auto view = detail::allocate_for_draws(host, detail::current(rng), distribution, extent, more...);
  if constexpr (!std::is_trivially_copyable_v<typename D::result_type>) host.fence(detail::fill_label);
  return detail::commit(rng, rand_fill(thread, detail::current(rng), distribution, view), view);
}

}  // namespace kybos
