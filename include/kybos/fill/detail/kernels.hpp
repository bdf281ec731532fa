// The front of the compiled vector kernels. Nothing here uses Kokkos or Highway.
#pragma once

#include <kybos/core/detail/shape.hpp>
#include <kybos/distribution/detail/recipes.hpp>
#include <kybos/generator/detail/bit_window.hpp>

#include <cstddef>

namespace kybos::detail {

/// A whole number of rounds of each core's vector loop, which makes 1 to 6 times 2^11 bits.
inline constexpr int chunk_bits = 60 << 11;

/// The most values that one call of a transform makes.
inline constexpr int max_transform_count = 1 << 15;

/// A transform may load this many limbs above and below the fields that it uses.
inline constexpr int window_margin = 128;

/// The values that a transform left for the scalar code, such as a float's far tail, in ascending order.
struct Retries {
  static constexpr int capacity = 256;
  int count = 0;  // beyond the capacity, all values are to be redone
  std::uint16_t indices[capacity];
};

template <class Recipe>
struct Transform {
  void (*run)(const Recipe& recipe, BitWindow fields, int count, void* out, Retries& retries);
};

template <class... Recipe>
struct Transform<List<Recipe...>> : Transform<Recipe>... {};

/// The transforms of the instruction set in use, or null if that is plain scalar code.
const Transform<Recipes>* vector_transforms() noexcept;

/// Writes the logical elements from `first` on to contiguous memory.
struct Producer {
  void (*write)(const void* context, i64 first, i64 count, void* out) noexcept;
  const void* context;
};

inline constexpr std::size_t max_scattered_size = 64;

/// Does share `part` of `parts` of filling an array of any layout, whose elements are trivially copyable and
/// at most max_scattered_size bytes long.
void scatter(Producer producer, void* data, const Shape<max_rank>& shape, int element_size, i64 part,
             i64 parts) noexcept;

}  // namespace kybos::detail
