// A host fill of a Transformed distribution uses its base's vector kernel, and then applies the map.
#pragma once

#include <kybos/distribution/transformed.hpp>
#include <kybos/fill/detail/host_fill.hpp>

namespace kybos::detail {

template <class G, class Base, class Map, class Inverse>
  requires std::is_trivially_copyable_v<typename Base::result_type> &&
           std::is_default_constructible_v<typename Base::result_type> &&
           (sizeof(typename Base::result_type) <= max_scattered_size)
bool write_by_kernel(const Draws<G, Transformed<Base, Map, Inverse>>& draws, BitWindow window, i64 first,
                     int count, typename Transformed<Base, Map, Inverse>::result_type* out) {
  using X = typename Base::result_type;
  constexpr int capacity = 8192 / sizeof(X) / 64 * 64;
  alignas(64) X values[unsigned{capacity}];
  const Draws<G, Base> base{draws.rng, draws.distribution.base()};
  for (int done = 0; done < count; done += capacity) {
    const int n = smaller(count - done, capacity);
    const BitWindow rest{window.base, window.left - i64{done} * draws.bits()};
    if (!write_by_kernel(base, rest, first + done, n, values))
      base.write(rest, first + done, first + done + n, Stretch<X>{values, first + done});
    for (int i = 0; i < n; ++i) out[done + i] = draws.distribution.map()(static_cast<const X&>(values[i]));
  }
  return true;
}

}  // namespace kybos::detail
