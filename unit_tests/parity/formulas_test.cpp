#include "every_formula.hpp"
#include "fills.hpp"

namespace kybos::test::parity {
namespace {

TEST(Parity, Formulas) {
  for_each_formula([](const std::string& name, const auto& d) { expect_fills(name, d); });
}

}  // namespace
}  // namespace kybos::test::parity
