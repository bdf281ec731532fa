#include "greedy.hpp"
#include "sides.hpp"

namespace kybos::test::parity {
namespace {

/// Greedy's fields straddle words, and it reads its private stream too. Each pair of a generator and a
/// distribution is a kernel to compile, so only a device gets a second distribution.
template <class... G>
void expect_generators(testing::Types<G...> /*all*/) {
  (expect_fills<G>(G::name(), Greedy{37, 3, 29}), ...);
  if constexpr (on_device) (expect_fills<G>(G::name() + std::string(", floats"), Uniform<float>()), ...);
}

TEST(Parity, Generators) { expect_generators(AllGenerators()); }

}  // namespace
}  // namespace kybos::test::parity
