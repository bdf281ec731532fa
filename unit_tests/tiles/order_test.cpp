// The device's ordering, against a plain sort.
#include "masked_keys.hpp"
#include "sampling/model.hpp"

namespace kybos::test {
namespace {

constexpr int64_t tile = detail::tile_keys;
constexpr int64_t most_in_one_pass = 512 << 11;

template <class G>
void expect_permutation(const G& rng, int64_t n) {
  ASSERT_TRUE(same_bits(to_vector(randperm_next(Exec(), rng, n).value), model_segmented(rng, {0, n}))) << n;
}

TEST(TileOrder, HoldsOnBothSidesOfEachThreshold) {
  for (const int64_t n :
       Indices{1, 2, 255, 257, tile, tile + 1, 4095, 4096, 4097, 70001, most_in_one_pass + 1})
    expect_permutation(some_rng(n), n);
}

TEST(TileOrder, TakesKeysAtEveryOffsetInABlock) {
  for (int offset = 0; offset < 128; offset += offset % 64 < 2 || offset % 64 > 61 ? 1 : 15)
    expect_permutation(Philox4x32(1, Position(offset)), 700);
}

/// Keys that are cut to a mask, and so tie or crowd into some leaves.
void expect_masked_order(const Indices& offsets, uint64_t mask) {
  const auto rng = some_rng(offsets.back());
  std::vector<uint64_t> keys(offsets.back());
  static_cast<void>(rand_fill(serial, rng, Bits<uint64_t>(), keys));
  for (uint64_t& key : keys) key &= mask;
  Indices expected;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    for (const int64_t i : model_order(rng, {keys.begin() + offsets[s], keys.begin() + offsets[s + 1]}))
      expected.push_back(offsets[s] + i);
  }
  const Exec exec;
  detail::Crew crew("test", exec);
  const auto starts = to_array(offsets);
  const Array<int64_t> view = to_array(iota(offsets.back()));
  detail::order_rows(crew, MaskedKeys<Philox4x32>{{{rng}}, mask},
                     detail::checked_segments(crew, detail::array_of(starts), offsets.back()),
                     detail::singly(detail::elements_of(view)));
  ASSERT_TRUE(same_bits(to_vector(view), expected)) << offsets.back() << ", mask " << mask;
}

TEST(TileOrder, SettlesTiesAndSortsLeavesThatOverflow) {
  for (const uint64_t mask :
       {top_bits(9), top_bits(11) | 0xFF, top_bits(2) | 0xFFFF, ones >> 1, ones >> 40}) {
    expect_masked_order({0, 2000}, mask);
    expect_masked_order({0, 9001}, mask);
    expect_masked_order({0, 3, 3, 5000, 5001, 7000}, mask);
  }
  expect_masked_order({0, 2500}, 0);
}

TEST(TileOrder, DealsUnevenBucketsInTheSecondPass) {
  // Only the first segment crowds: into half of its leaves, and a tenth of the elements tie with another.
  Indices lengths(most_in_one_pass / 16, 16);
  lengths[0] = 50000;
  expect_masked_order(offsets_of(lengths), top_bits(20) & ones >> 1);
}

void expect_segments(const Indices& lengths) {
  const Indices offsets = offsets_of(lengths);
  const auto rng = some_rng(offsets.back());
  const Indices expected = model_segmented(rng, offsets);
  const Array<int64_t> view = to_array(iota(offsets.back()));
  static_cast<void>(segmented_shuffle_inplace(Exec(), rng, to_array(offsets), view));
  ASSERT_TRUE(same_bits(to_vector(view), expected));
  Kokkos::deep_copy(view, 0);
  static_cast<void>(segmented_randperm_fill(Exec(), rng, to_array(offsets), view));
  ASSERT_TRUE(same_bits(to_vector(view), expected));
}

TEST(TileOrder, TakesAnyMixOfSegments) {
  for (const int64_t longest : Indices{1, 3, 200, tile / 2, tile / 2 + 1, 9000}) {
    for (const int64_t total : Indices{tile / 2, 30000}) {
      SCOPED_TRACE(testing::Message() << "up to " << longest << " of " << total);
      Indices lengths = chained(some_rng(longest), Range<int64_t>(0, longest), 2 * total / (longest + 1) + 1);
      for (std::size_t s = 0; s < lengths.size(); s += 3) lengths[s] = s % 2 == 0 ? longest : 0;
      expect_segments(lengths);
    }
  }
  expect_segments({1, tile / 2, tile / 2, tile / 2, 0, 0});  // a tile that is just full
  expect_segments({0, tile, 0});
}

TEST(TileOrder, FindsRepeatedIdsThatOverflowALeaf) {
  const Streams<Philox4x32> streams = streams_next(some_rng(1)).value;
  for (const int64_t distinct : Indices{1, 3, 1000}) {
    Indices ids = iota(30000);
    for (int64_t& id : ids) id %= distinct;
    const Array<int64_t> view = to_array(ids);
    EXPECT_INVALID(keyed_shuffle_inplace(Exec(), streams, to_array(Indices{0, 30000}), view),
                   "has that id too");
    EXPECT_EQ(to_vector(view), ids);
  }
}

TEST(TileOrder, MovesRowsOfAnyWidthAndLayoutTogether) {
  using Odd = Words<std::uint16_t, 3>;
  for (const auto& [n, width] : {std::pair<int64_t, int64_t>{900, 3}, {900, 40}, {5000, 3}}) {
    const Kokkos::View<int64_t**, Kokkos::LayoutLeft, Exec> left("left", n, width);
    const Kokkos::View<int64_t**, Kokkos::LayoutRight, Exec> right("right", n, width);
    Kokkos::deep_copy(Array<int64_t>(left.data(), left.size()), to_array(iota(n * width)));
    Kokkos::deep_copy(Array<int64_t>(right.data(), right.size()), to_array(iota(n * width)));
    std::vector<Odd> odd;
    for (int64_t i = 0; i < n; ++i)
      odd.push_back({std::uint16_t(i), std::uint16_t(i + 1), std::uint16_t(i + 2)});
    const Array<Odd> odds = to_array(odd);
    static_cast<void>(shuffle_rows_inplace(Exec(), some_rng(n), left, odds, right));

    const Indices order = model_segmented(some_rng(n), {0, n});
    Indices by_columns, by_rows;
    for (int64_t i = 0; i < n * width; ++i) {
      by_columns.push_back(i / n * n + order[i % n]);
      by_rows.push_back(order[i / width] * width + i % width);
    }
    EXPECT_TRUE(same_bits(to_vector(left), by_columns));
    EXPECT_TRUE(same_bits(to_vector(right), by_rows));
    EXPECT_TRUE(same_bits(to_vector(odds), gathered(odd, order)));
  }
}

}  // namespace
}  // namespace kybos::test
