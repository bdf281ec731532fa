// Permutations and shuffles.
#include "work.hpp"

namespace bench::gpu {
namespace {

void permutation(const std::string& name, int64_t n, bool has_targets) {
  if (!is_selected(name)) return;
  const Array<int> out("out", n);
  const auto keys = drawn(Bits<uint64_t>(), n);
  std::vector<Peer> peers{
      {"CUB radix sort of the keys", has_targets ? 2 : report, cub_sort(keys.data(), out.data(), n)},
      {"thrust::shuffle", has_targets ? 1 : report, thrust_permutation(out.data(), n)}};
  if (has_targets) peers.push_back({"the limit on an H100", 1, {}, 0.7e-3});
  compare(name, n,
          calling([=](auto& exec, auto& g, auto& workspace) { randperm_fill(exec, g, out, workspace); }),
          peers);
}

void other_permutations() {
  const int64_t n = scaled(large);
  const Array<int> out("out", n);
  const Array<int64_t> wide("wide", n);
  const Peer thrust{"thrust::shuffle", report, thrust_permutation(out.data(), n)};
  compare("2^24, with no Workspace", n,
          calling([=](auto& exec, auto& g, auto&) { randperm_fill(exec, g, out); }), {thrust});
  compare("2^24, as int64", n,
          calling([=](auto& exec, auto& g, auto& workspace) { randperm_fill(exec, g, wide, workspace); }),
          {});
  compare("a cycle of 2^24", n,
          calling([=](auto& exec, auto& g, auto& workspace) { randcycle_fill(exec, g, out, workspace); }),
          {});
}

void lazy(const std::string& name, int64_t n, double target) {
  if (!is_selected(name)) return;
  const Array<int> out("out", n);
  compare(name, n,
          calling([=](auto& exec, auto& g, auto&) { permutation_fill(exec, permutation_next(g, n), out); }),
          {{"thrust::shuffle", target, thrust_permutation(out.data(), n)}});
}

void shuffles() {
  section("Shuffles in place", Unit::microseconds);
  const int64_t n = scaled(large);
  const auto data = drawn(Uniform<double>(), 3 * n);
  const Array<double> values(data.data(), n);
  const auto rows = [](const auto& view) {
    return calling(
        [=](auto& exec, auto& g, auto& workspace) { shuffle_rows_inplace(exec, g, view, workspace); });
  };
  compare("2^24 doubles", n,
          calling([=](auto& exec, auto& g, auto& workspace) { shuffle_inplace(exec, g, values, workspace); }),
          {{"thrust::shuffle", report, thrust_shuffle(data.data(), n)},
           {"shuffle_copy, not in place", report, thrust_shuffle_copy(data.data(), data.data() + n, n)}});
  compare("2^24 rows of 3 doubles, LayoutLeft", n, rows(Matrix<double>(data.data(), n, 3)),
          {{"thrust::shuffle", report, thrust_shuffle_left_rows(data.data(), n)}});
  compare("2^24 rows of 3 doubles, LayoutRight", n,
          rows(Matrix<double, Kokkos::LayoutRight>(data.data(), n, 3)),
          {{"thrust::shuffle", report, thrust_shuffle_right_rows(data.data(), n)}});
}

}  // namespace

void permutations() {
  section("Permutations of ints", Unit::microseconds);
  permutation("2^24", scaled(large), true);
  permutation("2^24 + 1", scaled(large) + 1, true);
  permutation("50,021", scaled(50'021), false);
  permutation("2^20", scaled(1 << 20), false);
  permutation("2^20 + 1", scaled(1 << 20) + 1, false);
  permutation("100,000,007", scaled(100'000'007), false);
  other_permutations();

  section("Lazy permutations", Unit::microseconds);
  lazy("filling 2^24", scaled(large), 2);
  lazy("filling 2^24 + 1", scaled(large) + 1, report);
  lazy("filling 10,000,019", scaled(10'000'019), report);

  shuffles();
}

}  // namespace bench::gpu
