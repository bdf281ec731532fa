// Messages and pieces beyond 2^31 bytes and elements, with the usual message limit. They need 2 ranks,
// minutes, and up to 22 GiB, so they run only with --gtest_also_run_disabled_tests.
#include "pieces.hpp"

namespace kybos::test {
namespace {

using Byte = std::uint8_t;

constexpr int64_t past_int = (int64_t{1} << 31) + 5;

/// A rank's piece of the bytes of one stream.
Array<Byte> bytes_from(int64_t first, int64_t size) {
  const Array<Byte> bytes("bytes", size);
  static_cast<void>(rand_fill(rand_skip(Rng(1), Bits<Byte>(), first), Bits<Byte>(), bytes));
  return bytes;
}

Byte byte_at(int64_t index) { return rand_at(Rng(1), Bits<Byte>(), index); }

/// Compares a thousand elements from all over a piece, and its last.
void expect_spots(const Array<Byte>& view, const std::function<Byte(int64_t)>& expected) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  const auto size = static_cast<int64_t>(view.size());
  int wrong = 0;
  for (int64_t i = size - 1; i >= 0; i -= size / 1000 + 1) wrong += host(i) != expected(i) ? 1 : 0;
  EXPECT_EQ(wrong, 0);
}

TEST(DISABLED_FullSize, OneRowIsALongerMessage) {
  const Group world;
  const bool sends = world.rank == 0;
  const Array<Byte> from = bytes_from(0, sends ? past_int : 0);
  const Array<Byte> to("to", world.rank == 1 ? past_int : 0);
  using Row = Kokkos::View<Byte**, Kokkos::LayoutRight, Exec>;
  static_cast<void>(mpi::shuffle_rows_fill(world.comm, Rng(2), Row(from.data(), sends ? 1 : 0, past_int),
                                           Row(to.data(), world.rank == 1 ? 1 : 0, past_int)));
  expect_spots(to, byte_at);
}

TEST(DISABLED_FullSize, FillAndSample) {
  const Group world;
  const Array<Byte> view("view", world.rank == 0 ? past_int : 1000);
  const int64_t first = mpi::locate(world.comm, view.size()).first;
  static_cast<void>(mpi::rand_fill(world.comm, Rng(1), Bits<Byte>(), view));
  expect_spots(view, [&](int64_t i) { return byte_at(first + i); });

  const Array<Byte> population = bytes_from(100 * world.rank, 100);
  static_cast<void>(mpi::randsample_fill(world.comm, Rng(2), population, view));
  const Range<int64_t> index(0, 100 * world.ranks - 1);
  expect_spots(view, [&](int64_t i) { return byte_at(rand_at(Rng(2), index, first + i)); });
}

// Nearly all of the elements are on rank 0, before and after. The ends of the order are found by a plain
// search.
TEST(DISABLED_FullSize, Shuffle) {
  constexpr int64_t few = 1000;
  const Group world;
  const int64_t total = past_int + few * (world.ranks - 1);
  const mpi::Piece own = mpi::locate(world.comm, world.rank == 0 ? past_int : few);
  const Array<Byte> view = bytes_from(own.first, own.size);
  static_cast<void>(mpi::shuffle_inplace(world.comm, Rng(2), view));

  const uint64_t edge = ones / total * few * 2 * world.ranks;
  std::vector<std::pair<uint64_t, int64_t>> ends;
  StatefulRNG keys(Rng(2));
  for (int64_t i = 0; i < total; ++i) {
    if (const uint64_t key = keys(); key < edge || key > ~edge) ends.emplace_back(key, i);
  }
  std::sort(ends.begin(), ends.end());
  expect_spots(Kokkos::subview(view, std::pair<int64_t, int64_t>(own.size - few, own.size)),
               [&](int64_t i) { return byte_at(ends.end()[own.first + own.size - few + i - total].second); });
  if (world.rank > 0) return;
  expect_spots(Kokkos::subview(view, std::pair<int64_t, int64_t>(0, few)),
               [&](int64_t i) { return byte_at(ends[i].second); });
}

}  // namespace
}  // namespace kybos::test
