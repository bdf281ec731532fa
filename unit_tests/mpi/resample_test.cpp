#include "every_call.hpp"

namespace kybos::test {
namespace {

constexpr Resampling both_schemes[] = {Resampling::systematic, Resampling::stratified};

TEST(Resample, EvensOutTheOffspring) {
  for_weights({1, 10, 3000}, [](Case& c, const Reals& weights) {
    for (const Resampling scheme : both_schemes)
      for (const int64_t count : {c.dice.below(5), c.n, int64_t{4001}})
        check_resample(c, weights, count, scheme);
  });
}

TEST(Resample, OfAMillion) {
  Case c(1'000'003);
  check_resample(c, some_weights(c), 1'100'000, Resampling::systematic);
}

TEST(Resample, WritesParentsAndCounts) {
  for_weights({2, 1000}, [](Case& c, const Reals& weights) {
    const auto mine = piece(weights, c.split);
    for (const Resampling scheme : both_schemes) {
      const int64_t count = c.dice.below(2 * c.n);
      const Want want = one_resample(c.rng, weights, count, scheme);
      const Split to = c.any_split(count);
      const auto parents = room_for(to);
      const auto counts = piece(some_ids(c.n), c.split);
      EXPECT_TRUE(gave(mpi::resample_fill(c.comm, c.exec, c.rng, mine, parents, scheme), parents, want, to));
      EXPECT_TRUE(
          gave(mpi::resample_next<int64_t>(c.comm, c.exec, c.rng, mine, count, scheme), want, c.even(count)));
      EXPECT_TRUE(gave(mpi::resample_counts_fill(c.comm, c.exec, c.rng, mine, count, counts, scheme), counts,
                       offspring_counts(want, c.n), c.split));
    }
  });
}

TEST(Resample, CountsOffspringBeyond32Bits) {
  for_weights({50}, [](Case& c, const Reals& weights) {
    const int64_t count = (int64_t{1} << 40) - 1;
    Want want{Ids(c.n), {}};
    want.rng = resample_counts_fill(serial, c.rng, weights, count, want.value);
    const auto counts = room_for(c.split);
    const Rng next = mpi::resample_counts_fill(c.comm, c.exec, c.rng, piece(weights, c.split), count, counts,
                                               Resampling::systematic);
    EXPECT_TRUE(gave(next, counts, want, c.split));
  });
}

TEST(Resample, MovesTheRowsOfSeveralViews) {
  for_cases({1, 9, 1500}, [](Case& c) {
    const Reals weights = some_weights(c, Shape::skewed);
    const Reals values = some_reals(5 * c.n);
    const int64_t count = c.dice.below(3 * c.n);
    const Want parents = one_resample(c.rng, weights, count);
    const Reals want = rows_at(values, parents.value, 5);
    auto mine = piece(weights, c.split);
    auto x = piece_of_rows<LeftMatrix>(values, c.split, 5);
    auto id = piece(indices(c.n), c.split);

    const Split to = c.any_split(count);
    const auto new_x = room_for_rows<Matrix>(to, 5);
    const auto new_id = room_for(to);
    Rng next = mpi::resample_rows_fill(c.comm, c.exec, c.rng, mine, std::tie(x, id), std::tie(new_x, new_id));
    EXPECT_TRUE(gave(next, new_id, parents, to));
    EXPECT_TRUE(holds(new_x, want, to, 5));

    const auto old = x;
    next = mpi::resample_rows_inplace(c.comm, c.exec, c.rng, mine, count, x, id, mine);
    EXPECT_TRUE(gave(next, id, parents, c.even(count)));
    EXPECT_TRUE(holds(x, want, c.even(count), 5));
    EXPECT_TRUE(holds(mine, rows_at(weights, parents.value), c.even(count)));
    EXPECT_TRUE(c.split.bare || x.label() == old.label());
    EXPECT_TRUE(holds(old, values, c.split, 5));
  });
}

TEST(Resample, MayWriteOverItsSourceAndWeights) {
  for_weights({2000}, [](Case& c, const Reals& weights) {
    const Want parents = one_resample(c.rng, weights, 2500);
    const Split to = c.any_split(2500);
    Reals all = part(weights, c.split);
    all.resize(2500, -1);
    const auto storage = to_array(all);
    const Array<double> source(storage.data(), c.split.size);
    const Array<double> destination(storage.data(), to.size);
    EXPECT_TRUE(mpi::resample_rows_fill(c.comm, c.exec, c.rng, source, source, destination) == parents.rng);
    std::copy_n(rows_at(weights, parents.value).begin() + to.first, to.size, all.begin());
    EXPECT_TRUE(same_bits(to_vector(storage), all));
  });
}

TEST(Resample, ByIntegerAndLogWeights) {
  for_cases({1000}, [](Case& c) {
    const Reals logarithms = some_logarithms(c);
    Ids integers(c.n);
    for (int64_t& weight : integers) weight = c.dice.below(int64_t{1} << 62) >> c.dice.below(8);
    for (const Resampling scheme : both_schemes) {
      EXPECT_TRUE(gave(mpi::resample_next<int64_t>(c.comm, c.exec, c.rng,
                                                   LogWeights(piece(logarithms, c.split)), c.n, scheme),
                       one_resample(c.rng, LogWeights(logarithms), c.n, scheme), c.even(c.n)));
      EXPECT_TRUE(
          gave(mpi::resample_next<int64_t>(c.comm, c.exec, c.rng, piece(integers, c.split), c.n, scheme),
               one_resample(c.rng, integers, c.n, scheme), c.even(c.n)));
    }
  });
}

}  // namespace
}  // namespace kybos::test
