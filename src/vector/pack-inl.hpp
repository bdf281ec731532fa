// The lane operations of core/detail/lanes.hpp, for vectors. Like the other -inl.hpp files, kernels.cpp
// includes it once for each target, inside that target's namespace, so no two targets share a symbol.
//
// The cores and transforms are templates from outside that namespace, and have no target of their own. They
// are always inlined into a kernel, and only then can the operations here be inlined into them: so those must
// not be always_inline themselves, and each kernel is flattened instead.

#define KYBOS_KERNEL HWY_ATTR HWY_FLATTEN

template <class T>
using Tag = hn::ScalableTag<T>;

template <class T>
using Vector = hn::Vec<Tag<T>>;

template <class T>
constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag<T>()));

constexpr int vector_bytes = lanes<std::uint8_t>;

// Sets each vector `i` of a new Pack to an expression, and returns it.
#define KYBOS_EACH_VECTOR(Result, expression)             \
  Result result;                                          \
  KYBOS_UNROLL                                            \
  for (int i = 0; i < K; ++i) result.v[i] = (expression); \
  return result

/// What comparing two Packs gives.
template <class T, int K>
struct Mask {
  hn::Mask<Tag<T>> v[unsigned{K}];

  HWY_ATTR Mask operator&&(const Mask& b) const { KYBOS_EACH_VECTOR(Mask, hn::And(v[i], b.v[i])); }
  HWY_ATTR Mask operator||(const Mask& b) const { KYBOS_EACH_VECTOR(Mask, hn::Or(v[i], b.v[i])); }
  HWY_ATTR Mask operator!() const { KYBOS_EACH_VECTOR(Mask, hn::Not(v[i])); }

  /// Bit j is lane j.
  HWY_ATTR u64 bits() const {
    u64 all = 0;
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) {
      std::uint8_t bytes[8];
      hn::StoreMaskBits(Tag<T>(), v[i], bytes);
      UnsignedOfSize<(lanes<T> + 7) / 8> some;  // reading more than was just written would stall
      std::memcpy(&some, bytes, sizeof some);
      all |= u64{some} << (i * lanes<T>);
    }
    return all;
  }
};

template <class T, int K>
HWY_ATTR inline bool any(const Mask<T, K>& mask) {
  auto some = mask.v[0];
  KYBOS_UNROLL
  for (int i = 1; i < K; ++i) some = hn::Or(some, mask.v[i]);
  return !hn::AllFalse(Tag<T>(), some);
}

/// K vectors that go through each operation together, so that they hide each other's latency.
template <class T, int K>
struct Pack {
  using Lane = T;
  static constexpr int size = K * lanes<T>;
  Vector<T> v[unsigned{K}];

  Pack() = default;

