#pragma once

#include <kybos/kybos.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <random>
#include <string>
#include <vector>

namespace kybos::test {

using Exec = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;

template <class T>
using Array = Kokkos::View<T*, Exec>;

using AllGenerators =
    testing::Types<Philox2x32, Philox4x32, Philox4x32R7, Philox2x64, Philox2x64R6, Philox4x64, Philox4x64R7,
                   Threefry2x32, Threefry4x32, Threefry4x32R12, Threefry2x64, Threefry2x64R13, Threefry4x64,
                   Threefry4x64R13, ChaCha8, ChaCha12, ChaCha20>;

/// One of each layout of key, counter and block.
using AllShapes =
    testing::Types<Philox2x32, Philox4x32, Philox2x64, Philox4x64, Threefry2x32, Threefry4x64, ChaCha12>;

struct GeneratorNames {
  template <class G>
  static std::string GetName(int /*index*/) {  // NOLINT(*-identifier-naming): GoogleTest's name
    return G::name();
  }
};

#define KYBOS_GENERATOR_SUITE(Suite, Generators) \
  template <class G>                             \
  class Suite : public testing::Test {};         \
  TYPED_TEST_SUITE(Suite, Generators, GeneratorNames)

/// The generator with this many bits left.
template <class G>
G near_end(uint64_t left) {
  detail::Wide<3> end;
  end.limbs = G::capacity().words();
  return G(42, Position((end - detail::Wide<3>(left)).limbs));
}

template <class V>
auto to_vector(const V& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<typename V::non_const_value_type>(host.data(), host.data() + host.size());
}

template <class T>
Array<T> to_array(const std::vector<T>& values) {
  const Array<T> array("array", values.size());
  Kokkos::deep_copy(array, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return array;
}

/// n draws by a fill.
template <class G, class D>
auto filled(const G& rng, const D& distribution, int64_t n) {
  return to_vector(rand_next(rng, distribution, n).value);
}

/// n draws by rand_next, one after another.
template <class G, class D>
auto chained(G rng, const D& distribution, int64_t n) {
  std::vector<typename D::result_type> values;
  for (int64_t i = 0; i < n; ++i) {
    const auto [value, next] = rand_next(rng, distribution);
    values.push_back(value);
    rng = next;
  }
  return values;
}

/// Unlike ==, it tells the two zeros apart.
template <class T>
testing::AssertionResult same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  if (a.size() != b.size()) return testing::AssertionFailure() << "sizes " << a.size() << " and " << b.size();
  for (std::size_t i = 0; i < a.size(); ++i) {
    const T x = a[i];
    const T y = b[i];
    if (std::memcmp(&x, &y, sizeof(T)) != 0) {  // NOLINT(*-suspicious-memory-comparison)
      return testing::AssertionFailure() << "element " << i << " of " << a.size() << ": "
                                         << testing::PrintToString(x) << " and " << testing::PrintToString(y);
    }
  }
  return testing::AssertionSuccess();
}

/// Feeds a sampler chosen bits: each read gets the low bits of the next word, and the last word repeats.
struct Scripted {
  uint64_t words[3];
  int next = 0;

  KOKKOS_FUNCTION uint64_t take(int count) { return words[next < 2 ? next++ : 2] & detail::low_mask(count); }

  template <class D>
  KOKKOS_FUNCTION typename D::result_type operator()(const D& part) {
    return part.sample(*this);
  }
};

inline constexpr uint64_t ones = ~uint64_t{0};

template <class D>
auto from_bits(const D& distribution, uint64_t first, uint64_t rest) {
  Scripted source{{first, rest, rest}};
  return source(distribution);
}

template <class D>
auto from_bits(const D& distribution, uint64_t all) {
  return from_bits(distribution, all, all);
}

template <class Error, class Call>
std::string message_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

#define KYBOS_EXPECT_ERROR(Error, expression, text) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, text,   \
                      ::kybos::test::message_of<Error>([&] { static_cast<void>(expression); }))
#define EXPECT_INVALID(expression, text) KYBOS_EXPECT_ERROR(std::invalid_argument, expression, text)
#define EXPECT_EXHAUSTED(expression, text) KYBOS_EXPECT_ERROR(::kybos::StreamExhausted, expression, text)

template <class Body>
void for_each_instruction_set(const Body& body) {
  for (const std::string_view name : instruction_sets()) {
    SCOPED_TRACE(name);
    use_instruction_set(name);
    body();
  }
  use_instruction_set(instruction_sets().front());
}

/// Six standard deviations of a count, which a correct sampler passes less than once in 10^8.
inline double count_tolerance(double trials, double probability) {
  return 6 * std::sqrt(trials * probability * (1 - probability)) + 1;
}

/// The Kolmogorov distance times sqrt(n). A correct sampler passes 2.8 less than once in 10^6.
template <class T, class Cdf>
double kolmogorov(std::vector<T> values, const Cdf& cdf) {
  std::sort(values.begin(), values.end());
  const auto n = static_cast<double>(values.size());
  double distance = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    distance = std::max(distance, std::abs(cdf(double{values[i]}) - (static_cast<double>(i) + 0.5) / n));
  }
  return distance * std::sqrt(n);
}

}  // namespace kybos::test
