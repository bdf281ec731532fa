// What a real stream is too even to reach: ties at the ranks' boundaries, cells that overflow, and lists that
// come out too short. Also failures that only a lack of memory would cause.
#include "masked_keys.hpp"
#include "pieces.hpp"
#include "sampling/model.hpp"

namespace kybos::test {
namespace {

/// The first `count` of the order, by dealing or by merging.
void check_masked(Case& c, uint64_t mask, uint64_t set, int64_t count, bool by_merging) {
  std::vector<uint64_t> keys = filled(c.rng, Bits<uint64_t>(), c.n);
  for (uint64_t& key : keys) key = (key & mask) | set;
  const Ids ids = some_ids(c.n);
  const Split to = c.any_split(count);
  const auto from = piece(ids, c.split);
  const auto out = room_for(to);
  detail::collectively("test", c.comm, [&](detail::Group& group) {
    detail::Crew crew("test", c.exec);
    const auto source = detail::item_cargo(detail::array_of(from));
    const auto sink = detail::item_cargo(detail::array_of(out));
    const detail::Split split(group, detail::side_of(source), detail::side_of(sink));
    const MaskedKeys<Rng> masked{{{c.rng}}, mask, set};
    if (by_merging) {
      detail::merge_across(group, crew, split, masked, source, sink);
    } else {
      detail::shuffle_across(group, crew, split, masked, source, sink);
    }
    return 0;
  });
  EXPECT_TRUE(holds(out, rows_at(ids, first_of(model_order(c.rng, keys), count)), to))
      << std::hex << mask << " " << set << (by_merging ? " merging " : " dealing ") << std::dec << count;
}

TEST(Ties, FollowTheLawAcrossTheRanksBoundaries) {
  for_cases({2, 9, 1500}, [](Case& c) {
    for (const uint64_t mask :
         {uint64_t{0}, top_bits(2), top_bits(8), uint64_t{0xFF}, top_bits(5) | 0xFFFFFF}) {
      for (const uint64_t set : {uint64_t{0}, ~mask}) {
        check_masked(c, mask, set, c.n, false);
        check_masked(c, mask, set, c.n / 2, false);
        check_masked(c, mask, set, c.n / 3, true);
      }
    }
  });
}

TEST(Ties, FollowTheLawInManyLots) {
  Case c(150'000);
  check_masked(c, top_bits(17), 0, c.n, false);
}

// Rows of 8 bytes are dealt without counting from 2^20 of them on, for up to 4 ranks.
TEST(UnevenKeys, OverflowTheirCells) {
  Case c(1'100'000, Cut::even);
  if (c.ranks == 2) check_masked(c, ~top_bits(1), 0, c.n, false);
}

TEST(Ties, BetweenADrawAndARunningSumGoAsInOneProcess) {
  Case c(30'000, Cut::even);
  const Reals weights = some_weights(c, Shape::scaled_by_rank);
  const WeightTable whole(serial, weights);
  const mpi::WeightTable spread(c.comm, serial, part(weights, c.split));
  const detail::WeightSearch& search = whole.search();
  int64_t tried = 0;
  int64_t wrong = 0;
  for (int64_t i = 0; i < c.n; ++i) {
    const uint64_t edge = detail::draws_below(search.sum(i), search.total());
    for (const uint64_t k : {edge - 1, edge}) {
      if (k < spread.bounds()[c.rank] || k >= spread.bounds()[c.rank + 1]) continue;
      uint64_t index = k;
      spread.finder()(&index, 1);
      ++tried;
      wrong += c.split.first + static_cast<int64_t>(index) != search(k) ? 1 : 0;
    }
  }
  EXPECT_EQ(tried, 2 * c.split.size - (c.rank == 0 ? 1 : 0));  // no sum is before the first element
  EXPECT_EQ(wrong, 0);
}

TEST(Failures, OfAnyTypeReachAllRanks) {
  const Group world;
  const std::string text = message_of<std::runtime_error>([&] {
    detail::collectively("test", world.comm, [&](detail::Group& group) {
      group.agree();
      if (world.rank == world.ranks - 1) throw std::bad_alloc();
      return group.gather(world.rank).count();
    });
  });
  EXPECT_EQ(text, "kybos::test: std::bad_alloc" +
                      (world.ranks > 1 ? " (on rank " + std::to_string(world.ranks - 1) + ")" : ""));
}

TEST(Failures, BetweenBatchesLeaveNoSenderWaiting) {
  constexpr int64_t batches = 100;
  constexpr int64_t bytes = 1 << 16;  // too long to be sent before it is asked for
  const Group world;
  std::vector<char> memory(3 * bytes);
  int64_t delivered = 0;
  const std::string text = message_of<std::runtime_error>([&] {
    detail::collectively("test", world.comm, [&](detail::Group& group) {
      const std::vector<detail::Message> sends(batches, {group.ahead(1), memory.data() + 2 * bytes, bytes});
      std::vector<detail::Message> receives;
      for (int64_t b = 0; b < batches; ++b)
        receives.push_back({group.behind(1), memory.data() + b % 2 * bytes, bytes, b});
      group.exchange(sends, receives, [&](int64_t batch) {
        if (world.rank == 0 && batch == 3) throw std::bad_alloc();
        ++delivered;
      });
      return 0;
    });
  });
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "std::bad_alloc", text);
  EXPECT_EQ(delivered, world.rank == 0 ? 3 : batches);
}

}  // namespace
}  // namespace kybos::test
