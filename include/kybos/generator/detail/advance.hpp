// How one verb serves both kinds of generator. It starts from current(rng) and returns commit(rng, ...): for
// an immutable generator that is the next one, while a StatefulRNG is advanced instead.
#pragma once

#include <kybos/generator/generator.hpp>
#include <kybos/generator/stateful_rng.hpp>

namespace kybos::detail {

template <class T>
inline constexpr bool is_stateful = false;

template <class G>
inline constexpr bool is_stateful<StatefulRNG<G>> = true;

/// A generator or a StatefulRNG, however it is passed.
template <class R>
concept AnyRng = is_generator<std::remove_cvref_t<R>> || is_stateful<std::remove_cvref_t<R>>;

/// One that a verb can advance: a const StatefulRNG, such as a lambda's capture, is not.
template <class R>
concept Rng = is_generator<std::remove_cvref_t<R>> || is_stateful<std::remove_reference_t<R>>;

template <class Core>
KYBOS_INLINE Generator<Core> current(const Generator<Core>& rng) {
  return rng;
}

template <class G>
KYBOS_INLINE G current(const StatefulRNG<G>& rng) {
  return rng.generator();
}

template <class Core>
KYBOS_INLINE Generator<Core> commit(const Generator<Core>& /*rng*/, const Generator<Core>& next) {
  return next;
}

template <class G>
KYBOS_INLINE void commit(StatefulRNG<G>& rng, const G& next) {
  rng.reset(next);
}

KYBOS_ALLOW_HOST_TYPES
template <class Core, class T>
KYBOS_INLINE Next<T, Generator<Core>> commit(const Generator<Core>& /*rng*/, const Generator<Core>& next,
                                             T value) {
  return {static_cast<T&&>(value), next};
}

KYBOS_ALLOW_HOST_TYPES
template <class G, class T>
KYBOS_INLINE T commit(StatefulRNG<G>& rng, const G& next, T value) {
  rng.reset(next);
  return value;
}

}  // namespace kybos::detail
