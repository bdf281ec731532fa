// Gumbel noise to two decimals. Gumbel-max needs the true noise only where that leaves a row in doubt.

/// -log(x), within 0.23%, or 0.0016 for x above 1. With x = 2^e (1 - w), it is a cubic in w, less e log(2).
template <class V>
HWY_ATTR inline V rough_minus_log(V x) {
  using T = Lane<V>;
  using F = Format<T>;
  using Bits = decltype(as_bits(x));
  constexpr T unit_ulp = 1 / F::epsilon;
  const V w = V(1) - as_real((as_bits(x) & Bits(F::fraction_mask)) | as_bits(V(T{0.5})));
  const V minus_e =
      V(unit_ulp + (F::bias - 1)) - as_real(shift_right<F::fraction_bits>(as_bits(x)) | as_bits(V(unit_ulp)));
  const V q =
      fused(fused(V(static_cast<T>(0.6762)), w, V(static_cast<T>(0.4235))), w, V(static_cast<T>(1.0023)));
  return fused(minus_e, V(static_cast<T>(0.693147)), q * w);
}

/// The most by which rough noise is off. It changes no result, only how often the true noise is needed.
constexpr double rough_error = 0.004;

/// An entry whose rough score is below this cannot beat the one with the given score.
template <class V>
HWY_ATTR inline V least_rival(V score) {
  using T = Lane<V>;
  return score - fused(absolute(score), V(4 * Format<T>::epsilon), V(static_cast<T>(2 * rough_error)));
}

/// Noise that is good enough to tell most leaders, at half the cost.
template <Real T>
KYBOS_KERNEL void make_roughly(const HostNoise<T>& source, i64 first, int count, T* out) {
  using P = Pack<T, 64 / vector_bytes>;
  source.write_uniforms(first, count, out);
  for (int j = 0; j < count; j += P::size) {
    const P u = P::load(out + j);
    rough_minus_log(rough_minus_log(u)).store(out + j);
    if constexpr (std::is_same_v<T, float>) {  // a refined draw is not a function of its u
      if (HWY_UNLIKELY(any(absolute(u - P(0.5F)) > P(0.5F - 0x1p-16F))))
        source.write(first + j, smaller(count - j, int{P::size}), out + j);
    }
  }
}
