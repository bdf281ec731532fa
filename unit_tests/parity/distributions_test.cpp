#include "every_distribution.hpp"
#include "fills.hpp"

namespace kybos::test::parity {
namespace {

TEST(Parity, Distributions) {
  for_each_distribution([](const std::string& name, const auto& d) { expect_fills(name, d); });
}

}  // namespace
}  // namespace kybos::test::parity
