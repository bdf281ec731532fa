// The scalar distributions that the suite holds to their laws. To add one, give it a line here, a function in
// scripts/exact_laws.py and cases in scripts/make_laws.py.
#pragma once

#include <kybos/kybos.hpp>

#include <utility>

namespace kybos::test {

/// Makes a D from doubles, converting each to its parameter's type.
template <class D, class... Parameters>
struct Maker {
  using Type = D;
  static constexpr bool cdf_in_kernels = true;

  KOKKOS_FUNCTION static D make(const double* values) {
    return make(values, std::index_sequence_for<Parameters...>());
  }

 private:
  template <std::size_t... I>
  KOKKOS_FUNCTION static D make(const double* values, std::index_sequence<I...> /*indices*/) {
    return D(static_cast<Parameters>(values[I])...);
  }
};

/// The same, where cdf and quantile are for the host alone.
template <class D, class... Parameters>
struct HostMaker : Maker<D, Parameters...> {
  static constexpr bool cdf_in_kernels = false;
};

/// Whether a draw is the quantile of an open uniform.
enum class Method : unsigned char { inversion, other };

/// Calls visit(maker, name, parameters, method). A parameter's name may end in its rule: ">0", ">=0", "<=1"
/// for a probability, "#" for a count, or "~" if it may be infinite.
template <class T, class Visit>
void for_each_real_kind(Visit& visit) {
  constexpr Method inversion = Method::inversion;
  constexpr Method other = Method::other;
  visit(Maker<Uniform<T>, T, T>(), "Uniform", "low high", other);
  visit(Maker<Normal<T>, T, T>(), "Normal", "mean sigma>=0", inversion);
  visit(Maker<Exponential<T>, T>(), "Exponential", "rate>=0", inversion);
  visit(Maker<LogNormal<T>, T, T>(), "LogNormal", "mu sigma>=0", inversion);
  visit(Maker<Weibull<T>, T, T>(), "Weibull", "shape>0 scale>=0", inversion);
  visit(Maker<Frechet<T>, T, T>(), "Frechet", "shape>0 scale>=0", inversion);
  visit(Maker<Pareto<T>, T, T>(), "Pareto", "shape>0 scale>=0", inversion);
  visit(Maker<Rayleigh<T>, T>(), "Rayleigh", "sigma>=0", inversion);
  visit(Maker<Laplace<T>, T, T>(), "Laplace", "location scale>=0", inversion);
  visit(Maker<Logistic<T>, T, T>(), "Logistic", "location scale>=0", inversion);
  visit(Maker<Gumbel<T>, T, T>(), "Gumbel", "location scale>=0", inversion);
  visit(Maker<Cauchy<T>, T, T>(), "Cauchy", "location scale>=0", inversion);
  visit(Maker<Triangular<T>, T, T, T>(), "Triangular", "low mode high", inversion);
  visit(Maker<PowerLaw<T>, T, T, T>(), "PowerLaw", "exponent low>=0 high>=0", inversion);
  visit(Maker<TruncatedNormal<T>, T, T, T, T>(), "TruncatedNormal", "mean sigma>=0 low~ high~", inversion);
  visit(HostMaker<Gamma<T>, T, T>(), "Gamma", "shape>0 scale>=0", other);
  visit(HostMaker<InverseGamma<T>, T, T>(), "InverseGamma", "shape>0 scale>=0", other);
  visit(HostMaker<ChiSquared<T>, T>(), "ChiSquared", "degrees>0", other);
  visit(HostMaker<StudentT<T>, T>(), "StudentT", "degrees>0", other);
  visit(HostMaker<Beta<T>, T, T>(), "Beta", "a>0 b>0", other);
  visit(Maker<VonMises<T>, T, T>(), "VonMises", "mean kappa>=0", other);
  visit(Maker<Maxwell<T>, T>(), "Maxwell", "sigma>=0", other);
  visit(Maker<Watt<T>, T, T>(), "Watt", "a>=0 b>=0", other);
  visit(Maker<Planck<T>, T>(), "Planck", "temperature>=0", other);
  visit(Maker<MaxwellJuttner<T>, T>(), "MaxwellJuttner", "temperature>=0", other);
}

template <class Visit>
void for_each_kind(Visit& visit) {
  for_each_real_kind<float>(visit);
  for_each_real_kind<double>(visit);
  visit(Maker<Bernoulli, double>(), "Bernoulli", "p<=1", Method::other);
  visit(HostMaker<Binomial, std::int64_t, double>(), "Binomial", "n# p<=1", Method::inversion);
  visit(HostMaker<Poisson, double>(), "Poisson", "mean>=0", Method::inversion);
  visit(Maker<GeometricTrials, double>(), "GeometricTrials", "p<=1", Method::inversion);
  visit(Maker<GeometricFailures, double>(), "GeometricFailures", "p<=1", Method::inversion);
  visit(HostMaker<NegativeBinomial, double, double>(), "NegativeBinomial", "successes>0 p<=1", Method::other);
}

}  // namespace kybos::test
