// What the public calls share: their opening, and their other overloads.
#pragma once

#include <kybos/generator/pack.hpp>
#include <kybos/mpi/detail/split.hpp>
#include <kybos/mpi/detail/transit.hpp>
#include <kybos/sampling/detail/other_forms.hpp>

#include <tuple>

namespace kybos::detail {

template <class G>
void match_generator(Group& group, const G& rng) {
  u64 hash = 0;
  for (const u64 word : pack(rng)) hash = mixed(hash, word);
  group.match("generators", hash);
}

/// Runs body(group, crew, generator), which returns the next generator.
template <class Exec, class R, class Body>
auto drawing_call(const char* call, MPI_Comm comm, const Exec& exec, const R& rng, const Scratch& scratch,
                  const Body& body) {
  return collectively(call, comm, [&](Group& group) {
    const auto start = current(rng);
    match_generator(group, start);
    Crew crew(call, exec, scratch);
    return body(group, crew, start);
  });
}

/// The first total % ranks ranks get one more.
inline mpi::Piece even_share(const Group& group, i64 total) {
  const i64 rest = total % group.size();
  return {total / group.size() * group.rank() + smaller(group.rank(), rest),
          total / group.size() + (group.rank() < rest ? 1 : 0), total};
}

/// A number that must be the same on all ranks.
template <Integer T>
i64 agreed_count(Group& group, const char* name, T count) {
  const auto value = count_parameter(group.call(), name, count);
  require(fits<i64>(value), group.call(), name, count, "it must be below 2^63");
  group.match_number(name, static_cast<u64>(value));
  group.agree();
  return static_cast<i64>(value);
}

/// Of a View that has at least `least_rank` dimensions; else 0.
template <class A>
u64 hash_of_other_extents([[maybe_unused]] const A& array, [[maybe_unused]] unsigned least_rank = 0) {
  u64 hash = 0;
  if constexpr (AnyView<A>) {
    const auto rank = static_cast<unsigned>(array.rank());
    for (unsigned r = 1; r < rank && rank >= least_rank; ++r) hash = mixed(hash, array.extent(r));
  }
  return hash;
}

/// What a `_next` call returns, before it is allocated.
template <class T, class Exec>
using NewView = decltype(allocate<T>("", std::declval<const Exec&>(), 0));

template <class T, class Exec>
NewView<T, Exec> allocate_piece(const Crew<Exec>& crew, i64 size) {
  return allocate<T>(crew.call(), crew.exec(), checked_size<T>(crew.call(), "the piece's size", size));
}

/// The argument that decides the execution space of a call that names none.
template <class Arg>
struct Deciding {
  using type = Arg;
};

template <class First, class... More>
struct Deciding<std::tuple<First, More...>> {
  using type = First;
};

#define KYBOS_MPI_EXPLAIN(call, arguments)                                                                \
  template <class Never = void>                                                                           \
  auto call(detail::Anything, detail::Anything = {}, detail::Anything = {}, detail::Anything = {},        \
            detail::Anything = {}, detail::Anything = {}, detail::Anything = {}, detail::Anything = {}) { \
    static_assert(!std::is_same_v<Never, Never>,                                                          \
                  "kybos::mpi::" #call ": the arguments are (communicator, [exec,] generator, " arguments \
                  ")");                                                                                   \
  }

/// As KYBOS_OTHER_FORMS.
#define KYBOS_MPI_OTHER_FORMS(call, arguments, ...)                                                \
  KYBOS_MPI_EXPLAIN(call, arguments)                                                               \
  template <detail::Rng R, class... Rest>                                                          \
  __VA_ARGS__ auto call(MPI_Comm comm, R&& rng, Rest&&... rest) {                                  \
    const detail::FencedFor<typename detail::Deciding<std::remove_cvref_t<Rest>>::type...> fenced; \
    return mpi::call(comm, fenced.exec, rng, static_cast<Rest&&>(rest)...);                        \
  }

}  // namespace kybos::detail
