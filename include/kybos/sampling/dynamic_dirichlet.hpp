#pragma once

#include <kybos/distribution/detail/dirichlet_vector.hpp>
#include <kybos/sampling/detail/dynamic_vector.hpp>

namespace kybos {
namespace detail {

template <Real T, class Alpha>
struct PrepareDirichlet {
  int n;
  Alpha alpha;
  DirichletPart* parts;

  struct Report {
    DirichletScales scales;
    Flaw<T> flaw;
  };

  KYBOS_INLINE Report operator()() const {
    Report report;
    report.flaw = prepare_dirichlet<T>(n, alpha, parts, report.scales);
    return report;
  }
};

}  // namespace detail

/// A Dirichlet whose dimension is chosen at run time. It fills rows, with the same values. It owns its
/// parameters, which its copies share, so kernels can capture it.
template <class T = double, class Space = Kokkos::DefaultExecutionSpace::memory_space>
class DynamicDirichlet
    : public detail::DynamicVector<DynamicDirichlet<T, Space>, T, detail::DirichletPart, Space> {
  static_assert(detail::Real<T>, "kybos::DynamicDirichlet: T must be float or double");

 public:
  /// Of no dimension: a draw is an error.
  DynamicDirichlet() = default;

  /// Built by one thread of an instance, in its memory space, or by the calling thread.
  template <detail::Allocator Exec, detail::AnyView Alpha>
  DynamicDirichlet(const Exec& exec, const Alpha& alpha) {
    this->measure(exec, "the length of alpha", alpha, 1 << 22);
    this->parts_ = detail::allocate<detail::DirichletPart>(name(), exec, this->dimension_);
    const auto [scales, flaw] = detail::in_one_thread(
        detail::Crew(name(), exec),
        detail::PrepareDirichlet<T, Alpha>{this->dimension_, alpha, this->parts_.data()});
    flaw.check(name());
    scales_ = scales;
  }

  /// Built where the parameters are, with the fences of rand_fill.
  template <detail::AnyView Alpha>
  explicit DynamicDirichlet(const Alpha& alpha) : DynamicDirichlet(detail::FencedFor<Alpha>().exec, alpha) {}

  template <class Vector>
  KYBOS_FUNCTION T pdf(const Vector& x) const {
    return static_cast<T>(Kokkos::exp(log_density(x)));
  }

  template <class Vector>
  KYBOS_FUNCTION T logpdf(const Vector& x) const {
    return static_cast<T>(log_density(x));
  }

  KYBOS_INLINE static constexpr const char* name() { return "DynamicDirichlet"; }

  /// For fills.
  KYBOS_INLINE detail::DirichletVector<T, int> law() const {
    return {{this->dimension_, this->parts_.data(), scales_}};
  }

 private:
  template <class Vector>
  KYBOS_INLINE double log_density(const Vector& x) const {
    this->check_point("the length of x", x);
    return law().logpdf(name(), x);
  }

  detail::DirichletScales scales_;
};

template <detail::Allocator Exec, detail::AnyView Alpha>
DynamicDirichlet(const Exec&, const Alpha&)
    -> DynamicDirichlet<detail::RealFor<Alpha>, detail::MemoryOf<Exec>>;

template <detail::AnyView Alpha>
DynamicDirichlet(const Alpha&) -> DynamicDirichlet<detail::RealFor<Alpha>, detail::MemoryBy<Alpha>>;

}  // namespace kybos
