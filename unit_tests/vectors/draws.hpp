// What the tests of tables and vectors share.
#pragma once

#include <limits>

#include "support.hpp"

namespace kybos::test {

using Doubles = std::vector<double>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// n draws by the calling thread.
template <class D>
auto host_draws(const D& distribution, int n) {
  std::vector<typename D::result_type> values(static_cast<std::size_t>(n));
  static_cast<void>(rand_fill(serial, Philox4x32(42), distribution, values));
  return values;
}

template <class T>
using HostRows = Kokkos::View<T**, Kokkos::LayoutRight, Kokkos::HostSpace>;

/// The same for a dimension chosen at run time.
template <class D>
auto host_rows(const D& distribution, int n) {
  HostRows<detail::ComponentOf<D>> rows("rows", n, distribution.dimension());
  static_cast<void>(rand_fill(serial, Philox4x32(42), distribution, rows));
  return rows;
}

/// It does not own the values.
template <class T>
auto view_of(const std::vector<T>& values) {
  return Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size());
}

template <class T, std::size_t N>
std::vector<T> flattened(const std::vector<Kokkos::Array<T, N>>& vectors) {
  std::vector<T> all;
  for (const auto& vector : vectors) all.insert(all.end(), vector.data(), vector.data() + N);
  return all;
}

/// One number for each row.
template <class T, class F>
Doubles of_rows(const HostRows<T>& rows, const F& function) {
  Doubles values;
  for (std::size_t i = 0; i < rows.extent(0); ++i) values.push_back(function(&rows(i, 0)));
  return values;
}

/// The mean of some values must be within 6 standard errors of this.
inline void expect_mean(const Doubles& values, double mean) {
  const auto n = static_cast<double>(values.size());
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    sum += value - mean;
    squares += (value - mean) * (value - mean);
  }
  EXPECT_LE(std::abs(sum / n), 6 * std::sqrt(squares) / n) << "the mean should be " << mean;
}

/// A part of expect_all_routes_agree that compiles faster.
template <class D>
void expect_fills_match_single_draws(const D& distribution, int n) {
  const Philox4x32 rng(42, Position{11});
  auto expected = chained(rng, distribution, n);
  expected.back() = rand_at(rng, distribution, n - 1);
  for_each_instruction_set([&] {
    decltype(expected) values(expected.size());
    EXPECT_EQ(rand_fill(serial, rng, distribution, values), rand_skip(rng, distribution, n));
    EXPECT_TRUE(same_bits(values, expected));
  });
}

/// Every instruction set must give the rows that scalar code does.
template <class D>
void expect_kernels_agree(const D& distribution, int n) {
  use_instruction_set(instruction_sets().back());
  const auto expected = to_vector(host_rows(distribution, n));
  for_each_instruction_set([&] {
    EXPECT_TRUE(same_bits(to_vector(host_rows(distribution, n)), expected)) << distribution.dimension();
  });
}

}  // namespace kybos::test
