#include "events.hpp"
#include "fill/routes.hpp"
#include "logits/rows.hpp"

namespace kybos::test {
namespace {

/// Returns the generator after the three calls that advance it.
Philox4x32 call_by_team(const Philox4x32& rng, const Strided<float>& logits, const Strided<int>& top,
                        const Strided<int>& drawn, const Strided<float>& shares,
                        const Strided<float>& gradient) {
  const Array<Philox4x32> next("next", 1);
  Kokkos::parallel_for(
      TeamPolicy(1, team_size()), KOKKOS_LAMBDA(const TeamPolicy::member_type& team) {
        static_cast<void>(gumbel_top_k_fill(team, rng, logits, top));
        static_cast<void>(gumbel_max_fill(team, rng, logits, drawn));
        StatefulRNG g(rng);
        gumbel_softmax_fill(team, g, logits, 2, shares);
        gumbel_softmax_gradient(team, rng, logits, 2, shares, gradient);
        if (team.team_rank() == team.team_size() - 1) next(0) = g.generator();
      });
  return to_vector(next)[0];
}

TEST(GumbelForms, ATeamGetsTheSame) {
  for (const auto& [rows, columns] : {std::pair(1500U, 9U), std::pair(1U, 13000U)}) {
    const Calls<float> calls = random_logits<float>(rows, columns, true);
    const Rows<int> top(rows, 3);
    const Rows<int> drawn(rows, 1);
    const Rows<float> shares(rows, columns);
    const Rows<float> gradient(rows, columns);
    EXPECT_EQ(call_by_team(calls.rng, calls.given().view, top.view, drawn.view, shares.view, gradient.view),
              calls.after());
    EXPECT_EQ(top.values(), calls.top(3));
    EXPECT_EQ(drawn.values(), calls.max());
    EXPECT_TRUE(same_bits(shares.values(), calls.softmax(2)));
    EXPECT_TRUE(same_bits(gradient.values(), calls.gradient(2, calls.softmax(2))));
  }
}

std::vector<int> draw_row_by_row(const Philox4x32& rng, const Strided<float>& logits) {
  const Array<int> drawn("drawn", logits.extent(0));
  Kokkos::parallel_for(
      drawn.size(), KOKKOS_LAMBDA(int r) {
        const float row[] = {logits(r, 0), logits(r, 1), logits(r, 2)};
        drawn(r) = gumbel_max_next<int>(serial, rand_skip(rng, Gumbel<float>(), 3 * r), row).value;
      });
  return to_vector(drawn);
}

TEST(GumbelForms, RowsMayBeDrawnOneByOneInAKernel) {
  const Calls<float> calls = random_logits<float>(50, 3);
  EXPECT_EQ(draw_row_by_row(calls.rng, calls.given().view), calls.max());
}

TEST(GumbelForms, TheCallingThreadTakesArraysAndContainers) {
  const Calls<float> calls{2, 3, {0.5, 1, 0, 2, 1, 1.5}};
  const float matrix[2][3] = {{0.5, 1, 0}, {2, 1, 1.5}};
  std::int8_t narrow[2];
  EXPECT_EQ(gumbel_max_fill(serial, calls.rng, matrix, narrow), calls.after());
  EXPECT_EQ((std::vector<int>{narrow[0], narrow[1]}), calls.max());

  const Calls<float> row{1, 6, calls.logits};
  std::vector<int128_t> wide(4);
  StatefulRNG g(calls.rng);
  gumbel_top_k_fill(serial, g, row.logits, wide);
  EXPECT_EQ(std::vector<int>(wide.begin(), wide.end()), row.top(4));
  EXPECT_EQ(g.generator(), row.after());
}

TEST(GumbelForms, TheNextFormsAllocate) {
  const Calls<float> calls = random_logits<float>(1, 2000);
  const Array<float> row = to_array(calls.logits);
  const auto [index, next] = gumbel_max_next(calls.rng, row);
  EXPECT_EQ(index, calls.max()[0]);
  EXPECT_EQ(next, calls.after());
  const Calls<float> longer = random_logits<float>(1, 5000);
  EXPECT_EQ(gumbel_max_next(longer.rng, to_array(longer.logits)).value, longer.max()[0]);
  EXPECT_EQ(to_vector(gumbel_max_next<int>(calls.rng, calls.given().view).value), calls.max());
  EXPECT_EQ(to_vector(gumbel_top_k_next<int>(calls.rng, row, 5).value), calls.top(5));
  EXPECT_TRUE(same_bits(to_vector(gumbel_softmax_next(calls.rng, row, 3).value), calls.softmax(3)));
}

TEST(GumbelForms, TheSoftmaxWorksInPlace) {
  for (const std::size_t columns : {5U, 3000U}) {
    Calls<float> calls = random_logits<float>(9000 / columns, columns);
    if (columns > 5) calls.layout = Layout::left;
    for (const Softmax form : {Softmax::relaxed, Softmax::hard}) {
      const Rows<float> both = calls.given();
      static_cast<void>(gumbel_softmax_fill(Exec(), calls.rng, both.view, 1, both.view, form));
      EXPECT_TRUE(same_bits(both.values(), calls.softmax(1, form)));
    }
  }
}

TEST(GumbelForms, AWorkspaceSavesAllocationsAndKernelsAreLabelled) {
  const Rows<float> logits = random_logits<float>(1, 5000).given();
  const Rows<int> top(1, 4000);
  Workspace workspace;
  const auto call = [&] {
    return gumbel_top_k_fill(Exec(), Philox4x32(1), logits.view, top.view, workspace);
  };
  EXPECT_EQ(Events::during(call).allocations.at(0), "kybos::workspace");
  const Events again = Events::during(call);
  EXPECT_EQ(again.allocations, Labels{});
  EXPECT_EQ(again.reductions, 1U);
  EXPECT_EQ(again.kernels, Labels(detail::Tiled<Exec> ? 4 : 2, "kybos::sampling"));
}

TEST(GumbelForms, ASmallCallOnADeviceIsOneLaunch) {
  if (!detail::Tiled<Exec>) GTEST_SKIP();
  const Calls<float> calls = random_logits<float>(1, 4096, true);
  const Array<float> row = to_array(calls.logits);
  const Rows<float> logits = calls.given();
  const Rows<float> out(1, 4096);
  const Rows<int> top(1, 50);
  const Events events = Events::during([&] {
    static_cast<void>(gumbel_top_k_fill(Exec(), calls.rng, logits.view, top.view));
    gumbel_softmax_gradient(Exec(), calls.rng, logits.view, 1, logits.view, out.view);
    return gumbel_max_next(Exec(), calls.rng, row);
  });
  EXPECT_EQ(events.kernels.size(), 3U);
}

TEST(GumbelForms, TheArraysMayDifferInLayout) {
  for (const std::size_t columns : {50U, 1100U}) {
    const Calls<float> calls = random_logits<float>(11000 / columns, columns);
    const Rows<float> upstream(calls.rows, columns, Layout::gaps, calls.logits);
    const Rows<float> out(calls.rows, columns, Layout::left);
    gumbel_softmax_gradient(Exec(), calls.rng, calls.given().view, 2, upstream.view, out.view);
    EXPECT_TRUE(same_bits(out.values(), calls.gradient(2, calls.logits)));
  }
}

void expect_bad_logits_to_be_named(std::size_t columns, Layout layout) {
  Calls<float> calls = random_logits<float>(10, columns);
  calls.layout = layout;
  const Rows<float> out(10, columns);
  const auto call = [&] {
    return gumbel_softmax_fill(Exec(), calls.rng, calls.given().view, 1, out.view, Softmax::relaxed);
  };
  std::fill_n(&calls.logits[7 * columns + 1], columns - 2, masked<float>);
  EXPECT_EQ(calls.top(2), Model(calls).top(2));
  calls.logits[7 * columns] = masked<float>;
  EXPECT_INVALID(calls.top(2), "the number of finite values in logits[7] = 1, but each row needs k");
  calls.logits[8 * columns - 1] = masked<float>;
  EXPECT_INVALID(call(), "kybos::gumbel_softmax_fill: the number of finite values in logits[7] = 0, but");
  calls.logits[7 * columns] = 0;
  calls.logits.back() = -masked<float>;
  EXPECT_INVALID(call(),
                 "logits[9][" + std::to_string(columns - 1) + "] = inf, but it must be finite or -infinity");
  calls.logits.back() = 0;
  calls.logits[8 * columns + 2] = calls.logits[9 * columns] = NAN;
  EXPECT_INVALID(call(), "logits[8][2] = nan");
  EXPECT_EQ(out.values(), std::vector<float>(10 * columns, Rows<float>::unwritten));
}

TEST(GumbelErrors, BadLogitsAreNamedBeforeAnyWrite) {
  for_each_instruction_set([] {
    for (const Layout layout : {Layout::right, Layout::left, Layout::gaps}) {
      for (const std::size_t columns : {41U, 500U, 1100U}) expect_bad_logits_to_be_named(columns, layout);
    }
  });
}

TEST(GumbelErrors, ShapesOverlapAndTemperature) {
  const Calls<float> calls = random_logits<float>(3, 4);
  const Rows<float> logits = calls.given();
  const Rows<float> other(3, 4);
  const auto softmax_to = [&](const Strided<float>& out) {
    return gumbel_softmax_fill(Exec(), calls.rng, logits.view, 1, out, Softmax::relaxed);
  };
  EXPECT_INVALID(softmax_to(Rows<float>(4, 3).view), "the destination's number of rows = 4");
  EXPECT_INVALID(softmax_to(Strided<float>(logits.view.data(), Kokkos::LayoutStride(3, 1, 4, 3))),
                 "the destination overlaps the logits, but is not them");
  EXPECT_INVALID(gumbel_softmax_gradient(Exec(), calls.rng, logits.view, 1, other.view, other.view),
                 "the destination overlaps the upstream gradient");
  EXPECT_INVALID(
      gumbel_softmax_gradient(Exec(), calls.rng, logits.view, 1, Rows<float>(3, 5).view, other.view),
      "the upstream gradient's number of columns = 5");
  for (const double temperature : {0.0, -1.0, 1e-40, 1e40, double{NAN}})
    EXPECT_INVALID(calls.softmax(temperature), "temperature = ");

  EXPECT_INVALID(calls.top(5), "k = 5, but it must be at most the number of columns");
  EXPECT_INVALID(gumbel_max_fill(Exec(), calls.rng, logits.view, Rows<int>(3, 2).view), "size = 6");
  EXPECT_INVALID(gumbel_top_k_fill(Exec(), calls.rng, logits.view, Rows<int>(2, 2).view), "rows = 2");
  EXPECT_EXHAUSTED(
      gumbel_max_fill(Exec(), near_end<Philox4x32>(12 * 23 - 1), logits.view, Rows<int>(3, 1).view),
      "gumbel_max_fill");
  std::vector<int128_t> none;
  EXPECT_INVALID(gumbel_top_k_fill(serial, StatefulRNG(calls.rng), std::vector<float>(), none),
                 "logits[0] = 0");
  const float long_row[129] = {};
  EXPECT_INVALID(gumbel_max_next<std::int8_t>(serial, calls.rng, long_row), "the last index = 128");
}

TEST(GumbelForms, EmptyResultsAndTheEndOfAStream) {
  EXPECT_TRUE((Calls<float>{0, 5, {}}.max().empty()));
  EXPECT_TRUE((Calls<float>{0, 0, {}}.softmax(1).empty()));
  Calls<float> calls = random_logits<float>(3, 400);
  EXPECT_TRUE(calls.top(0).empty());
  calls.rng = near_end<Philox4x32>(3 * 400 * 23);
  EXPECT_EQ(calls.max(), Model(calls).top(1));
}

}  // namespace
}  // namespace kybos::test
