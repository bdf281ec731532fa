// The distribution of map(x), for x from another distribution.
//
// Its density at y is the sum, over the x that map to y, of the density at x times |det(dx/dy)|.
#pragma once

#include <kybos/distribution/detail/jacobian.hpp>
#include <kybos/distribution/detail/own_functions.hpp>
#include <kybos/distribution/detail/wrapper.hpp>
#include <kybos/math/generalised_inverse.hpp>

namespace kybos {

/// One branch of a map's inverse at y: the x that maps to y, and dx/dy there. For vectors that is a square
/// Kokkos::Array of Kokkos::Arrays, or its determinant. A NaN in x says that the branch does not reach y.
template <class X, class Jacobian = X>
struct Preimage {
  X x;
  Jacobian jacobian;
};

template <class X, class Jacobian>
Preimage(X, Jacobian) -> Preimage<X, Jacobian>;

/// A promise that a map never falls, or never rises, between the ends of its base's support.
enum class Monotone : unsigned char { no, increasing, decreasing };

namespace detail {

struct NoInverse {};

template <class X>
KYBOS_INLINE bool has_nan(const X& x) {
  if constexpr (Real<X>) {
    return Kokkos::isnan(x);
  } else if constexpr (requires { x.size(); }) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (has_nan(x[i])) return true;
    }
  }
  return false;
}

/// log(exp(a) + exp(b)).
KYBOS_FUNCTION double log_of_sum(double a, double b) {
  if (a == b) return a + Kokkos::numbers::ln2;  // two infinities have no difference
  return (a > b ? a : b) + Kokkos::log1p(Kokkos::exp(-absolute(a - b)));
}

}  // namespace detail

/// Write Transformed(base, map[, inverse][, monotone]). The inverse gives it a density: inverse(y) returns a
/// Preimage, or a Kokkos::Array of them with one for each branch. A Monotone gives it a cdf and a quantile.
template <Distribution Base, class Map, class Inverse = detail::NoInverse>
class Transformed : public detail::Wrapper<Base> {
  using X = typename Base::result_type;
  static_assert(std::is_invocable_v<const Map&, const X&>,
                "kybos::Transformed: the map must take a draw of the base distribution");

 public:
  using result_type = detail::ResultOf<Map, X>;

 private:
  using Y = result_type;
  /// The type of densities and probabilities.
  using P = std::conditional_t<std::is_same_v<Y, float>, float, double>;

 public:
  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION Transformed(const Base& base, Map map, Monotone monotone = Monotone::no)
      : Transformed(base, map, Inverse(), monotone) {}

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION Transformed(const Base& base, Map map, Inverse inverse, Monotone monotone = Monotone::no)
      : detail::Wrapper<Base>(base), map_(map), inverse_(inverse), monotone_(monotone) {}

  KYBOS_INLINE const Map& map() const { return map_; }
  KYBOS_INLINE auto bits() const { return this->base().bits(); }

  KYBOS_ALLOW_HOST_TYPES
  template <class Source>
  KYBOS_INLINE Y sample(Source& source) const {
    return image(source(this->base()));
  }

  KYBOS_FUNCTION P pdf(const Y& y) const { return static_cast<P>(Kokkos::exp(log_of_branches(y))); }
  KYBOS_FUNCTION P logpdf(const Y& y) const { return static_cast<P>(log_of_branches(y)); }

  /// It searches for where the map passes y, so it needs no inverse, and is right where the map is flat.
  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION P cdf(Y y) const {
    static_assert(detail::Real<X> || (std::is_integral_v<X> && std::numeric_limits<X>::digits < 64),
                  "kybos::Transformed: a cdf needs a base of reals, or of integers that std::int64_t holds");
    const bool rises = increases();
    if (detail::has_nan(y)) return static_cast<P>(y);
    const auto beyond = [&](Searched x) { return (image(static_cast<X>(x)) > y) == rises; };
    const Searched low = detail::larger<Searched>(base_quantile(0), Searched{Finite::low});
    const Searched high = detail::smaller<Searched>(base_quantile(1), Searched{Finite::high});
    double before = 0;  // the base's probability of the x that are not beyond
    if (const Searched x = detail::generalised_inverse(beyond, 1, low, high); !beyond(x)) {
      before = 1;
    } else if (x > low) {
      const auto previous = detail::value_of_rank<Searched>(detail::rank_of(x) - 1);
      before = static_cast<double>(this->base().cdf(static_cast<X>(previous)));
    }
    return static_cast<P>(rises ? before : 1 - before);
  }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION Y quantile(P u) const {
    detail::probability_parameter("Transformed", "u", u);
    const auto level = static_cast<double>(u);
    if (u == 0 || u == 1) return image(base_quantile(increases() ? level : 1 - level));
    if (increases() || detail::Real<X>) return image(base_quantile(inside(increases() ? level : 1 - level)));
    // A level that the cdf takes exactly belongs to the lower y, which is the higher x.
    const auto passed = [u](double before) { return static_cast<P>(1 - before) < u; };
    return image(base_quantile(detail::generalised_inverse(passed, 1, 0.0, 1.0)));
  }

 private:
  using Searched = std::conditional_t<detail::Real<X>, X, std::int64_t>;
  using Finite = detail::FiniteRange<Searched>;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE Y image(const X& x) const { return map_(x); }

  KYBOS_FUNCTION bool increases() const {
    if (monotone_ == Monotone::no)
      detail::fail("Transformed", "cdf and quantile need a map that is declared Monotone");
    return monotone_ == Monotone::increasing;
  }

  using BaseLevel = std::conditional_t<detail::Real<X>, X, double>;

  /// The nearest level that does not round to an end.
  KYBOS_INLINE static double inside(double u) {
    using F = detail::Format<BaseLevel>;
    return detail::clamp(u, double{F::least}, 1 - double{F::epsilon} / 2);
  }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION X base_quantile(double u) const { return this->base().quantile(static_cast<BaseLevel>(u)); }

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION double log_of_branches(const Y& y) const {
    static_assert(!std::is_same_v<Inverse, detail::NoInverse>,
                  "kybos::Transformed: a density needs the map's inverse, as the third argument");
    static_assert(detail::HasDensity<Base>, "kybos::Transformed: a density needs a base that has a pdf");
    if (detail::has_nan(y)) return Kokkos::Experimental::quiet_NaN_v<double>;
    const auto branches = inverse_(y);
    if constexpr (requires { branches.jacobian; }) {
      return log_term(branches);
    } else {
      double sum = -detail::Format<double>::infinity;
      for (std::size_t i = 0; i < branches.size(); ++i) sum = detail::log_of_sum(sum, log_term(branches[i]));
      return sum;
    }
  }

  KYBOS_ALLOW_HOST_TYPES
  template <class Branch>
  KYBOS_FUNCTION double log_term(const Branch& branch) const {
    constexpr double none = -detail::Format<double>::infinity;
    if (detail::has_nan(branch.x)) return none;
    const double log_base = detail::log_density(this->base(), static_cast<X>(branch.x));
    return log_base == none ? none : log_base + detail::log_abs_determinant(branch.jacobian);
  }

  Map map_;
  Inverse inverse_;
  Monotone monotone_;
};

template <class Base, class Map>
Transformed(Base, Map, Monotone) -> Transformed<Base, Map>;

}  // namespace kybos
