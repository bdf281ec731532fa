// The kernel for a recipe that makes each value from one field.

/// Notes the lanes of a mask. The first lane is value `first` of `count`.
template <class T, int K>
HWY_ATTR inline void note_retries(const Mask<T, K>& mask, int first, int count, Retries& retries) {
  if (HWY_LIKELY(!any(mask))) return;
  for (u64 marks = mask.bits() & low_mask(smaller(count - first, 64)); marks != 0; marks &= marks - 1) {
    retries.indices[retries.count++ % Retries::capacity] =
        static_cast<std::uint16_t>(first + __builtin_ctzll(marks));
  }
}

/// The lanes where a > b, as signed integers, which AVX2 compares in one step.
template <class U, int K>
HWY_ATTR inline auto exceeds(const Pack<U, K>& a, const Pack<U, K>& b) {
  return bit_cast<std::make_signed_t<U>>(a) > bit_cast<std::make_signed_t<U>>(b);
}

/// How many vectors go together, where `wanted` would hide the latency: at least 8 lanes, and at most the
/// registers allow.
template <class T>
constexpr int pack_vectors(int wanted) {
  return larger(vector_bytes == 32 ? wanted / 2 : wanted, 8 / lanes<T>);
}

/// A recipe whose `scale` turns a standard normal into its value.
template <class Recipe>
concept OfNormal = requires(const Recipe& recipe) { recipe.scale(typename Recipe::Result{}); };

template <class Recipe>
  requires(Recipe::field_bits > 0 && !OfNormal<Recipe>)
KYBOS_KERNEL void transform(const Recipe& given, BitWindow window, int count, void* out, Retries& retries) {
  using T = typename Recipe::Result;
  using U = std::conditional_t<(Recipe::field_bits > 32), u64, u32>;
  using Reader = FieldReader<U, Recipe::field_bits, pack_vectors<U>(4)>;
  const Recipe recipe = given;
  Reader reader(window);
  for_each_group<T, Reader::Fields::size>(count, out, [&](T* to, int i) HWY_ATTR {
    using Fields = typename Reader::Fields;
    const Fields k = reader.next();
    if constexpr (std::is_same_v<Recipe, FlooredRecipe<T>>) {
      const auto attempt = recipe.attempt(k);
      attempt.value.store(to);
      note_retries(exceeds(Fields(0), as_bits(attempt.margin)), i, count, retries);
    } else {
      recipe(k).store(to);
    }
    if constexpr (std::is_same_v<Recipe, ExponentialRecipe<float>>) {
      note_retries(exceeds(k, Fields(Recipe::first_refined - 1)), i, count, retries);
    } else if constexpr (requires { recipe.needs_more(k); }) {
      note_retries(recipe.needs_more(k), i, count, retries);
    }
  });
}
