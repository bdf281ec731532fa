#include <typeinfo>

#include "every_call.hpp"

namespace kybos::test {
namespace {

/// Good arguments, ten elements a rank, for a test to spoil.
struct Trial : Case {
  Workspace workspace;
  Arguments a;
  bool last = rank == ranks - 1;
  Array<int64_t> shorter = Array<int64_t>("shorter", last ? 9 : 10);

  Trial() : Case(10 * Group().ranks, Cut::even), a(*this, Reals(n, 1.0), workspace) {}

  std::string state() const {
    return testing::PrintToString(std::vector<Ids>{to_vector(a.ids), to_vector(a.out), to_vector(shorter)});
  }

  /// Checks all that a refusal promises, and returns its message.
  std::string refusal(const std::type_info& type, const std::function<void()>& call) {
    const std::string before = state();
    const Rng start = a.g.generator();
    const void* const data = a.ids.data();
    std::string message = "nothing was thrown";
    try {
      call();
    } catch (const std::exception& error) {
      message = error.what();
      EXPECT_STREQ(typeid(error).name(), type.name()) << message;
    }
    EXPECT_TRUE(message.starts_with("kybos::")) << message;
    EXPECT_TRUE(same_on_all_ranks(message)) << message;
    EXPECT_TRUE(state() == before && a.ids.data() == data) << "data changed: " << message;
    EXPECT_TRUE(a.g.generator() == start) << "the generator advanced: " << message;
    check_shuffle(*this);
    return message;
  }

