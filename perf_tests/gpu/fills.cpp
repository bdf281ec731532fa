// Each distribution's fill of a gibibyte.
#include "pools.hpp"

namespace bench::gpu {
namespace {

/// Kokkos draws from `low` to below `high`.
template <class D, class Curand, class T = typename D::result_type>
void uniform_row(const std::string& name, const D& distribution, const Pools& pools, T low, T high,
                 const char* curand_name, const Curand& by_curand) {
  if (!is_selected(name)) return;
  const int64_t n = fill_size<T>();
  const Array<T> view("view", n);
  compare(name, bytes_of(view), kybos_fill(distribution, view),
          {{"cudaMemset", 0.9, cuda_memset(view.data(), bytes_of(view))},
           {curand_name, 1, by_curand(view.data(), n)},
           {"Kokkos::fill_random", 2, pools.fill_random(view, low, high)}});
}

template <class D, class Curand>
void row(const std::string& name, const D& distribution, const char* curand_name, double target,
         const Curand& by_curand) {
  if (!is_selected(name)) return;
  using T = typename D::result_type;
  const int64_t n = fill_size<T>();
  const Array<T> view("view", n);
  compare(name, bytes_of(view), kybos_fill(distribution, view),
          {{curand_name, target, by_curand(view.data(), n)}});
}

}  // namespace

void fills() {
  const auto bits = [](auto* out, int64_t n) {
    return curand::bits(reinterpret_cast<uint32_t*>(out), n * int64_t{sizeof(*out) / 4});
  };
  const auto uniform = [](auto* out, int64_t n) { return curand::uniform(out, n); };
  const auto normal = [](auto* out, int64_t n) { return curand::normal(out, n); };
  const Pools pools;

  section("Fills of 1 GiB", Unit::terabytes_per_second);
  uniform_row("uint32 bits", Bits<uint32_t>(), pools, uint32_t{0}, ~uint32_t{0}, "cuRAND", bits);
  uniform_row("uint64 bits", Bits<uint64_t>(), pools, uint64_t{0}, ~uint64_t{0}, "cuRAND", bits);
  uniform_row("range 1 to 6", Range<int>(1, 6), pools, 1, 7, "cuRAND (32 bits a draw)", curand::die);
  uniform_row("uniform float", Uniform<float>(), pools, 0.0F, 1.0F, "cuRAND", uniform);
  uniform_row("uniform double", Uniform<double>(), pools, 0.0, 1.0, "cuRAND", uniform);
  row("normal float", Normal<float>(), "cuRAND", 1, normal);
  row("normal double", Normal<double>(), "cuRAND", 1.5, normal);

  section("Other laws, 2^27 draws", Unit::microseconds);
  row("exponential double", Exponential<double>(), "cuRAND and log", report, curand::exponential);
  row("gamma, shape 2.5", Gamma<double>(2.5, 1), "Marsaglia-Tsang on cuRAND", report,
      [](double* out, int64_t n) { return curand::gamma(out, n, 2.5); });
  for (const int mean : {4, 100}) {
    row("Poisson, mean " + std::to_string(mean), Poisson(mean), "cuRAND (32-bit counts)", report,
        [=](int64_t* out, int64_t n) { return curand::poisson(reinterpret_cast<uint32_t*>(out), n, mean); });
  }
}

}  // namespace bench::gpu