  HWY_ATTR explicit Pack(T value) {
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) v[i] = hn::Set(Tag<T>(), value);
  }

  HWY_ATTR Pack operator+(const Pack& b) const { KYBOS_EACH_VECTOR(Pack, hn::Add(v[i], b.v[i])); }
  HWY_ATTR Pack operator-(const Pack& b) const { KYBOS_EACH_VECTOR(Pack, hn::Sub(v[i], b.v[i])); }
  HWY_ATTR Pack operator*(const Pack& b) const { KYBOS_EACH_VECTOR(Pack, hn::Mul(v[i], b.v[i])); }
  HWY_ATTR Pack operator/(const Pack& b) const { KYBOS_EACH_VECTOR(Pack, hn::Div(v[i], b.v[i])); }
  HWY_ATTR Pack operator&(const Pack& b) const { KYBOS_EACH_VECTOR(Pack, hn::And(v[i], b.v[i])); }
  HWY_ATTR Pack operator|(const Pack& b) const { KYBOS_EACH_VECTOR(Pack, hn::Or(v[i], b.v[i])); }
  HWY_ATTR Pack operator^(const Pack& b) const { KYBOS_EACH_VECTOR(Pack, hn::Xor(v[i], b.v[i])); }
  HWY_ATTR Pack operator-() const {
    KYBOS_EACH_VECTOR(Pack, Vector<T>{-v[i].raw});
  }  // which folds into an FMA

  using Compared = Mask<T, K>;
  HWY_ATTR Compared operator<(const Pack& b) const { KYBOS_EACH_VECTOR(Compared, hn::Lt(v[i], b.v[i])); }
  HWY_ATTR Compared operator<=(const Pack& b) const { KYBOS_EACH_VECTOR(Compared, hn::Le(v[i], b.v[i])); }
  HWY_ATTR Compared operator==(const Pack& b) const { KYBOS_EACH_VECTOR(Compared, hn::Eq(v[i], b.v[i])); }
  HWY_ATTR Compared operator>(const Pack& b) const { return b < *this; }
  HWY_ATTR Compared operator>=(const Pack& b) const { return b <= *this; }

  HWY_ATTR static Pack load(const T* from) {
    KYBOS_EACH_VECTOR(Pack, hn::LoadU(Tag<T>(), from + i * lanes<T>));
  }

  /// To a narrower type, an integer wraps and a real number rounds.
  template <class To>
  HWY_ATTR void store(To* out) const {
    const std::conditional_t<(sizeof(To) > sizeof(T)), Tag<To>, hn::Rebind<To, Tag<T>>> d;
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) {
      if constexpr (std::is_same_v<To, T>) {
        hn::StoreU(v[i], d, out + i * lanes<T>);
      } else if constexpr (sizeof(To) == 2 * sizeof(T)) {
        hn::StoreU(hn::PromoteLowerTo(d, v[i]), d, out + i * lanes<T>);
        hn::StoreU(hn::PromoteUpperTo(d, v[i]), d, out + i * lanes<T> + lanes<To>);
      } else if constexpr (Real<T>) {
        hn::StoreU(hn::DemoteTo(d, v[i]), d, out + i * lanes<T>);
      } else {
        hn::StoreU(hn::TruncateTo(d, v[i]), d, out + i * lanes<T>);
      }
    }
  }
};

template <class To, class T, int K>
HWY_ATTR inline Pack<To, K> bit_cast(const Pack<T, K>& a) {
  using Result = Pack<To, K>;
  KYBOS_EACH_VECTOR(Result, hn::BitCast(Tag<To>(), a.v[i]));
}

template <Real T, int K>
HWY_ATTR inline auto as_bits(const Pack<T, K>& a) {
  return bit_cast<Unsigned<T>>(a);
}

template <class W, int K>
HWY_ATTR inline auto as_real(const Pack<W, K>& a) {
  return bit_cast<RealLane<W>>(a);
}

template <class W, int K, class Result = Pack<RealLane<W>, K>>
HWY_ATTR inline Result to_real(const Pack<W, K>& a) {
  KYBOS_EACH_VECTOR(Result,
                    hn::ConvertTo(Tag<RealLane<W>>(), hn::BitCast(Tag<std::make_signed_t<W>>(), a.v[i])));
}

template <int K, class Result = Pack<u64, K>>
HWY_ATTR inline Result to_integer(const Pack<double, K>& a) {
  KYBOS_EACH_VECTOR(Result, hn::BitCast(Tag<u64>(), hn::ConvertInRangeTo(Tag<i64>(), a.v[i])));
}

template <class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P fused(const Pack<T, K>& a, const Pack<T, K>& b, const Pack<T, K>& c) {
  static_assert(HWY_NATIVE_FMA, "elsewhere MulAdd rounds twice");
  KYBOS_EACH_VECTOR(P, hn::MulAdd(a.v[i], b.v[i], c.v[i]));
}

template <class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P absolute(const Pack<T, K>& a) {
  KYBOS_EACH_VECTOR(P, hn::Abs(a.v[i]));
}

template <class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P square_root(const Pack<T, K>& a) {
  KYBOS_EACH_VECTOR(P, hn::Sqrt(a.v[i]));
}

template <class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P round_down(const Pack<T, K>& a) {
  KYBOS_EACH_VECTOR(P, hn::Floor(a.v[i]));
}

