#include "every_distribution.hpp"
#include "routes.hpp"

namespace kybos::test {
namespace {

TEST(Fill, OfEveryDistributionEqualsSingleDraws) {
  std::mt19937 random(11);
  for_each_distribution([&](const std::string& name, const auto& distribution) {
    SCOPED_TRACE(name);
    for (int phase = 0; phase < 8; ++phase) {
      const Philox4x32 rng(random(), Position(8 * (random() % 40) + static_cast<unsigned>(phase)));
      expect_all_routes_agree(rng, distribution,
                              phase == 3 ? 150001 : 600 + static_cast<int64_t>(random() % 200));
    }
  });
}

TEST(Fill, TakesDrawsLongerThanItsBuffer) {
  for (const int bits : {20011, 24576, 24577, 200003})
    expect_all_routes_agree(Philox4x32(1, Position{5}), Greedy{bits, 500, 61}, 21);
}

/// It inherits a Normal's members, but must not be filled as one.
struct HalfNormal : Normal<double> {
  template <class Source>
  KOKKOS_FUNCTION double sample(Source& source) const {
    return Kokkos::abs(Normal<double>::sample(source));
  }
};

TEST(Fill, UsesTheSampleOfADerivedClass) { expect_all_routes_agree(Philox4x32(1), HalfNormal(), 1000); }

TEST(InstructionSet, IsChosenByName) {
  EXPECT_EQ(instruction_set(), instruction_sets().front());
  use_instruction_set("SCALAR");
  EXPECT_EQ(instruction_set(), "scalar");
  EXPECT_INVALID(use_instruction_set("MMX"), "name = 'MMX', but this build and processor have only");
  use_instruction_set(instruction_sets().front());
}

}  // namespace
}  // namespace kybos::test
