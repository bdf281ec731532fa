// Sampling by teams and single threads, and what a profiler sees of sampling by an instance.
#include "events.hpp"
#include "fill/routes.hpp"
#include "model.hpp"

namespace kybos::test {
namespace {

using Matrix = Kokkos::View<int64_t**, Kokkos::LayoutRight, Exec>;
constexpr int calls = 13;

struct Inputs {
  int64_t n;
  Array<double> weights = to_array(weights_of(Profile::uneven, n));
  Array<int64_t> offsets = to_array<int64_t>({0, n / 3, n / 3, n});
  Array<int64_t> ids = to_array(iota(n));
  WeightTable<> table{weights};
};

/// Every call in turn, each on a row of its own. Returns the next generator.
template <class Who>
KOKKOS_FUNCTION Philox4x32 sample_rows(const Who& who, Philox4x32 rng, const Inputs& in, const Matrix& out,
                                       int first, const Scratch& scratch) {
  const auto row = [&](int i) { return Kokkos::subview(out, first + i, Kokkos::ALL); };
  const auto head = [&](int i) {
    return Kokkos::subview(out, first + i, Kokkos::make_pair(int64_t{0}, in.n / 20));
  };
  StatefulRNG g(rng);
  randperm_fill(who, g, row(0), scratch);
  randcycle_fill(who, g, row(1), scratch);
  shuffle_inplace(who, g, row(0), scratch);
  shuffle_rows_inplace(who, g, row(0), row(1), scratch);
  segmented_randperm_fill(who, g, in.offsets, row(2), scratch);
  segmented_shuffle_inplace(who, g, in.offsets, row(2), scratch);
  randsample_fill(who, g, row(0), row(3));
  randsample_fill(who, g, row(0), head(4), Replace::no, scratch);
  randsample_fill(who, g, row(0), in.weights, row(5), Replace::yes, scratch);
  randsample_fill(who, g, row(0), in.weights, head(6), Replace::no, scratch);
  randsample_fill(who, g, row(0), in.table, row(7));
  resample_fill(who, g, in.weights, row(8), Resampling::stratified, scratch);
  resample_counts_fill(who, g, in.weights, 1000, row(9), Resampling::systematic, scratch);
  permutation_fill(who, permutation_next(g, in.n), row(10));
  keyed_randperm_fill(who, g.streams(), in.offsets, in.ids, row(11), scratch);
  keyed_shuffle_inplace(who, g.streams(), in.offsets, row(11), scratch);
  keyed_rand_fill(who, g.streams(), in.ids, in.table, row(12));
  return g.generator();
}

constexpr int teams = 3;

/// With scratch_bytes of 0 it passes no Scratch.
Indices by_teams(const Inputs& in, int64_t scratch_bytes, const Array<Philox4x32>& next) {
  using Bytes = Kokkos::View<char*, Exec::scratch_memory_space, Kokkos::MemoryUnmanaged>;
  const Matrix out("out", teams * calls, in.n);
  Kokkos::parallel_for(
      TeamPolicy(teams, team_size()).set_scratch_size(1, Kokkos::PerTeam(Bytes::shmem_size(scratch_bytes))),
      KOKKOS_LAMBDA(const TeamPolicy::member_type& team) {
        const int t = team.league_rank();
        const Scratch scratch =
            scratch_bytes > 0 ? Scratch(Bytes(team.team_scratch(1), scratch_bytes)) : Scratch();
        const Philox4x32 after = sample_rows(team, Philox4x32(t), in, out, t * calls, scratch);
        if (team.team_rank() == team.team_size() - 1) next(t) = after;
      });
  return to_vector(out);
}

Indices by_threads(const Inputs& in, const Array<Philox4x32>& next) {
  const Matrix out("out", teams * calls, in.n);
  Kokkos::parallel_for(
      teams, KOKKOS_LAMBDA(int t) { next(t) = sample_rows(serial, Philox4x32(t), in, out, t * calls, {}); });
  return to_vector(out);
}

TEST(SamplingInKernels, TeamsAndThreadsGiveWhatAnInstanceDoes) {
  for (const int64_t n : {1, 40, 1500, 70001}) {
    if (n > 10000 && !detail::host_can_access<Exec::memory_space>) continue;  // a device's heap is small
    const Inputs in{n};
    const Matrix out("out", teams * calls, n);
    std::vector<Philox4x32> after;
    for (int t = 0; t < teams; ++t)
      after.push_back(sample_rows(Exec(), Philox4x32(t), in, out, t * calls, {}));
    const Indices expected = to_vector(out);
    const Array<Philox4x32> next("next", teams);
    for (const int64_t bytes : {int64_t{0}, 9 * n, 100 * n + 4096}) {
      ASSERT_TRUE(same_bits(by_teams(in, bytes, next), expected)) << n << ", " << bytes;
      ASSERT_EQ(to_vector(next), after);
    }
    ASSERT_TRUE(same_bits(by_threads(in, next), expected)) << n;
    ASSERT_EQ(to_vector(next), after);
  }
}

Indices draw_in_kernel(const WeightTables<>& tables, const Permutation& p) {
  const Matrix out("out", 100, 4);
  Kokkos::parallel_for(
      100, KOKKOS_LAMBDA(int i) {
        const Philox4x32 rng(i);
        const float own[] = {1, 0, 2, 5};
        int64_t order[5] = {0, 1, 2, 3, 4};
        static_cast<void>(shuffle_inplace(serial, rng, order));
        out(i, 0) = rand_at(rng, tables(1), 0);
        out(i, 1) = rand_at(rng, WeightedPick(own), 0);
        out(i, 2) = order[3];
        out(i, 3) = p(i);
      });
  return to_vector(out);
}

TEST(SamplingInKernels, AThreadDrawsFromTablesAndItsOwnArrays) {
  const Permutation p = permutation_next(Philox4x32(1), 1000).value;
  const Indices out =
      draw_in_kernel(WeightTables(to_array<int>({9, 1, 0, 2, 5}), to_array<int>({0, 1, 5})), p);
  for (int i = 0; i < 100; ++i) {
    const int64_t drawn = model_weighted(Philox4x32(i), {1, 0, 2, 5}, 1)[0];
    ASSERT_EQ(Indices(&out[4 * i], &out[4 * i] + 4),
              (Indices{drawn, drawn, model_permutation(Philox4x32(i), 5)[3], p(i)}));
  }
}

TEST(SamplingConventions, WorkRunsOnTheInstanceUnderOurLabels) {
  const Exec instance = Kokkos::Experimental::partition_space(Exec(), std::vector{1})[0];
  const Inputs in{100000};
  const Matrix out("out", calls, in.n);
  const auto all = [&] { return sample_rows(instance, Philox4x32(1), in, out, 0, {}); };
  static_cast<void>(all());  // in which Kokkos allocates its own scratch
  const Events events = Events::during(all);
  EXPECT_EQ(events.devices, std::set{Kokkos::Tools::Experimental::device_id(instance)});
  for (const Labels& labels : {events.kernels, events.allocations}) {
    EXPECT_FALSE(labels.empty());
    for (const std::string& label : labels) EXPECT_TRUE(label.starts_with("kybos::")) << label;
  }
}

TEST(SamplingConventions, AWorkspaceSparesAllocationsAndFences) {
  const Inputs in{100000};
  const Matrix out("out", calls, in.n);
  Workspace workspace;
  const auto all = [&] { return sample_rows(Exec(), Philox4x32(1), in, out, 0, workspace); };
  static_cast<void>(all());
  EXPECT_EQ(Events::during(all).allocations, Labels{});
  EXPECT_EQ(Events::during([&] { return shuffle_inplace(Exec(), Philox4x32(1), in.ids, workspace); }).fences,
            Labels{});
  EXPECT_GT(workspace.bytes(), 0);
  workspace.clear();
  EXPECT_EQ(workspace.bytes(), 0);
}

TEST(SamplingConventions, ScratchIsWithinItsBounds) {
  constexpr int64_t n = 3000001;
  const Array<double> values = to_array(weights_of(Profile::uneven, n));
  const Array<int> indices("indices", n);
  const auto few = Kokkos::subview(indices, std::pair(0, 100));
  const Range<int> all(0, n - 1);
  const auto bytes_each = [&](const auto& call) {
    Workspace workspace;
    static_cast<void>(call(workspace));
    return static_cast<double>(workspace.bytes() - (detail::Tiled<Exec> ? 1 << 17 : 0)) / n;
  };
  const Philox4x32 rng(1);
  EXPECT_LE(bytes_each([&](Workspace& w) { return randperm_fill(rng, indices, w); }), 12.01);
  EXPECT_LE(bytes_each([&](Workspace& w) { return randcycle_fill(rng, indices, w); }), 12.01);
  EXPECT_LE(bytes_each([&](Workspace& w) { return shuffle_inplace(rng, values, w); }), 20.01);
  const Kokkos::View<double**, Kokkos::LayoutRight, Exec> wide(values.data(), 30, 100000);
  EXPECT_LE(bytes_each([&](Workspace& w) { return shuffle_rows_inplace(rng, wide, w); }), 8.01);
  const Array<float> masked = to_array(std::vector(n, -1e30F));
  Kokkos::deep_copy(Kokkos::subview(masked, 7), 0);
  EXPECT_LE(bytes_each([&](Workspace& w) {
              return randsample_fill(rng, all, LogWeights(masked), few, Replace::no, w);
            }),
            0.5);
  EXPECT_LE(bytes_each([&](Workspace& w) { return randsample_fill(rng, all, few, Replace::no, w); }), 0.01);
  EXPECT_LE(bytes_each([&](Workspace& w) { return randsample_fill(rng, all, values, few, Replace::no, w); }),
            0.3);
  EXPECT_LE(bytes_each([&](Workspace& w) { return randsample_fill(rng, all, values, few, Replace::yes, w); }),
            0.3);
}

}  // namespace
}  // namespace kybos::test
