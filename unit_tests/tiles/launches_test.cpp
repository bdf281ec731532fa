// What a device's calls launch, allocate and wait for.
#include "events.hpp"
#include "sampling/model.hpp"

namespace kybos::test {
namespace {

/// One kernel and no memory; and a wait only if the host must hear of errors.
template <class Call>
void expect_one_launch(const char* name, std::size_t waits, const Call& call) {
  SCOPED_TRACE(name);
  static_cast<void>(call());  // Kokkos makes its own buffers at first need
  const Events events = Events::during(call);
  EXPECT_EQ(events.kernels.size(), 1U);
  EXPECT_EQ(events.reductions, waits);
  EXPECT_EQ(events.allocations, Labels());
}

TEST(TileLaunches, ASmallCallIsOne) {
  const Exec exec;
  const auto rng = some_rng(1);
  const auto streams = streams_next(rng).value;
  const Range<int64_t> cards(0, 999);
  const Array<int64_t> all = to_array(iota(1000));
  const Array<int64_t> ids = to_array(iota(1000));
  const Array<int64_t> few("few", 5);
  const auto weights = to_array(weights_of(Profile::uneven, 1000));
  const auto offsets = to_array(Indices{0, 400, 1000});
  expect_one_launch("fill", 0, [&] { return rand_fill(exec, rng, cards, all); });
  expect_one_launch("permutation", 0, [&] { return randperm_fill(exec, rng, all); });
  expect_one_launch("cycle", 0, [&] { return randcycle_fill(exec, rng, all); });
  expect_one_launch("shuffle", 0, [&] { return shuffle_inplace(exec, rng, all); });
  expect_one_launch("lazy", 0, [&] { permutation_fill(exec, Permutation(1, 1000), all); });
  expect_one_launch("sample", 0, [&] { return randsample_fill(exec, rng, cards, few, Replace::no); });
  expect_one_launch("segmented", 1, [&] { return segmented_shuffle_inplace(exec, rng, offsets, all); });
  expect_one_launch("keyed", 1, [&] { keyed_shuffle_inplace(exec, streams, offsets, ids); });
  expect_one_launch("keyed fill", 1, [&] { keyed_rand_fill(exec, streams, ids, cards, all); });
  expect_one_launch("weighted", 1,
                    [&] { return randsample_fill(exec, rng, cards, weights, all, Replace::yes); });
  expect_one_launch("race", 1, [&] { return randsample_fill(exec, rng, cards, weights, few, Replace::no); });
  expect_one_launch("resample", 1, [&] { return resample_fill(exec, rng, weights, all); });
}

TEST(TileLaunches, ALargeWeightedCallWaitsOnceAndADrawFromATableNever) {
  const Exec exec;
  const auto rng = some_rng(2);
  const Range<int64_t> population(0, 49999);
  const auto weights = to_array(weights_of(Profile::uneven, 50000));
  const Array<int64_t> all("all", 50000);
  const Array<int64_t> few("few", 100);
  const auto waits = [](const auto& call) { return Events::during(call).reductions; };
  EXPECT_EQ(waits([&] { return WeightTable(exec, weights); }), 1U);
  EXPECT_EQ(waits([&] { return randsample_fill(exec, rng, population, weights, all, Replace::yes); }), 1U);
  EXPECT_EQ(waits([&] { return randsample_fill(exec, rng, population, weights, few, Replace::no); }), 1U);
  EXPECT_EQ(waits([&] { return resample_fill(exec, rng, weights, all); }), 1U);
  EXPECT_EQ(waits([&] { return randperm_fill(exec, rng, all); }), 0U);
  const WeightTable table(exec, weights);
  expect_one_launch("table", 0, [&] { return rand_fill(exec, rng, table, all); });
}

TEST(TileLaunches, APermutationTakes12BytesAnElementAndAShuffleNoMoreThanThat) {
  constexpr int64_t n = 200000;
  const Array<int64_t> all("all", n);
  Workspace for_indices, for_data;
  static_cast<void>(randperm_fill(Exec(), some_rng(3), all, for_indices));
  static_cast<void>(shuffle_inplace(Exec(), some_rng(3), all, for_data));
  EXPECT_LE(for_indices.bytes(), 12 * n + (1 << 17));
  EXPECT_LE(for_data.bytes(), 12 * n + (1 << 17));
}

}  // namespace
}  // namespace kybos::test
