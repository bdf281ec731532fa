#include <kybos/distribution/multivariate_normal.hpp>
#include <kybos/sampling/dynamic_dirichlet.hpp>

#include "fill/routes.hpp"
#include "vectors/draws.hpp"

namespace kybos::test {
namespace {

/// A user's own, which also reads its private stream.
struct Triple {
  using result_type = Kokkos::Array<int, 3>;

  KOKKOS_FUNCTION static int bits() { return 41; }

  template <class Source>
  KOKKOS_FUNCTION result_type sample(Source& source) const {
    return {static_cast<int>(source.take(20)), static_cast<int>(source.take(20)),
            static_cast<int>(source.take(20))};
  }
};

template <class T>
using Strided = Kokkos::View<T***, Kokkos::LayoutStride, Exec, Kokkos::MemoryUnmanaged>;

/// Fills a by b rows under several layouts, by an instance, by a team and by a device's loop. Nothing between
/// the elements may change.
template <class D, class T>
void expect_rows_in_any_layout(const D& law, int a, int b, const std::vector<T>& expected) {
  const int n = detail::dimension_of(law);
  const Philox4x32 rng(42);
  const int strides[][3] = {
      {b * n, n, 1}, {1, a, a * b}, {b * (n + 1), n + 1, 1}, {2 * b * n, 2 * n, 2}, {n, a * n, 1}};
  for (const auto& [sa, sb, sn] : strides) {
    std::vector<T> wanted(2 * expected.size());
    for (int i = 0; i < a * b * n; ++i) {
      const int offset = i / n / b * sa + i / n % b * sb + i % n * sn;
      wanted[static_cast<std::size_t>(offset)] = expected[static_cast<std::size_t>(i)];
    }
    for (int route = 0; route < 3; ++route) {
      const Array<T> memory("memory", wanted.size());
      const Strided<T> view(memory.data(),
                            std::make_from_tuple<Kokkos::LayoutStride>(std::array{a, sa, b, sb, n, sn}));
      if (route < 2) {
        ASSERT_EQ(route == 0 ? rand_fill(Exec(), rng, law, view) : fill_by_team(rng, law, view),
                  rand_skip(rng, law, a * b));
      } else {
        const detail::VectorRows<T, 3> rows(detail::elements_of(view), n);
        const detail::FillInRuns<Philox4x32, D, detail::VectorRows<T, 3>> job({rng, law}, rows, 1);
        Kokkos::parallel_for(detail::range_policy(Exec(), job.runs()), job);
      }
      ASSERT_TRUE(same_bits(to_vector(memory), wanted)) << n << ", stride " << sa << ", route " << route;
    }
  }
}

TEST(VectorRows, TakeTheSameValuesInAnyLayout) {
  expect_rows_in_any_layout(Triple(), 101, 67, flattened(host_draws(Triple(), 101 * 67)));
  expect_rows_in_any_layout(Triple(), 1, 1, flattened(host_draws(Triple(), 1)));
  for (const int n : {1, 5, 700, 2100}) {
    const Doubles alpha(static_cast<std::size_t>(n), 1.25);
    const int b = 2 + 500 / n;
    expect_rows_in_any_layout(DynamicDirichlet(Exec(), to_array(alpha)), 3, b,
                              to_vector(host_rows(DynamicDirichlet(serial, view_of(alpha)), 3 * b)));
  }
}

TEST(VectorRows, MayBeAStaticExtentOrAnArray) {
  const MultivariateNormal<double, 3> law({1, 2, 3}, {{1, 0.5, 0}, {0.5, 1, 0}, {0, 0, 4}});
  const Doubles expected = flattened(host_draws(law, 1000));
  const Kokkos::View<double* [3], Kokkos::LayoutLeft, Kokkos::HostSpace> velocities("velocities", 1000);
  StatefulRNG g(Philox4x32(42));
  rand_fill(g, law, velocities);
  for (std::size_t i = 0; i < 3000; ++i) ASSERT_EQ(velocities(i / 3, i % 3), expected[i]);
  EXPECT_EQ(g.generator(), rand_skip(Philox4x32(42), law, 1000));

  double two[2][3];
  Kokkos::Array<double, 3> one{};
  static_cast<void>(rand_fill(serial, rand_fill(serial, Philox4x32(42), law, two), law, one));
  EXPECT_EQ(two[1][2], expected[5]);
  EXPECT_EQ(one[0], expected[6]);
}

TEST(VectorRows, TakeDirections) {
  const Kokkos::View<float**, Kokkos::LayoutLeft, Kokkos::HostSpace> rows("rows", 3000, 3);
  static_cast<void>(rand_fill(serial, Philox4x32(42), Direction<float>(), rows));
  const auto expected = flattened(host_draws(Direction<float>(), 3000));
  for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_EQ(rows(i / 3, i % 3), expected[i]);
}

TEST(VectorRows, MustHaveTheDimension) {
  const Philox4x32 rng(42);
  const HostRows<int> wide("wide", 3, 6);
  EXPECT_INVALID(
      rand_fill(serial, rng, Triple(), wide),
      "kybos::rand_fill: the destination's last extent = 6, but it must be the distribution's dimension, 3");
  EXPECT_INVALID(rand_fill(serial, rng, Triple(), HostRows<int>("empty", 0, 2)), "last extent = 2");
  EXPECT_EQ(to_vector(wide), std::vector<int>(18));
  EXPECT_EQ(rand_fill(serial, rng, Triple(), HostRows<int>("empty", 0, 3)), rng);

  const HostRows<int> two("two", 2, 3);
  EXPECT_EXHAUSTED(rand_fill(serial, near_end<Philox4x32>(81), Triple(), two), "too few bits");
  EXPECT_EQ(rand_fill(serial, near_end<Philox4x32>(82), Triple(), two), near_end<Philox4x32>(0));
  EXPECT_INVALID(host_rows(DynamicDirichlet<double, Kokkos::HostSpace>(), 1),
                 "the distribution was never built");
}

}  // namespace
}  // namespace kybos::test
