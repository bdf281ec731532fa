#include "routes.hpp"

namespace kybos::test {
namespace {

KYBOS_GENERATOR_SUITE(EveryFill, AllGenerators);

// A normal float has an odd width, and now and then reads the private stream.
TYPED_TEST(EveryFill, EqualsSingleDraws) {
  using G = TypeParam;
  const Normal<float> normal;
  std::mt19937 random(10);
  G rng = subrng(G(1), 2);
  if constexpr (G::Core::has_streams) rng = spawn_next(rng).value;
  for (const int n : {0, 1, 23, 1001, 100003})
    expect_all_routes_agree(rand_skip(rng, Bits<bool>(), random() % 1000), normal, n);

  const uint128_t block = G::Core::block_bits;
  expect_all_routes_agree(G(3, Position((block << 32) - 200001)), normal, 20001);
  if constexpr (G::Core::index_bits > 64)
    expect_all_routes_agree(G(3, Position((block << 64) - 200001)), normal, 20001);
  expect_all_routes_agree(near_end<G>(23 * 10001), normal, 10001);
}

}  // namespace
}  // namespace kybos::test
