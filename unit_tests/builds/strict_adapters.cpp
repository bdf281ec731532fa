// Templates show their warnings only where they are used. This is compiled with the strict ones, and not run.
#include <kybos/interop/sparse_sketch.hpp>
#include <kybos/interop/transitions.hpp>

namespace kybos::test {

using Matrix = KokkosSparse::CrsMatrix<float, int, Kokkos::DefaultExecutionSpace, void, std::size_t>;

// NOLINTNEXTLINE(*-use-internal-linkage)
void use_adapters(StatefulRNG<Philox4x32>& g, const Kokkos::View<int*>& nodes,
                  const Kokkos::View<int**>& out) {
  const Transitions transitions(sparse_sketch_next<Matrix>(g, 5, 5U, 2));
  random_walk_fill(g, transitions, nodes, out);
  neighbours_fill(g, transitions, nodes, out);
}

}  // namespace kybos::test
