#include <set>

#include "inverse_checks.hpp"

namespace kybos::test {
namespace {

TEST(Reference, CoversTheCatalogue) {
  std::set<std::string> names;
  for_each_listed_kind([&](const auto& kind) { names.insert(kind.name); });
  for (const char* block : std::span(reference_blocks).subspan(1))
    EXPECT_TRUE(names.contains(Heading(block).name)) << Heading(block).name;
  std::set<std::string> types;
  for_each_case([&](const auto& subject) {
    if (subject.ordinary) types.insert(subject.kind->type());
    EXPECT_FALSE(subject.reference.points.empty()) << subject.call();
  });
  for_each_listed_kind([&](const auto& kind) { EXPECT_TRUE(types.contains(kind.type())) << kind.type(); });
}

TEST(Functions, GiveTheDensity) {
  expect_of_every_case([](const auto& subject, Verdict& verdict) {
    const Precision& type = subject.kind->precision;
    for (const auto& point : subject.reference.points) {
      if (!type.holds(point.x)) continue;
      // The density may be the exponential of a rounded logarithm.
      const double rounding = std::abs(point.log_density) + point.density_condition;
      const double density = type.saturated(std::exp(point.log_density));
      verdict.near("log density", point.x, subject.law->log_density(point.x), point.log_density, rounding,
                   type);
      verdict.near("density", point.x, subject.law->density(point.x), density, density * rounding, type);
    }
  });
}

TEST(Functions, GiveTheCdf) {
  expect_of_every_case([](const auto& subject, Verdict& verdict) {
    const Precision& type = subject.kind->precision;
    for (const auto& point : subject.reference.points) {
      if (type.holds(point.x))
        verdict.near("cdf", point.x, subject.law->cdf(point.x), point.cdf(), point.cdf_rounding(), type);
    }
  });
}

void check_quantile(const Case<double>& subject, Verdict& verdict) {
  // A float may drop the 2^-53 that makes a level a double's open uniform.
  const auto accepts = [&](double u) {
    return std::abs(subject.kind->precision.rounded(u) - u) <= std::min(u, 1 - u) * 0x1p-28;
  };
  check_inverse(subject, "quantile", accepts, [&](double u) { return subject.law->quantile(u); }, verdict);
}

void check_quantile(const Case<int64_t>& subject, Verdict& verdict) {
  const Law<int64_t>& law = *subject.law;
  const Precision& type = subject.kind->precision;
  const auto quantile = [&](double u) { return law.quantile(u); };
  for (const auto& point : subject.reference.points) {
    const double doubt = allowed_roundings * type.epsilon * point.cdf_rounding() + type.least_normal;
    check_step(point, point.cdf() - doubt, point.cdf() + doubt, "quantile", quantile, verdict);
    // Exactly on a step, and just above it, the library's own CDF decides.
    for (const double u : {law.cdf(point.x), std::nextafter(law.cdf(point.x), 1.0)}) {
      if (u < type.least_normal || u == 1) continue;
      const int64_t k = law.quantile(u);
      verdict.require(law.cdf(k) >= u && law.cdf(k - 1) < u, "quantile", u, k,
                      "the CDF steps from " + text(law.cdf(k - 1)) + " to " + text(law.cdf(k)) + " there");
    }
  }
}

TEST(Functions, GiveTheQuantile) {
  expect_of_every_case([](const auto& subject, Verdict& verdict) { check_quantile(subject, verdict); });
}

template <class V>
void check_outside(const Law<V>& law, V x, double cdf, Verdict& verdict) {
  verdict.equal("density", x, law.density(x), 0.0);
  verdict.equal("log density", x, law.log_density(x), -inf);
  verdict.equal("cdf", x, law.cdf(x), cdf);
}

void check_ends(const Case<int64_t>& subject, Verdict& verdict) {
  const Law<int64_t>& law = *subject.law;
  const auto [low, high] = std::pair(subject.reference.low, subject.reference.high);
  verdict.equal("quantile", 0, law.quantile(0), low);
  verdict.equal("quantile", 1, law.quantile(1), high);
  verdict.equal("cdf", high, law.cdf(high), 1.0);
  for (const int64_t k : {INT64_MIN, low - 1}) check_outside(law, k, 0, verdict);
  if (high == INT64_MAX) return;
  for (const int64_t k : {high + 1, INT64_MAX}) check_outside(law, k, 1, verdict);
}

void check_ends(const Case<double>& subject, Verdict& verdict) {
  const Law<double>& law = *subject.law;
  const Precision& type = subject.kind->precision;
  for (const double u : {0.0, 1.0}) {
    const double exact = u == 0 ? subject.reference.low : subject.reference.high;
    const double outwards = u == 0 ? -inf : inf;
    double end = type.rounded(exact);
    if (subject.kind->name == "VonMises") {  // whose ends no type holds
      verdict.near("quantile", u, law.quantile(u), exact, std::abs(exact) + 3, type);
      end += std::copysign(type.epsilon * (std::abs(exact) + 3), outwards);
    } else {
      verdict.equal("quantile", u, law.quantile(u), end);
      verdict.equal("cdf", end, law.cdf(end), u);
      verdict.require(law.density(end) >= 0, "density", end, law.density(end), "it must not be negative");
    }
    check_outside(law, outwards, u, verdict);
    if (std::isinf(end)) continue;
    for (const double x : {type.next(end, outwards), type.saturated(outwards)})
      check_outside(law, x, u, verdict);
  }
  for (const double value : {law.density(not_a_number), law.log_density(not_a_number), law.cdf(not_a_number)})
    verdict.require(std::isnan(value), "a function", not_a_number, value, "it should be NaN");
}

TEST(Functions, KnowTheEndsOfTheSupport) {
  expect_of_every_case([](const auto& subject, Verdict& verdict) { check_ends(subject, verdict); });
}

TEST(Functions, GiveTheDensitysLimitAtAnEnd) {
  const struct {
    std::string name;
    Parameters parameters;
    double x, density;
  } limits[] = {{"Exponential", {2}, 0, 2},
                {"Weibull", {0.5, 2}, 0, inf},
                {"Weibull", {1, 2}, 0, 0.5},
                {"Weibull", {3, 2}, 0, 0},
                {"Gamma", {0.5, 2}, 0, inf},
                {"Gamma", {1, 2}, 0, 0.5},
                {"Gamma", {3, 2}, 0, 0},
                {"ChiSquared", {2}, 0, 0.5},
                {"InverseGamma", {1, 1}, 0, 0},
                {"Frechet", {1, 1}, 0, 0},
                {"LogNormal", {0, 1}, 0, 0},
                {"Pareto", {3, 2}, 2, 1.5},
                {"Beta", {1, 3}, 0, 3},
                {"Beta", {3, 1}, 1, 3},
                {"Beta", {0.5, 2}, 0, inf},
                {"Beta", {2, 0.5}, 1, inf},
                {"Beta", {2, 2}, 1, 0},
                {"PowerLaw", {0, 0, 4}, 0, 0.25},
                {"PowerLaw", {1, 0, 4}, 0, 0},
                {"PowerLaw", {-0.5, 0, 4}, 0, inf},
                {"PowerLaw", {1, 0, 4}, 4, 0.5},
                {"Triangular", {0, 0, 4}, 0, 0.5},
                {"Triangular", {0, 4, 4}, 4, 0.5},
                {"Triangular", {0, 1, 4}, 0, 0},
                {"Rayleigh", {1}, 0, 0},
                {"Maxwell", {1}, 0, 0},
                {"Watt", {1, 2}, 0, 0},
                {"Planck", {1}, 0, 0},
                {"MaxwellJuttner", {1}, 0, 0}};
  for (const Kind<double>& kind : kinds<double>()) {
    for (const auto& [name, parameters, x, density] : limits) {
      if (name != kind.name) continue;
      Verdict verdict;
      const auto law = kind.make(parameters);
      verdict.near("density", x, law->density(x), density, std::isinf(density) ? 0 : density, kind.precision);
      verdict.near("log density", x, law->log_density(x), std::log(density), 1, kind.precision);
      verdict.expect_passed(kind.call(parameters));
    }
  }
}

/// Against a count of its values. T has 8 bits.
template <class T>
void expect_functions_of_range(int first, int last, int step) {
  const Range<T> range(first, last, step);
  std::set<int> values;
  for (int x = first; step > 0 ? x <= last : x >= last; x += step) values.insert(x);
  const auto size = static_cast<double>(values.size());
  double below = 0;
  for (int x = std::is_signed_v<T> ? -128 : 0; x <= std::numeric_limits<T>::max(); ++x) {
    SCOPED_TRACE(x);
    const auto k = static_cast<T>(x);
    const double mass = values.contains(x) ? 1 / size : 0;
    EXPECT_DOUBLE_EQ(range.pmf(k), mass);
    EXPECT_DOUBLE_EQ(range.logpmf(k), std::log(mass));
    if (values.contains(x)) {
      EXPECT_EQ(range.quantile(std::nextafter(below / size, 1.0)), k);
      EXPECT_EQ(range.quantile(++below / size), k);
    }
    EXPECT_EQ(range.cdf(k), below / size);
  }
  EXPECT_EQ(range.quantile(0), *values.begin());
}

TEST(Functions, ServeRanges) {
  expect_functions_of_range<std::int8_t>(1, 10, 4);
  expect_functions_of_range<std::int8_t>(127, -128, -5);
  expect_functions_of_range<std::int8_t>(-128, 127, 1);
  expect_functions_of_range<std::uint8_t>(200, 3, -7);
  expect_functions_of_range<std::uint8_t>(9, 9, 1);
  const Range<int64_t> whole(INT64_MAX, INT64_MIN, -1);
  EXPECT_EQ(whole.pmf(0), 0x1p-64);
  EXPECT_EQ(whole.cdf(INT64_MIN), 0x1p-64);
  EXPECT_EQ(whole.cdf(-1), 0.5);
  EXPECT_EQ(whole.quantile(0x1p-63), INT64_MIN + 1);
  EXPECT_EQ(whole.quantile(1), INT64_MAX);
  EXPECT_INVALID(whole.quantile(2), "kybos::Range: u = 2, but it must be from 0 to 1");
}

}  // namespace
}  // namespace kybos::test
