#include "inputs.hpp"

namespace kybos::test::parity {
namespace {

/// The four kinds of sample; the weighted ones also from logarithms.
TEST(Parity, Samples) {
  for (const int64_t n : sampling_sizes()) {
    const auto values = reals(n);
    const auto plain = weights(n);
    const auto logs = log_weights(n);
    const int64_t positive = n - std::count(plain.begin(), plain.end(), 0.0);
    // A sample that is far smaller than its population takes other algorithms.
    std::vector<int64_t> counts{std::min<int64_t>(n / 100 + 1, 100), positive};
    if (on_device) counts.push_back(n / 17 + 1);
    for (const int64_t k : counts) {
      for (const Replace how : {Replace::yes, Replace::no}) {
        const std::string name = std::to_string(k) + (how == Replace::yes ? " with" : " without");
        expect_parity("samples of " + name + " replacement", n, [&](auto& side, auto& g) {
          const auto population = side.input(values);
          const auto out = [&] { return side.template output<double>(k); };
          randsample_fill(side.exec, g, population, out(), how);
          randsample_fill(side.exec, g, population, side.input(plain), out(), how);
          randsample_fill(side.exec, g, population, LogWeights(side.input(logs)), out(), how);
          if constexpr (on_device)
            randsample_fill(side.exec, g, Range<int64_t>(1, n), side.template output<int64_t>(k), how);
        });
      }
    }
  }
}

}  // namespace
}  // namespace kybos::test::parity
