// Stands in for boost_functions.cpp in a build without Boost.Math.
#include <kybos/core/detail/throw.hpp>
#include <kybos/math/detail/boost_functions.hpp>

namespace kybos::detail {
namespace {

constexpr const char* cause = "its cdf and quantile need Boost.Math, and Kybos was built without it";

}  // namespace

double boost_incomplete_gamma(const char* call, double /*a*/, double /*x*/, bool /*upper*/) {
  throw_bad_call(call, cause);
}

double boost_incomplete_beta(const char* call, double /*a*/, double /*b*/, double /*x*/, bool /*upper*/) {
  throw_bad_call(call, cause);
}

}  // namespace kybos::detail
