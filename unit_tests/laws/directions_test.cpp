// Directions and points in a ball, through the laws of their projections and lengths.
#include <numeric>

#include "cases.hpp"

namespace kybos::test {
namespace {

using Vectors = std::vector<std::vector<double>>;

template <class D>
Vectors vectors_from(const D& distribution) {
  Vectors vectors(20000);
  StatefulRNG g(Philox4x32(12));
  for (std::vector<double>& vector : vectors) {
    const auto point = g(distribution);
    vector.assign(point.data(), point.data() + point.size());
  }
  return vectors;
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The cosine c of the angle to any axis has (1 + c) / 2 ~ Beta((N - 1) / 2, (N - 1) / 2).
void expect_isotropic(const Vectors& vectors) {
  const std::size_t n = vectors[0].size();
  const double shape = static_cast<double>(n - 1) / 2;
  const auto beta = kind_of<double>("Beta<double>").make({shape, shape});
  Vectors axes(4, std::vector<double>(n));
  axes[0].front() = axes[1].back() = 1;
  std::fill(axes[2].begin(), axes[2].end(), 1);
  std::iota(axes[3].begin(), axes[3].end(), -1.3);
  for (const std::vector<double>& axis : axes) {
    std::vector<double> heights;
    for (const auto& v : vectors)
      heights.push_back((1 + dot(v, axis) / std::sqrt(dot(v, v) * dot(axis, axis))) / 2);
    EXPECT_LT(kolmogorov(heights, [&](double x) { return beta->cdf(x); }), 3.1)
        << testing::PrintToString(axis);
  }
}

void expect_directions(const Vectors& vectors, double epsilon) {
  expect_isotropic(vectors);
  for (const auto& v : vectors) ASSERT_NEAR(dot(v, v), 1, 6 * epsilon);
}

/// The volume within a point's radius is uniform, and says nothing about its direction.
void expect_ball(const Vectors& vectors, double radius) {
  std::vector<double> volumes;
  Vectors inner;
  for (const auto& v : vectors) {
    volumes.push_back(std::pow(std::sqrt(dot(v, v)) / radius, v.size()));
    if (volumes.back() < 0.5) inner.push_back(v);
  }
  EXPECT_LT(kolmogorov(volumes, [](double x) { return x; }), 3.1);
  expect_isotropic(inner);
}

TEST(Directions, AreIsotropic) {
  expect_directions(vectors_from(Direction<double, 2>()), 0x1p-52);
  expect_directions(vectors_from(Direction<double, 3>()), 0x1p-52);
  expect_directions(vectors_from(Direction<float, 3>()), 0x1p-23);
  expect_directions(vectors_from(Direction<double, 5>()), 0x1p-52);
}

TEST(Directions, FillABallEvenly) {
  expect_ball(vectors_from(Ball<float, 2>()), 1);
  expect_ball(vectors_from(Ball<double, 3>(2.5)), 2.5);
  expect_ball(vectors_from(Ball<double, 5>(1e-30)), 1e-30);
  EXPECT_INVALID(Ball<double>(-1), "kybos::Ball: radius = -1, but");
}

}  // namespace
}  // namespace kybos::test
