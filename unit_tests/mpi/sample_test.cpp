#include "pieces.hpp"

namespace kybos::test {
namespace {

int64_t positives(const Reals& weights) {
  return std::count_if(weights.begin(), weights.end(), [](double weight) { return weight > 0; });
}

TEST(Sample, WithReplacement) {
  for_cases({1, 2, 9, 3000}, [](Case& c) {
    for (const int64_t count : {0, 1, 37, 7001}) check_sample(c, count, Replace::yes);
  });
}

TEST(Sample, WithoutReplacement) {
  for_cases({1, 2, 9, 700, 20'000}, [](Case& c) {
    for (const int64_t count : {int64_t{1}, c.n / 100, c.n / 10, c.n - 1, c.n})
      check_sample(c, count, Replace::no);
  });
}

TEST(Sample, OfNothingFromNothing) {
  for_cases({0}, [](Case& c) {
    check_sample(c, 0, Replace::yes);
    check_sample(c, 0, Replace::no);
  });
}

TEST(Sample, WeightedWithReplacement) {
  for_weights({1, 10, 5000}, [](Case& c, const Reals& weights) {
    for (const int64_t count : {0, 13, 6007}) check_sample(c, weights, count, Replace::yes);
  });
}

TEST(Sample, WeightedWithoutReplacement) {
  for_weights({1, 10, 5000}, [](Case& c, const Reals& weights) {
    const int64_t most = positives(weights);
    for (const int64_t count : {int64_t{0}, 1 + most / 200, most / 2, most})
      check_sample(c, weights, count, Replace::no);
  });
}

TEST(Sample, OfAFewFromAMillion) {
  Case c(1'000'003);
  const Reals weights = some_weights(c, Shape::skewed);
  check_sample(c, 100, Replace::no);
  check_sample(c, weights, 100, Replace::no);
  check_sample(c, weights, 100, Replace::yes);
}

TEST(Sample, OfVeryManyFromAFew) {
  Case c(5);
  check_sample(c, 300'001, Replace::yes);
  check_sample(c, some_weights(c), 300'001, Replace::yes);
}

TEST(Sample, AllocatesEvenShares) {
  for_cases({5, 400}, [](Case& c) {
    const Ids ids = some_ids(c.n);
    const Reals weights = some_weights(c);
    const auto population = piece(ids, c.split);
    const int64_t count = c.dice.below(c.n + 1);
    for (const Replace how : {Replace::yes, Replace::no}) {
      EXPECT_TRUE(gave(mpi::randsample_next(c.comm, c.exec, c.rng, population, count, how),
                       one_sample(c.rng, ids, count, how), c.even(count)));
      EXPECT_TRUE(
          gave(mpi::randsample_next(c.comm, c.exec, c.rng, population, piece(weights, c.split), count, how),
               one_sample(c.rng, ids, weights, count, how), c.even(count)));
    }
  });
}

TEST(Sample, WithoutACountIsAsLargeAsThePopulation) {
  for_cases({1000}, [](Case& c) {
    const Ids ids = some_ids(c.n);
    const Reals weights = some_weights(c);
    const auto population = piece(ids, c.split);
    EXPECT_TRUE(gave(mpi::randsample_next(c.comm, c.exec, c.rng, population),
                     one_sample(c.rng, ids, c.n, Replace::yes), c.even(c.n)));
    EXPECT_TRUE(
        gave(mpi::randsample_next(c.comm, c.exec, c.rng, population, piece(weights, c.split), Replace::no),
             one_sample(c.rng, ids, weights, c.n, Replace::no), c.even(c.n)));
  });
}

// Few draws walk along the weights, and these take more than one round.
TEST(Sample, MayOverwriteItsWeights) {
  Case c(2'400'000, Cut::on_one_rank);
  const Reals weights = some_weights(c);
  const int64_t count = c.n / 64;
  const Array<double> own = piece(weights, c.split);
  const Array<double> population = piece(some_reals(c.n), c.split);
  const auto sample = Kokkos::subview(own, std::pair<int64_t, int64_t>(0, c.split.size > 0 ? count : 0));
  static_cast<void>(mpi::randsample_fill(c.comm, c.exec, c.rng, population, own, sample));
  if (c.split.size == 0) return;
  const Ids picked = one_sample(c.rng, indices(c.n), weights, count, Replace::yes).value;
  EXPECT_TRUE(same_bits(to_vector(sample), rows_at(some_reals(c.n), picked)));
}

TEST(Sample, OfIndices) {
  for_cases({1, 1000}, [](Case& c) {
    const mpi::Indices<int64_t> population(c.split.size);
    const Reals weights = some_weights(c);
    const int64_t count = 1 + c.n / 30;
    for (const Replace how : {Replace::yes, Replace::no}) {
      EXPECT_TRUE(gave(mpi::randsample_next(c.comm, c.exec, c.rng, population, count, how),
                       one_sample(c.rng, indices(c.n), count, how), c.even(count)));
      EXPECT_TRUE(
          gave(mpi::randsample_next(c.comm, c.exec, c.rng, population, piece(weights, c.split), count, how),
               one_sample(c.rng, indices(c.n), weights, count, how), c.even(count)));
    }
  });
}

// A draw takes 64 bits up to 2^32 items, and then 128, however small the pieces are.
TEST(Sample, OfIndicesBeyond32Bits) {
  for_cases({int64_t{1} << 32, (int64_t{1} << 32) + 1, (int64_t{1} << 60) + 3}, [](Case& c) {
    const mpi::Indices<int64_t> population(c.split.size);
    EXPECT_TRUE(gave(mpi::randsample_next(c.comm, c.exec, c.rng, population, int64_t{300}, Replace::yes),
                     one_fill(c.rng, Range<int64_t>(0, c.n - 1), 300), c.even(300)));
  });
}

TEST(Sample, OfRangesThatDoNotContinueEachOther) {
  for (const int64_t n : {int64_t{500}, (int64_t{1} << 32) + 1, int64_t{1} << 45}) {
    const Case c(n, Cut::even);
    const auto item = [&](int rank, int64_t i) { return 1000 * rank + (rank % 2 == 0 ? 3 : -7) * i; };
    const Range<int64_t> range(item(c.rank, 0), item(c.rank, c.split.size - 1),
                               item(c.rank, 1) - item(c.rank, 0));
    const Replace how = n == 500 ? Replace::no : Replace::yes;
    Want want =
        n == 500 ? one_sample(c.rng, indices(n), 300, how) : one_fill(c.rng, Range<int64_t>(0, n - 1), 300);
    for (int64_t& i : want.value) i = item(c.split.owner(i), i - c.split.starts[c.split.owner(i)]);
    EXPECT_TRUE(
        gave(mpi::randsample_next(c.comm, c.exec, c.rng, range, int64_t{300}, how), want, c.even(300)));
  }
}

TEST(Sample, ByLogWeights) {
  for_cases({3, 2000}, [](Case& c) {
    const Ids ids = some_ids(c.n);
    const Reals logarithms = some_logarithms(c);
    const auto population = piece(ids, c.split);
    const LogWeights weights(piece(logarithms, c.split));
    for (const Replace how : {Replace::yes, Replace::no}) {
      for (const int64_t count : {int64_t{2}, c.n - c.n / 5}) {
        EXPECT_TRUE(gave(mpi::randsample_next(c.comm, c.exec, c.rng, population, weights, count, how),
                         one_sample(c.rng, ids, LogWeights(logarithms), count, how), c.even(count)));
      }
    }
  });
}

TEST(Sample, TakesConstAndStridedViews) {
  for_cases({600}, [](Case& c) {
    const Ids ids = some_ids(c.n);
    const auto floats = converted<float>(some_weights(c, Shape::skewed));
    const Array<const int64_t> population = piece(ids, c.split);
    const Spaced<float> weights(part(floats, c.split));
    for (const Replace how : {Replace::yes, Replace::no}) {
      const Want want = one_sample(c.rng, ids, converted<double>(floats), 200, how);
      const Split to = c.any_split(200);
      const Spaced<int64_t> sample((Ids(to.size)));
      EXPECT_TRUE(mpi::randsample_fill(c.comm, c.exec, c.rng, population, weights.view, sample.view, how) ==
                  want.rng);
      EXPECT_TRUE(sample.holds(part(want.value, to)));
    }
  });
}

TEST(Table, ServesManySamples) {
  for_weights({1, 10, 3000}, [](Case& c, const Reals& weights) {
    const auto mine = piece(weights, c.split);
    const mpi::WeightTable table(c.comm, c.exec, mine);
    Kokkos::deep_copy(mine, -1.0);  // the table owns its data
    EXPECT_TRUE(table.size() == c.n && table.piece().total == c.n);
    EXPECT_TRUE(table.piece().first == c.split.first && table.piece().size == c.split.size);

    const Ids ids = some_ids(c.n);
    const auto population = piece(ids, c.split);
    for (const int64_t count : {c.dice.below(3), int64_t{2001}}) {
      const Want want = one_sample(c.rng, indices(c.n), weights, count, Replace::yes);
      const Split to = c.any_split(count);
      const auto sample = room_for(to);
      EXPECT_TRUE(gave(mpi::rand_fill(c.comm, c.exec, c.rng, table, sample), sample, want, to));
      EXPECT_TRUE(mpi::randsample_fill(c.comm, c.exec, c.rng, population, table, sample) == want.rng);
      EXPECT_TRUE(holds(sample, rows_at(ids, want.value), to));
      EXPECT_TRUE(
          gave(mpi::randsample_next(c.comm, c.exec, c.rng, mpi::Indices<int64_t>(c.split.size), table, count),
               want, c.even(count)));
      c.rng = want.rng;
    }
  });
}

TEST(Table, OfLogWeights) {
  for_cases({1000}, [](Case& c) {
    const Reals logarithms = some_logarithms(c);
    const mpi::WeightTable table(c.comm, c.exec, LogWeights(piece(logarithms, c.split)));
    const auto sample = room_for(c.split);
    EXPECT_TRUE(gave(mpi::rand_fill(c.comm, c.exec, c.rng, table, sample), sample,
                     one_sample(c.rng, indices(c.n), LogWeights(logarithms), c.n, Replace::yes), c.split));
  });
}

// The first draw is k, and the running sum of one rank is k of 2^53, so the draw belongs to the next.
TEST(Sample, ADrawOnARunningSumGoesToTheNextRank) {
  Case c(Group().ranks + 1, Cut::even);
  const double u = rand_at(c.rng, Uniform<double>(), 0);
  for (const double sum : {u, u + 0x1p-53}) {
    Reals weights(c.n);
    weights.front() = sum;
    weights.back() = 1 - sum;
    check_sample(c, weights, 1, Replace::yes);
    check_resample(c, weights, 1, Resampling::systematic);
    check_resample(c, weights, 1, Resampling::stratified);
  }
}

}  // namespace
}  // namespace kybos::test
