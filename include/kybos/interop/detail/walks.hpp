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
      for (i64 j = 0; j < out.length; ++j) {
        const Ordinal row = unless_dead(node);
        out(i, j) = column(row, entry(row, reader.take(weighted_bits)));
        if (Moves) node = out(i, j);
      }
    }
  }

 private:
  static constexpr i64 abreast = 64, stretch = 64;

  KYBOS_INLINE Draws<G, Field<weighted_bits>> draws() const { return {rng, {}}; }

  // The three parts of a step.

  KYBOS_INLINE Ordinal unless_dead(Ordinal node) const {
    return node != no_node && transitions.entry(node).is_drawable() ? node : Ordinal{no_node};
  }

  KYBOS_INLINE Ordinal entry(Ordinal row, u64 field) const {
    GivenBits bits{field};
    return row != no_node ? transitions.entry(row).sample(bits) : Ordinal{0};
  }

  KYBOS_INLINE Ordinal column(Ordinal row, Ordinal k) const {
    const auto& graph = transitions.matrix().graph;
    return row != no_node ? graph.entries(static_cast<i64>(graph.row_map(row)) + k) : row;
  }

  /// Each part waits for memory, so a host thread does it for many walks before the next.
  void walk_abreast(i64 first, i64 count) const {
    Ordinal nodes[abreast];
    Ordinal entries[abreast];
    u64 fields[abreast * stretch];
    for (i64 i = 0; i < count; ++i) nodes[i] = static_cast<Ordinal>(starts[first + i]);
    for (i64 done = 0; done < out.length; done += stretch) {
      const i64 steps = smaller(out.length - done, +stretch);
      const i64 joined = steps == out.length ? count : 1;  // the rows whose draws lie together
      for (i64 i = 0; i < count; i += joined)
        fill_stretch(draws(), (first + i) * out.length + done, joined * steps, fields + i * steps);
      for (i64 j = 0; j < steps; ++j) {
        for (i64 i = 0; i < count && (Moves || done + j == 0); ++i) nodes[i] = unless_dead(nodes[i]);
        for (i64 i = 0; i < count; ++i) entries[i] = entry(nodes[i], fields[i * steps + j]);
        for (i64 i = 0; i < count; ++i) {
          const Ordinal next = column(nodes[i], entries[i]);
          out(first + i, done + j) = next;
          if (Moves) nodes[i] = next;
        }
      }
    }
  }
};

}  // namespace kybos::detail
