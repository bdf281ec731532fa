#include "routes.hpp"

namespace kybos::test {
namespace {

constexpr int teams = 7;
constexpr int length = 1001;

/// Each team fills its scratch twice from its own stream, and one thread reads all of it after each fill.
std::vector<double> sum_team_fills(const Streams<Philox4x32>& streams) {
  using Scratch = Kokkos::View<double*, Exec::scratch_memory_space, Kokkos::MemoryUnmanaged>;
  const Array<double> sums("sums", teams);
  const auto policy =
      TeamPolicy(teams, team_size()).set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size(length)));
  Kokkos::parallel_for(
      policy, KOKKOS_LAMBDA(const TeamPolicy::member_type& team) {
        const Scratch scratch(team.team_scratch(0), length);
        auto g = streams(team.league_rank());
        for (int round = 0; round < 2; ++round) {
          rand_fill(team, g, Normal<double>(), scratch);
          Kokkos::single(Kokkos::PerTeam(team), [&] {
            for (int i = 0; i < length; ++i) sums(team.league_rank()) += scratch(i);
          });
          team.team_barrier();
        }
      });
  return to_vector(sums);
}

TEST(InKernel, TeamsFillScratchAndEndInABarrier) {
  const auto streams = streams_next(Philox4x32(1)).value;
  const std::vector<double> sums = sum_team_fills(streams);
  for (std::size_t team = 0; team < teams; ++team) {
    double expected = 0;
    for (const double value : chained(streams.generator(team), Normal<double>(), 2 * length))
      expected += value;
    EXPECT_EQ(sums[team], expected);
  }
}

/// Each thread fills two arrays of its own, and then its row.
std::vector<float> fill_rows(const Streams<Philox4x32>& streams) {
  const Kokkos::View<float**, Kokkos::LayoutRight, Exec> rows("rows", teams, length);
  Kokkos::parallel_for(
      teams, KOKKOS_LAMBDA(int i) {
        auto g = streams(i);
        float pair[2];
        Kokkos::Array<float, 3> triple;
        rand_fill(serial, g, Exponential<float>(), pair);
        rand_fill(serial, g, Exponential<float>(), triple);
        rand_fill(serial, g, Exponential<float>(),
                  Kokkos::subview(rows, i, Kokkos::make_pair(5, int{length})));
        for (int j = 0; j < 5; ++j) rows(i, j) = j < 2 ? pair[j] : triple[j - 2];
      });
  return to_vector(rows);
}

TEST(InKernel, AThreadFillsAlone) {
  const auto streams = streams_next(Philox4x32(1)).value;
  const std::vector<float> rows = fill_rows(streams);
  for (std::size_t i = 0; i < rows.size(); ++i)
    ASSERT_EQ(rows[i], rand_at(streams(i / length), Exponential<float>(), i % length));
}

void draw_with_bad_sigma() {
  const Array<double> out("out", 4);
  Kokkos::parallel_for(
      4, KOKKOS_LAMBDA(int i) { out(i) = rand_at(Philox4x32(1), Normal<double>(0, 2 - i), i); });
  Kokkos::fence();
}

struct Failing {
  using result_type = double;
  KOKKOS_FUNCTION static int bits() { return 1; }

  template <class Source>
  KOKKOS_FUNCTION double sample(Source& source) const {
    return source(Exponential<double>(source.take(1) == 0 ? 1 : -4));
  }
};

/// As the runtime does when nothing catches the error.
template <class Call>
void uncaught(const Call& call) noexcept {  // NOLINT(*-exception-escape)
  call();
}

TEST(InKernelDeathTest, ABadArgumentEndsTheProgramWithItsMessage) {
  EXPECT_DEATH(uncaught(draw_with_bad_sigma), "it must be finite and not negative");
}

TEST(InKernelDeathTest, SoDoesASamplerThatFailsInAFill) {
  std::vector<double> values(1000);
  EXPECT_DEATH(static_cast<void>(rand_fill(serial, Philox4x32(1), Failing(), values)),
               "kybos::Exponential: rate = -4");
}

}  // namespace
}  // namespace kybos::test
