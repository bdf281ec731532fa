// The user's functions here have no product that a compiler could fuse with a sum.
#include "fills.hpp"

namespace kybos::test::parity {
namespace {

struct Root {
  KOKKOS_FUNCTION double operator()(double x) const { return Kokkos::sqrt(x); }
};

struct Saturating {
  KOKKOS_FUNCTION double operator()(double x) const { return 1 - 1 / (1 + x); }
};

TEST(Parity, OwnDistributions) {
  expect_fills("from a quantile", FromQuantile(Root{}));
  expect_fills("from a cdf", FromCdf(Saturating{}, 0.0));
  expect_fills("transformed", Transformed(Exponential<double>(), Root{}));
  expect_fills("by rejection", Rejection(Uniform<double>(), Root{}));
  expect_fills("independent", Independent{Normal<float>(), Exponential<float>()});
}

}  // namespace
}  // namespace kybos::test::parity
