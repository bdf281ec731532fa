#include "inputs.hpp"

namespace kybos::test::parity {
namespace {

template <class T, class Layout>
void expect_gumbel_calls(int64_t rows, int64_t columns) {
  auto values = drawn(Normal<T>(0, 3), rows * columns);
  const auto slopes = drawn(Normal<T>(), rows * columns);
  if (columns > 20) {
    for (std::size_t i = 0; i < values.size(); i += 101) values[i] = -std::numeric_limits<T>::infinity();
  }
  expect_parity(std::to_string(rows) + " rows of logits", rows * columns, [&](auto& side, auto& g) {
    const auto matrix = [&](const std::vector<T>& given) {
      return side.template matrix<T, Layout>(rows, columns, given);
    };
    const auto logits = matrix(values);
    gumbel_max_fill(side.exec, g, logits, side.template output<int>(rows));
    gumbel_top_k_fill(side.exec, g, logits,
                      side.template matrix<int, Layout>(rows, std::min<int64_t>(columns, 10)));
    gumbel_softmax_gradient(side.exec, g.generator(), logits, 0.7, matrix(slopes), matrix({}));
    gumbel_softmax_fill(side.exec, g, logits, 0.7, matrix({}));
    gumbel_softmax_fill(side.exec, g, logits, 0.7, matrix({}), Softmax::hard);
  });
}

/// A row is cut into pieces of 1,024 columns.
template <class T, class Layout>
void expect_gumbel_shapes() {
  for (const int64_t n : sizes({1, 3001}, {2'000'003})) {
    for (const int64_t columns : sizes({1, 7, 1025}, {100, 1024, 50257}))
      expect_gumbel_calls<T, Layout>(n / columns + 1, columns);
  }
}

TEST(Parity, GumbelCalls) {
  expect_gumbel_shapes<float, Kokkos::LayoutLeft>();
  if constexpr (on_device) expect_gumbel_shapes<double, Kokkos::LayoutRight>();
}

}  // namespace
}  // namespace kybos::test::parity
