// In a build without Boost.Math, draws and closed forms work, and the other functions say what they lack.
#include <kybos/distribution/gamma.hpp>
#include <kybos/generator/draw.hpp>

#include <cstdio>
#include <stdexcept>

int main() try {  // NOLINT(*-exception-escape)
  const kybos::Gamma<double> gamma(2.5, 1);
  std::printf("pdf %.6f, draw %d\n", gamma.pdf(1), rand_at(kybos::Philox4x32(1), gamma, 0) > 0 ? 1 : 0);
  std::printf("cdf %.6f\n", gamma.cdf(1));
} catch (const std::invalid_argument& error) {
  std::puts(error.what());
}
