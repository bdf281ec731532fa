#pragma once

#include <kybos/kybos.hpp>

namespace kybos::test {

/// Calls visit(name, distribution) for each way through each formula of distribution/detail/formulas/.
template <class Visit>
void for_each_formula(const Visit& visit) {
  const auto inverses = [&](const std::string& type, auto one) {
    using T = decltype(one);
    visit("log-normal " + type, LogNormal<T>(T(0.3), T(1.7)));
    visit("wide log-normal " + type, LogNormal<T>(-3, 400));
    visit("Weibull " + type, Weibull<T>(T(1.7), T(0.3)));
    visit("Frechet " + type, Frechet<T>(T(0.01), T(1e-9)));
    visit("Pareto " + type, Pareto<T>(T(2.3), T(0.7)));
    visit("Rayleigh " + type, Rayleigh<T>(T(0.3)));
    visit("Laplace " + type, Laplace<T>(T(0.3), T(1.7)));
    visit("logistic " + type, Logistic<T>(T(0.3), T(1.7)));
    visit("Gumbel " + type, Gumbel<T>(T(0.3), T(1.7)));
    visit("Cauchy " + type, Cauchy<T>(T(0.3), T(1.7)));
    visit("triangular " + type, Triangular<T>(T(-0.3), T(0.1), T(1.7)));
    for (const int tenths : {-23, -10, 7})
      visit("power law " + std::to_string(tenths) + "/10 " + type, PowerLaw<T>(T(tenths) / 10, T(0.3), 170));
  };
  inverses("float", 1.0F);
  inverses("double", 1.0);
  visit("central truncated normal", TruncatedNormal<double>(0.3, 1.7, -9, 1.1));
  visit("far truncated normal", TruncatedNormal<double>(0.3, 1.7, 12.3, 17));
  visit("narrow truncated normal", TruncatedNormal<double>(0.3, 1.7, -1.000001, -1));
  visit("gamma", Gamma<double>(1.3, 0.7));
  visit("boosted gamma", Gamma<double>(0.003, 0.7));
  visit("gamma float", Gamma<float>(0.3F, 0.7F));
  for (const int degrees : {1, 2, 3, 4})
    visit("chi-squared " + std::to_string(degrees), ChiSquared<double>(degrees));
  visit("inverse gamma", InverseGamma<double>(0.3, 0.7));
  visit("Student's t", StudentT<double>(5));
  visit("boosted Student's t", StudentT<double>(0.7));
  visit("beta", Beta<double>(1, 2.3));
  visit("beta of a sum", Beta<double>(1.1, 2));
  visit("beta, a boosted", Beta<double>(0.3, 2.3));
  visit("beta, b boosted", Beta<double>(2.3, 0.3));
  visit("beta, both boosted", Beta<double>(0.003, 0.007));
  visit("Bernoulli", Bernoulli(0.3));
  visit("geometric trials", GeometricTrials(0.03));
  visit("geometric failures", GeometricFailures(1e-19));
  visit("small Poisson", Poisson(4.3));
  visit("Poisson", Poisson(10.3));
  visit("huge Poisson", Poisson(1e17));
  visit("small binomial", Binomial(23, 0.7));
  visit("binomial", Binomial(41, 0.3));
  visit("huge binomial", Binomial(INT64_MAX, 0.7));
  visit("small negative binomial", NegativeBinomial(2.3, 0.2));
  visit("negative binomial", NegativeBinomial(2.3, 0.1));
  visit("boosted negative binomial", NegativeBinomial(0.1, 1e-19));
  visit("von Mises", VonMises<double>(0.3, 7.3));
  visit("Maxwell", Maxwell<double>(0.3));
  visit("Watt", Watt<double>(0.988, 2.249));
  visit("Planck", Planck<double>(0.3));
  visit("Maxwell-Juttner", MaxwellJuttner<double>(0.7));
  visit("direction 2", Direction<double, 2>());
  visit("direction 3", Direction<float, 3>());
  visit("ball 2", Ball<float, 2>(0.3F));
  visit("ball 3", Ball<double, 3>(0.3));
  visit("ball 5", Ball<double, 5>(0.3));
}

}  // namespace kybos::test
