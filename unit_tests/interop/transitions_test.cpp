#include <kybos/interop/transitions.hpp>

#include "sampling/model.hpp"

namespace kybos::test {
namespace {

using Graph = KokkosSparse::CrsMatrix<double, int, Exec>;
using Nodes = std::vector<int>;

/// A matrix on the host, with the laws written plainly.
struct PlainGraph {
  Indices offsets;
  Nodes columns;
  std::vector<double> values;

  int rows() const { return static_cast<int>(offsets.size()) - 1; }

  Graph matrix(int width = -1) const {
    const std::vector<Graph::size_type> starts(offsets.begin(), offsets.end());
    return {"graph",
            rows(),
            width < 0 ? rows() : width,
            static_cast<Graph::size_type>(values.size()),
            to_array(values),
            to_array(starts),
            to_array(columns)};
  }

  std::vector<double> weights(int row) const {
    return row < 0 ? std::vector<double>()
                   : std::vector(values.begin() + offsets[row], values.begin() + offsets[row + 1]);
  }

  int step(int row, double u) const {
    const std::vector<double> own = weights(row);
    const auto target =
        static_cast<uint128_t>(u * 0x1p53) * static_cast<uint64_t>(std::reduce(own.begin(), own.end()));
    uint128_t sum = 0;
    for (std::size_t k = 0; k < own.size(); ++k) {
      sum += static_cast<uint128_t>(own[k]) << 53;
      if (sum > target) return columns[offsets[row] + k];
    }
    return -1;
  }

