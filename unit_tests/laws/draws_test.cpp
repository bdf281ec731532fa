#include "inverse_checks.hpp"
#include "sample_checks.hpp"

namespace kybos::test {
namespace {

TEST(Draws, FollowTheLaw) {
  uint64_t seed = 0;
  expect_of_every_case([&](const auto& subject, Verdict& verdict) {
    // Inversion has a sharper test below.
    const int n = subject.kind->method == Method::inversion ? 1 << 16 : 1 << 20;
    const auto sample = subject.law->filled(Philox4x32(++seed), n);
    check_support(subject, sample, verdict);
    check_fit(subject, sample, verdict);
    check_moments(subject, sample, verdict);
  });
}

TEST(Draws, ByInversionAreTheExactQuantile) {
  expect_of_every_case([](const auto& subject, Verdict& verdict) {
    if (subject.kind->method != Method::inversion) return;
    check_inversion(subject, [&](double u) { return subject.law->scripted(Script::of_uniform(u)); }, verdict);
  });
}

TEST(Draws, FromExtremeBitsAreInTheSupport) {
  expect_of_every_case([](const auto& subject, Verdict& verdict) {
    const int bits = subject.law->bits();
    // The longer script reaches a float's refining bits, or a second attempt.
    for (const int length : {bits, 3 * bits}) {
      for (const uint64_t word : {uint64_t{0}, ones, ones << 12, ones >> 52, ones << 41, ones >> 23}) {
        const auto x = subject.law->scripted(Script(word, length));
        verdict.require(is_in_support(subject, x), "draw", word, x, "it is outside the support");
      }
    }
  });
}

TEST(Draws, AreTheSameInAFillAndOneByOne) {
  uint64_t seed = 0;
  for_each_case([&](const auto& subject) {
    // The larger number reaches a float's refined tails.
    const int n = subject.ordinary ? 200003 : 5003;
    ++seed;
    const Philox4x32 rng(seed, Position(seed));
    const auto expected = subject.law->stateful(rng, n);
    for_each_instruction_set(
        [&] { EXPECT_TRUE(same_bits(subject.law->filled(rng, n), expected)) << subject.call(); });
  });
}

}  // namespace
}  // namespace kybos::test
