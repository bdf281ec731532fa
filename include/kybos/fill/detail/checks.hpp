// What a fill checks before its first write.
#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/core/detail/overlap.hpp>
#include <kybos/fill/detail/runs.hpp>
#include <kybos/generator/detail/source.hpp>

namespace kybos::detail {

template <class D, class Element>
KYBOS_INLINE constexpr void check_element_type() {
  static_assert(!std::is_const_v<Element>, "kybos::rand_fill: the destination's elements must not be const");
  static_assert(
      std::is_same_v<std::remove_const_t<Element>, typename D::result_type>,
      "kybos::rand_fill: the destination's element type must be exactly the distribution's result type or, "
      "for rows of vectors, that of their components");
}

template <class Exec, class D, class Space>
KYBOS_INLINE void check_spaces() {
  using Data = typename SpaceOf<D>::type;
  static_assert(may_reach<Exec, Space>(),
                "kybos::rand_fill: the execution space cannot access the destination's memory");
  static_assert(may_reach<Exec, Data>(),
                "kybos::rand_fill: the execution space cannot access the distribution's data");
  if constexpr (std::is_same_v<Exec, CallingThread>) {
    if (!thread_reaches<Space>() || !thread_reaches<Data>())
      fail("rand_fill", "the calling thread cannot access the destination or the distribution's data");
  }
}

template <class Out>
KYBOS_INLINE void check_destination(const char* call, const Out& out) {
  if (out.size() > 0 && out.data == nullptr) fail(call, "the destination is not allocated");
  if (repeats_elements(out)) fail(call, "the destination's strides make some of its elements one");
}

/// Returns the generator after the fill, in which each draw takes `length` elements.
template <class G, class D, class Out>
KYBOS_INLINE Generator<typename G::Core> check_fill(const char* call, const G& rng, const D& distribution,
                                                    const Out& out, i64 length = 1) {
  check_destination(call, out);
  if constexpr (requires { distribution.items().elements(); }) {
    if (overlap(distribution.items().elements(), out))
      fail(call, "the destination overlaps the View that is picked from");
  } else if constexpr (requires { distribution.search().overlaps(out); }) {
    if (distribution.search().overlaps(out)) fail(call, "the destination overlaps the table's storage");
  }
  const auto after = [&](const auto& start, u64 count) KYBOS_INLINE_LAMBDA {
    if (count > 0) check_drawable(distribution);
    return advanced(call, start, bit_count(count, draw_bits(call, distribution)));
  };
  if constexpr (is_excerpt<G>) {
    return after(rng.start, rng.map.global_size);
  } else {
    return after(rng, static_cast<u64>(out.size() / length));
  }
}

}  // namespace kybos::detail
