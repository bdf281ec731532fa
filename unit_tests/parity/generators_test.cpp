#include "fills.hpp"
#include "greedy.hpp"

namespace kybos::test::parity {
namespace {

/// Greedy's fields straddle words, and it reads its private stream too. Each pair of a generator and a
/// distribution is a kernel to compile, so only a device gets them all.
template <class... G>
void expect_generators(testing::Types<G...> /*all*/) {
  (expect_fills<G>(G::name(), Greedy{37, 3, 29}), ...);
  if constexpr (on_device) (expect_fills<G>(G::name() + std::string(", floats"), Uniform<float>()), ...);
}

TEST(Parity, Generators) { expect_generators(std::conditional_t<on_device, AllGenerators, AllShapes>()); }

}  // namespace
}  // namespace kybos::test::parity
