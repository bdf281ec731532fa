// Weight tables, samples and resampling.
#include "work.hpp"

namespace bench::gpu {
namespace {

Array<double> even_weights(int64_t n) { return drawn(UniformOpen<double>(), n); }

void table_draws(const std::string& name, const Array<double>& weights, double target) {
  if (!is_selected(name)) return;
  const int64_t draws = scaled(large);
  const Array<int64_t> out("out", draws);
  const auto uniforms = rand_next(Philox4x32(2), UniformOpen<double>(), draws).value;
  compare(
      name, draws, kybos_fill(WeightTable(weights), out),
      {{"thrust::upper_bound", target,
        thrust_weighted_draws(weights.data(), weights.extent_int(0), uniforms.data(), out.data(), draws)}});
}

void table_build(const std::string& name, int64_t n) {
  if (!is_selected(name)) return;
  const auto weights = even_weights(n);
  const Array<double> sums("sums", n);
  compare(name, n, calling([=](auto& exec, auto&, auto& workspace) {
            static_cast<void>(WeightTable(exec, weights, workspace));
          }),
          {{"CUB running sums alone", report, cub_running_sums(weights.data(), sums.data(), n)}});
}

void samples_without_replacement() {
  section("Samples of 2^24, no replacement", Unit::microseconds);
  const int64_t n = scaled(large);
  const auto weights = even_weights(n);
  const Range<int> population(1, static_cast<int>(n));
  const Array<int> order("order", n);
  const Array<int> few("few", std::min<int64_t>(100, n / 16));
  const Array<int> many("many", n / 100 + 1);
  // Like the keys of a race, these are positive doubles, whose order is that of their bits.
  const auto keys = drawn(Exponential<double>(), n);
  const Ways sort = cub_sort(reinterpret_cast<const uint64_t*>(keys.data()), order.data(), n);
  const auto row = [&](const char* name, double target, const auto& call) {
    compare(name, n, calling(call), {{"CUB sort of the keys", target, sort}});
  };
  const auto weighted = [=](const Array<int>& out) {
    return [=](auto& exec, auto& g, auto& workspace) {
      randsample_fill(exec, g, population, weights, out, Replace::no, workspace);
    };
  };
  row("100, weighted", 10, weighted(few));
  row("100, weighted, with no Workspace", report,
      [=](auto& exec, auto& g, auto&) { randsample_fill(exec, g, population, weights, few, Replace::no); });
  row("1%, weighted", report, weighted(many));
  row("100", report, [=](auto& exec, auto& g, auto& workspace) {
    randsample_fill(exec, g, population, few, Replace::no, workspace);
  });
}

void resampling(const std::string& size, int64_t n) {
  const auto weights = even_weights(n);
  const Array<int> parents("parents", n);
  const auto by = [=](Resampling how) {
    return calling([=](auto& exec, auto& g, auto& workspace) {
      resample_fill(exec, g, weights, parents, how, workspace);
    });
  };
  compare("systematic, " + size, n, by(Resampling::systematic),
          {{"CUB sums and upper_bound", report, thrust_resample(weights.data(), n, parents.data())}});
  compare("stratified, " + size, n, by(Resampling::stratified), {});
}

}  // namespace

void samples() {
  section("2^24 weighted draws", Unit::microseconds);
  table_draws("2^20 weights", even_weights(scaled(1 << 20)), 3);
  table_draws("2^20 skewed weights", drawn(Pareto<double>(1, 1), scaled(1 << 20)), report);
  table_draws("100 weights", even_weights(100), report);
  table_draws("30,000,001 weights", even_weights(scaled(30'000'001)), report);

  section("Building a table, with its allocation", Unit::microseconds);
  table_build("2^20 weights", scaled(1 << 20));
  table_build("30,000,001 weights", scaled(30'000'001));

  samples_without_replacement();

  section("Resampling", Unit::microseconds);
  resampling("1,000,003", scaled(1'000'003));
  resampling("2^24", scaled(large));
}

}  // namespace bench::gpu
