// Samples of neighbours without replacement. Row i is what randsample_fill gives for streams(i).
#pragma once

#include <kybos/interop/detail/nodes.hpp>
#include <kybos/sampling/detail/candidates.hpp>

namespace kybos::detail {

template <class G, class Matrix, class Nodes>
struct DistinctNeighbours {
  using Ordinal = typename Matrix::non_const_ordinal_type;
  using Keys = RaceKeys<G, Weights<typename Matrix::value_type, 1, false>>;
  using Entrant = Candidate<typename Keys::Key>;

  Streams<G> streams;
  Matrix matrix;
  Nodes nodes;
  NodeRows<Ordinal> out;
  Entrant* lists;  // twice a row's length for each run
  Runs runs;

  KYBOS_FUNCTION void operator()(i64 run_first, i64 run_last) const {
    Entrant* const list = lists + run_first / runs.length * 2 * out.length;
    for (i64 i = run_first; i < run_last; ++i) {
      const auto node = static_cast<i64>(nodes[i]);
      const i64 count = node == no_node ? 0 : race(streams.generator(i), node, list);
      for (i64 j = 0; j < out.length; ++j)
        out(i, j) = j < count ? matrix.graph.entries(list[j].index) : Ordinal{no_node};
    }
  }

 private:
  /// Lists the first finishers in order. Whenever the list is full, its better half stays and sets the limit.
  KYBOS_FUNCTION i64 race(const G& rng, i64 node, Entrant* list) const {
    const Keys keys{rng, {elements_of(matrix.values)}};
    const auto sort = [=](i64 count) {
      sort_few(list, count, [](const Entrant& a, const Entrant& b) { return a < b; });
    };
    StatefulRNG cursor(rng);
    auto limit = Keys::last_key();
    FirstBad<double> none;
    i64 count = 0;
    const auto last = static_cast<i64>(matrix.graph.row_map(node + 1));
    for (auto entry = static_cast<i64>(matrix.graph.row_map(node)); entry < last; ++entry) {
      const auto key = keys.key(entry, cursor(Field<Keys::bits>()), none);
      if (limit < key) continue;
      list[count++] = {key, entry};
      if (count < 2 * out.length) continue;
      sort(count);
      count = out.length;
      limit = list[count - 1].key;
    }
    sort(count);
    return count;
  }
};

/// Returns the next generator.
template <class Exec, class G, class Matrix, class Nodes, class Ordinal>
G write_distinct(Crew<Exec>& crew, const G& rng, const Matrix& matrix, const Nodes& nodes,
                 const NodeRows<Ordinal>& out) {
  if constexpr (G::Core::has_streams) {
    using Job = DistinctNeighbours<G, Matrix, ElementsOf<Nodes>>;
    const auto [streams, next] = streams_next(rng);
    const Runs runs = crew.runs(out.length > 0 ? out.rows : 0, 64);
    auto* const lists = crew.template take<typename Job::Entrant>(runs.count() * 2 * out.length);
    crew.for_runs(runs, Job{streams, matrix, elements_of(nodes), out, lists, runs});
    return next;
  } else {
    fail(crew.call(), "Replace::no needs streams, which a 2x32 generator lacks");
    return rng;
  }
}

}  // namespace kybos::detail
