// The regularised incomplete gamma and beta functions, from Boost.Math. They give the lower tail or the upper
// one. `call` names the distribution, in the error of a build without Boost or of arguments beyond its reach.
#pragma once

namespace kybos::detail {

double boost_incomplete_gamma(const char* call, double a, double x, bool upper);
double boost_incomplete_beta(const char* call, double a, double b, double x, bool upper);

}  // namespace kybos::detail
