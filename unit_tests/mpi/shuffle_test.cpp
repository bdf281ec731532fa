#include "pieces.hpp"

namespace kybos::test {
namespace {

template <int N>
struct Blob {
  unsigned char bytes[N];
};

template <int N>
std::vector<Blob<N>> some_blobs(Case& c) {
  std::vector<Blob<N>> values(c.n);
  for (Blob<N>& value : values)
    for (unsigned char& byte : value.bytes) byte = static_cast<unsigned char>(c.dice.below(256));
  return values;
}

TEST(Shuffle, EqualsThatOfOneProcess) { for_cases({0, 1, 2, 3, 7, 8, 33, 257, 4097, 30'011}, check_shuffle); }

TEST(Shuffle, EqualsItForManySmallSplits) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Case c(static_cast<int64_t>(seed / 3), static_cast<Cut>(seed % 2), seed);
    check_shuffle(c);
  }
}

TEST(Shuffle, OfMillions) {
  Case c(2'000'003);
  check_shuffle(c);
}

TEST(Shuffle, MayEndAtTheEndOfTheStream) {
  Case c(100);
  c.rng = near_end<Rng>(64 * c.n);
  check_shuffle(c);
}

TEST(Shuffle, WritesPermutations) {
  for_cases({0, 1, 6, 1000, 20'001}, [](Case& c) {
    const Want want = one_shuffle(c.rng, indices(c.n));
    const auto view = room_for(c.split);
    EXPECT_TRUE(gave(mpi::randperm_fill(c.comm, c.exec, c.rng, view), view, want, c.split));
    EXPECT_TRUE(gave(mpi::randperm_next<int64_t>(c.comm, c.exec, c.rng, c.n), want, c.even(c.n)));
  });
}

TEST(Shuffle, WritesIndicesThatJustFit) {
  const Case c(256);
  const auto got = mpi::randperm_next<std::uint8_t>(c.comm, c.exec, c.rng, c.n);
  EXPECT_TRUE(
      gave(got.rng, converted<int64_t>(to_vector(got.value)), one_shuffle(c.rng, indices(c.n)), c.even(c.n)));
}

TEST(Shuffle, FillsPiecesOfOtherSizes) {
  for_cases({0, 1, 5, 100, 10'001}, [](Case& c) {
    const Ids ids = some_ids(c.n);
    const Want want = one_shuffle(c.rng, ids);
    const Split to = c.any_split(c.n);
    const Array<const int64_t> source = piece(ids, c.split);
    const auto destination = room_for(to);
    EXPECT_TRUE(gave(mpi::shuffle_fill(c.comm, c.exec, c.rng, source, destination), destination, want, to));
    EXPECT_TRUE(gave(mpi::shuffle_next(c.comm, c.exec, c.rng, source), want, c.even(c.n)));
    EXPECT_TRUE(holds(source, ids, c.split));
  });
}

TEST(Shuffle, ReplacesAViewByOneOfANewSize) {
  for_cases({0, 1, 5, 1000}, [](Case& c) {
    const Ids ids = some_ids(c.n);
    const Want want = one_shuffle(c.rng, ids);
    const Array<int64_t> old = piece(ids, c.split);
    for (const Split& to : {c.any_split(c.n), c.split}) {
      Array<int64_t> view = old;
      const Rng next = mpi::shuffle_inplace(c.comm, c.exec, c.rng, view, mpi::NewSize(to.size));
      EXPECT_TRUE(gave(next, view, want, to));
      EXPECT_TRUE(c.split.bare || view.label() == old.label());
      EXPECT_TRUE(holds(old, ids, c.split));
    }
    Array<int64_t> view = old;
    const Rng next = mpi::shuffle_inplace(c.comm, c.exec, c.rng, view, mpi::NewSize::even());
    EXPECT_TRUE(gave(next, view, want, c.even(c.n)));
  });
}

TEST(Shuffle, MayWriteOverItsSource) {
  for_cases({3, 5000}, [](Case& c) {
    const Ids ids = some_ids(c.n);
    const Want want = one_shuffle(c.rng, ids);
    const Split to = c.any_split(c.n);
    const int64_t shift = c.rank % 2;
    Ids all = part(ids, c.split);
    all.resize(c.n + 1, -1);
    const auto storage = to_array(all);
    const Array<const int64_t> source(storage.data(), c.split.size);
    const Array<int64_t> destination(storage.data() + shift, to.size);
    EXPECT_TRUE(mpi::shuffle_fill(c.comm, c.exec, c.rng, source, destination) == want.rng);
    std::copy_n(want.value.begin() + to.first, to.size, all.begin() + shift);
    EXPECT_TRUE(same_bits(to_vector(storage), all));
  });
}

TEST(Shuffle, MixesAllElementsOfAMatrix) {
  for_cases({1, 200}, [](Case& c) {
    const Reals values = some_reals(3 * c.n);
    const Want order = one_shuffle(c.rng, indices(3 * c.n));
    const Next<Reals, Rng> want{rows_at(values, order.value), order.rng};
    auto view = piece_of_rows<LeftMatrix>(values, c.split, 3);
    EXPECT_TRUE(gave(mpi::shuffle_next(c.comm, c.exec, c.rng, view), want, c.even(3 * c.n)));
    EXPECT_TRUE(gave(mpi::shuffle_inplace(c.comm, c.exec, c.rng, view), view, want, c.split, 3));
  });
}

TEST(Shuffle, LeavesTheGapsOfAStridedView) {
  for_cases({1, 1000}, [](Case& c) {
    const Ids ids = some_ids(c.n);
    const Want want = one_shuffle(c.rng, ids);
    const Spaced<int64_t> spaced(part(ids, c.split));
    EXPECT_TRUE(mpi::shuffle_inplace(c.comm, c.exec, c.rng, spaced.view) == want.rng);
    EXPECT_TRUE(spaced.holds(part(want.value, c.split)));
  });
}

TEST(Shuffle, TakesIndicesAndRanges) {
  for_cases({0, 1, 500}, [](Case& c) {
    EXPECT_TRUE(gave(mpi::shuffle_next(c.comm, c.exec, c.rng, mpi::Indices<int64_t>(c.split.size)),
                     one_shuffle(c.rng, indices(c.n)), c.even(c.n)));
  });
  const Case c(500, Cut::even);
  const Range<int64_t> range(c.split.first, c.split.first + c.split.size - 1);
  EXPECT_TRUE(
      gave(mpi::shuffle_next(c.comm, c.exec, c.rng, range), one_shuffle(c.rng, indices(c.n)), c.split));
}

TEST(ShuffleRows, MovesElementsOfOddSizes) {
  for_cases({1, 9, 3001}, [](Case& c) {
    const Want order = one_shuffle(c.rng, indices(c.n));
    const auto small = converted<std::uint8_t>(some_ids(c.n));
    const auto medium = some_blobs<3>(c);
    const auto large = some_blobs<12>(c);
    auto a = piece(small, c.split);
    auto b = piece(medium, c.split);
    auto d = piece(large, c.split);
    EXPECT_TRUE(mpi::shuffle_rows_inplace(c.comm, c.exec, c.rng, a, b, d) == order.rng);
    EXPECT_TRUE(holds(a, rows_at(small, order.value), c.split));
    EXPECT_TRUE(holds(b, rows_at(medium, order.value), c.split));
    EXPECT_TRUE(holds(d, rows_at(large, order.value), c.split));

    b = piece(medium, c.split);
    EXPECT_TRUE(mpi::shuffle_inplace(c.comm, c.exec, c.rng, b) == order.rng);
    EXPECT_TRUE(holds(b, rows_at(medium, order.value), c.split));
  });
}

TEST(ShuffleRows, MovesRowsOfAnyWidth) {
  for (const int64_t width : {0, 1, 2, 17, 40'001}) {
    for_cases({width > 100 ? 5 : 300}, [width](Case& c) {
      const Want order = one_shuffle(c.rng, indices(c.n));
      const Reals values = some_reals(c.n * width);
      auto view = piece_of_rows<Matrix>(values, c.split, width);
      EXPECT_TRUE(mpi::shuffle_rows_inplace(c.comm, c.exec, c.rng, view) == order.rng);
      EXPECT_TRUE(holds(view, rows_at(values, order.value, width), c.split, width)) << "width " << width;
    });
  }
}

TEST(ShuffleRows, ReplacesViewsByOnesOfANewSize) {
  for_cases({0, 1, 10, 2000}, [](Case& c) {
    const Want order = one_shuffle(c.rng, indices(c.n));
    const Reals values = some_reals(3 * c.n);
    const Reals want = rows_at(values, order.value, 3);
    for (const bool even : {false, true}) {
      const Split to = even ? c.even(c.n) : c.any_split(c.n);
      auto x = piece_of_rows<Vectors>(values, c.split, 3);
      auto v = piece_of_rows<LeftMatrix>(values, c.split, 3);
      auto id = piece(indices(c.n), c.split);
      const Rng next = mpi::shuffle_rows_inplace(c.comm, c.exec, c.rng, x, v, id,
                                                 even ? mpi::NewSize::even() : mpi::NewSize(to.size));
      EXPECT_TRUE(gave(next, id, order, to));
      EXPECT_TRUE(holds(x, want, to, 3));
      EXPECT_TRUE(holds(v, want, to, 3));
      EXPECT_TRUE(c.split.bare || (v.label() == "rows" && v.extent(1) == 3));
    }
  });
}

TEST(ShuffleRows, FillsPiecesOfOtherSizesAndLayouts) {
  for_cases({0, 1, 10, 2000}, [](Case& c) {
    const Want order = one_shuffle(c.rng, indices(c.n));
    const Reals values = some_reals(5 * c.n);
    const Split to = c.any_split(c.n);
    const auto x = piece_of_rows<LeftMatrix>(values, c.split, 5);
    const auto id = piece(indices(c.n), c.split);
    const auto new_x = room_for_rows<Matrix>(to, 5);
    const auto new_id = room_for(to);
    const Rng next = mpi::shuffle_rows_fill(c.comm, c.exec, c.rng, std::tie(x, id), std::tie(new_x, new_id));
    EXPECT_TRUE(gave(next, new_id, order, to));
    EXPECT_TRUE(holds(new_x, rows_at(values, order.value, 5), to, 5));
    EXPECT_TRUE(holds(x, values, c.split, 5));

    const auto alone = room_for_rows<Matrix>(to, 5);
    EXPECT_TRUE(mpi::shuffle_rows_fill(c.comm, c.exec, c.rng, x, alone) == order.rng);
    EXPECT_TRUE(holds(alone, rows_at(values, order.value, 5), to, 5));
  });
}

TEST(ShuffleRows, MayWriteOverAnotherSource) {
  Case c(1000);
  const Want want = one_shuffle(c.rng, some_ids(c.n));
  const auto a = piece(some_ids(c.n), c.split);
  const auto b = piece(indices(c.n), c.split);
  EXPECT_TRUE(
      gave(mpi::shuffle_rows_fill(c.comm, c.exec, c.rng, std::tie(a, b), std::tie(b, a)), b, want, c.split));
  EXPECT_TRUE(holds(a, one_shuffle(c.rng, indices(c.n)).value, c.split));
}

}  // namespace
}  // namespace kybos::test
