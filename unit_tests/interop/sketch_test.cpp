#include <kybos/interop/sparse_sketch.hpp>

#include <set>

#include "sampling/model.hpp"

namespace kybos::test {
namespace {

using Sparse = KokkosSparse::CrsMatrix<double, int, Exec>;

/// Row, column and value, in the order of storage.
using Triples = std::vector<std::tuple<int64_t, int64_t, double>>;

template <class Matrix>
Triples triples_of(const Matrix& matrix) {
  const auto offsets = to_vector(matrix.graph.row_map);
  const auto columns = to_vector(matrix.graph.entries);
  const auto values = to_vector(matrix.values);
  EXPECT_EQ(std::ssize(offsets), matrix.numRows() + 1);
  EXPECT_TRUE(offsets.front() == 0 && static_cast<std::size_t>(offsets.back()) == values.size());
  Triples triples;
  for (int64_t row = 0; row < matrix.numRows(); ++row) {
    for (auto k = offsets[row]; k < offsets[row + 1]; ++k) triples.emplace_back(row, columns[k], values[k]);
  }
  return triples;
}

/// With k in each row.
Triples model_sketch(StatefulRNG<Philox4x32>& g, int rows, int columns, int k) {
  Triples triples;
  for (int row = 0; row < rows; ++row) {
    std::set<int> chosen;
    for (int top = columns - k; top < columns; ++top) {
      if (!chosen.insert(g(Range<int>(0, top))).second) chosen.insert(top);
    }
    for (const int column : chosen)
      triples.emplace_back(row, column, (g(Bits<bool>()) ? -1 : 1) / std::sqrt(k));
  }
  return triples;
}

TEST(Sketch, FollowsTheLawByRowsAndByColumns) {
  for (const auto& [lines, places, k] : {std::array{0, 5, 2},
                                         {1, 1, 1},
                                         {7, 3, 3},
                                         {9000, 1, 1},
                                         {5000, 40, 8},
                                         {3, 100000, 2},
                                         {20, 90, 70},
                                         {3, 1030, 1024}}) {
    SCOPED_TRACE(testing::Message() << lines << " lines of " << k << " in " << places);
    StatefulRNG g(some_rng(lines));
    Triples expected = model_sketch(g, lines, places, k);
    const auto tall = sparse_sketch_next<Sparse>(Exec(), some_rng(lines), lines, places, k, Per::row);
    EXPECT_EQ(triples_of(tall.value), expected);
    EXPECT_EQ(tall.value.numCols(), places);
    EXPECT_EQ(tall.rng, g.generator());

    for (auto& [row, column, value] : expected) std::swap(row, column);
    std::ranges::sort(expected);
    const auto wide = sparse_sketch_next<Sparse>(some_rng(lines), places, lines, k);
    EXPECT_EQ(triples_of(wide.value), expected);
    EXPECT_EQ(wide.value.numCols(), lines);
    EXPECT_EQ(wide.rng, g.generator());
  }
}

TEST(Sketch, IsTheSameOnTheHost) {
  using OnHost = KokkosSparse::CrsMatrix<double, int, Host>;
  EXPECT_EQ(triples_of(sparse_sketch_next<OnHost>(some_rng(5), 1100, 9, 1024).value),
            triples_of(sparse_sketch_next<Sparse>(some_rng(5), 1100, 9, 1024).value));
}

TEST(Sketch, MakesEverySetOfPlacesAndSignsEquallyOften) {
  const Triples all = triples_of(sparse_sketch_next<Sparse>(some_rng(1), 16000, 5, 3, Per::row).value);
  expect_equally_likely(10 * 8, 16000, [&](int row) {
    Indices outcome;
    for (int j = 3 * row; j < 3 * row + 3; ++j)
      outcome.push_back(2 * std::get<1>(all[j]) + (std::get<2>(all[j]) < 0));
    return outcome;
  });
}

TEST(Sketch, KeepsLengthsOnAverage) {
  using Other = KokkosSparse::CrsMatrix<float, int64_t, Exec, void, std::size_t>;
  StatefulRNG g(some_rng(2));
  std::vector<double> image(2000);
  for (const auto& [row, column, value] : triples_of(sparse_sketch_next<Other>(g, 2000, 10000, 4)))
    image[row] += value;  // of a vector of ones
  // The squared length has a relative variance below 2 / rows.
  EXPECT_NEAR(std::inner_product(image.begin(), image.end(), image.begin(), 0.0) / 10000, 1,
              6 * std::sqrt(2 / 2000.0));
}

TEST(Sketch, RefusesBadArguments) {
  StatefulRNG g(some_rng(3));
  const auto make = [&](int64_t rows, int64_t columns, int k, Per per = Per::column) {
    return sparse_sketch_next<KokkosSparse::CrsMatrix<double, int, Exec, void, int>>(Exec(), g, rows, columns,
                                                                                     k, per);
  };
  EXPECT_INVALID(make(-1, 5, 1), "rows = -1");
  EXPECT_INVALID(make(5, int64_t{1} << 31, 1), "columns = 2147483648, but the matrix's ordinal type");
  EXPECT_INVALID(make(5, 50, 0), "k = 0");
  EXPECT_INVALID(make(5, 50, 6), "k = 6");
  EXPECT_INVALID(make(50, 5, 6, Per::row), "k = 6");
  EXPECT_INVALID(make(5000, 50, 1025), "from 1 to 1024");
  EXPECT_INVALID(make(5, 1 << 30, 2), "the number of nonzeros = 2147483648");
  EXPECT_EQ(g.generator(), some_rng(3));
  EXPECT_EXHAUSTED(sparse_sketch_next<Sparse>(near_end<Philox4x32>(129), 5, 2, 1), "too few");
}

}  // namespace
}  // namespace kybos::test
