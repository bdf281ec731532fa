// Calls the vector kernel of a recipe, or of a formula of attempts.
#pragma once

#include <kybos/fill/detail/draws.hpp>
#include <kybos/fill/detail/formula_kernels.hpp>
#include <kybos/generator/generator.hpp>

#include <optional>

namespace kybos::detail {

template <class T>
const auto& first_part(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else {
    return value[0];
  }
}

template <class Recipe>
void transform(const Transform<Recipes>& transforms, const Recipe& recipe, BitWindow window, int count,
               void* out, Retries& retries) {
  if constexpr (std::is_base_of_v<Transform<Recipe>, Transform<Recipes>>) {
    static_cast<const Transform<Recipe>&>(transforms).run(recipe, window, count, out, retries);
  } else {
    static_cast<const Transform<Recipe>&>(formula_kernels(transforms))
        .run(recipe, window, count, out, retries);
  }
}

/// Whether the positions of a chunk's draws, from `first` on, differ only in their lowest limbs.
template <class G, class D>
bool share_upper_limbs(const Draws<G, D>& draws, [[maybe_unused]] i64 first) {
  if constexpr (is_excerpt<G>) {
    return bit_count(draws.rng.map.global_size, draws.bits()).low() <= ~draws.start().position().words()[0];
  } else {
    return ~draws.at(first).position().words()[0] >= chunk_bits;
  }
}

/// For a formula of attempts, and the draws from `first` on.
template <class G, class D, class Formula, class T>
void transform_attempts(const Transform<Recipes>& transforms, const Formula& formula,
                        const Draws<G, D>& draws, BitWindow window, i64 first, int count, T* out,
                        Retries& retries) {
  using Core = typename G::Core;
  const FormulaKernels& kernels = formula_kernels(transforms);
  const auto kernel = [&](const Columns& in, int n, void* values) {
    return static_cast<const AttemptKernel<Formula>&>(kernels).run(formula, in, n, values);
  };
  const Words<u64, 3> position = draws.at(first).position().words();
  const u64 first_index = draws.index(first);
  const auto bits = static_cast<u64>(fixed_bits(formula.fields(), is_screened(formula)));
  std::optional<typename Core::Key> key;
  const auto write = [&](u64 index, const std::uint16_t* listed, int n, u64* top) {
    if constexpr (Core::has_streams) {
      u64 numbers[across_group]{};
      for (int i = 0; i < n; ++i)
        numbers[i] = position[0] + (draws.index(first + listed[i]) - first_index) * bits;
      if (!key) key = Access::id(draws.start()).private_key(position);
      write_across<Core>(*key, index, numbers, n, top);
    }
  };
  const bool share_a_key = Core::has_streams && share_upper_limbs(draws, first);
  using Part = std::remove_cvref_t<decltype(first_part(*out))>;
  run_attempts(kernels,
               {kernel,
                formula.fields(),
                formula.normals(),
                is_screened(formula),
                width<T> / width<Part>,
                std::is_same_v<Part, float>,
                {share_a_key ? Core::block_limbs : 0, write}},
               window, count, out, retries);
}

}  // namespace kybos::detail
