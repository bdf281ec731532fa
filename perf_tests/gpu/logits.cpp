// The Gumbel calls.
#include "work.hpp"

namespace bench::gpu {
namespace {

template <class Layout>
void calls(int64_t rows, int64_t columns, const std::string& shape) {
  const int64_t n = rows * columns;
  const auto values = drawn(Normal<float>(), 3 * n);
  const auto matrix = [&](int i) { return Matrix<float, Layout>(values.data() + i * n, rows, columns); };
  const auto logits = matrix(0);
  const auto upstream = matrix(1);
  const auto out = matrix(2);
  const Array<int> best("best", rows);
  const Matrix<int, Layout> top("top", rows, 5);
  const auto row = [&](const std::string& name, const Peer& peer, const auto& call) {
    compare(name + ", " + shape, n, calling(call), {peer});
  };
  const Peer copy{"cudaMemcpy of the logits", report,
                  cuda_memcpy(out.data(), logits.data(), bytes_of(logits))};
  const Peer by_hand{
      "cuRAND kernel, LayoutRight", report,
      curand::gumbel_max(logits.data(), logits.extent_int(0), logits.extent_int(1), best.data())};

  row("max", by_hand,
      [=](auto& exec, auto& g, auto& workspace) { gumbel_max_fill(exec, g, logits, best, workspace); });
  row("top 5", copy,
      [=](auto& exec, auto& g, auto& workspace) { gumbel_top_k_fill(exec, g, logits, top, workspace); });
  row("softmax", copy, [=](auto& exec, auto& g, auto& workspace) {
    gumbel_softmax_fill(exec, g, logits, 0.5, out, Softmax::relaxed, workspace);
  });
  row("gradient", copy, [=](auto& exec, auto& g, auto& workspace) {
    gumbel_softmax_gradient(exec, g.generator(), logits, 0.5, upstream, out, workspace);
  });
}

}  // namespace

void logits() {
  section("Gumbel calls on floats", Unit::microseconds);
  calls<Kokkos::LayoutLeft>(scaled(1 << 22), 10, "2^22 x 10, LayoutLeft");
  calls<Kokkos::LayoutLeft>(scaled(30'011), 1000, "30011 x 1000, LayoutLeft");
  calls<Kokkos::LayoutRight>(scaled(30'011), 1000, "30011 x 1000, LayoutRight");
  calls<Kokkos::LayoutRight>(64, scaled(50'257), "64 x 50257, LayoutRight");
}

}  // namespace bench::gpu
