#pragma once

#include <kybos/distribution/detail/multinomial_vector.hpp>
#include <kybos/sampling/detail/dynamic_vector.hpp>

namespace kybos {
namespace detail {

template <class Given>
struct PrepareMultinomial {
  int n;
  Given weights;
  MultinomialPart* parts;

  KYBOS_INLINE Flaw<double> operator()() const { return prepare_multinomial(n, weights, parts); }
};

}  // namespace detail

/// A Multinomial whose dimension is chosen at run time. It fills rows, with the same values. It owns its
/// parameters, which its copies share, so kernels can capture it.
template <class Space = Kokkos::DefaultExecutionSpace::memory_space>
class DynamicMultinomial
    : public detail::DynamicVector<DynamicMultinomial<Space>, std::int64_t, detail::MultinomialPart, Space> {
 public:
  /// Of no dimension: a draw is an error.
  DynamicMultinomial() = default;

  /// Built by one thread of an instance, in its memory space, or by the calling thread.
  template <detail::Allocator Exec, detail::Integer Trials, detail::AnyView Weights>
  DynamicMultinomial(const Exec& exec, Trials n, const Weights& weights)
      : trials_(detail::trials_parameter(name(), n)) {
    this->measure(exec, "the number of weights", weights, 1 << 24);
    this->parts_ = detail::allocate<detail::MultinomialPart>(name(), exec, this->dimension_);
    const detail::PrepareMultinomial<Weights> job{this->dimension_, weights, this->parts_.data()};
    detail::in_one_thread(detail::Crew(name(), exec), job).check(name());
  }

  /// Built where the weights are, with the fences of rand_fill.
  template <detail::Integer Trials, detail::AnyView Weights>
  DynamicMultinomial(Trials n, const Weights& weights)
      : DynamicMultinomial(detail::FencedFor<Weights>().exec, n, weights) {}

  template <class Vector>
  KYBOS_FUNCTION double pmf(const Vector& counts) const {
    return Kokkos::exp(logpmf(counts));
  }

  template <class Vector>
  KYBOS_FUNCTION double logpmf(const Vector& counts) const {
    this->check_point("the number of counts", counts);
    return law().logpmf(counts);
  }

  KYBOS_INLINE static constexpr const char* name() { return "DynamicMultinomial"; }

  /// For fills.
  KYBOS_INLINE detail::MultinomialVector<int> law() const {
    return {{this->dimension_, this->parts_.data(), trials_}};
  }

 private:
  std::int64_t trials_ = 0;
};

template <detail::Allocator Exec, detail::Integer Trials, detail::AnyView Weights>
DynamicMultinomial(const Exec&, Trials, const Weights&) -> DynamicMultinomial<detail::MemoryOf<Exec>>;

template <detail::Integer Trials, detail::AnyView Weights>
DynamicMultinomial(Trials, const Weights&) -> DynamicMultinomial<detail::MemoryBy<Weights>>;

}  // namespace kybos
