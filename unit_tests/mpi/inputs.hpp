// Values and weights, whole and as a rank's piece.
#pragma once

#include "cases.hpp"

namespace kybos::test {

inline Ids indices(int64_t n) {
  Ids values(n);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// Distinct values that are not their indices, and use both halves of a word.
inline Ids some_ids(int64_t n) {
  Ids values(n);
  for (int64_t i = 0; i < n; ++i) values[i] = 0x100000003 * i + 7;
  return values;
}

inline Reals some_reals(int64_t n) {
  Reals values(n);
  for (int64_t i = 0; i < n; ++i) values[i] = 0.1 + static_cast<double>(i) / 3;
  return values;
}

template <class To, class From>
std::vector<To> converted(const std::vector<From>& values) {
  std::vector<To> result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) result[i] = static_cast<To>(values[i]);
  return result;
}

template <class T>
std::vector<T> rows_at(const std::vector<T>& values, const Ids& rows, int64_t width = 1) {
  std::vector<T> result(rows.size() * width);
  T* out = result.data();
  for (const int64_t row : rows)
    for (int64_t j = 0; j < width; ++j) *out++ = values[row * width + j];
  return result;
}

template <class T>
std::vector<T> part(const std::vector<T>& whole, const Split& split, int64_t width = 1) {
  return {whole.data() + split.first * width, whole.data() + (split.first + split.size) * width};
}

template <class T>
Array<T> piece(const std::vector<T>& whole, const Split& split) {
  return split.bare ? Array<T>() : to_array(part(whole, split));
}

template <class T = int64_t>
Array<T> room_for(const Split& split) {
  return split.bare ? Array<T>() : Array<T>("room", split.size);
}

template <class V>
V room_for_rows(const Split& split, int64_t width) {
  if (split.bare) return V();
  if constexpr (V::rank_dynamic() == 1) {
    return V("rows", split.size);
  } else {
    return V("rows", split.size, width);
  }
}

template <class V>
V piece_of_rows(const Reals& whole, const Split& split, int64_t width) {
  const V view = room_for_rows<V>(split, width);
  const auto host = Kokkos::create_mirror_view(view);
  for (int64_t i = 0; i < split.size; ++i)
    for (int64_t j = 0; j < width; ++j) host(i, j) = whole[(split.first + i) * width + j];
  Kokkos::deep_copy(view, host);
  return view;
}

/// In logical order.
template <class V>
auto values_of(const V& array) {
  if constexpr (!Kokkos::is_view_v<V>) {
    return array;
  } else if constexpr (V::rank() == 1) {
    return to_vector(array);
  } else {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), array);
    std::vector<typename V::non_const_value_type> values;
    for (std::size_t i = 0; i < host.extent(0); ++i)
      for (std::size_t j = 0; j < host.extent(1); ++j) values.push_back(host(i, j));
    return values;
  }
}

/// Every other element of an array that is twice as long.
template <class T>
struct Spaced {
  Array<T> storage;
  Kokkos::View<T*, Kokkos::LayoutStride, Exec> view;

  explicit Spaced(const std::vector<T>& values)
      : storage(to_array(with_gaps(values))), view(storage.data(), Kokkos::LayoutStride(values.size(), 2)) {}

  static std::vector<T> with_gaps(const std::vector<T>& values) {
    std::vector<T> all(2 * values.size(), T(-1));
    for (std::size_t i = 0; i < values.size(); ++i) all[2 * i] = values[i];
    return all;
  }

  testing::AssertionResult holds(const std::vector<T>& values) const {
    return same_bits(to_vector(storage), with_gaps(values));
  }
};

enum class Shape : unsigned char {
  random,
  flat,
  skewed,
  mostly_zero,
  single,
  on_one_rank,
  zero_on_some_ranks,
  scaled_by_rank,
  huge,
  subnormal,
  huge_and_subnormal
};
inline constexpr int weight_shapes = 11;

/// At least one is positive.
inline Reals some_weights(Case& c, Shape shape = Shape::random) {
  const int64_t sure = c.dice.below(c.n);
  const int home = c.split.owner(sure);
  const auto weight = [&](int64_t i, int owner) {
    const double u = c.dice.unit();
    const double tiny = 5e-324 * std::ceil(4 * u);
    switch (shape) {
      case Shape::random:
        return u;
      case Shape::flat:
        return 1.0;
      case Shape::skewed:
        return 1 / (u * u * u);
      case Shape::mostly_zero:
        return u < 0.03 || i == sure ? u : 0;
      case Shape::single:
        return i == sure ? u : 0;
      case Shape::on_one_rank:
        return owner == home ? u : 0;
      case Shape::zero_on_some_ranks:
        return (owner + home) % 2 == 0 ? u : -0.0;
      case Shape::scaled_by_rank:
        return std::ldexp(u, 5 * (owner % 3));
      case Shape::huge:
        return u < 0.5 ? 1e308 : 1.7e308 * u;
      case Shape::subnormal:
        return tiny;
      case Shape::huge_and_subnormal:
        return owner == home && u < 0.5 ? 1e308 : tiny;
    }
    return u;
  };
  Reals weights(c.n);
  for (int owner = 0; owner < c.ranks; ++owner)
    for (int64_t i = c.split.starts[owner]; i < c.split.starts[owner + 1]; ++i) weights[i] = weight(i, owner);
  return weights;
}

/// Each size with each shape of weights.
inline void for_weights(const Ids& sizes, const std::function<void(Case&, const Reals&)>& body) {
  uint64_t seed = 0;
  for (const int64_t n : sizes) {
    for (int shape = 0; shape < weight_shapes; ++shape) {
      ++seed;
      Case c(n, static_cast<Cut>(seed % 6 % 4), seed);
      SCOPED_TRACE("shape " + std::to_string(shape) + ", the pieces start at " +
                   testing::PrintToString(c.split.starts));
      body(c, some_weights(c, static_cast<Shape>(shape)));
    }
  }
}

/// Far from 0, by a different amount on each rank, and with some of minus infinity.
inline Reals some_logarithms(Case& c) {
  Reals values = some_weights(c);
  for (int64_t i = 0; i < c.n; ++i)
    values[i] = i % 5 == 4 ? -HUGE_VAL : 1e4 + 3 * values[i] + c.split.owner(i) % 3;
  return values;
}

}  // namespace kybos::test