  Nodes steps(const Philox4x32& rng, const Nodes& starts, int64_t length, bool moves) const {
    const std::vector<double> u = chained(rng, Uniform<double>(), std::ssize(starts) * length);
    Nodes all;
    for (const int start : starts) {
      for (int64_t j = 0; j < length; ++j)
        all.push_back(step(moves && j > 0 ? all.back() : start, u[all.size()]));
    }
    return all;
  }
};

/// Rows 0 and 1 are dead ends: one is empty, and one all zero. Row 2 is long.
PlainGraph some_graph(int rows) {
  Indices lengths = chained(some_rng(rows), Range<int64_t>(1, 9), rows);
  lengths[0] = 0;
  lengths[2] = 700;
  const Indices offsets = offsets_of(lengths);
  PlainGraph graph{offsets, chained(some_rng(1), Range<int>(0, rows - 1), offsets.back()), {}};
  for (const int w : chained(some_rng(2), Range<int>(0, 9), offsets.back())) graph.values.push_back(w * w);
  std::fill_n(graph.values.begin(), lengths[1], 0);
  return graph;
}

Nodes some_nodes(int rows, int64_t count) {
  Nodes nodes = chained(some_rng(count), Range<int>(-1, rows - 1), count);
  for (int i = 0; i < 4 && i < count; ++i) nodes[i] = 2 - i;
  return nodes;
}

template <class V>
Nodes by_rows(const V& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  Nodes all;
  for (std::size_t i = 0; i < view.size(); ++i) all.push_back(host(i / view.extent(1), i % view.extent(1)));
  return all;
}

using Left = Kokkos::View<int**, Kokkos::LayoutLeft, Exec>;
using Right = Kokkos::View<int**, Kokkos::LayoutRight, Exec>;

TEST(Transitions, WalkAndSampleByTheLaw) {
  const PlainGraph graph = some_graph(200);
  const Transitions transitions(Exec(), graph.matrix());
  for (const auto& [count, length] :
       {std::pair<int64_t, int64_t>{0, 5}, {5, 0}, {1, 1}, {3000, 3}, {33, 64}, {70, 131}}) {
    SCOPED_TRACE(testing::Message() << count << " by " << length);
    const Nodes starts = some_nodes(200, count);
    const Philox4x32 rng = some_rng(count + length);
    const Philox4x32 next = rand_skip(rng, Uniform<double>(), count * length);
    const Left left("left", count, length);
    const Right right("right", count, length);
    EXPECT_EQ(random_walk_fill(Exec(), rng, transitions, to_array(starts), left), next);
    EXPECT_EQ(random_walk_fill(rng, transitions, to_array(starts), right), next);
    EXPECT_EQ(by_rows(left), graph.steps(rng, starts, length, true));
    EXPECT_EQ(by_rows(right), by_rows(left));
    EXPECT_EQ(neighbours_fill(Exec(), rng, transitions, to_array(starts), left), next);
    EXPECT_EQ(by_rows(left), graph.steps(rng, starts, length, false));
  }

  const Left first_hop("first", 20, 3);
  const Left second_hop("second", 60, 2);
  static_cast<void>(neighbours_fill(some_rng(2), transitions, to_array(some_nodes(200, 20)), first_hop));
  static_cast<void>(neighbours_fill(some_rng(3), transitions, first_hop, second_hop));
  EXPECT_EQ(by_rows(second_hop), graph.steps(some_rng(3), by_rows(first_hop), 2, false));

  StatefulRNG g(some_rng(4));
  const Array<int> ends("ends", 50);
  random_walk_fill(g, transitions, to_array(iota(50)), ends);
  const Indices all = iota(50);
  EXPECT_EQ(to_vector(ends), graph.steps(some_rng(4), {all.begin(), all.end()}, 1, true));
}

/// Places in the row.
Indices model_distinct(const Philox4x32& rng, const std::vector<double>& weights, int64_t k) {
  Indices chosen;
  const auto consider = [&](int64_t place) {
    if (std::ssize(chosen) < k && std::ranges::count(chosen, place) == 0) chosen.push_back(place);
  };
  int64_t tries = 0;
  if (k <= 128 && 2 * std::ssize(weights) >= 3 * k && std::reduce(weights.begin(), weights.end()) > 0) {
    tries = 3 * k;
    std::ranges::for_each(model_weighted(rng, weights, tries), consider);
  }
  std::ranges::for_each(model_race(rand_skip(rng, Uniform<double>(), tries), weights), consider);
  return chosen;
}

TEST(Transitions, SampleDistinctNeighboursByTheLaw) {
  PlainGraph graph = some_graph(200);
  graph.values[graph.offsets[3]] = 1e-300;
  graph.values[graph.offsets[2] + 5] = 1e7;  // which most draws repeat
  const Transitions transitions(graph.matrix());
  const Nodes nodes = some_nodes(200, 400);
  const auto [streams, next] = streams_next(some_rng(6));
  Workspace workspace;
  for (const int64_t k : Indices{0, 1, 4, 40, 128, 129}) {
    Nodes expected;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Indices race = model_distinct(streams.generator(i), graph.weights(nodes[i]), k);
      for (int64_t j = 0; j < k; ++j)
        expected.push_back(j < std::ssize(race) ? graph.columns[graph.offsets[nodes[i]] + race[j]] : -1);
    }
    const Left sample("sample", nodes.size(), k);
    EXPECT_EQ(
        neighbours_fill(Exec(), some_rng(6), transitions, to_array(nodes), sample, Replace::no, workspace),
        next);
    EXPECT_EQ(by_rows(sample), expected) << k;
  }
}

TEST(Transitions, SampleDistinctNeighboursAsIfDrawnInTurn) {
  // About a third of the samples end in the race, since their six draws all take the first column.
  const std::vector<double> weights{30, 3, 2, 1};
  constexpr int trials = 60000;
  const Transitions transitions(PlainGraph{{0, 4}, {0, 1, 2, 3}, weights}.matrix(4));
  const Right sample("sample", trials, 2);
  static_cast<void>(
      neighbours_fill(some_rng(7), transitions, Array<int>("zeros", trials), sample, Replace::no));
  const Nodes pairs = by_rows(sample);
  int counts[4][4] = {};
  for (int i = 0; i < 2 * trials; i += 2) ++counts[pairs[i]][pairs[i + 1]];
  for (int a = 0; a < 4; ++a) {
    for (int b = 0; b < 4; ++b) {
      const double chance = a == b ? 0 : weights[a] / 36 * weights[b] / (36 - weights[a]);
      EXPECT_NEAR(counts[a][b], trials * chance, count_tolerance(trials, chance)) << a << b;
    }
  }
}

/// For each draw, a column and the value of the entry that the same bits give.
std::vector<int> draws_in_kernel(const Transitions<Graph>& transitions, int row, int count) {
  const Array<int> drawn("drawn", 2 * count);
  const Philox4x32 rng(8);
  Kokkos::parallel_for(
      count, KOKKOS_LAMBDA(int i) {
        drawn(2 * i) = rand_at(rng, transitions(row), i);
        const int k = rand_at(rng, transitions.entry(row), i);
        drawn(2 * i + 1) = static_cast<int>(transitions.matrix().rowConst(row).value(k));
      });
  return to_vector(drawn);
}

TEST(Transitions, AreDistributionsForKernelsAndFills) {
  const PlainGraph graph{{0, 1, 5}, {0, 9, 4, 6, 2}, {1, 1, 0, 2, 5}};
  const Transitions transitions(graph.matrix(10));
  const Nodes columns = filled(Philox4x32(8), transitions(1), 8000);
  const Nodes pairs = draws_in_kernel(transitions, 1, 8000);
  std::map<std::pair<int, int>, int> counts;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    ASSERT_EQ(pairs[2 * i], columns[i]);
    ++counts[{columns[i], pairs[2 * i + 1]}];
  }
  for (const auto& [column, value] : {std::pair{9, 1}, {6, 2}, {2, 5}})
    EXPECT_NEAR((counts[{column, value}]), 1000 * value, count_tolerance(8000, value / 8.0));
  EXPECT_EQ(counts.size(), 3);
}

