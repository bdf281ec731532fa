// Solves x = H x + b by random walks on the rows of a sparse matrix, after von Neumann and Ulam. Each unknown
// is the mean of b along its walks, weighted by the products of H's entries. Kokkos Kernels' spmv makes b
// from a known x, and then checks the residual.
#include <kybos/interop/transitions.hpp>
#include <kybos/kybos.hpp>

#include "support/run.hpp"

#include <KokkosSparse_spmv.hpp>

namespace {

using namespace kybos;
using Matrix = KokkosSparse::CrsMatrix<double, int, Kokkos::DefaultExecutionSpace>;
using Vector = Kokkos::View<double*>;

constexpr int per_row = 4;
constexpr int batch = 100;  // of walks

/// Entries of either sign in random columns. The sizes in a row sum to less than 0.8, so the series
/// converges.
Matrix random_matrix(StatefulRNG<Philox4x32>& g, int n) {
  const Matrix::row_map_type::non_const_type offsets("offsets", static_cast<std::size_t>(n) + 1);
  const Matrix::index_type columns("columns", static_cast<std::size_t>(per_row * n));
  const Matrix::values_type values("values", columns.size());
  Kokkos::parallel_for(
      "offsets", offsets.size(),
      KOKKOS_LAMBDA(int i) { offsets(i) = static_cast<Matrix::size_type>(per_row * i); });
  rand_fill(g, Range<int>(0, n - 1), columns);
  rand_fill(g, Uniform<double>(-0.2, 0.2), values);
  return {"H", n, n, static_cast<Matrix::size_type>(values.size()), values, offsets, columns};
}

/// A walk should take an entry in proportion to its size.
Transitions<Matrix> transitions_by_size(const Matrix& h) {
  const Matrix::values_type sizes("sizes", h.values.size());
  Kokkos::parallel_for("sizes", sizes.size(), KOKKOS_LAMBDA(int k) { sizes(k) = Kokkos::abs(h.values(k)); });
  return Transitions(Matrix("|H|", h.numCols(), sizes, h.graph));
}

/// Adds a batch of walks from each row to x, which is to be the mean of `walks`.
void add_walks(const Matrix& h, const Transitions<Matrix>& transitions, const Vector& b,
               const Streams<Philox4x32>& streams, double walks, const Vector& x) {
  Kokkos::parallel_for(
      "walk", x.size(), KOKKOS_LAMBDA(int start) {
        auto r = streams(start);
        for (int walk = 0; walk < batch; ++walk) {
          double weight = 1;
          for (int row = start; Kokkos::abs(weight) > 1e-6;) {
            x(start) += weight * b(row) / walks;
            const auto entry = transitions.entry(row);
            const int k = r(entry);
            weight *= h.rowConst(row).value(k) / entry.pmf(k);
            row = h.rowConst(row).colidx(k);
          }
        }
      });
}

/// The length of u - v, over that of v.
double relative_gap(const Vector& u, const Vector& v) {
  double gap = 0;
  double length = 0;
  Kokkos::parallel_reduce(
      "gap", u.size(),
      KOKKOS_LAMBDA(int i, double& gaps, double& squares) {
        gaps += (u(i) - v(i)) * (u(i) - v(i));
        squares += v(i) * v(i);
      },
      gap, length);
  return std::sqrt(gap / length);
}

/// x - H x.
Vector left_side(const Matrix& h, const Vector& x) {
  const Vector result("result", x.size());
  Kokkos::deep_copy(result, x);
  KokkosSparse::spmv("N", -1.0, h, x, 1.0, result);
  return result;
}

bool solve(int unknowns, std::int64_t batches) {
  StatefulRNG g(Philox4x32(42));
  const Matrix h = random_matrix(g, unknowns);
  const Vector known = rand_next(g, Normal<double>(), unknowns);
  const Vector b = left_side(h, known);

  const auto transitions = transitions_by_size(h);
  const Vector x("x", b.size());
  const auto walks = static_cast<double>(batches * batch);
  example::ProgressMeter meter(batches);
  for (std::int64_t done = 1; done <= batches; ++done) {
    add_walks(h, transitions, b, g.streams(), walks, x);
    Kokkos::fence();
    meter.show(done);
  }

  const double residual = relative_gap(left_side(h, x), b);
  const double error = relative_gap(x, known);
  std::printf("walks from each row %.0f  relative residual %.4f  relative error %.4f\n", walks, residual,
              error);
  return std::max(residual, error) < 1 / std::sqrt(walks);
}

}  // namespace

int main(int argc, char** argv) {
  std::int64_t unknowns = 2000;
  std::int64_t batches = 10;
  return example::run(argc, argv,
                      {"linear_solver",
                       "Solves a sparse linear system by random walks.",
                       {{"--unknowns", "rows of the matrix", &unknowns, 100, 100'000'000},
                        {"--batches", "of 100 walks from each row", &batches, 1, 1'000'000}}},
                      [&] { return solve(static_cast<int>(unknowns), batches); });
}
