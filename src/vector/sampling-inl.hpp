// The kernels of SamplingKernels.

template <class U>
KYBOS_KERNEL void permute(const Feistel& given, bool inverse, u64 first, int count, u64 size, void* out,
                          Retries& beyond) {
  constexpr int K = pack_vectors<u32>(4);
  using Halves = HighLow<Pack<u32, K>>;
  using Indices = Pack<U, K>;
  const Feistel network = given;
  const int shift = network.low_bits;
  const Indices mask(static_cast<U>(low_mask(shift)));
  Indices next;
  KYBOS_UNROLL
  for (int i = 0; i < K; ++i)
    next.v[i] = hn::Iota(Tag<U>(), static_cast<U>(first + static_cast<u64>(i * lanes<U>)));
  const auto take = [&]() HWY_ATTR {
    const HighLow<Indices> split{shift_right(next, shift), next & mask};
    next = next + Indices(Indices::size);
    return split;
  };
  const auto apply = [&](const Halves& x)
                         HWY_ATTR { return inverse ? network.backward(x) : network.forward(x); };

  for_each_group<U, Pack<u32, K>::size>(count, out, [&](U* to, int i) HWY_ATTR {
    const auto put = [&](const Indices& high, const Indices& low, int at) HWY_ATTR {
      const Indices values = shift_left(high, shift) | low;
      values.store(to + at);
      if (i + at < count)
        note_retries(exceeds(values, Indices(static_cast<U>(size - 1))), i + at, count, beyond);
    };
    if constexpr (sizeof(U) == 4) {
      const Halves x = apply(take());
      put(x.high, x.low, 0);
    } else {  // the earlier indices take the even 32-bit lanes, and the later ones the odd
      const HighLow<Indices> earlier = take();
      const HighLow<Indices> later = take();
      const Halves x = apply({bit_cast<u32>(join_halves<false>(later.high, earlier.high)),
                              bit_cast<u32>(join_halves<false>(later.low, earlier.low))});
      put(bit_cast<u64>(x.high) & Indices(0xFFFFFFFF), bit_cast<u64>(x.low) & Indices(0xFFFFFFFF), 0);
      put(shift_right<32>(bit_cast<u64>(x.high)), shift_right<32>(bit_cast<u64>(x.low)), Indices::size);
    }
  });
}

KYBOS_KERNEL inline void keys_within(BitWindow keys, int count, u64 limit, Retries& marked) {
  using P = Pack<u64, 4>;
  with_limb_reader(keys, [&](auto reader) HWY_ATTR {
    for (int i = 0; i < count; i += P::size) {
      P group;
      KYBOS_UNROLL
      for (auto& vector : group.v) vector = hn::Reverse(Tag<u64>(), reader.next());
      note_retries(exceeds(P(limit / 4 + 1), shift_right<2>(group)), i, count, marked);
    }
  });
}

/// Lists the elements for which `beyond(fields, weights)` is not true.
template <class Beyond>
HWY_ATTR inline void mark_racers(BitWindow fields, int count, const double* weights, Retries& marked,
                                 const Beyond& beyond) {
  constexpr int K = pack_vectors<double>(4);
  using P = Pack<u64, K>;
  FieldReader<u64, Format<double>::fraction_bits, K> reader(fields);
  for (int i = 0; i < count; i += P::size)
    note_retries(exceeds(beyond(reader.next(), Pack<double, K>::load(weights + i)), P(~u64{0})), i, count,
                 marked);
}

/// All ones where a > b, which a NaN is not; else 0.
template <class T, int K, class P = Pack<u64, K>>
HWY_ATTR inline P greater(const Pack<T, K>& a, const Pack<T, K>& b) {
  KYBOS_EACH_VECTOR(P, hn::VecFromMask(Tag<u64>(), hn::RebindMask(Tag<u64>(), hn::Gt(a.v[i], b.v[i]))));
}

// An exponential is above its uniform u, which so gives a bound with no logarithm, or with one less.

KYBOS_KERNEL inline void ratios_within(BitWindow fields, int count, const double* weights, double limit,
                                       Retries& marked) {
  mark_racers(fields, count, weights, marked, [&](auto k, auto w) HWY_ATTR {
    using V = decltype(w);
    const auto valid = greater(as_bits(V(Format<double>::infinity)), as_bits(w));
    return valid & greater(V(1) - open_unit_complement(k), w * V(limit));
  });
}

KYBOS_KERNEL inline void logs_within(BitWindow fields, int count, const double* log_weights, double limit,
                                     Retries& marked) {
  mark_racers(fields, count, log_weights, marked, [&](auto k, auto l) HWY_ATTR {
    using V = decltype(l);
    return greater(log(V(1) - open_unit_complement(k)) - V(0x1p-30) - l, V(limit));
  });
}

KYBOS_KERNEL inline double largest(const double* values, int count, double least) {
  using P = Pack<double, 4>;
  const Tag<double> d;
  P top(least);
  auto valid = hn::FirstN(d, lanes<double>);
  for (int i = 0; i < count; i += P::size) {
    const P group = P::load(values + i);
    top = larger(top, group);
    KYBOS_UNROLL
    for (const auto& vector : group.v) valid = hn::And(valid, hn::Ge(vector, hn::Set(d, least)));
  }
  if (!hn::AllTrue(d, valid)) return std::numeric_limits<double>::quiet_NaN();
  return hn::ReduceMax(d, hn::Max(hn::Max(top.v[0], top.v[1]), hn::Max(top.v[2], top.v[3])));
}

template <bool Logarithmic>
KYBOS_KERNEL u128 scale_all(const WeightScale& given, const double* values, int count, u64* out) {
  constexpr int K = pack_vectors<double>(4);
  const WeightScale scale = given;
  const Tag<u64> d;
  auto wrapped = hn::Zero(d);
  auto highs = hn::Zero(d);
  for (int i = 0; i < count; i += Pack<u64, K>::size) {
    const auto group = Pack<double, K>::load(values + i);
    const Pack<u64, K> integers = Logarithmic ? scale.of_log(group) : scale.of_weight(group);
    integers.store(out + i);
    KYBOS_UNROLL
    for (const auto& vector : integers.v) {
      wrapped = hn::Add(wrapped, vector);
      highs = hn::Add(highs, hn::ShiftRight<32>(vector));
    }
  }
  // The low halves sum to less than 2^64, so the wrapped sum tells what they add.
  const u128 high = u128{hn::ReduceSum(d, highs)} << 32;
  return high + (hn::ReduceSum(d, wrapped) - static_cast<u64>(high));
}
