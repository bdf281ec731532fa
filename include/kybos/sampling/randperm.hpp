// Random permutations and cycles of the indices 0 to n - 1.
#pragma once

#include <kybos/fill/allocate.hpp>
#include <kybos/sampling/detail/arrays.hpp>
#include <kybos/sampling/detail/other_forms.hpp>
#include <kybos/sampling/detail/stream_keys.hpp>

namespace kybos {
namespace detail {

/// Checks the destination too.
template <class Exec, class G, class Out>
KYBOS_FUNCTION G after_permutation(const Crew<Exec>& crew, const G& rng, const Out& out) {
  const G next = after_keys(crew.call(), rng, out.size());
  check_output(crew, out);
  check_index_type<typename Out::Item>(crew.call(), static_cast<u64>(out.size()));
  return next;
}

/// Returns the generator after the permutation.
template <class Exec, class G, class Out>
KYBOS_FUNCTION G write_permutation(Crew<Exec>& crew, const G& rng, const Segments& segments, const Out& out) {
  const G next = after_permutation(crew, rng, out);
  for_each_ordered(crew, StreamKeys<G>{rng}, segments, out.size(),
                   WriteIndex<ElementsIn<Out>>{out.elements()});
  return next;
}

/// Copies a permutation aside; or maps each of its indices to the one after it.
template <class Out, class T>
struct CloseCycle {
  Out out;
  T* order;
  bool copied;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (i64 i = first; i < last && !copied; ++i) order[i] = static_cast<T>(out[i]);
    for (i64 i = first; i < last && copied; ++i) {
      KOKKOS_IF_ON_HOST((if (i + 32 < last) __builtin_prefetch(&out[static_cast<i64>(order[i + 32])], 1);))
      out[static_cast<i64>(order[i])] = static_cast<ElementOf<Out>>(order[i + 1 < out.size() ? i + 1 : 0]);
    }
  }
};

/// The same from a leaf that holds the whole order.
template <class Out>
struct CloseLeaf {
  Out out;

  template <class Member>
  KYBOS_INLINE void operator()(const Member& team, const SortedLeaf& leaf, u64* /*spare*/) const {
    spread(team, static_cast<int>(leaf.count), [&](int j) {
      out[leaf.indices[j]] = static_cast<ElementOf<Out>>(leaf.indices[j + 1 < leaf.count ? j + 1 : 0]);
    });
  }
};

KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, class Out>
KYBOS_FUNCTION G write_cycle(Crew<Exec>& crew, const G& rng, const Out& out) {
  using T = std::conditional_t<sizeof(typename Out::Item) <= 4, u32, u64>;
  if constexpr (Tiled<Exec>) {
    if (out.size() <= tile_keys) {
      const G next = after_permutation(crew, rng, out);
      finish_segments(crew, StreamKeys<G>{rng}, {out.size()}, CloseLeaf<ElementsIn<Out>>{out.elements()});
      return next;
    }
  }
  const G next = write_permutation(crew, rng, {out.size()}, out);
  T* const order = crew.template take<T>(out.size());  // from what the permutation gave back
  crew.for_runs(crew.runs(out.size()), CloseCycle<ElementsIn<Out>, T>{out.elements(), order, false});
  crew.for_runs(crew.runs(out.size()), CloseCycle<ElementsIn<Out>, T>{out.elements(), order, true});
  return next;
}

template <Integer Index, class Exec, class G, Integer Size>
auto allocate_indices(const char* call, const Exec& exec, const G& rng, Size n) {
  static_cast<void>(after_keys(call, rng, checked_population(call, "n", n)));
  check_index_type<Index>(call, static_cast<u64>(n));
  return allocate<Index>(call, exec, n);
}

}  // namespace detail

/// Writes a uniform random permutation to an array of any integer type.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, detail::Rng R, detail::AnyArray Indices>
KYBOS_FUNCTION auto randperm_fill(const Exec& exec, R&& rng, Indices&& indices, const Scratch& scratch = {}) {
  KYBOS_CHECK_INDICES("randperm_fill", Exec, Indices);
  const auto out = detail::array_of(indices);
  detail::Crew crew("randperm_fill", exec, scratch);
  return detail::commit(rng, detail::write_permutation(crew, detail::current(rng), {out.size()}, out));
}

/// Writes a uniform random cycle: following indices[i] from any start visits every index.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, detail::Rng R, detail::AnyArray Indices>
KYBOS_FUNCTION auto randcycle_fill(const Exec& exec, R&& rng, Indices&& indices,
                                   const Scratch& scratch = {}) {
  KYBOS_CHECK_INDICES("randcycle_fill", Exec, Indices);
  const auto out = detail::array_of(indices);
  detail::Crew crew("randcycle_fill", exec, scratch);
  return detail::commit(rng, detail::write_cycle(crew, detail::current(rng), out));
}

KYBOS_OTHER_FORMS(randperm_fill, "generator, indices[, workspace]")
KYBOS_OTHER_FORMS(randcycle_fill, "generator, indices[, workspace]")

/// A permutation in a new View, as {view, rng}.
template <detail::Integer Index = std::int64_t, detail::Allocator Exec, detail::Rng R, detail::Integer Size>
[[nodiscard]] auto randperm_next(const Exec& exec, R&& rng, Size n, const Scratch& scratch = {}) {
  const auto view = detail::allocate_indices<Index>("randperm_next", exec, detail::current(rng), n);
  return detail::commit(rng, randperm_fill(exec, detail::current(rng), view, scratch), view);
}

template <detail::Integer Index = std::int64_t, detail::Rng R, detail::Integer Size>
[[nodiscard]] auto randperm_next(R&& rng, Size n, const Scratch& scratch = {}) {
  return randperm_next<Index>(detail::FencedFor<>().exec, rng, n, scratch);
}

/// A cycle in a new View, as {view, rng}.
template <detail::Integer Index = std::int64_t, detail::Allocator Exec, detail::Rng R, detail::Integer Size>
[[nodiscard]] auto randcycle_next(const Exec& exec, R&& rng, Size n, const Scratch& scratch = {}) {
  const auto view = detail::allocate_indices<Index>("randcycle_next", exec, detail::current(rng), n);
  return detail::commit(rng, randcycle_fill(exec, detail::current(rng), view, scratch), view);
}

template <detail::Integer Index = std::int64_t, detail::Rng R, detail::Integer Size>
[[nodiscard]] auto randcycle_next(R&& rng, Size n, const Scratch& scratch = {}) {
  return randcycle_next<Index>(detail::FencedFor<>().exec, rng, n, scratch);
}

KYBOS_EXPLAIN(randperm_next, "generator, n[, workspace]")
KYBOS_EXPLAIN(randcycle_next, "generator, n[, workspace]")

}  // namespace kybos
