// The two overloads that each call has besides its own: one without an execution space, and one that explains
// arguments that do not fit.
#pragma once

#include <kybos/sampling/detail/arrays.hpp>
#include <kybos/sampling/log_weights.hpp>

namespace kybos::detail {

/// Fences as Kokkos::fill_random does: everything when it is made, and its execution space when it ends.
template <class Exec>
struct Fenced {
  Exec exec;

  Fenced() { Kokkos::fence(sampling_label()); }
  Fenced(const Fenced&) = delete;
  Fenced& operator=(const Fenced&) = delete;
  ~Fenced() { exec.fence(sampling_label()); }
};

/// The execution space that goes with an argument's data, or else Exec.
template <class Exec, class Arg>
auto space_of() {
  if constexpr (is_log_weights<Arg>) {
    return space_of<Exec, std::remove_cvref_t<decltype(Arg::values)>>();
  } else if constexpr (AnyView<Arg>) {
    return std::type_identity<typename Arg::execution_space>();
  } else if constexpr (FixedArray<Arg> || std::ranges::range<Arg&>) {
    return std::type_identity<Kokkos::DefaultHostExecutionSpace>();
  } else if constexpr (OneOf<typename SpaceOf<Arg>::type, Kokkos::AnonymousSpace, CallerSpace>) {
    return std::type_identity<Exec>();
  } else {
    return std::type_identity<typename Arg::memory_space::execution_space>();
  }
}

/// That of the last argument that has data.
template <class Exec, class... Args>
struct SpaceFor {
  using type = Exec;
};

template <class Exec, class Arg, class... Rest>
struct SpaceFor<Exec, Arg, Rest...>
    : SpaceFor<typename decltype(space_of<Exec, std::remove_cvref_t<Arg>>())::type, Rest...> {};

template <class... Args>
using FencedFor = Fenced<typename SpaceFor<Kokkos::DefaultExecutionSpace, Args...>::type>;

/// It takes any argument, but by a conversion, so that every other overload is preferred.
struct Anything {
  Anything() = default;

  template <class T>
  KYBOS_INLINE Anything(const T& /*argument*/) {}  // NOLINT(*-explicit-*)
};

#define KYBOS_EXPLAIN(call, arguments)                                                          \
  template <class Never = void>                                                                 \
  KYBOS_FUNCTION auto call(detail::Anything, detail::Anything = {}, detail::Anything = {},      \
                           detail::Anything = {}, detail::Anything = {}, detail::Anything = {}, \
                           detail::Anything = {}, detail::Anything = {}) {                      \
    static_assert(!std::is_same_v<Never, Never>,                                                \
                  "kybos::" #call ": the arguments are ([exec,] " arguments ")");               \
  }

/// Anything after the text of the arguments precedes the type of the first overload. That leaves a
/// communicator, which is no class, to the call of the same name in kybos::mpi.
#define KYBOS_OTHER_FORMS(call, arguments, ...)                                                            \
  KYBOS_EXPLAIN(call, arguments)                                                                           \
  template <class First, class... Rest>                                                                    \
    requires(std::is_class_v<std::remove_cvref_t<First>> && !detail::Executor<std::remove_cvref_t<First>>) \
  __VA_ARGS__ auto call(First&& first, Rest&&... rest) {                                                   \
    const detail::FencedFor<Rest...> fenced;                                                               \
    return call(fenced.exec, static_cast<First&&>(first), static_cast<Rest&&>(rest)...);                   \
  }

}  // namespace kybos::detail
