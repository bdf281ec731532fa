#include <set>

#include "support.hpp"

namespace kybos::test {
namespace {

template <class Layout>
void check_random_blocks() {
  const Kokkos::View<int***, Layout, Host> parent("parent", 4, 5, 3);
  std::mt19937 random(2);
  const auto span = [&](unsigned extent) {
    const unsigned first = random() % extent;
    return std::pair<unsigned, unsigned>(first, first + 1 + random() % (extent - first));
  };
  int overlapping = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const auto a = detail::elements_of(Kokkos::subview(parent, span(4), span(5), span(3)));
    const auto b = detail::elements_of(Kokkos::subview(parent, span(4), span(5), span(3)));
    std::set<const int*> addresses;
    for (int64_t i = 0; i < a.size(); ++i) addresses.insert(&a[i]);
    for (int64_t i = 0; i < b.size(); ++i) addresses.insert(&b[i]);
    const bool expected = std::ssize(addresses) < a.size() + b.size();
    ASSERT_EQ(detail::overlap(a, b), expected) << "trial " << trial;
    overlapping += expected ? 1 : 0;
  }
  EXPECT_GT(overlapping, 500);
  EXPECT_LT(overlapping, 4500);
}

TEST(Overlap, IsExactForBlocksOfOneParent) {
  check_random_blocks<Kokkos::LayoutRight>();
  check_random_blocks<Kokkos::LayoutLeft>();
}

}  // namespace
}  // namespace kybos::test
