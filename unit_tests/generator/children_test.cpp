#include <algorithm>

#include "support.hpp"

namespace kybos::test {
namespace {

bool all_differ(std::vector<uint64_t> values) {
  std::sort(values.begin(), values.end());
  return std::adjacent_find(values.begin(), values.end()) == values.end();
}

void expect_independent(const Philox4x32& a, const Philox4x32& b) {
  constexpr int n = 1 << 16;
  std::vector<uint64_t> words = filled(a, Bits<uint64_t>(), n);
  const std::vector<uint64_t> others = filled(b, Bits<uint64_t>(), n);
  double differing = 0;
  for (std::size_t i = 0; i < n; ++i) differing += __builtin_popcountll(words[i] ^ others[i]);
  EXPECT_NEAR(differing, 32.0 * n, count_tolerance(64.0 * n, 0.5));
  words.insert(words.end(), others.begin(), others.end());
  EXPECT_TRUE(all_differ(words));
}

TEST(Children, NeighboursShareNothing) {
  const Philox4x32 rng(42);
  const auto streams = streams_next(rng).value;
  expect_independent(rng, Philox4x32(43));
  expect_independent(rng, subrng(rng, 0));
  expect_independent(subrng(rng, 8), subrng(rng, 9));
  expect_independent(subrng(rng, 1, 2), subrng(rng, 2, 1));
  expect_independent(subrng(rng, 0), splitrng_at(rng, 0));
  expect_independent(splitrng<2>(rng)[0], splitrng<2>(rng)[1]);
  expect_independent(streams.generator(0), streams.generator(1));
  expect_independent(subrng(streams(0), 5), subrng(streams(1), 5));
}

enum class Purpose : std::uint8_t { source, collide };

TEST(Children, SubrngTakesIdsAndNames) {
  const Philox4x32 rng(42);
  const char padded[16] = "collide";
  const char* pointer = "collide";
  const Philox4x32 child = subrng(rng, "collide");
  EXPECT_EQ(subrng(rng, padded), child);
  EXPECT_EQ(subrng(rng, pointer), child);
  EXPECT_EQ(subrng(rng, std::string("collide")), child);
  EXPECT_EQ(subrng(rng, std::string_view("collided", 7)), child);
  EXPECT_EQ(subrng(rng, "a"), subrng(rng, 0xAF63DC4C8601EC8C));  // a published value of FNV-1a
  EXPECT_EQ(subrng(rng, Purpose::collide), subrng(rng, 1));
  EXPECT_EQ(subrng(rng, std::int8_t{-1}), subrng(rng, ones));
  EXPECT_EQ(subrng(rng, "collide", 3, 4), subrng(subrng(child, 3), 4));
  EXPECT_EQ(subrng(rand_skip(rng, Bits<int>(), 99), "collide"), child);
  EXPECT_EQ(child.position(), Position{0});
  pointer = nullptr;
  EXPECT_INVALID(subrng(rng, pointer), "null pointer");
}

TEST(Children, BadIndicesAreRefused) {
  const auto streams = streams_next(Philox4x32(1)).value;
  EXPECT_INVALID(streams(-1), "kybos::Streams: id = -1");
  EXPECT_INVALID(streams(uint64_t{1} << 63), "id = 9223372036854775808");
  EXPECT_INVALID(splitrng_at(Philox4x32(1), -1), "index = -1");
  EXPECT_INVALID(splitrng_at(Philox2x32(1), 0xFFFFFFFF), "2^32 - 1 children");
}

constexpr int particles = 500;
constexpr int steps = 20;

/// What one particle draws in one step: from its stream, a named child and two secondaries.
KOKKOS_FUNCTION void take_step(const Streams<Philox4x32>& streams, int particle, uint64_t* out) {
  auto r = streams(particle);
  const auto own = r.draw<3>(Bits<uint64_t>());
  for (int j = 0; j < 3; ++j) out[j] = own[j];
  out[3] = rand_at(subrng(r, "collide", 2), Bits<uint64_t>(), 0);
  out[4] = rand_at(r.spawn(), Bits<uint64_t>(), 0);
  out[5] = rand_at(r.spawn(), Bits<uint64_t>(), 0);
}

std::vector<uint64_t> run_in_kernels() {
  const Array<uint64_t> drawn("drawn", steps * particles * 6);
  StatefulRNG g(Philox4x32(42));
  for (int step = 0; step < steps; ++step) {
    const auto streams = g.streams();
    Kokkos::parallel_for(
        particles, KOKKOS_LAMBDA(int i) { take_step(streams, i, &drawn((step * particles + i) * 6)); });
  }
  return to_vector(drawn);
}

TEST(Children, ATimeStepLoopRepeatsNoNumber) {
  const std::vector<uint64_t> drawn = run_in_kernels();
  EXPECT_TRUE(all_differ(drawn));

  std::vector<uint64_t> on_host(drawn.size());
  Philox4x32 rng(42);
  uint64_t* out = on_host.data();
  for (int step = 0; step < steps; ++step) {
    const auto [streams, next] = streams_next(rng);
    rng = next;
    for (int i = 0; i < particles; ++i, out += 6) take_step(streams, i, out);
  }
  EXPECT_EQ(drawn, on_host);
}

/// Draws twice from each particle's stored generator: once from a View of generators, then from one of packed
/// words.
std::vector<double> draw_from_stored(const Streams<Philox4x32>& streams) {
  const Array<Philox4x32> stored("stored", particles);
  const Array<Packed<Philox4x32>> packed("packed", particles);
  const Array<double> drawn("drawn", 2 * particles);
  Kokkos::parallel_for(particles, KOKKOS_LAMBDA(int i) { stored(i) = streams.generator(i); });
  Kokkos::parallel_for(
      particles, KOKKOS_LAMBDA(int i) {
        StatefulRNG r(stored(i));
        drawn(2 * i) = r(Normal<double>());
        packed(i) = pack(r);
      });
  Kokkos::parallel_for(
      particles, KOKKOS_LAMBDA(int i) {
        drawn(2 * i + 1) = rand_next(unpack<Philox4x32>(packed(i)), Normal<double>()).value;
      });
  return to_vector(drawn);
}

TEST(Children, GeneratorsLiveInViews) {
  const auto streams = streams_next(Philox4x32(5)).value;
  const std::vector<double> drawn = draw_from_stored(streams);
  for (std::size_t i = 0; i < drawn.size(); ++i)
    ASSERT_EQ(drawn[i], rand_at(streams(i / 2), Normal<double>(), i % 2));
}

}  // namespace
}  // namespace kybos::test
