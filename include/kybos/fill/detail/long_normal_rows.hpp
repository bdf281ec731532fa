// A chunk of bits holds too few long normal vectors to share the reading of their factor. So contiguous rows
// are first filled with standard normals, and then correlated many at a time.
#pragma once

#include <kybos/distribution/detail/normal_vector.hpp>
#include <kybos/fill/detail/host_fill.hpp>

#include <algorithm>

namespace kybos::detail {

/// Returns false if it does not serve this law.
template <class G, class Law, class T>
bool fill_long_rows(const G& /*start*/, const Law& /*law*/, i64 /*count*/, T* /*out*/) {
  return false;
}

template <class T>
struct StandardRow {
  using result_type = void;
  NormalVector<T, int> law;
  T* row;

  template <class Source>
  KYBOS_FUNCTION void sample(Source& source) const {
    law.sample_normals(source, row);
  }
};

template <class G, class T>
bool fill_long_rows(const G& start, const NormalVector<T, int>& law, i64 count, T* out) {
  using Recipe = CorrelatingRecipe<T>;
  const Transform<Recipes>* transforms = vector_transforms();
  const int n = law.factor.n;
  if (transforms == nullptr || n < Recipe::least_dimension) return false;
  const Draws<G, Normal<T>> normals{start, {}};
  for (i64 first = 0; first < count * n; first += i64{Recipe::most_rows} * n) {
    const auto rows = static_cast<int>(smaller<i64>(count - first / n, Recipe::most_rows));
    fill_stretch(normals, first, i64{rows} * n, out + first);
    // A float beyond 4.16 may have been refined, and that must be from its row's private stream.
    for (i64 row = first; sizeof(T) == 4 && row < first + i64{rows} * n; row += n) {
      if (std::count_if(out + row, out + row + n, [](T z) { return absolute(z) > T{4.125}; }) == 0) continue;
      BitReader<typename G::Core> reader(normals.at(row));
      normals.read_as(StandardRow<T>{law, out + row}, law.bits(), reader, row);
    }
    Retries none;  // NOLINT(*-member-init)
    transform(*transforms, Recipe{{n, law.mean, law.factor.data}}, {}, rows, out + first, none);
  }
  return true;
}

}  // namespace kybos::detail