  std::string invalid(const std::function<void()>& call) {
    return refusal(typeid(std::invalid_argument), call);
  }
};

constexpr int all_ranks = -1;
constexpr int any_rank = -2;

testing::AssertionResult says(const std::string& message, const std::string& text, int culprit = any_rank) {
  bool right = message.find(text) != std::string::npos;
  if (culprit == all_ranks || Group().ranks == 1) {
    right = right && message.find("(on rank") == std::string::npos;
  } else if (culprit != any_rank) {
    right = right && message.ends_with("(on rank " + std::to_string(culprit) + ")");
  }
  return testing::AssertionResult(right) << "the message is: " << message;
}

#define KYBOS_REFUSES(t, call, ...) \
  EXPECT_TRUE(says(t.invalid([&] { static_cast<void>(call); }), __VA_ARGS__))

std::string named(const Call& call) { return std::string("kybos::mpi::") + call.name; }

TEST(Errors, DifferentGenerators) {
  Trial t;
  if (t.ranks == 1) return;
  const Rng others[] = {Rng(7, t.rng.position()), Rng(t.rng.key()),
                        Rng(t.rng.key(), t.rng.position(), StreamNumber(1))};
  int turn = 0;
  for (const Call& call : every_call()) {
    ++turn;
    t.a.g.reset(t.rank == turn % t.ranks ? others[turn % 3] : t.rng);
    KYBOS_REFUSES(t, call.run(t.a), "generator") << call.name;
  }
  t.a.g.reset(t.last ? others[0] : t.rng);
  for (const Call& call : every_table_call()) KYBOS_REFUSES(t, call.run(t.a), "generator") << call.name;
  KYBOS_REFUSES(t, mpi::rank_streams_next(t.comm, t.a.g), "generator");
  KYBOS_REFUSES(t, mpi::rank_rng(t.comm, Rng(t.rank), "collide"), "generator");
}

TEST(Errors, GeneratorsOfDifferentTypesWithTheSameBytes) {
  Trial t;
  if (t.ranks == 1) return;
  const auto call = [&](const auto& rng) { static_cast<void>(mpi::rank_streams_next(t.comm, rng)); };
  KYBOS_REFUSES(t, t.last ? call(Philox4x32R7(1)) : call(Rng(1)), "generator");
}

TEST(Errors, DifferentCalls) {
  Trial t;
  if (t.ranks == 1) return;
  const std::vector<Call> calls = every_call();
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const Call& other = calls[(i + 1) % calls.size()];
    KYBOS_REFUSES(t, (t.last ? other : calls[i]).run(t.a), "call") << calls[i].name << " and " << other.name;
  }
  KYBOS_REFUSES(t, t.last ? mpi::system_seed(t.comm) : calls[2].run(t.a).size(), "call");
  KYBOS_REFUSES(t, t.last ? mpi::locate(t.comm, 1).total : mpi::shared_rng(t.comm, t.rng).key()[0], "call");
  KYBOS_REFUSES(t, calls[t.last ? 9 : 12].run(t.a), "randsample_fill") << "with and without weights";
}

TEST(Errors, BadAndDifferentCounts) {
  Trial t;
  for (const Call& call : every_call()) {
    const bool counted = (call.even && call.result != Result::shuffle) || call.result == Result::counts;
    if (!counted) continue;
    t.a.count = -3;
    KYBOS_REFUSES(t, call.run(t.a), "= -3", all_ranks) << call.name;
    t.a.count = t.last ? -3 : t.n;
    KYBOS_REFUSES(t, call.run(t.a), "= -3", t.ranks - 1) << call.name;
    t.a.count = t.last ? t.n + 1 : t.n;
    if (t.ranks == 1) continue;
    KYBOS_REFUSES(t, call.run(t.a), named(call));
  }
  KYBOS_REFUSES(t, mpi::locate(t.comm, t.last ? -3 : 1), "= -3", t.ranks - 1);
  KYBOS_REFUSES(t, mpi::even_piece(t.comm, -3), "= -3", all_ranks);
  KYBOS_REFUSES(t, mpi::shared_rng(t.comm, t.rng, t.ranks), "root", all_ranks);
  KYBOS_REFUSES(t, mpi::shared_rng(t.comm, t.rng, t.last ? -1 : 0), "root", t.ranks - 1);
  if (t.ranks == 1) return;
  KYBOS_REFUSES(t, mpi::even_piece(t.comm, t.rank), "even_piece");
  KYBOS_REFUSES(t, mpi::shared_rng(t.comm, t.rng, t.rank), "root");
  KYBOS_REFUSES(t, mpi::locate(t.comm, INT64_MAX), "locate");
}

TEST(Errors, DifferentOptions) {
  Trial t;
  if (t.ranks == 1) return;
  const Replace how = t.last ? Replace::no : Replace::yes;
  const Resampling scheme = t.last ? Resampling::stratified : Resampling::systematic;
  Arguments& a = t.a;
  KYBOS_REFUSES(t, mpi::randsample_fill(t.comm, t.exec, t.rng, a.ids, a.out, how), "randsample_fill");
  KYBOS_REFUSES(t, mpi::randsample_fill(t.comm, t.exec, t.rng, a.ids, a.weights, a.out, how),
                "randsample_fill");
  KYBOS_REFUSES(t, mpi::resample_fill(t.comm, t.exec, t.rng, a.weights, a.out, scheme), "resample_fill");
  KYBOS_REFUSES(t, mpi::resample_rows_inplace(t.comm, t.exec, t.rng, a.weights, t.n, a.ids, scheme),
                "resample_rows_inplace");
  KYBOS_REFUSES(
      t, mpi::shuffle_inplace(t.comm, t.exec, t.rng, a.ids, t.last ? mpi::NewSize::even() : mpi::NewSize(11)),
      "shuffle_inplace");
  KYBOS_REFUSES(t, mpi::rand_fill(t.comm, a.g, Range<int64_t>(0, t.last ? INT64_MAX : 5), a.out), "bits");
  const auto parents = [&](const auto& weights) {
    return mpi::resample_next<int64_t>(t.comm, t.exec, t.rng, weights, t.n, Resampling::systematic).rng;
  };
  KYBOS_REFUSES(t, t.last ? parents(LogWeights(a.weights)) : parents(a.weights), "resample_next");
}

TEST(Errors, DifferentWidths) {
  Trial t;
  if (t.ranks == 1) return;
  const Reals values = some_reals(3 * t.n);
  const int64_t width = t.last ? 2 : 3;
  auto right = piece_of_rows<Matrix>(values, t.split, width);
  auto left = piece_of_rows<LeftMatrix>(values, t.split, width);
  KYBOS_REFUSES(t, mpi::shuffle_rows_inplace(t.comm, t.exec, t.rng, right), "shuffle_rows_inplace");
  KYBOS_REFUSES(t, mpi::shuffle_rows_fill(t.comm, t.exec, t.rng, left, right), "shuffle_rows_fill");
  KYBOS_REFUSES(t, mpi::rand_fill(t.comm, t.exec, t.rng, Normal<double>(), left), "rand_fill");
  KYBOS_REFUSES(t, mpi::rand_next(t.comm, t.rng, Normal<double>(), t.n, static_cast<int>(width)),
                "rand_next");

  // The widths' sum is the same on all ranks.
  auto other = piece_of_rows<Matrix>(values, t.split, 5 - width);
  KYBOS_REFUSES(t, mpi::shuffle_rows_inplace(t.comm, t.exec, t.rng, right, other), "shuffle_rows_inplace");
  EXPECT_TRUE(holds(right, values, t.split, width) && holds(left, values, t.split, width));
}

TEST(Errors, SizesThatDoNotMatchOnOneRank) {
  Trial t;
  Arguments& a = t.a;
  const int last = t.ranks - 1;
  const auto wide = room_for_rows<LeftMatrix>(t.split, 3);
  const auto narrow = room_for_rows<Matrix>(t.split, t.last ? 2 : 3);
  KYBOS_REFUSES(t, mpi::shuffle_rows_fill(t.comm, t.exec, t.rng, wide, narrow),
                "on rank " + std::to_string(last));
  KYBOS_REFUSES(
      t, mpi::shuffle_rows_fill(t.comm, t.exec, t.rng, std::tie(a.ids, t.shorter), std::tie(a.out, a.ids)),
      "shuffle_rows_fill", last);
  KYBOS_REFUSES(
      t, mpi::shuffle_rows_fill(t.comm, t.exec, t.rng, std::tie(a.ids, a.out), std::tie(a.out, t.shorter)),
      "shuffle_rows_fill", last);
  KYBOS_REFUSES(t, mpi::randsample_fill(t.comm, a.g, t.shorter, a.weights, a.out, a.workspace), "weights",
                last);
  KYBOS_REFUSES(t, mpi::resample_rows_inplace(t.comm, a.g, a.weights, a.count, t.shorter, a.workspace),
                "resample_rows_inplace", last);
  KYBOS_REFUSES(t, mpi::resample_counts_fill(t.comm, a.g, a.weights, a.count, t.shorter, a.workspace),
                "resample_counts_fill", last);
  const mpi::WeightTable table(t.comm, t.exec, a.weights);
  KYBOS_REFUSES(t, mpi::randsample_fill(t.comm, a.g, t.shorter, table, a.out, a.workspace), "randsample_fill",
                last);
}

TEST(Errors, SizesThatDoNotAddUp) {
  Trial t;
  Arguments& a = t.a;
  KYBOS_REFUSES(t, mpi::shuffle_fill(t.comm, a.g, a.ids, t.shorter, a.workspace), "shuffle_fill", all_ranks);
  KYBOS_REFUSES(t, mpi::shuffle_rows_fill(t.comm, a.g, t.shorter, a.out, a.workspace), "shuffle_rows_fill",
                all_ranks);
  KYBOS_REFUSES(t, mpi::shuffle_inplace(t.comm, t.exec, t.rng, a.ids, mpi::NewSize(11)), "shuffle_inplace",
                all_ranks);
  KYBOS_REFUSES(t, mpi::shuffle_inplace(t.comm, t.exec, t.rng, a.ids, mpi::NewSize(t.last ? -10 : 10)), "-10",
                t.ranks - 1);
}

TEST(Errors, SamplesThatCannotBeDrawn) {
  Trial t;
  Arguments& a = t.a;
  const Array<int64_t> nothing;
  KYBOS_REFUSES(t, mpi::randsample_fill(t.comm, t.exec, t.rng, t.shorter, a.out, Replace::no),
                "randsample_fill", all_ranks);
  KYBOS_REFUSES(t, mpi::randsample_fill(t.comm, t.exec, t.rng, nothing, a.out, Replace::yes), "empty",
                all_ranks);
  const mpi::Indices<int64_t> vast(1 + (int64_t{1} << 40) / t.ranks);
  KYBOS_REFUSES(t, mpi::randsample_next(t.comm, t.exec, t.rng, vast, t.n, Replace::no), "2^40");
  KYBOS_REFUSES(t, mpi::randperm_next<std::uint8_t>(t.comm, t.exec, t.rng, int64_t{257}), "randperm_next",
                all_ranks);

  Reals weights(t.n, 1.0);
  weights.back() = 0;
  a.weights = piece(weights, t.split);
  KYBOS_REFUSES(t, mpi::randsample_fill(t.comm, t.exec, t.rng, a.ids, a.weights, a.out, Replace::no),
                "positive", all_ranks);
}

TEST(Errors, Overlaps) {
  Trial t;
  Arguments& a = t.a;
  const Array<int64_t> alias = t.last ? a.ids : a.out;
  KYBOS_REFUSES(t,
                mpi::shuffle_rows_fill(t.comm, t.exec, t.rng, std::tie(a.ids, a.out), std::tie(a.ids, alias)),
                "overlap", t.ranks - 1);
}

TEST(Errors, BadPopulations) {
  Trial t;
  const Array<int64_t> alias = t.last ? t.a.ids : t.a.out;
  KYBOS_REFUSES(t, mpi::randsample_fill(t.comm, t.exec, t.rng, t.a.ids, alias, Replace::yes), "overlap",
                t.ranks - 1);
  const mpi::Indices<int64_t> negative(t.last ? -3 : 5);
  KYBOS_REFUSES(t, mpi::randsample_next(t.comm, t.exec, t.rng, negative, t.n, Replace::yes), "= -3",
                t.ranks - 1);
  const mpi::Indices<std::uint8_t> too_many(t.even(257).size);
  KYBOS_REFUSES(t, mpi::randsample_next(t.comm, t.exec, t.rng, too_many, t.n), "256");
}

TEST(Errors, ABadWeightIsNamedByItsGlobalIndex) {
  Trial t;
  const double bad[] = {-1, NAN, HUGE_VAL};
  int turn = 0;
  for (const auto& calls : {every_call(), every_table_call()}) {
    for (const Call& call : calls) {
      if (!takes_weights(call)) continue;
      Reals weights(t.n, 1.0);
      const int64_t first = t.dice.below(t.n);
      weights[first + t.dice.below(t.n - first)] = -2;
      weights[first] = bad[++turn % 3];
      t.a.weights = piece(weights, t.split);
      KYBOS_REFUSES(t, call.run(t.a), "weights[" + std::to_string(first) + "] = ", t.split.owner(first))
          << call.name;
      t.a.weights = piece(Reals(t.n), t.split);
      KYBOS_REFUSES(t, call.run(t.a), "positive", all_ranks) << call.name;
    }
  }
}

TEST(Errors, WeightsAreCheckedForAnEmptySample) {
  Trial t;
  Reals weights(t.n, 1.0);
  weights.back() = NAN;
  const auto mine = piece(weights, t.split);
  const std::string name = "[" + std::to_string(t.n - 1) + "] = ";
  for (const Replace how : {Replace::yes, Replace::no}) {
    KYBOS_REFUSES(t, mpi::randsample_next(t.comm, t.exec, t.rng, t.a.ids, mine, int64_t{0}, how), name,
                  t.ranks - 1);
    KYBOS_REFUSES(t, mpi::randsample_next(t.comm, t.exec, t.rng, t.a.ids, LogWeights(mine), int64_t{0}, how),
                  name, t.ranks - 1);
  }
  KYBOS_REFUSES(t, mpi::WeightTable(t.comm, t.exec, LogWeights(piece(Reals(t.n, -HUGE_VAL), t.split))),
                "WeightTable", all_ranks);
  KYBOS_REFUSES(t, mpi::WeightTable(t.comm, t.exec, Array<double>()), "WeightTable", all_ranks);
}

TEST(Errors, TablesThatDoNotServe) {
  Trial t;
  const mpi::WeightTable one(t.comm, t.exec, t.a.weights);
  KYBOS_REFUSES(t, mpi::rand_fill(t.comm, t.exec, t.rng, t.last ? decltype(one)() : one, t.a.out), "table",
                t.ranks - 1);
  KYBOS_REFUSES(t, mpi::randsample_fill(t.comm, t.exec, t.rng, t.a.ids, one, t.a.out, Replace::no), "Replace",
                all_ranks);
  if (t.ranks == 1) return;
  const mpi::WeightTable own(MPI_COMM_SELF, t.exec, t.a.weights);
  KYBOS_REFUSES(t, mpi::rand_fill(t.comm, t.exec, t.rng, own, t.a.out), "table");
  const mpi::WeightTable other(t.comm, t.exec, piece(some_reals(t.n), t.split));
  KYBOS_REFUSES(t, mpi::rand_fill(t.comm, t.exec, t.rng, t.last ? other : one, t.a.out), "table");
}

// Only the last rank's draws would pass the end.
TEST(Errors, TheEndOfTheStream) {
  Trial t;
  const Reals weights(t.n, 1.0);
  for (const auto& calls : {every_call(), every_table_call()}) {
    for (const Call& call : calls) {
      const uint64_t bits =
          one_result(call.result, t, weights).rng.position().words()[0] - t.rng.position().words()[0];
      for (const Rng& rng : {near_end<Rng>(bits - 1), Rng()}) {
        t.a.g.reset(rng);
        EXPECT_TRUE(says(t.refusal(typeid(StreamExhausted), [&] { call.run(t.a); }), named(call), all_ranks));
      }
    }
  }
  t.a.g.reset(near_end<Rng>(5));
  t.refusal(typeid(StreamExhausted), [&] { static_cast<void>(mpi::rank_streams_next(t.comm, t.a.g)); });
}

TEST(Errors, ANullCommunicator) {
  Trial t;
  t.a.comm = MPI_COMM_NULL;
  for (const Call& call : every_call())
    KYBOS_REFUSES(t, call.run(t.a), "MPI_COMM_NULL", all_ranks) << call.name;
  KYBOS_REFUSES(t, mpi::locate(MPI_COMM_NULL, 1), "MPI_COMM_NULL");
  KYBOS_REFUSES(t, mpi::even_piece(MPI_COMM_NULL, 1), "MPI_COMM_NULL");
  KYBOS_REFUSES(t, mpi::system_seed(MPI_COMM_NULL), "MPI_COMM_NULL");
  KYBOS_REFUSES(t, mpi::rank_rng(MPI_COMM_NULL, t.rng, "collide"), "MPI_COMM_NULL");
}

TEST(Errors, AnIntercommunicatorUnlessMerged) {
  Trial t;
  if (t.ranks == 1) return;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm merged = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, t.rank % 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - t.rank % 2, 0, &t.a.comm);
  for (const Call& call : every_call())
    KYBOS_REFUSES(t, call.run(t.a), "intercommunicator", all_ranks) << call.name;
  MPI_Intercomm_merge(t.a.comm, t.rank % 2, &merged);
  Case c(100, Cut::uneven, 1, merged);
  check_shuffle(c);
  for (MPI_Comm* comm : {&merged, &t.a.comm, &half}) MPI_Comm_free(comm);
}

// The sanitizers end the program when so much is asked for.
#ifndef __SANITIZE_ADDRESS__
TEST(Errors, OneRankRunsOutOfMemory) {
  Trial t;
  t.refusal(typeid(std::runtime_error),
            [&] { static_cast<void>(mpi::rand_next(t.comm, t.a.g, Normal<double>(), 1, int64_t{1} << 56)); });
}
#endif

#undef KYBOS_REFUSES

}  // namespace
}  // namespace kybos::test
