// Every public call, by an instance, a team and a thread of a kernel, for scripts/check-cuda to compile. They
// are never run.
#include <kybos/kybos.hpp>

namespace kybos::test {

struct EveryCall {
  using Teams = Kokkos::TeamPolicy<>;
  using Stateful = StatefulRNG<Philox4x32>;

  Philox4x32 rng;
  Kokkos::View<std::int64_t*> indices, ids, offsets;
  Kokkos::View<double*> values, weights;
  Kokkos::View<double**> rows, logits;
  Kokkos::View<std::int64_t**> top;
  WeightTable<> table;
  WeightTables<> tables;
  DynamicMultivariateNormal<> normals;

  template <class Who>
  KOKKOS_FUNCTION void fill(const Who& who, Stateful& g) const {
    rand_fill(who, g, Normal<double>(), values);
    rand_fill(who, g, Normal<double>(), rows, Block({9, 9}, {1, 1}, Outside::periodic));
    rand_fill(who, g, Direction<double, 3>(), rows);
    rand_fill(who, g, normals, rows);
    rand_fill(who, g, table, indices);
  }

  /// An instance's rand_fill is for host code alone.
  void fill(const Kokkos::DefaultExecutionSpace& exec, Stateful& g) const {
    rand_fill(exec, g, Normal<double>(), values);
    rand_fill(exec, g, Normal<double>(), rows, Block({9, 9}, {1, 1}, Outside::periodic));
    rand_fill(exec, g, Direction<double, 3>(), rows);
    rand_fill(exec, g, normals, rows);
    rand_fill(exec, g, table, indices);
  }

  template <class Who>
  KOKKOS_FUNCTION void permute(const Who& who, Stateful& g, const Scratch& scratch) const {
    randperm_fill(who, g, indices, scratch);
    randcycle_fill(who, g, indices, scratch);
    shuffle_inplace(who, g, values, scratch);
    shuffle_rows_inplace(who, g, rows, ids, scratch);
    segmented_randperm_fill(who, g, offsets, indices, scratch);
    segmented_shuffle_inplace(who, g, offsets, values, scratch);
    keyed_randperm_fill(who, g.streams(), offsets, ids, indices, scratch);
    keyed_shuffle_inplace(who, g.streams(), offsets, ids, values, scratch);
    permutation_fill(who, permutation_next(g, 100), indices);
  }

  template <class Who>
  KOKKOS_FUNCTION void sample(const Who& who, Stateful& g, const Scratch& scratch) const {
    keyed_rand_fill(who, g.streams(), ids, Normal<double>(), rows);
    randsample_fill(who, g, ids, indices, Replace::no, scratch);
    randsample_fill(who, g, ids, weights, indices, Replace::no, scratch);
    randsample_fill(who, g, ids, table, indices);
    resample_fill(who, g, LogWeights(weights), indices, Resampling::stratified, scratch);
    resample_counts_fill(who, g, LogWeights(weights), 100, indices, Resampling::systematic, scratch);
    gumbel_max_fill(who, g, logits, indices, scratch);
    gumbel_top_k_fill(who, g, logits, top, scratch);
    gumbel_softmax_fill(who, g, logits, 2, rows, Softmax::hard, scratch);
    gumbel_softmax_gradient(who, rng, logits, 2, rows, rows, scratch);
  }

  template <class Who>
  KOKKOS_FUNCTION void write(const Who& who) const {
    Stateful g(rng);
    fill(who, g);
    permute(who, g, {});
    sample(who, g, {});
  }

  KOKKOS_FUNCTION void operator()(const Teams::member_type& team) const { write(team); }

  KOKKOS_FUNCTION void operator()(int i) const {
    write(serial);
    auto g = streams_next(subrng(rng, "name", i)).value(i);
    g.reset(unpack<Philox4x32>(pack(spawn_next(splitrng_at(splitrng<2>(g.spawn())[1], i)).value)));
    values(i) = rand_at(rand_skip(rng, Normal<double>(), i), Normal<double>(), i) +
                rand_next(g, Uniform<double>()) + g.draw<2>(Pick(weights))[1];
    const Permutation p = permutation_next(g, 100);
    indices(i) =
        p.inverse(p(i)) + g(tables(i)) + g(WeightedPick(weights)) + gumbel_max_next(serial, g, weights);
  }

  void allocate(const Kokkos::DefaultExecutionSpace& exec, Stateful& g) const {
    static_cast<void>(rand_next(exec, g, Normal<double>(), 9, 9));
    static_cast<void>(randperm_next(exec, g, 9));
    static_cast<void>(randcycle_next(exec, g, 9));
    static_cast<void>(shuffle_next(exec, g, values));
    static_cast<void>(randsample_next(exec, g, ids, weights, 9));
    static_cast<void>(resample_next(exec, g, LogWeights(weights), 9));
    static_cast<void>(gumbel_max_next(exec, g, logits));
    static_cast<void>(gumbel_top_k_next(exec, g, logits, 2));
    static_cast<void>(gumbel_softmax_next(exec, g, logits, 2));
    static_cast<void>(WeightTable(exec, weights));
    static_cast<void>(WeightTables(exec, weights, offsets));
  }
};

void make_every_call(const Kokkos::DefaultExecutionSpace& exec, const EveryCall& calls) {
  EveryCall::Stateful g(calls.rng);
  calls.fill(exec, g);
  calls.permute(exec, g, {});
  calls.sample(exec, g, {});
  calls.allocate(exec, g);
  Kokkos::parallel_for(EveryCall::Teams(1, 1), calls);
  Kokkos::parallel_for(1, calls);
}

}  // namespace kybos::test
