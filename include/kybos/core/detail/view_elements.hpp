#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/core/detail/shape.hpp>

namespace kybos::detail {

/// A View's rank where its type fixes that, else -1.
template <class V>
inline constexpr int static_rank = -1;

template <class V>
  requires requires { typename std::integral_constant<int, static_cast<int>(V::rank())>; }
inline constexpr int static_rank<V> = static_cast<int>(V::rank());

template <AnyView V>
using ElementsOf = Elements < typename V::value_type,
      static_rank<V><0 ? max_rank : larger(static_rank<V>, 1)>;

template <AnyView V>
KYBOS_INLINE ElementsOf<V> elements_of(const V& view) {
  ElementsOf<V> elements{view.data(), {}};
  if constexpr (static_rank<V> != 0) {
    for (unsigned r = 0; r < static_cast<unsigned>(view.rank()); ++r) {
      elements.shape.append(static_cast<i64>(view.extent(r)), static_cast<i64>(view.stride(r)));
    }
  }
  if (static_rank<V> < 0 && view.size() == 0)
    elements.shape.append(0, 1);  // a DynRankView that was never given a rank
  return elements;
}

}  // namespace kybos::detail
