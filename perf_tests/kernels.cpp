// Draws inside a user's kernel: each item makes its own stream, and sums some draws from it.
#include <Random123/philox.h>

#include <random>

#include "work.hpp"

namespace bench {
namespace {

using namespace kybos;

constexpr std::int64_t items = 4096;

/// A kernel that stores `item(i)` for each item.
template <class Item>
Work kernel(const Item& item) {
  return [=, out = Array<double>("out", items)] {
    Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, items), [=](std::int64_t i) { out(i) = item(i); });
  };
}

template <int Count, class Draw>
[[gnu::always_inline]] inline double sum_of(Draw draw) {
  double sum = 0;
  for (int j = 0; j < Count; ++j) sum += draw();
  return sum;
}

template <int Count, class D>
Work by_streams() {
  return kernel([=, streams = streams_next(unknown(Philox4x32(42))).value](std::int64_t i) {
    auto r = streams(i);
    return sum_of<Count>([&] { return r(D()); });
  });
}

template <int Count, class D>
Work by_subrng() {
  return kernel([=, rng = unknown(Philox4x32(42))](std::int64_t i) {
    StatefulRNG r(subrng(rng, i));
    return sum_of<Count>([&] { return r(D()); });
  });
}

/// The item is in the counter, and each block gives two doubles.
template <int Count>
Work by_random123() {
  return kernel([key = unknown(r123::Philox4x32::key_type{{42, 0}})](std::int64_t i) {
    const auto unit = [](std::uint64_t high, std::uint64_t low) {
      return static_cast<double>(static_cast<std::int64_t>((high << 32 | low) >> 11)) * 0x1p-53;
    };
    double sum = 0;
    for (std::uint32_t j = 0; j < (Count + 1) / 2; ++j) {
      const auto x = r123::Philox4x32()(
          {{j, 0, static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(i >> 32)}}, key);
      sum += unit(x[0], x[1]);
      if (Count > 1) sum += unit(x[2], x[3]);
    }
    return sum;
  });
}

/// With a state stored for each item, which is the reproducible way to use a pool.
template <class Pool, int Count, class Draw>
Work by_pool(Draw draw) {
  Pool pool(42);
#if KOKKOS_VERSION >= 50000
  pool = Pool(42, items);
#else
  pool.init(42, items);
#endif
  return kernel([=](std::int64_t i) {
    auto state = pool.get_state(static_cast<int>(i));
    const double sum = sum_of<Count>([&] { return draw(state); });
    pool.free_state(state);
    return sum;
  });
}

/// One engine for all items, since seeding one for each would take far longer than the draws.
template <int Count>
Work by_standard_normal() {
  return loop(Array<double>("out", items), std::pair(std::mt19937_64(42), std::normal_distribution<double>()),
              [](auto& state) { return sum_of<Count>([&] { return state.second(state.first); }); });
}

template <int Count>
void rows() {
  using XorShift = Kokkos::Random_XorShift64_Pool<Host>;
  const auto target = [](double ratio) { return Count == 32 ? ratio : report; };
  const auto uniform = [](auto& state) { return state.drand(); };
  const auto normal = [](auto& state) { return state.normal(); };
  const std::string count = std::to_string(Count);
  compare("streams(id), then " + count + " uniform", items * Count, by_streams<Count, Uniform<double>>(),
          {{"Random123", target(1.15), {by_random123<Count>()}},
           {"Kokkos XorShift64", report, {by_pool<XorShift, Count>(uniform)}},
           {fast_pool, report, {by_pool<FastPool, Count>(uniform)}}});
  compare("subrng(id), then " + count + " uniform", items * Count, by_subrng<Count, Uniform<double>>(), {});
  compare("streams(id), then " + count + " normal", items * Count, by_streams<Count, Normal<double>>(),
          {{"Kokkos pools", target(4), {by_pool<XorShift, Count>(normal), by_pool<FastPool, Count>(normal)}},
           {"libstdc++", target(2), {by_standard_normal<Count>()}}});
}

}  // namespace

void kernels() {
#ifdef KYBOS_BENCH_KERNELS_ONLY
  section("Doubles inside a kernel, built with no -march flag");
#else
  section("Doubles inside a kernel, built with -march=native");
#endif
  rows<1>();
  rows<4>();
  rows<10>();
  rows<32>();
}

}  // namespace bench
