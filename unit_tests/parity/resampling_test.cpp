#include "inputs.hpp"

namespace kybos::test::parity {
namespace {

TEST(Parity, Resampling) {
  for (const int64_t n : sampling_sizes()) {
    const auto plain = weights(n);
    const auto logs = log_weights(n);
    for (const Resampling how : {Resampling::systematic, Resampling::stratified}) {
      expect_parity(how == Resampling::systematic ? "systematic" : "stratified", n, [&](auto& side, auto& g) {
        resample_fill(side.exec, g, side.input(plain), side.template output<int>(n), how);
        resample_fill(side.exec, g, LogWeights(side.input(logs)), side.template output<int>(n / 9 + 1), how);
        resample_counts_fill(side.exec, g, side.input(plain), 2 * n + 1, side.template output<int>(n), how);
      });
    }
  }
}

}  // namespace
}  // namespace kybos::test::parity
