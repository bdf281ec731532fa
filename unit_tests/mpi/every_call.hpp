// Each call that draws, in its shortest form: no instance, a StatefulRNG and no options.
#pragma once

#include "pieces.hpp"

namespace kybos::test {

struct Arguments {
  MPI_Comm comm;
  StatefulRNG<Rng> g;
  Array<int64_t> ids, out;
  Array<double> weights;
  int64_t count;
  Workspace& workspace;

  Arguments(const Case& c, const Reals& all_weights, Workspace& scratch)
      : comm(c.comm),
        g(c.rng),
        ids(piece(some_ids(c.n), c.split)),
        out(room_for(c.split)),
        weights(piece(all_weights, c.split)),
        count(c.n),
        workspace(scratch) {}
};

enum class Result : unsigned char {
  dice,
  permutation,
  shuffle,
  sample,
  weighted_sample,
  weighted_indices,
  parents,
  offspring,
  counts
};

struct Call {
  const char* name;
  Result result;
  bool even;  // shares, of `count`; else the result is split as the input is
  Array<int64_t> (*run)(Arguments&);
};

#define KYBOS_WRITES(name, result, target, ...)      \
  Call {                                             \
    #name, Result::result, false, [](Arguments& a) { \
      mpi::name(a.comm, a.g, __VA_ARGS__);           \
      return a.target;                               \
    }                                                \
  }
#define KYBOS_RETURNS(name, result, ...)                                                 \
  Call {                                                                                 \
    #name, Result::result, true,                                                         \
        [](Arguments& a) { return Array<int64_t>(mpi::name(a.comm, a.g, __VA_ARGS__)); } \
  }

inline std::vector<Call> every_call() {
  return {
      KYBOS_WRITES(rand_fill, dice, out, Range<int64_t>(1, 6), a.out),
      KYBOS_RETURNS(rand_next, dice, Range<int64_t>(1, 6), a.count),
      KYBOS_WRITES(randperm_fill, permutation, out, a.out, a.workspace),
      KYBOS_RETURNS(randperm_next, permutation, a.count, a.workspace),
      KYBOS_WRITES(shuffle_inplace, shuffle, ids, a.ids, a.workspace),
      KYBOS_WRITES(shuffle_rows_inplace, shuffle, ids, a.ids, a.workspace),
      KYBOS_WRITES(shuffle_fill, shuffle, out, a.ids, a.out, a.workspace),
      KYBOS_WRITES(shuffle_rows_fill, shuffle, out, a.ids, a.out, a.workspace),
      KYBOS_RETURNS(shuffle_next, shuffle, a.ids, a.workspace),
      KYBOS_WRITES(randsample_fill, sample, out, a.ids, a.out, a.workspace),
      KYBOS_RETURNS(randsample_next, sample, a.ids, a.count, a.workspace),
      KYBOS_WRITES(resample_fill, parents, out, a.weights, a.out, a.workspace),
      KYBOS_WRITES(randsample_fill, weighted_sample, out, a.ids, a.weights, a.out, a.workspace),
      KYBOS_RETURNS(randsample_next, weighted_sample, a.ids, a.weights, a.count, a.workspace),
      KYBOS_RETURNS(resample_next, parents, a.weights, a.count, a.workspace),
      KYBOS_WRITES(resample_counts_fill, counts, out, a.weights, a.count, a.out, a.workspace),
      KYBOS_WRITES(resample_rows_fill, offspring, out, a.weights, a.ids, a.out, a.workspace),
      {"resample_rows_inplace", Result::offspring, true,
       [](Arguments& a) {
         mpi::resample_rows_inplace(a.comm, a.g, a.weights, a.count, a.ids, a.workspace);
         return a.ids;
       }},
  };
}

#undef KYBOS_WRITES
#undef KYBOS_RETURNS

/// The calls that are made on a table, whose making is a call too.
inline std::vector<Call> every_table_call() {
  return {
      {"rand_fill", Result::weighted_indices, false,
       [](Arguments& a) {
         mpi::rand_fill(a.comm, a.g, mpi::WeightTable(a.comm, a.weights, a.workspace), a.out, a.workspace);
         return a.out;
       }},
      {"randsample_fill", Result::weighted_sample, false, [](Arguments& a) {
         mpi::randsample_fill(a.comm, a.g, a.ids, mpi::WeightTable(a.comm, a.weights), a.out, a.workspace);
         return a.out;
       }}};
}

inline bool takes_weights(const Call& call) { return call.result >= Result::weighted_sample; }

inline Want offspring_counts(const Want& parents, int64_t n) {
  Ids counts(n);
  for (const int64_t parent : parents.value) ++counts[parent];
  return {counts, parents.rng};
}

inline Want one_result(Result result, const Case& c, const Reals& weights) {
  const Ids ids = some_ids(c.n);
  switch (result) {
    case Result::dice:
      return one_fill(c.rng, Range<int64_t>(1, 6), c.n);
    case Result::permutation:
      return one_shuffle(c.rng, indices(c.n));
    case Result::shuffle:
      return one_shuffle(c.rng, ids);
    case Result::sample:
      return one_sample(c.rng, ids, c.n, Replace::yes);
    case Result::weighted_sample:
      return one_sample(c.rng, ids, weights, c.n, Replace::yes);
    case Result::weighted_indices:
      return one_sample(c.rng, indices(c.n), weights, c.n, Replace::yes);
    default:
      break;
  }
  const Want parents = one_resample(c.rng, weights, c.n);
  if (result == Result::offspring) return {rows_at(ids, parents.value), parents.rng};
  return result == Result::counts ? offspring_counts(parents, c.n) : parents;
}

inline void check_every_call(Case& c, Workspace& workspace) {
  const Reals weights = some_weights(c);
  for (const auto& calls : {every_call(), every_table_call()}) {
    for (const Call& call : calls) {
      Arguments a(c, weights, workspace);
      const auto view = call.run(a);
      EXPECT_TRUE(
          gave(a.g.generator(), view, one_result(call.result, c, weights), call.even ? c.even(c.n) : c.split))
          << call.name;
    }
  }
}

}  // namespace kybos::test
