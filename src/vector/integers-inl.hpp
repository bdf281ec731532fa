// The kernels for bools, whole integers and ranges.

KYBOS_KERNEL inline void transform(const BoolRecipe& /*recipe*/, BitWindow window, int count, void* out, Retries& /*retries*/) {
  const Tag<std::uint8_t> d;
  for_each_group<std::uint8_t, vector_bytes>(count, out, [&](std::uint8_t* to, int /*i*/) HWY_ATTR {
    const u64 bits = window.take(vector_bytes);
    const auto mask = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits));
    hn::StoreU(hn::Reverse(d, hn::IfThenElseZero(mask, hn::Set(d, 1))), d, to);
  });
}

template <class U, bool Mirrored>
KYBOS_KERNEL void transform(const IntegerRecipe<U, Mirrored>& /*recipe*/, BitWindow window, int count, void* out, Retries& /*retries*/) {
  // Mirroring every word of a stretch and putting the words in order is to mirror the whole stretch.
  using Piece = std::conditional_t<Mirrored, std::uint8_t, std::conditional_t<sizeof(U) == 16, u64, U>>;
  constexpr int pieces = width<U> / width<Piece>;
  const Tag<Piece> d;
  with_limb_reader(window, [&](auto reader) HWY_ATTR {
    for_each_group<Piece, 4 * lanes<Piece>>(count * pieces, out, [&](Piece* to, int /*i*/) HWY_ATTR {
      KYBOS_UNROLL
      for (int i = 0; i < 4; ++i) {
        Vector<Piece> values = hn::Reverse(d, hn::BitCast(d, reader.next()));
        if constexpr (Mirrored) values = hn::ReverseBits(values);
        if constexpr (sizeof(U) == 16) values = hn::Reverse2(d, values);
        hn::StoreU(values, d, to + i * lanes<Piece>);
      }
    });
  });
}

template <class U>
KYBOS_KERNEL void transform(const RangeRecipe<U>& recipe, BitWindow window, int count, void* out, Retries& /*retries*/) {
  using Limbs = Pack<u64, 2>;
  using Wrapping = std::conditional_t<sizeof(U) == 8, u64, u32>;
  const Tag<Wrapping> d;
  const Limbs span(recipe.span);
  const auto first = hn::Set(d, recipe.first);
  const auto step = hn::Set(d, recipe.step);
  with_limb_reader(window, [&](auto reader) HWY_ATTR {
    for_each_group<U, Limbs::size>(count, out, [&](U* to, int /*i*/) HWY_ATTR {
      Limbs k;
      for (auto& limbs : k.v) limbs = reader.next();
      // The offsets are the high halves of these lanes.
      const Limbs scaled = multiply_halves(swap_halves(k), span) + shift_right<32>(multiply_halves(k, span));
      if constexpr (sizeof(U) == 8) {
        for (int i = 0; i < 2; ++i) {
          hn::StoreU(hn::MulAdd(hn::Reverse(d, hn::ShiftRight<32>(scaled.v[i])), step, first), d, to + i * lanes<u64>);
        }
      } else {
        const auto offsets = hn::Reverse(d, hn::ConcatOdd(d, hn::BitCast(d, scaled.v[0]), hn::BitCast(d, scaled.v[1])));
        const auto values = hn::MulAdd(offsets, step, first);
        if constexpr (sizeof(U) == 4) {
          hn::StoreU(values, d, to);
        } else {
          const hn::Rebind<U, Tag<u32>> narrow;
          hn::StoreU(hn::TruncateTo(narrow, values), narrow, to);
        }
      }
    });
  });
}
