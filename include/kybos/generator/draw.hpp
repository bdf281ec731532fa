// The verbs for single draws. Given a StatefulRNG in place of a generator, a verb advances it and returns
// only its result.
#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/generator/detail/advance.hpp>

namespace kybos {
namespace detail {

KYBOS_ALLOW_HOST_TYPES
template <class R, class D>
KYBOS_INLINE auto draw_next(const char* call, R& rng, const D& distribution) {
  if constexpr (is_stateful<R>) {
    return Access::draw(rng, call, distribution);
  } else {
    RegisterCursor cursor(rng);
    return Next<typename D::result_type, std::remove_const_t<R>>{cursor.draw(call, distribution),
                                                                 cursor.generator()};
  }
}

template <class G, class D, Integer T>
KYBOS_INLINE G after_draws(const char* call, const G& rng, const D& distribution, const char* name, T count) {
  return advanced(call, rng, bit_count(count_parameter(call, name, count), draw_bits(call, distribution)));
}

}  // namespace detail

/// One draw, as {value, rng}.
KYBOS_ALLOW_HOST_TYPES
template <detail::Rng R, Distribution D>
[[nodiscard]] KYBOS_INLINE auto rand_next(R&& rng, const D& distribution) {
  return detail::draw_next("rand_next", rng, distribution);
}

/// Draw number `index` from here on, in constant time. It advances nothing. Draws of different distributions
/// at one position read the same bits, so use one distribution for each generator.
KYBOS_ALLOW_HOST_TYPES
template <detail::AnyRng R, Distribution D, detail::Integer Index>
[[nodiscard]] KYBOS_INLINE typename D::result_type rand_at(const R& rng, const D& distribution, Index index) {
  detail::RegisterCursor cursor(
      detail::after_draws("rand_at", detail::current(rng), distribution, "index", index));
  return cursor.draw("rand_at", distribution);
}

/// The generator after `count` draws, in constant time.
template <detail::Rng R, Distribution D, detail::Integer Count>
KYBOS_FUNCTION auto rand_skip(R&& rng, const D& distribution, Count count) {
  return detail::commit(rng,
                        detail::after_draws("rand_skip", detail::current(rng), distribution, "count", count));
}

/// A new family of streams, as {streams, rng}.
template <detail::Rng R>
[[nodiscard]] KYBOS_FUNCTION auto streams_next(R&& rng) {
  using G = decltype(detail::current(rng));
  const G start = detail::current(rng);
  const auto key = detail::draw_next("streams_next", start, detail::FreshKey<typename G::Core>{});
  return detail::commit(rng, key.rng, Streams<G>(key.value));
}

/// A new stream for a secondary particle, as {child, rng}.
template <detail::Rng R>
[[nodiscard]] KYBOS_FUNCTION auto spawn_next(R&& rng) {
  using G = decltype(detail::current(rng));
  return detail::draw_next("spawn_next", rng, detail::FreshStream<typename G::Core>{});
}

}  // namespace kybos
