// One form for the populations that users pass: items with a size() and an operator[], as a Pick holds them.
#pragma once

#include <kybos/distribution/pick.hpp>
#include <kybos/sampling/detail/arrays.hpp>

namespace kybos::detail {

/// A Range, a Grid or a Pick.
template <class D>
concept Indexed = Distribution<D> && requires(const D& d) { d[d.last_offset()]; };

template <class D>
struct IndexedItems {
  using Item = typename D::result_type;
  using memory_space = typename SpaceOf<D>::type;
  D distribution;

  /// All of a 128-bit type counts as one less.
  KYBOS_INLINE u128 size() const {
    const u128 last = distribution.last_offset();
    return larger(last, last + 1);
  }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE Item operator[](i64 i) const {
    return distribution[static_cast<decltype(distribution.last_offset())>(i)];
  }

  KYBOS_INLINE const auto& elements() const
    requires requires { distribution.items().elements(); }
  {
    return distribution.items().elements();
  }
};

/// A standard range that can be indexed where it is.
template <class Iterator>
struct IteratorItems {
  using Item = std::iter_value_t<Iterator>;
  using memory_space = Kokkos::HostSpace;
  Iterator begin;
  i64 count;

  KYBOS_INLINE i64 size() const { return count; }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE Item operator[](i64 i) const {
    return begin[static_cast<std::iter_difference_t<Iterator>>(i)];
  }
};

template <class P>
concept Text = requires { typename P::traits_type; } ||
               (Character<std::remove_cv_t<std::remove_pointer_t<std::decay_t<P>>>> && !Character<P>);

template <class P>
concept AnyPopulation =
    AnyArray<P> || std::ranges::input_range<P> || Indexed<std::remove_cvref_t<P>> ||
    Text<std::remove_cvref_t<P>> || requires { typename std::tuple_size<std::remove_cvref_t<P>>::type; };

template <class P>
auto standard_population(P& range) {
  using Plain = std::remove_cv_t<P>;
  if constexpr (Text<Plain> || !std::ranges::input_range<P> || requires { typename Plain::hasher; }) {
    return typename ItemsFor<Plain>::type(range);
  } else if constexpr (std::ranges::contiguous_range<P>) {
    return array_of(range);
  } else if constexpr (std::ranges::random_access_range<P> && std::ranges::sized_range<P>) {
    return IteratorItems<std::ranges::iterator_t<P>>{std::ranges::begin(range),
                                                     static_cast<i64>(std::ranges::size(range))};
  } else {
    static_assert(!std::is_same_v<std::ranges::sentinel_t<P>, std::unreachable_sentinel_t>,
                  "kybos: a population must be finite");
    using Item = typename Assignable<std::ranges::range_value_t<P>>::type;
    std::vector<Item> items;
    // NOLINTNEXTLINE(*-inefficient-vector-operation): the range may not know its size
    for (auto&& item : range) items.emplace_back(static_cast<decltype(item)>(item));
    return HostItems<Item>(std::move(items));
  }
}

KYBOS_ALLOW_HOST_TYPES
template <class P>
KYBOS_FUNCTION auto population_of(P& population) {
  using Plain = std::remove_cv_t<P>;
  if constexpr (Indexed<Plain>) {
    return IndexedItems<Plain>{population};
  } else if constexpr (std::is_array_v<Plain> && Text<Plain>) {
    return FixedItems<std::remove_extent_t<Plain>, std::extent_v<Plain>>(population);
  } else if constexpr (AnyView<Plain> || FixedArray<Plain>) {
    return array_of(population);
  } else {
    return standard_population(population);
  }
}

template <class P>
using PopulationOf = decltype(population_of(std::declval<P&>()));

/// The distribution of one draw from a population that is not empty.
KYBOS_ALLOW_HOST_TYPES
template <class Items>
KYBOS_FUNCTION auto pick_from(const Items& items) {
  if constexpr (requires { items.distribution; }) {
    return items.distribution;
  } else {
    return Pick<Items>(items);
  }
}

}  // namespace kybos::detail
