#include <Kokkos_DynRankView.hpp>

#include "every_call.hpp"

namespace kybos::test {
namespace {

TEST(Forms, ShareAWorkspaceAndAdvanceAStatefulRNG) {
  Workspace workspace;
  for_cases({50, 3000, 1}, [&](Case& c) { check_every_call(c, workspace); });
}

TEST(Forms, AWorkspaceStopsGrowing) {
  Workspace workspace;
  const auto bytes_after_a_round = [&] {
    Case c(5000 * Group().ranks, Cut::even);
    check_every_call(c, workspace);
    return workspace.bytes();
  };
  const std::size_t bytes = bytes_after_a_round();
  EXPECT_GT(bytes, 0U);
  EXPECT_EQ(bytes_after_a_round(), bytes);
}

TEST(Forms, SerialTakesContainers) {
  for_cases({1, 700}, [](Case& c) {
    const Reals weights = some_weights(c);
    const auto want = [&](Result result) { return one_result(result, c, weights); };
    const Reals mine = part(weights, c.split);
    const Ids ids = part(some_ids(c.n), c.split);
    const Split to = c.any_split(c.n);
    Ids out(to.size);
    EXPECT_TRUE(
        gave(mpi::rand_fill(c.comm, serial, c.rng, Range<int64_t>(1, 6), out), out, want(Result::dice), to));
    EXPECT_TRUE(gave(mpi::randperm_fill(c.comm, serial, c.rng, out), out, want(Result::permutation), to));
    EXPECT_TRUE(gave(mpi::shuffle_fill(c.comm, serial, c.rng, ids, out), out, want(Result::shuffle), to));
    EXPECT_TRUE(gave(mpi::randsample_fill(c.comm, serial, c.rng, ids, out), out, want(Result::sample), to));
    EXPECT_TRUE(gave(mpi::randsample_fill(c.comm, serial, c.rng, ids, mine, out, Replace::no), out,
                     one_sample(c.rng, some_ids(c.n), weights, c.n, Replace::no), to));
    const mpi::WeightTable table(c.comm, serial, mine);
    EXPECT_TRUE(
        gave(mpi::rand_fill(c.comm, serial, c.rng, table, out), out, want(Result::weighted_indices), to));
    EXPECT_TRUE(gave(mpi::resample_rows_fill(c.comm, serial, c.rng, mine, ids, out), out,
                     want(Result::offspring), to));
    out = ids;
    EXPECT_TRUE(gave(mpi::shuffle_inplace(c.comm, serial, c.rng, out), out, want(Result::shuffle), c.split));
  });
}

TEST(Forms, RanksMayUseDifferentExecutionSpaces) {
  for_cases({5000}, [](Case& c) {
    const Reals weights = some_weights(c);
    const Reals mine = part(weights, c.split);
    const Ids ids = part(some_ids(c.n), c.split);
    const auto view = piece(some_ids(c.n), c.split);
    const auto room = room_for(c.split);
    Ids out(c.split.size);
    const auto expect = [&](const Rng& next, const Want& want) {
      EXPECT_TRUE(gave(next, c.rank % 2 == 0 ? out : to_vector(room), want, c.split));
    };
    const bool alone = c.rank % 2 == 0;
    expect(alone ? mpi::shuffle_fill(c.comm, serial, c.rng, ids, out)
                 : mpi::shuffle_fill(c.comm, c.exec, c.rng, view, room),
           one_result(Result::shuffle, c, weights));
    for (const Replace how : {Replace::yes, Replace::no}) {
      expect(alone ? mpi::randsample_fill(c.comm, serial, c.rng, ids, mine, out, how)
                   : mpi::randsample_fill(c.comm, c.exec, c.rng, view, piece(weights, c.split), room, how),
             one_sample(c.rng, some_ids(c.n), weights, c.n, how));
    }
    expect(alone ? mpi::resample_rows_fill(c.comm, serial, c.rng, mine, ids, out)
                 : mpi::resample_rows_fill(c.comm, c.exec, c.rng, piece(weights, c.split), view, room),
           one_result(Result::offspring, c, weights));
  });
}

TEST(Forms, AnotherGeneratorFarIntoItsStream) {
  for_cases({900}, [](Case& c) {
    const auto start = near_end<Threefry4x64>(1'000'001);
    const Threefry4x64 rng(start.key(), start.position(), StreamNumber(5));
    Next<Ids, Threefry4x64> want{some_ids(c.n), {}};
    Array<int64_t> view = piece(want.value, c.split);
    want.rng = shuffle_inplace(serial, rng, want.value);
    EXPECT_TRUE(gave(mpi::shuffle_inplace(c.comm, c.exec, rng, view), view, want, c.split));

    const Reals weights = some_weights(c);
    want.rng = resample_fill(serial, rng, weights, want.value, Resampling::stratified);
    EXPECT_TRUE(
        gave(mpi::resample_fill(c.comm, c.exec, rng, piece(weights, c.split), view, Resampling::stratified),
             view, want, c.split));
  });
}

TEST(Forms, NeedNoQualifier) {
  Case c(100);
  const Ids ids = some_ids(c.n);
  const Reals weights = some_weights(c);
  Array<int64_t> view = piece(ids, c.split);
  using mpi::shuffle_inplace;  // its arguments bring in the core's overloads too
  EXPECT_TRUE(gave(shuffle_inplace(c.comm, Exec(), c.rng, view), view, one_shuffle(c.rng, ids), c.split));
  EXPECT_TRUE(gave(mpi::rand_next(c.comm, c.rng, mpi::WeightTable(c.comm, piece(weights, c.split)), 70),
                   one_sample(c.rng, indices(c.n), weights, 70, Replace::yes), c.even(70)));
}

TEST(Forms, TakeDynRankViewsAndCompareTheirShapes) {
  using Rows = Kokkos::DynRankView<int64_t, Kokkos::LayoutRight, Exec>;
  const Case c(60, Cut::on_one_rank);
  const Array<int64_t> ids = piece(some_ids(c.n), c.split);
  const Rows rows = c.split.size > 0 ? Rows(ids.data(), 10, 3, 2) : Rows();
  static_cast<void>(mpi::shuffle_rows_inplace(c.comm, c.exec, c.rng, rows));
  EXPECT_TRUE(holds(ids, rows_at(some_ids(c.n), one_shuffle(c.rng, indices(10)).value, 6), c.split));

  const Rows mixed("mixed", 4, c.rank == 0 ? 3 : 2, c.rank == 0 ? 2 : 3);
  if (c.ranks > 1)
    EXPECT_INVALID(mpi::shuffle_rows_inplace(c.comm, c.exec, c.rng, mixed), "48 bytes in other parts");
}

}  // namespace
}  // namespace kybos::test
