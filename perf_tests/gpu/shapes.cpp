// Fills of awkward lengths, positions and layouts, beside the plain fill of as many elements.
#include <cmath>

#include "work.hpp"

namespace bench::gpu {
namespace {

template <class D>
void shapes_of(const std::string& name, const D& distribution) {
  using T = typename D::result_type;
  section("Shapes of about 1 GiB, " + name, Unit::terabytes_per_second);
  const int64_t n = fill_size<T>();
  const Array<T> memory("memory", n + 1);
  const auto part = [&](int64_t first, int64_t count) { return Array<T>(memory.data() + first, count); };
  const auto row = [&](const std::string& shape, const auto& view, const Philox4x32& rng,
                       const auto&... place) {
    compare(
        shape, bytes_of(view), kybos_fill(distribution, view, rng, place...),
        {{"the plain fill", report, {kybos_fill(distribution, part(0, static_cast<int64_t>(view.size())))}}});
  };
  const auto left = [&](int64_t rows, int64_t columns) { return Matrix<T>(memory.data(), rows, columns); };
  const Philox4x32 rng(42);
  const auto side = static_cast<int64_t>(std::sqrt(n));

  row("unaligned position, odd length", part(0, n - 3), Philox4x32(42, Position{13}));
  row("unaligned address", part(1, n), rng);
  row("LayoutLeft, n x 3", left(n / 3, 3), rng);
  row("LayoutLeft, 3 x n", left(3, n / 3), rng);
  row("LayoutLeft, square", left(side, side), rng);
  row("LayoutLeft, odd extents", left((side - 2) | 1, (side - 4) | 1), rng);
  row("LayoutLeft, n x 37", left(n / 37, 37), rng);

  const auto edge = static_cast<int64_t>(std::cbrt(n));
  row("a cubic Block, with periodic ghosts", Kokkos::View<T***, Device>(memory.data(), edge, edge, edge), rng,
      Block({4 * edge, 4 * edge, 4 * edge}, {-2, edge - 2, -2}, Outside::periodic));
}

}  // namespace

void shapes() {
  shapes_of("uniform float", Uniform<float>());
  shapes_of("normal double", Normal<double>());
}

}  // namespace bench::gpu
