#include <set>

#include "verdict.hpp"

namespace kybos::test {
namespace {

/// The values that a rule of the catalogue forbids.
Parameters forbidden_by(const std::string& rule) {
  if (rule == "#") return {-1};
  if (rule == "~") return {not_a_number};
  Parameters values{not_a_number, inf, -inf};
  if (!rule.empty()) values.insert(values.end(), {-1, -0x1p-140});
  if (rule == ">0") values.push_back(0);
  if (rule == "<=1") values.push_back(1 + 0x1p-52);
  return values;
}

TEST(Parameters, AreNamedIfInvalid) {
  for_each_case([](const auto& subject) {
    if (!subject.ordinary) return;
    const auto& kind = *subject.kind;
    for (std::size_t i = 0; i < kind.parameters.size(); ++i) {
      for (const double value : forbidden_by(kind.parameters[i].rule)) {
        Parameters altered = subject.parameters;
        altered[i] = value;
        const std::string shown = kind.precision.is_float() ? text(static_cast<float>(value)) : text(value);
        EXPECT_INVALID(kind.make(altered),
                       "kybos::" + kind.name + ": " + kind.parameters[i].name + " = " + shown + ", but ");
      }
    }
    for (const double u : {-0.25, 1.5, inf, not_a_number}) {
      EXPECT_INVALID(subject.law->quantile(u),
                     "kybos::" + kind.name + ": u = " + text(u) + ", but it must be from 0 to 1");
    }
  });
}

/// Whether a message reads "kybos::Name: parameter = ..., but ...".
template <class V>
bool names_a_parameter(const Kind<V>& kind, const std::string& message) {
  return std::any_of(kind.parameters.begin(), kind.parameters.end(), [&](const auto& parameter) {
    return message.starts_with("kybos::" + kind.name + ": " + parameter.name + " = ") &&
           message.find(", but ") != std::string::npos;
  });
}

TEST(Parameters, AreNamedIfTheyConflict) {
  const std::pair<std::string, Parameters> conflicts[] = {
      {"Uniform", {2, 1}},
      {"Triangular", {0, 2, 1}},
      {"Triangular", {0, -1, 1}},
      {"Triangular", {1, 0.5, 0}},
      {"PowerLaw", {2, 3, 1}},
      {"PowerLaw", {-1, 0, 1}},
      {"PowerLaw", {-2, 0, 1}},
      {"TruncatedNormal", {0, 1, 2, 1}},
      {"TruncatedNormal", {0, 1, inf, inf}},
      {"TruncatedNormal", {0, 1, -inf, -inf}},
      {"Poisson", {0x1.0000000000001p62}},
  };
  for_each_listed_kind([&](const auto& kind) {
    for (const auto& conflict : conflicts) {
      if (conflict.first != kind.name) continue;
      const std::string message = message_of<std::invalid_argument>([&] { kind.make(conflict.second); });
      EXPECT_TRUE(names_a_parameter(kind, message)) << kind.call(conflict.second) << ": " << message;
    }
  });
}

template <class V>
void check_point_mass(const Kind<V>& kind, const Law<V>& law, V point, Verdict& verdict) {
  for_each_instruction_set([&] {
    for (const V x : law.filled(Philox4x32(1), 1000)) verdict.equal("fill", 1000, x, point);
  });
  for (const uint64_t word : {uint64_t{0}, ones})
    verdict.equal("draw", word, law.scripted(Script(word, law.bits())), point);
  for (const double u : {0.0, 0.25, 1.0}) verdict.equal("quantile", u, law.quantile(u), point);
  V below = point - 1;
  V above = point + 1;
  double peak = 1;
  if constexpr (!std::is_integral_v<V>) {
    below = kind.precision.next(point, -inf);
    above = kind.precision.next(point, inf);
    peak = std::isinf(point) ? 0 : inf;  // no density stands at infinity
  }
  for (const V x : {below, point, above}) {
    verdict.equal("density", x, law.density(x), x == point ? peak : 0);
    verdict.equal("log density", x, law.log_density(x), std::log(x == point ? peak : 0));
    verdict.equal("cdf", x, law.cdf(x), x < point ? 0.0 : 1.0);
  }
}

TEST(Parameters, MayMeanOnePoint) {
  const struct {
    std::string name;
    Parameters parameters;
    double point;
  } masses[] = {
      {"Uniform", {3, 3}, 3},
      {"Normal", {3, 0}, 3},
      {"Exponential", {0}, inf},
      {"LogNormal", {0, 0}, 1},
      {"Weibull", {2, 0}, 0},
      {"Frechet", {2, 0}, 0},
      {"Pareto", {2, 0}, 0},
      {"Rayleigh", {0}, 0},
      {"Laplace", {3, 0}, 3},
      {"Logistic", {3, 0}, 3},
      {"Gumbel", {3, 0}, 3},
      {"Cauchy", {3, 0}, 3},
      {"Triangular", {3, 3, 3}, 3},
      {"PowerLaw", {-2, 3, 3}, 3},
      {"PowerLaw", {-1, 3, 3}, 3},
      {"TruncatedNormal", {3, 0, 1, 4}, 3},
      {"TruncatedNormal", {0, 1, 3, 3}, 3},
      {"Gamma", {2, 0}, 0},
      {"Gamma", {0.5, 0}, 0},
      {"InverseGamma", {2, 0}, 0},
      {"Maxwell", {0}, 0},
      {"Watt", {0, 1}, 0},
      {"Planck", {0}, 0},
      {"MaxwellJuttner", {0}, 0},
      {"Bernoulli", {0}, 0},
      {"Bernoulli", {1}, 1},
      {"Binomial", {0, 0.5}, 0},
      {"Binomial", {70, 0}, 0},
      {"Binomial", {70, 1}, 70},
      {"Binomial", {0x1p62, 1}, 0x1p62},
      {"Poisson", {0}, 0},
      {"GeometricTrials", {1}, 1},
      {"GeometricFailures", {1}, 0},
      {"NegativeBinomial", {2.5, 1}, 0},
  };
  for_each_listed_kind([&]<class V>(const Kind<V>& kind) {
    for (const auto& [name, parameters, point] : masses) {
      if (name != kind.name) continue;
      Verdict verdict;
      check_point_mass(kind, *kind.make(parameters), static_cast<V>(point), verdict);
      verdict.expect_passed(kind.call(parameters));
    }
  });
}

/// Values that a rule allows, from the least subnormal to the largest finite one.
Parameters allowed_by(const std::string& rule, const Precision& type) {
  if (rule == "#") return {1, 2, 25, 1e4, 1e9, 0x1p53, 0x1p62, 0x1.fffffffffffffp62};
  Parameters values{type.least, type.least_normal, std::sqrt(type.least), 1e-17, 1e-6, 0.02, 0.5};
  values.insert(values.end(), {1 - type.epsilon / 2, 1});
  if (rule == "<=1") return values;
  values.insert(values.end(), {3, 700, 1e7, 1e18, 2 * std::sqrt(type.max), type.max / 20, type.max});
  if (rule == "~") values.push_back(inf);
  for (double& value : values) value = type.rounded(value);
  if (rule.empty() || rule == "~") {
    for (const double value : Parameters(values)) values.push_back(-value);
    values.push_back(0);
  }
  return values;
}

/// With no reference out here, draws and functions must at least be numbers, and agree with each other.
template <class V>
void check_sanity(const Law<V>& law, const Precision& type, Verdict& verdict) {
  constexpr int n = 64;
  std::vector<V> draws = law.filled(Philox4x32(5), n);
  if (!same_bits(draws, law.stateful(Philox4x32(5), n))) verdict.note("a fill differs from single draws");
  for (const uint64_t word : {uint64_t{0}, ones}) draws.push_back(law.scripted(Script(word, 2 * law.bits())));

  const V quantiles[] = {law.quantile(0), law.quantile(0.125), law.quantile(0.875), law.quantile(1)};
  const auto within = [&](V x, V low, V high, double slack) {
    if (low <= x && x <= high) return true;
    const double nearest = type.saturated(static_cast<double>(x < low ? low : high));
    return std::abs(static_cast<double>(x) - nearest) <=
           slack * (type.epsilon * std::abs(nearest) + type.least);
  };
  for (const V x : draws) {
    if (!std::isfinite(x) || !(quantiles[0] <= x && x <= quantiles[3]))
      return verdict.note("the draw " + text(x) + " is outside " + text(quantiles[0]) + " to " +
                          text(quantiles[3]));
  }
  // By chance, the median would be outside these quantiles once in 10^12 times. The slack covers an
  // exponential's rounded argument.
  std::sort(draws.begin(), draws.end());
  const V median = draws[n / 2];
  if (!within(median, quantiles[1], quantiles[2], 1024) || std::isnan(quantiles[1]) ||
      std::isnan(quantiles[2])) {
    verdict.note("the median draw is " + text(median) + ", and the outer octiles are " + text(quantiles[1]) +
                 " and " + text(quantiles[2]));
  }
  for (const V x : {draws.front(), median, draws.back(), V{1}}) {
    const double cdf = law.cdf(x);
    verdict.require(cdf >= 0 && cdf <= 1, "cdf", x, cdf, "it must be from 0 to 1");
    verdict.require(law.density(x) >= 0, "density", x, law.density(x), "it must not be negative");
    verdict.require(!std::isnan(law.log_density(x)), "log density", x, law.log_density(x),
                    "it must be a number");
  }
}

/// Every combination of up to two parameters' values, and some of more. Bounds are put in order.
template <class V>
std::set<Parameters> sweep_of(const Kind<V>& kind) {
  std::set<Parameters> sweep{{}};
  std::ptrdiff_t bounds = 0;  // they come last
  std::mt19937 random(1);
  for (const auto& [name, rule] : kind.parameters) {
    Parameters values = allowed_by(rule, kind.precision);
    if (name == "low") values.push_back(0);
    if (name == "low" || bounds > 0) ++bounds;
    const std::size_t size = sweep.size() * values.size();
    for (const Parameters& start : std::exchange(sweep, {})) {
      for (const double value : values) {
        if (random() % size >= 4000) continue;
        Parameters longer = start;
        longer.push_back(value);
        std::sort(longer.end() - bounds, longer.end());
        sweep.insert(longer);
      }
    }
  }
  return sweep;
}

/// Whether a law with these parameters cannot be had, though each obeys its rule.
bool is_impossible(const std::string& name, const Parameters& values) {
  if (name == "Poisson") return values[0] > 0x1p62;
  if (name == "PowerLaw") return values[0] <= -1 && values[1] == 0;
  return name == "TruncatedNormal" && (values[2] == inf || values[3] == -inf);
}

TEST(Parameters, OfAnySizeGiveSaneResultsOrAnError) {
  for_each_listed_kind([](const auto& kind) {
    int failed = 0;
    for (const Parameters& parameters : sweep_of(kind)) {
      Verdict verdict;
      try {
        check_sanity(*kind.make(parameters), kind.precision, verdict);
      } catch (const std::exception& error) {
        if (!is_impossible(kind.name, parameters) || !names_a_parameter(kind, error.what()))
          verdict.note(error.what());
      }
      if (!verdict.passed() && ++failed <= 5) verdict.expect_passed(kind.call(parameters));
    }
  });
}

}  // namespace
}  // namespace kybos::test