TEST(Transitions, TakeOtherTypesOfMatrix) {
  using Other = KokkosSparse::CrsMatrix<float, int64_t, Exec, void, std::size_t>;
  const Other ring("ring", 3, 3, 3, to_array<float>({1, 2, 3}), to_array<std::size_t>({0, 1, 2, 3}),
                   to_array(Indices{1, 2, 0}));
  const Kokkos::View<int64_t**, Exec> path("path", 1, 4);
  static_cast<void>(
      random_walk_fill(Threefry2x32(1), Transitions(Other::const_type(ring)), to_array(Nodes{1}), path));
  EXPECT_EQ(to_vector(path), (Indices{2, 0, 1, 2}));
}

TEST(Transitions, AreCheckedBeforeAnyWrite) {
  const auto make = [](const PlainGraph& graph) { return Transitions(graph.matrix()); };
  EXPECT_INVALID(make({{0, 1, 2}, {0, 1}, {1, -1}}), "weights[1] = -1");
  EXPECT_INVALID(make({{0, 1, 2}, {0, 2}, {1, 1}}), "kybos::Transitions: entries[1] = 2");
  EXPECT_INVALID(make({{0, 1, 2}, {-1, 0}, {1, 1}}), "entries[0] = -1");
  EXPECT_EQ(Transitions(Graph()).matrix().numRows(), 0);

  const PlainGraph graph{{0, 1, 2}, {0, 1}, {1, 1}};
  const auto transitions = make(graph);
  const Array<int> out = to_array(Nodes{1, 0});
  StatefulRNG g(some_rng(1));
  EXPECT_INVALID(random_walk_fill(g, transitions, to_array(Nodes{0, 2}), out), "nodes[1] = 2");
  EXPECT_INVALID(neighbours_fill(g, transitions, to_array(Nodes{-2, 0}), out, Replace::no), "nodes[0] = -2");
  EXPECT_INVALID(neighbours_fill(g, transitions, to_array(Nodes{0}), out), "first extent = 2");
  EXPECT_INVALID(random_walk_fill(g, transitions, out, out), "overlaps the nodes");
  EXPECT_INVALID(random_walk_fill(g, transitions, out, transitions.matrix().graph.entries),
                 "overlaps the matrix");
  EXPECT_INVALID(random_walk_fill(g, Transitions(graph.matrix(3)), to_array(Nodes{0, 1}), out),
                 "numCols() = 3");
  EXPECT_EXHAUSTED(random_walk_fill(near_end<Philox4x32>(105), transitions, to_array(Nodes{0, 1}), out),
                   "too few");
  EXPECT_EQ(to_vector(out), (Nodes{1, 0}));
  EXPECT_EQ(g.generator(), some_rng(1));
}

}  // namespace
}  // namespace kybos::test
