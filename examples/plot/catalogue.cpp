#include "catalogue.hpp"

#include <kybos/kybos.hpp>

#include <cmath>
#include <utility>

namespace plot {
namespace {

using namespace kybos;
using Count = std::int64_t;

/// Rounds down, and saturates.
Count to_count(double x) {
  return x >= 0x1p63 ? INT64_MAX : x < -0x1p63 ? INT64_MIN : static_cast<Count>(std::floor(x));
}

template <class D>
Subject subject_of(const D& distribution, const Request& request) {
  Subject subject;
  subject.quantile = [=](double u) { return static_cast<double>(distribution.quantile(u)); };
  if constexpr (std::is_integral_v<typename D::result_type>) {
    subject.discrete = true;
    subject.density = [=](double x) { return distribution.pmf(to_count(x)); };
    subject.cdf = [=](double x) { return distribution.cdf(to_count(x)); };
  } else {
    subject.density = [=](double x) { return distribution.pdf(x); };
    subject.cdf = [=](double x) { return distribution.cdf(x); };
  }
  StatefulRNG g(Philox4x32(request.seed));
  subject.draws.resize(request.draws);
  for (double& x : subject.draws) x = static_cast<double>(g(distribution));
  return subject;
}

template <class D, class... Parameters>
Subject make(const Request& request) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return subject_of(D(static_cast<Parameters>(request.parameters[I])...), request);
  }(std::index_sequence_for<Parameters...>());
}

constexpr Entry entries[] = {
    {"Uniform", "low high", make<Uniform<>, double, double>},
    {"Normal", "mean sigma", make<Normal<>, double, double>},
    {"Exponential", "rate", make<Exponential<>, double>},
    {"LogNormal", "mu sigma", make<LogNormal<>, double, double>},
    {"Weibull", "shape scale", make<Weibull<>, double, double>},
    {"Frechet", "shape scale", make<Frechet<>, double, double>},
    {"Pareto", "shape scale", make<Pareto<>, double, double>},
    {"Rayleigh", "sigma", make<Rayleigh<>, double>},
    {"Laplace", "location scale", make<Laplace<>, double, double>},
    {"Logistic", "location scale", make<Logistic<>, double, double>},
    {"Gumbel", "location scale", make<Gumbel<>, double, double>},
    {"Cauchy", "location scale", make<Cauchy<>, double, double>},
    {"Triangular", "low mode high", make<Triangular<>, double, double, double>},
    {"PowerLaw", "exponent low high", make<PowerLaw<>, double, double, double>},
    {"TruncatedNormal", "mean sigma low high", make<TruncatedNormal<>, double, double, double, double>},
    {"Gamma", "shape scale", make<Gamma<>, double, double>},
    {"InverseGamma", "shape scale", make<InverseGamma<>, double, double>},
    {"ChiSquared", "degrees", make<ChiSquared<>, double>},
    {"StudentT", "degrees", make<StudentT<>, double>},
    {"Beta", "a b", make<Beta<>, double, double>},
    {"VonMises", "mean kappa", make<VonMises<>, double, double>},
    {"Maxwell", "sigma", make<Maxwell<>, double>},
    {"Watt", "a b", make<Watt<>, double, double>},
    {"Planck", "temperature", make<Planck<>, double>},
    {"MaxwellJuttner", "temperature", make<MaxwellJuttner<>, double>},
    {"Range", "first last", make<Range<Count>, Count, Count>, 2},
    {"Bernoulli", "p", make<Bernoulli, double>},
    {"Binomial", "n p", make<Binomial, Count, double>, 1},
    {"Poisson", "mean", make<Poisson, double>},
    {"GeometricTrials", "p", make<GeometricTrials, double>},
    {"GeometricFailures", "p", make<GeometricFailures, double>},
    {"NegativeBinomial", "successes p", make<NegativeBinomial, double, double>},
};

}  // namespace

std::span<const Entry> catalogue() { return entries; }

}  // namespace plot