template <class M, class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P where(const Mask<M, K>& mask, const Pack<T, K>& chosen, const Pack<T, K>& otherwise) {
  KYBOS_EACH_VECTOR(P, hn::IfThenElse(hn::RebindMask(Tag<T>(), mask.v[i]), chosen.v[i], otherwise.v[i]));
}

template <class T, int K>
HWY_ATTR inline auto lanes_of(const Pack<T, K>& a) {
  Words<T, Pack<T, K>::size> values;
  a.store(values.data());
  return values;
}

template <class T, int N, class F, class... Args>
HWY_NOINLINE void patch_lanes(u64 marks, Words<T, N>& values, const F& function, const Args&... args) {
  for (; marks != 0; marks &= marks - 1) {
    const int lane = __builtin_ctzll(marks);
    values[lane] = function(args[lane]...);
  }
}

template <class M, class T, int K, class F, class... Args>
HWY_ATTR inline Pack<T, K> patched(const Mask<M, K>& mask, const Pack<T, K>& value, const F& function,
                                   const Args&... args) {
  if (HWY_LIKELY(!any(mask))) return value;
  auto values = lanes_of(value);
  patch_lanes(mask.bits(), values, function, lanes_of(args)...);
  return Pack<T, K>::load(values.data());
}

template <class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P step_down_if_negative(const Pack<T, K>& test, const Pack<T, K>& value) {
  using Signed = std::make_signed_t<Unsigned<T>>;
  const Tag<T> d;
  const Tag<Signed> bits;
  const auto step = [&](Vector<T> condition, Vector<Signed> x) HWY_ATTR {
    const auto below = hn::Sub(x, hn::Or(hn::BroadcastSignBit(x), hn::Set(bits, 1)));
    return hn::BitCast(d, hn::IfThenElse(hn::RebindMask(bits, hn::Lt(condition, hn::Zero(d))), below, x));
  };
  KYBOS_EACH_VECTOR(P, step(test.v[i], hn::BitCast(bits, value.v[i])));
}

template <class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P xor3(const Pack<T, K>& a, const Pack<T, K>& b, const Pack<T, K>& c) {
  KYBOS_EACH_VECTOR(P, hn::Xor3(a.v[i], b.v[i], c.v[i]));
}

template <int By, class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P rotate_left(const Pack<T, K>& a) {
  KYBOS_EACH_VECTOR(P, hn::RotateLeft<By>(a.v[i]));
}

template <int By, class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P shift_right(const Pack<T, K>& a) {
  KYBOS_EACH_VECTOR(P, hn::ShiftRight<By>(a.v[i]));
}

template <class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P shift_right(const Pack<T, K>& a, int by) {
  KYBOS_EACH_VECTOR(P, hn::Shr(a.v[i], hn::Set(Tag<T>(), static_cast<T>(by))));
}

template <class T, int K, class P = Pack<T, K>>
HWY_ATTR inline P shift_left(const Pack<T, K>& a, int by) {
  KYBOS_EACH_VECTOR(P, hn::Shl(a.v[i], hn::Set(Tag<T>(), static_cast<T>(by))));
}

template <class T, int K>
HWY_ATTR inline Pack<T, K> smaller(Pack<T, K> a, Pack<T, K> b) {
  using P = Pack<T, K>;
  KYBOS_EACH_VECTOR(P, hn::Min(a.v[i], b.v[i]));
}

template <class T, int K>
HWY_ATTR inline Pack<T, K> larger(Pack<T, K> a, Pack<T, K> b) {
  using P = Pack<T, K>;
  KYBOS_EACH_VECTOR(P, hn::Max(a.v[i], b.v[i]));
}

using detail::larger;
using detail::smaller;

/// The product of the low halves of 64-bit lanes.
template <int K, class P = Pack<u64, K>>
HWY_ATTR inline P multiply_halves(const Pack<u64, K>& a, const Pack<u64, K>& b) {
  KYBOS_EACH_VECTOR(P, hn::MulEven(hn::BitCast(Tag<u32>(), a.v[i]), hn::BitCast(Tag<u32>(), b.v[i])));
}

