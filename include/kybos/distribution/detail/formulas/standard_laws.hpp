// Laws with no parameter. Several distributions shift and scale one, or raise its exponential to a power.
#pragma once

#include <kybos/math/angles.hpp>
#include <kybos/math/level.hpp>

namespace kybos::detail {

struct StandardLaplace {
  template <class Level>
  KYBOS_INLINE static auto quantile(const Level& u) {
    const auto tail = smaller(u.lower(), u.upper());
    return times_sign(-Level::logarithm(tail + tail), u.centred());
  }

  KYBOS_INLINE static double log_density(double z) { return -absolute(z) - std::log(2.0); }
  KYBOS_INLINE static double cdf(double z) { return z < 0 ? std::exp(z) / 2 : 1 - std::exp(-z) / 2; }
};

struct StandardLogistic {
  template <class Level>
  KYBOS_INLINE static auto quantile(const Level& u) {
    return Level::logarithm(u.lower() / u.upper());
  }

  KYBOS_INLINE static double log_density(double z) {
    return -absolute(z) - 2 * std::log1p(std::exp(-absolute(z)));
  }

  KYBOS_INLINE static double cdf(double z) {
    const double odds = std::exp(-absolute(z));
    return (z < 0 ? odds : 1) / (1 + odds);
  }
};

struct StandardCauchy {
  template <class Level>
  KYBOS_INLINE static auto quantile(const Level& u) {
    const auto slope = tangent(u);
    return slope.rise / slope.run;
  }

  KYBOS_INLINE static double log_density(double z) {
    return -std::log(pi) - 2 * std::log(std::hypot(1.0, z));
  }
  KYBOS_INLINE static double cdf(double z) { return std::atan2(1.0, -z) / pi; }
};

/// Of a largest value.
struct StandardGumbel {
  template <class Level>
  KYBOS_INLINE static auto quantile(const Level& u) {
    return -log(-u.log_lower());
  }

  KYBOS_INLINE static double log_density(double z) { return -z - std::exp(smaller(-z, 710.0)); }
  KYBOS_INLINE static double cdf(double z) { return std::exp(-std::exp(-z)); }
};

/// Its mirror image, of a smallest value.
struct MirroredGumbel {
  template <class Level>
  KYBOS_INLINE static auto quantile(const Level& u) {
    return Level::logarithm(-u.log_upper());
  }

  KYBOS_INLINE static double log_density(double z) { return StandardGumbel::log_density(-z); }
  KYBOS_INLINE static double cdf(double z) { return -std::expm1(-std::exp(z)); }
};

struct StandardExponential {
  template <class Level>
  KYBOS_INLINE static auto quantile(const Level& u) {
    return -u.log_upper();
  }

  KYBOS_INLINE static double log_density(double z) { return -z; }
  KYBOS_INLINE static double cdf(double z) { return -std::expm1(-z); }
};

}  // namespace kybos::detail
