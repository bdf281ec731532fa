// The kernels for bools, whole integers, ranges and grids.

KYBOS_KERNEL inline void transform(const BoolRecipe& /*recipe*/, BitWindow window, int count, void* out,
                                   Retries& /*retries*/) {
  const Tag<std::uint8_t> d;
  for_each_group<std::uint8_t, vector_bytes>(count, out, [&](std::uint8_t* to, int /*i*/) HWY_ATTR {
    const u64 bits = window.take(vector_bytes);
    const auto mask = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits));
    hn::StoreU(hn::Reverse(d, hn::IfThenElseZero(mask, hn::Set(d, 1))), d, to);
  });
}

template <class U, bool Mirrored>
KYBOS_KERNEL void transform(const IntegerRecipe<U, Mirrored>& /*recipe*/, BitWindow window, int count,
                            void* out, Retries& /*retries*/) {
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

/// The next K vectors of 64-bit fields, each times a span below 2^32 and over 2^32, in the reader's order.
/// The offsets are the high halves of the lanes.
template <int K, class Reader>
HWY_ATTR inline Pack<u64, K> scaled_fields(Reader& reader, u32 span) {
  Pack<u64, K> k;
  KYBOS_UNROLL
  for (int i = 0; i < K; ++i) k.v[i] = reader.next();
  return multiply_halves(swap_halves(k), Pack<u64, K>(span)) +
         shift_right<32>(multiply_halves(k, Pack<u64, K>(span)));
}

/// The offsets themselves, in the stream's order.
template <int K, class Reader, class P = Pack<u64, K>>
HWY_ATTR inline P next_offsets(Reader& reader, u32 span) {
  const P scaled = scaled_fields<K>(reader, span);
  KYBOS_EACH_VECTOR(P, hn::Reverse(Tag<u64>(), hn::ShiftRight<32>(scaled.v[i])));
}

template <class U>
KYBOS_KERNEL void transform(const RangeRecipe<U>& recipe, BitWindow window, int count, void* out,
                            Retries& /*retries*/) {
  using P = Pack<std::conditional_t<sizeof(U) == 8, u64, u32>, 2>;
  const P first(recipe.first);
  const P step(recipe.step);
  const u32 span = recipe.span;
  with_limb_reader(window, [&](auto reader) HWY_ATTR {
    for_each_group<U, P::size>(count, out, [&](U* to, int /*i*/) HWY_ATTR {
      if constexpr (sizeof(U) == 8) {
        (first + step * next_offsets<2>(reader, span)).store(to);
      } else {
        const Tag<u32> d;
        const Pack<u32, 4> halves = bit_cast<u32>(scaled_fields<4>(reader, span));
        P offsets;
        KYBOS_UNROLL
        for (int i = 0; i < 2; ++i)
          offsets.v[i] = hn::Reverse(d, hn::ConcatOdd(d, halves.v[2 * i], halves.v[2 * i + 1]));
        (first + step * offsets).store(to);
      }
    });
  });
}

KYBOS_KERNEL inline void transform(const WideRangeRecipe& given, BitWindow window, int count, void* out,
                                   Retries& /*retries*/) {
  using P = Pack<u64, 1>;
  const Tag<u64> d;
  const WideRangeRecipe recipe = given;
  with_limb_reader(window, [&](auto reader) HWY_ATTR {
    for_each_group<u64, P::size>(count, out, [&](u64* to, int /*i*/) HWY_ATTR {
      const Vector<u64> earlier = reader.next();
      const Vector<u64> later = reader.next();
      P high;
      P low;
      high.v[0] = hn::ConcatOdd(d, earlier, later);
      low.v[0] = hn::ConcatEven(d, earlier, later);
      const HighLow<P> upper = multiply_wide(high, P(recipe.span));
      const P middle = upper.low + multiply_wide(low, P(recipe.span)).high;
      P offsets;  // a true mask is -1, so subtracting it adds the carry
      offsets.v[0] =
          hn::Reverse(d, hn::Sub(upper.high.v[0], hn::VecFromMask(d, hn::Lt(middle.v[0], upper.low.v[0]))));
      (P(recipe.first) + P(recipe.step) * offsets).store(to);
    });
  });
}

template <class T>
KYBOS_KERNEL void transform(const GridRecipe<T>& given, BitWindow window, int count, void* out,
                            Retries& /*retries*/) {
  constexpr int K = vector_bytes == 32 ? 2 : 4;
  const GridRecipe<T> recipe = given;
  with_limb_reader(window, [&](auto reader) HWY_ATTR {
    for_each_group<T, K * lanes<u64>>(count, out, [&](T* to, int /*i*/) HWY_ATTR {
      recipe.points(to_real(next_offsets<K>(reader, recipe.span))).store(to);
    });
  });
}
