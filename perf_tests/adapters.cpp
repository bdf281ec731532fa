// The pool beside Kokkos's own, and the calls on sparse matrices beside what their users write by hand.
#include <kybos/interop/random_pool.hpp>

#include <algorithm>
#include <numeric>

#include "work.hpp"

#ifdef KYBOS_BENCH_SPARSE
#include <kybos/interop/sparse_sketch.hpp>
#include <kybos/interop/transitions.hpp>
#endif

namespace bench {
namespace {

using namespace kybos;
using Each = Kokkos::RangePolicy<Host>;

constexpr int items = 4096;

/// Each item takes a state, sums some draws, and frees it.
template <class Pool, class Draw>
Work pooled(const Pool& pool, int count, Draw draw) {
  return [=, out = Array<double>("out", items)] {
    Kokkos::parallel_for(Each(0, items), [=](int i) {
      auto state = [&] {
        if constexpr (std::is_same_v<Pool, RandomPool<Host>>) {
          return pool.get_state(i);
        } else {
          return pool.get_state();
        }
      }();
      double sum = 0;
      for (int j = 0; j < count; ++j) sum += draw(state);
      pool.free_state(state);
      out(i) = sum;
    });
  };
}

template <class Draw>
void pool_rows(const std::string& member, Draw draw) {
  for (const int count : {1, 4, 32}) {
    compare("get_state, then " + std::to_string(count) + " " + member, std::int64_t{items} * count,
            pooled(RandomPool<Host>(42, items), count, draw),
            {{"Kokkos XorShift64", report, {pooled(Kokkos::Random_XorShift64_Pool<Host>(42), count, draw)}},
             {fast_pool, report, {pooled(FastPool(42), count, draw)}}});
  }
}

#ifdef KYBOS_BENCH_SPARSE
using Matrix = KokkosSparse::CrsMatrix<double, int, Host, void, int>;
using Nodes = Kokkos::View<int**, Kokkos::LayoutRight, Host>;

/// Rows of 1 to `longest` entries, in random columns.
Matrix random_graph(int rows, int longest) {
  StatefulRNG g(Philox4x32(1));
  const Array<int> offsets("offsets", rows + 1);
  for (int row = 0; row < rows; ++row) offsets(row + 1) = offsets(row) + g(Range<int>(1, longest));
  const int size = offsets(rows);
  const Array<double> values = rand_next(Host(), g, UniformOpen<double>(), size);
  return {"graph", rows, rows, size, values, offsets, rand_next(Host(), g, Range<int>(0, rows - 1), size)};
}

/// Bisects each row's running sums, which are made beforehand.
Work steps_by_hand(const Matrix& graph, const Array<int>& starts, const Nodes& out, bool moves) {
  const Array<double> sums("sums", graph.values.size());
  const auto offsets = graph.graph.row_map;
  for (int row = 0; row < graph.numRows(); ++row)
    std::partial_sum(&graph.values(offsets(row)), graph.values.data() + offsets(row + 1),
                     &sums(offsets(row)));
  return [=, pool = FastPool(42)] {
    auto state = pool.get_state();
    for (int i = 0; i < out.extent_int(0); ++i) {
      for (int j = 0, row = starts(i); j < out.extent_int(1); ++j) {
        double* const last = sums.data() + offsets(row + 1) - 1;
        out(i, j) = graph.graph.entries(std::upper_bound(&sums(offsets(row)), last, state.drand() * *last) -
                                        sums.data());
        if (moves) row = out(i, j);
      }
    }
    pool.free_state(state);
  };
}

/// The same race as ours, with std::partial_sort.
Work distinct_by_hand(const Matrix& graph, const Array<int>& nodes, const Nodes& out) {
  return [=, pool = FastPool(42), times = std::vector<std::pair<double, int>>()]() mutable {
    auto state = pool.get_state();
    for (int i = 0; i < out.extent_int(0); ++i) {
      const auto row = graph.rowConst(nodes(i));
      times.clear();
      for (int k = 0; k < row.length; ++k)
        times.emplace_back(-std::log(1 - state.drand()) / row.value(k), row.colidx(k));
      const int count = std::min(row.length, out.extent_int(1));
      std::partial_sort(times.begin(), times.begin() + count, times.end());
      for (int j = 0; j < out.extent_int(1); ++j) out(i, j) = j < count ? times[j].second : -1;
    }
    pool.free_state(state);
  };
}

void graph_rows(const std::string& size, int rows, int longest) {
  if (!is_selected("walks, " + size) && !is_selected("distinct neighbours, " + size)) return;
  const Matrix graph = random_graph(rows, longest);
  const Transitions transitions(graph);
  const Array<int> nodes = rand_next(Host(), Philox4x32(2), Range<int>(0, rows - 1), 20000).value;
  const Nodes paths("paths", nodes.size(), 40);
  const Nodes sample("sample", nodes.size(), 10);
  compare("walks, " + size, static_cast<std::int64_t>(paths.size()),
          advancing([=](auto& g) { random_walk_fill(Host(), g, transitions, nodes, paths); }),
          {{"pool and bisection", 2, {steps_by_hand(graph, nodes, paths, true)}}});
  compare("neighbours, " + size, static_cast<std::int64_t>(sample.size()),
          advancing([=](auto& g) { neighbours_fill(Host(), g, transitions, nodes, sample); }),
          {{"pool and bisection", 2, {steps_by_hand(graph, nodes, sample, false)}}});
  compare("distinct neighbours, " + size, static_cast<std::int64_t>(sample.size()),
          advancing([=](auto& g) { neighbours_fill(Host(), g, transitions, nodes, sample, Replace::no); }),
          {{"pool and partial_sort", 2, {distinct_by_hand(graph, nodes, sample)}}});
}

/// Redraws repeats, and for Per::column transposes by a counting sort.
Work sketch_by_hand(int lines, int places, int k, Per per) {
  return [=, pool = FastPool(42)] {
    const auto fresh = []<class T>(T /*type*/, int size) {
      return Array<T>(Kokkos::view_alloc("fresh", Kokkos::WithoutInitializing), size);
    };
    const Array<int> drawn = fresh(0, lines * k);
    const Array<double> values = fresh(0.0, lines * k);
    const double size = 1 / std::sqrt(k);
    auto state = pool.get_state();
    for (int* line = drawn.data(); line < drawn.data() + drawn.size(); line += k) {
      for (int j = 0; j < k; j += std::find(line, line + j, line[j]) == line + j ? 1 : 0)
        line[j] = static_cast<int>(state.drand() * places);
      if (per == Per::row) std::sort(line, line + k);
    }
    for (int i = 0; i < lines * k; ++i) values(i) = size * (2 * static_cast<int>(state.urand64() >> 63) - 1);
    pool.free_state(state);
    keep(values.data());
    keep(drawn.data());
    if (per == Per::row) return;
    std::vector<int> offsets(places + 1);
    for (int i = 0; i < lines * k; ++i) ++offsets[drawn(i) + 1];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    const Array<int> entries = fresh(0, lines * k);
    for (int line = 0; line < lines; ++line) {
      for (int j = 0; j < k; ++j) entries(offsets[drawn(line * k + j)]++) = line;
    }
    keep(entries.data());
  };
}

void sketch_rows(int lines, int places, int k) {
  const std::string size =
      std::to_string(places) + " by " + std::to_string(lines) + ", k = " + std::to_string(k);
  compare("sketch " + size, std::int64_t{lines} * k, advancing([=](auto& g) {
            keep(sparse_sketch_next<Matrix>(Host(), g, places, lines, k).values.data());
          }),
          {{"pool and counting sort", 2, {sketch_by_hand(lines, places, k, Per::column)}}});
  compare("transposed sketch " + size, std::int64_t{lines} * k, advancing([=](auto& g) {
            keep(sparse_sketch_next<Matrix>(Host(), g, lines, places, k, Per::row).values.data());
          }),
          {{"pool and sort", 2, {sketch_by_hand(lines, places, k, Per::row)}}});
}
#endif

}  // namespace

void adapters() {
  section("Adapters: RandomPool");
  pool_rows("drand()", [](auto& state) { return state.drand(); });
  pool_rows("drand(0.1, 0.7)", [](auto& state) { return state.drand(0.1, 0.7); });
  pool_rows("rand(1000)", [n = unknown(1000)](auto& state) { return state.rand(n); });
  pool_rows("normal()", [](auto& state) { return state.normal(); });
#ifdef KYBOS_BENCH_SPARSE
  section("Adapters: sparse matrices");
  graph_rows("1000 rows", 1000, 30);
  graph_rows("10^6 rows", 1000000, 30);
  graph_rows("long rows", 5000, 1000);
  sketch_rows(2000, 50, 4);
  sketch_rows(1000000, 4000, 8);
  sketch_rows(1000000, 4000, 1);
#endif
}

}  // namespace bench
