#include <list>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "support.hpp"

namespace kybos::test {
namespace {

/// A pick is the item at a range's offset, singly and in a fill.
template <class P>
void expect_items(const P& pick, const std::vector<typename P::result_type>& items) {
  constexpr int n = 100;
  const Philox4x32 rng(12);
  std::vector<typename P::result_type> expected;
  for (const std::size_t offset : chained(rng, Range<std::size_t>(0, items.size() - 1), n))
    expected.push_back(items[offset]);
  if constexpr (detail::host_can_access<typename P::memory_space>) {
    EXPECT_EQ(chained(rng, pick, n), expected);
    std::vector<typename P::result_type> values(n);
    EXPECT_EQ(rand_fill(serial, rng, pick, values).position(), Position{64 * n});
    EXPECT_EQ(values, expected);
  }
  if constexpr (!std::is_same_v<typename P::memory_space, Kokkos::HostSpace> ||
                std::is_same_v<typename P::result_type, int>) {
    using Space = std::conditional_t<detail::can_access<Exec, typename P::memory_space>, Exec, Host>;
    EXPECT_EQ(to_vector(rand_next(Space(), rng, pick, n).value), expected);
  }
}

TEST(Pick, TakesArraysListsAndTuples) {
  const int array[] = {4, 5, 6};
  const std::initializer_list<int> list{4, 5, 6};
  expect_items(Pick(array), {4, 5, 6});
  expect_items(Pick({4, 5, 6}), {4, 5, 6});
  expect_items(Pick(list), {4, 5, 6});
  expect_items(Pick(std::array{4, 5, 6}), {4, 5, 6});
  expect_items(Pick(Kokkos::Array<int, 3>{4, 5, 6}), {4, 5, 6});
  expect_items(Pick(std::tuple(4, 5, 6)), {4, 5, 6});
  expect_items(Pick(std::span(array).last(2)), {5, 6});
  expect_items(Pick({'a', '\0'}), {'a', '\0'});
  expect_items(Pick({std::string("x"), std::string("y")}), {"x", "y"});
  expect_items(Pick(std::tuple<std::string, std::string>("x", "y")), {"x", "y"});
}

TEST(Pick, KeepsALargeArrayOffTheStack) {
  static std::array<int, 4000000> numbers;
  static const char text[5000] = "abc";
  std::iota(numbers.begin(), numbers.end(), 0);
  expect_items(Pick(numbers), {numbers.begin(), numbers.end()});
  expect_items(Pick(text), {'a', 'b', 'c'});
}

TEST(Pick, TakesContainersInTheirOrder) {
  expect_items(Pick(std::vector{9, 3, 5}), {9, 3, 5});
  expect_items(Pick(std::vector{true, false, false}), {true, false, false});
  expect_items(Pick(std::list{9, 3, 5}), {9, 3, 5});
  expect_items(Pick(std::set{9, 3, 5}), {3, 5, 9});
  expect_items(Pick(std::unordered_set{9, 3, 5}), {3, 5, 9});
  expect_items(Pick(std::map<std::string, int>{{"b", 1}, {"a", 2}}), {{"a", 2}, {"b", 1}});
  expect_items(Pick(std::unordered_map<int, std::complex<double>>{{1, 1}, {2, 5}}), {{1, 1}, {2, 5}});
}

TEST(Pick, TakesWholeCharacters) {
  const char padded[8] = "abc";
  const char* pointer = "abc";
  expect_items(Pick("abc"), {'a', 'b', 'c'});
  expect_items(Pick(padded), {'a', 'b', 'c'});
  expect_items(Pick(pointer), {'a', 'b', 'c'});
  expect_items(Pick(std::string("abc")), {'a', 'b', 'c'});
  expect_items(Pick(U"a\u03B2\U0001F3B2"), {U'a', U'\u03B2', U'\U0001F3B2'});
  EXPECT_INVALID(Pick("a\xCE\xB2"),
                 "kybos::Pick: a code unit of the string = 206, but that is only part of a character");
  EXPECT_INVALID(Pick(std::string("a\xCE\xB2")), "char32_t");
  EXPECT_INVALID(Pick(std::string_view("a\xCE\xB2")), "char32_t");
  EXPECT_INVALID(Pick(u"\U0001F3B2"), "char32_t");
}

TEST(Pick, CountsAViewByRows) {
  const Kokkos::View<int**, Kokkos::LayoutLeft, Exec> left("left", 2, 3);
  const auto host = Kokkos::create_mirror_view(left);
  for (int i = 0; i < 6; ++i) host(i / 3, i % 3) = i;
  Kokkos::deep_copy(left, host);
  expect_items(Pick(left), {0, 1, 2, 3, 4, 5});
  expect_items(Pick(Kokkos::View<const int**, Kokkos::LayoutLeft, Exec>(left)), {0, 1, 2, 3, 4, 5});
  expect_items(Pick(Kokkos::subview(left, 1, Kokkos::ALL)), {3, 4, 5});
}

TEST(Pick, OutlivesItsCollection) {
  const auto from_vector = [] {
    std::vector items{1, 2, 3};
    const Pick original(items);
    items.assign(1000, 0);
    return Pick(original);
  }();
  const Pick from_view(to_array<int>({1, 2, 3}));
  const Array<int> reuse("reuse", 3);
  expect_items(from_vector, {1, 2, 3});
  expect_items(from_view, {1, 2, 3});
}

std::vector<int> pick_in_kernel(const Array<int>& items) {
  const Array<int> out("out", 50);
  const Pick shared(items);
  Kokkos::parallel_for(
      50, KOKKOS_LAMBDA(int i) {
        out(i) = rand_at(Philox4x32(1), shared, i) + rand_at(Philox4x32(1), Pick({10, 20, 30}), i);
      });
  return to_vector(out);
}

TEST(Pick, WorksInAKernel) {
  EXPECT_EQ(pick_in_kernel(to_array<int>({1, 2, 3})), chained(Philox4x32(1), Range(11, 33, 11), 50));
}

TEST(Pick, RefusesNothingToPick) {
  EXPECT_INVALID(Pick(std::vector<int>()), "kybos::Pick: the collection's size = 0");
  EXPECT_INVALID(Pick(""), "size = 0");
  EXPECT_INVALID(Pick(Kokkos::View<int[3], Exec>()), "not allocated");
  EXPECT_INVALID(Pick(Array<int>()), "size = 0");
}

TEST(Pick, RefusesToFillItsOwnItems) {
  const Kokkos::View<int**, Kokkos::LayoutRight, Exec> matrix("matrix", 10, 2);
  const auto column = [&](int j) { return Kokkos::subview(matrix, Kokkos::ALL, j); };
  Kokkos::deep_copy(column(0), 7);
  EXPECT_INVALID(rand_fill(Philox4x32(1), Pick(column(0)), matrix), "the destination overlaps");
  EXPECT_EQ(to_vector(matrix)[1], 0);
  static_cast<void>(rand_fill(Philox4x32(1), Pick(column(0)), column(1)));
  EXPECT_EQ(to_vector(matrix), std::vector(20, 7));
}

}  // namespace
}  // namespace kybos::test
