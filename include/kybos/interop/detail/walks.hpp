// Rows of weighted steps: each from the last one's end, or all from one node.
#pragma once

#include <kybos/interop/detail/nodes.hpp>
#include <kybos/sampling/detail/weight_sums.hpp>

namespace kybos::detail {

/// Hands a row's `sample` the bits that were read before the row was known.
struct GivenBits {
  u64 field;

  KYBOS_INLINE u64 take(int /*count*/) const { return field; }
};

/// Step j of row i takes draw i * length + j.
template <class Exec, class G, class Transitions, class Starts, bool Moves>
struct Walks {
  using Ordinal = typename Transitions::Ordinal;

  G rng;
  Transitions transitions;
  Starts starts;
  NodeRows<Ordinal> out;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    if constexpr (Crew<Exec>::host_shaped) {
      KOKKOS_IF_ON_HOST(
          (for (; first < last; first += abreast) walk_abreast(first, smaller(last - first, +abreast));))
    }
    for (i64 i = first; i < last; ++i) {
      BitReader reader(draws().at(i * out.length));
      auto node = static_cast<Ordinal>(starts[i]);
      for (i64 j = 0; j < out.length; ++j) out(i, j) = step(node, reader.take(weighted_bits));
    }
  }

 private:
  static constexpr i64 abreast = 32, stretch = 64;

  KYBOS_INLINE Draws<G, Field<weighted_bits>> draws() const { return {rng, {}}; }

  KYBOS_INLINE Ordinal step(Ordinal& node, u64 field) const {
    GivenBits bits{field};
    const Ordinal next = node != no_node && transitions(node).is_drawable() ? transitions(node).sample(bits)
                                                                            : Ordinal{no_node};
    if (Moves) node = next;
    return next;
  }

  /// Each step waits for memory several times, so a host thread takes turns among many walks.
  void walk_abreast(i64 first, i64 count) const {
    Ordinal nodes[abreast];
    u64 fields[abreast * stretch];
    for (i64 i = 0; i < count; ++i) nodes[i] = static_cast<Ordinal>(starts[first + i]);
    for (i64 done = 0; done < out.length; done += stretch) {
      const i64 steps = smaller(out.length - done, +stretch);
      const i64 joined = steps == out.length ? count : 1;  // the rows whose draws lie together
      for (i64 i = 0; i < count; i += joined)
        fill_stretch(draws(), (first + i) * out.length + done, joined * steps, fields + i * steps);
      for (i64 j = 0; j < steps; ++j) {
        for (i64 i = 0; i < count; ++i) out(first + i, done + j) = step(nodes[i], fields[i * steps + j]);
      }
    }
  }
};

}  // namespace kybos::detail
