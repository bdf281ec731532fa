// The calls whose kernels do arithmetic on weights, logits or tables, for scripts/check-cuda to read. They
// are never run.
#include <kybos/kybos.hpp>

namespace kybos::test {

template <class T>
struct Weighing {
  Kokkos::DefaultExecutionSpace exec;
  Kokkos::View<T*> values;
  Kokkos::View<T**> matrix, other, out;
  Kokkos::View<std::int64_t*> indices;
  Kokkos::View<std::int64_t**> counts;

  template <class Weights>
  void weigh(StatefulRNG<Philox4x32>& g, const Weights& weights) const {
    static_cast<void>(WeightTable(exec, weights));
    static_cast<void>(WeightTables(exec, weights, indices));
    randsample_fill(exec, g, indices, weights, indices, Replace::no);
  }

  void tabulate() const {
    static_cast<void>(PiecewiseConstant(exec, values, values));
    static_cast<void>(PiecewiseLinear(exec, values, values));
  }

  void draw_vectors(StatefulRNG<Philox4x32>& g) const {
    rand_fill(exec, g, DynamicMultivariateNormal(exec, values, matrix), out);
    rand_fill(exec, g, DynamicDirichlet(exec, values), out);
  }

  void relax(StatefulRNG<Philox4x32>& g) const {
    gumbel_top_k_fill(exec, g, matrix, counts);
    gumbel_softmax_fill(exec, g, matrix, 2, out);
    gumbel_softmax_gradient(exec, g.generator(), matrix, 2, other, out);
  }
};

void call_with_weights(StatefulRNG<Philox4x32>& g, const Weighing<float>& floats,
                       const Weighing<double>& doubles) {
  floats.draw_vectors(g);
  floats.relax(g);
  doubles.weigh(g, doubles.values);
  doubles.weigh(g, LogWeights(doubles.values));
  doubles.tabulate();
  doubles.draw_vectors(g);
  doubles.relax(g);
  rand_fill(doubles.exec, g, DynamicMultinomial(doubles.exec, 10, doubles.values), doubles.counts);
  resample_fill(doubles.exec, g, LogWeights(doubles.values), doubles.indices);
  static_cast<void>(WeightTable(doubles.exec, doubles.indices));
}

}  // namespace kybos::test