/// The two halves of each 64-bit lane, exchanged.
template <int K, class P = Pack<u64, K>>
HWY_ATTR inline P swap_halves(const Pack<u64, K>& a) {
  KYBOS_EACH_VECTOR(P, hn::BitCast(Tag<u64>(), hn::Reverse2(Tag<u32>(), hn::BitCast(Tag<u32>(), a.v[i]))));
}

/// The low or the high halves of two 64-bit lanes, as one lane.
template <bool High, int K, class P = Pack<u64, K>>
HWY_ATTR inline P join_halves(const Pack<u64, K>& upper, const Pack<u64, K>& lower) {
  const Tag<u32> d;
  const Pack<u32, K> a = bit_cast<u32>(lower);
  const Pack<u32, K> b = bit_cast<u32>(upper);
  KYBOS_EACH_VECTOR(P, hn::BitCast(Tag<u64>(), High ? hn::InterleaveOdd(d, a.v[i], b.v[i])
                                                    : hn::InterleaveEven(d, a.v[i], b.v[i])));
}

/// All lanes of b must be equal.
template <int K>
HWY_ATTR inline HighLow<Pack<u32, K>> multiply_wide(const Pack<u32, K>& a, const Pack<u32, K>& b) {
  const Pack<u64, K> even = multiply_halves(bit_cast<u64>(a), bit_cast<u64>(b));
  const Pack<u64, K> odd = multiply_halves(shift_right<32>(bit_cast<u64>(a)), bit_cast<u64>(b));
  return {bit_cast<u32>(join_halves<true>(odd, even)), bit_cast<u32>(join_halves<false>(odd, even))};
}

template <int K>
HWY_ATTR inline HighLow<Pack<u64, K>> multiply_wide(const Pack<u64, K>& a, const Pack<u64, K>& b) {
  const Pack<u64, K> a_high = swap_halves(a);
  const Pack<u64, K> b_high = swap_halves(b);
  const Pack<u64, K> lowest = multiply_halves(a, b);
  const Pack<u64, K> first = multiply_halves(a_high, b) + shift_right<32>(lowest);
  const Pack<u64, K> second = multiply_halves(a, b_high) + (first & Pack<u64, K>(0xFFFFFFFF));
  return {multiply_halves(a_high, b_high) + shift_right<32>(first) + shift_right<32>(second),
          join_halves<false>(second, lowest)};
}

/// A vector whose 16-byte block b is loaded from `address(b)`.
template <int First = 0, class D, class Address>
HWY_ATTR inline hn::Vec<D> load_blocks(D d, const Address& address) {
  constexpr int blocks = static_cast<int>(hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) / 16);
  if constexpr (blocks == 1) {
    return hn::LoadU(d, address(First));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks<First + blocks / 2>(half, address), load_blocks<First>(half, address));
  }
}

/// Loads 16 bytes from `row(lane)` for each lane, and transposes them: result j holds element j of every row.
template <class T, class Row>
HWY_ATTR inline Words<Vector<T>, 16 / sizeof(T)> load_columns(const Row& row) {
  constexpr int n = 16 / sizeof(T);
  const Tag<T> d;
  Words<Vector<T>, n> r;
  KYBOS_UNROLL
  for (int j = 0; j < n; ++j) r[j] = load_blocks(d, [&](int block) { return row(block * n + j); });
  if constexpr (n == 4) {
    r = {hn::InterleaveLower(d, r[0], r[2]), hn::InterleaveLower(d, r[1], r[3]),  //
         hn::InterleaveUpper(d, r[0], r[2]), hn::InterleaveUpper(d, r[1], r[3])};
    return {hn::InterleaveLower(d, r[0], r[1]), hn::InterleaveUpper(d, r[0], r[1]),  //
            hn::InterleaveLower(d, r[2], r[3]), hn::InterleaveUpper(d, r[2], r[3])};
  } else {
    return {hn::InterleaveLower(d, r[0], r[1]), hn::InterleaveUpper(d, r[0], r[1])};
  }
}
