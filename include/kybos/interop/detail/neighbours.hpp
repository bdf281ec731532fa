// Samples of neighbours without replacement. Drawing from a row's table and passing over repeats is one way
// to make one, and a race is another. A long row starts with the first, and the second does what is left.
#pragma once

#include <kybos/interop/detail/nodes.hpp>
#include <kybos/sampling/detail/candidates.hpp>

namespace kybos::detail {

template <class G, class Transitions, class Nodes>
struct DistinctNeighbours {
  using Ordinal = typename Transitions::Ordinal;
  using Value = typename std::remove_cvref_t<decltype(Transitions().matrix())>::value_type;
  using Keys = RaceKeys<G, Weights<Value, 1, false>>;
  using Entrant = Candidate<typename Keys::Key>;

  Streams<G> streams;
  Transitions transitions;
  Nodes nodes;
  NodeRows<Ordinal> out;
  Entrant* lists;  // twice a row's length for each run
  Runs runs;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    Entrant* const list = lists + first / runs.length * 2 * out.length;
    for (i64 i = first; i < last; ++i) {
      const auto node = static_cast<i64>(nodes[i]);
      KOKKOS_IF_ON_HOST((if (i % ahead == 0) prefetch(i, smaller(i + ahead, last));))
      i64 count = 0;
      if (node != no_node) {
        StatefulRNG<G> cursor = streams(i);
        count = draw(cursor, node, list);
        if (count < out.length) count += race(cursor, node, list, count);
      }
      for (i64 j = 0; j < out.length; ++j)
        out(i, j) = j < count ? transitions.matrix().graph.entries(list[j].index) : Ordinal{no_node};
    }
  }

 private:
  /// Looking for a repeat takes longer the more there are to look through.
  static constexpr i64 most_drawn = 128;
  static constexpr i64 ahead = 32;

  KYBOS_INLINE i64 start_of(i64 node) const {
    return static_cast<i64>(transitions.matrix().graph.row_map(node));
  }

  /// Starts the cache misses of several rows together.
  void prefetch(i64 first, i64 last) const {
    const auto& matrix = transitions.matrix();
    for (i64 i = first; i < last; ++i) {
      const auto node = static_cast<i64>(nodes[i]);
      if (node == no_node || !transitions.entry(node).is_drawable()) continue;
      for (const i64 entry : {start_of(node), start_of(node + 1) - 1}) {
        __builtin_prefetch(matrix.values.data() + entry);
        __builtin_prefetch(matrix.graph.entries.data() + entry);
      }
    }
  }

  KYBOS_INLINE static bool holds(const Entrant* list, i64 count, i64 entry) {
    bool found = false;
    for (i64 j = 0; j < count; ++j) found |= list[j].index == entry;
    return found;
  }

  /// Returns how many entries it has listed.
  KYBOS_INLINE i64 draw(StatefulRNG<G>& cursor, i64 node, Entrant* list) const {
    const i64 start = start_of(node);
    const auto row = transitions.entry(node);
    if (out.length > most_drawn || 2 * row.size() < 3 * out.length || !row.is_drawable()) return 0;
    i64 count = 0;
    for (i64 tries = 0; tries < 3 * out.length && count < out.length; ++tries) {
      list[count].index = start + cursor(row);
      count += holds(list, count, list[count].index) ? 0 : 1;
    }
    return count;
  }

  /// Lists the first finishers after those that were drawn. Whenever the list is full, its better half stays
  /// and sets the limit.
  KYBOS_INLINE i64 race(StatefulRNG<G>& cursor, i64 node, Entrant* list, i64 drawn) const {
    const Keys keys{{}, {elements_of(transitions.matrix().values)}};
    const i64 wanted = out.length - drawn;
    Entrant* const best = list + drawn;
    const auto sort = [=](i64 count) {
      sort_few(best, count, [](const Entrant& a, const Entrant& b) { return a < b; });
    };
    auto limit = Keys::last_key();
    FirstBad<double> none;
    i64 count = 0;
    for (i64 entry = start_of(node), end = start_of(node + 1); entry < end; ++entry) {
      const auto key = keys.key(entry, cursor(Field<Keys::bits>()), none);
      if (limit < key || holds(list, drawn, entry)) continue;
      best[count++] = {key, entry};
      if (count < 2 * wanted) continue;
      sort(count);
      count = wanted;
      limit = best[count - 1].key;
    }
    sort(count);
    return count;
  }
};

/// Returns the next generator.
template <class Exec, class G, class Transitions, class Nodes, class Ordinal>
G write_distinct(Crew<Exec>& crew, const G& rng, const Transitions& transitions, const Nodes& nodes,
                 const NodeRows<Ordinal>& out) {
  if constexpr (G::Core::has_streams) {
    using Job = DistinctNeighbours<G, Transitions, ElementsOf<Nodes>>;
    const auto [streams, next] = streams_next(rng);
    const Runs runs = crew.runs(out.length > 0 ? out.rows : 0, 64);
    auto* const lists = crew.template take<typename Job::Entrant>(runs.count() * 2 * out.length);
    crew.for_runs(runs, Job{streams, transitions, elements_of(nodes), out, lists, runs});
    return next;
  } else {
    fail(crew.call(), "Replace::no needs streams, which a 2x32 generator lacks");
    return rng;
  }
}

}  // namespace kybos::detail
