// The keys of a weighted sample without replacement, after Efraimidis and Spirakis: element i finishes a race
// at time E / w, for its own exponential E.
#pragma once

#include <kybos/sampling/detail/kernels.hpp>
#include <kybos/sampling/detail/stream_keys.hpp>
#include <kybos/sampling/detail/weight_sums.hpp>

namespace kybos::detail {

/// A key has the order of its time. For weights it is the time's 52 bits of fraction under a 12-bit exponent,
/// which no ratio of doubles outgrows. For log-weights it is log(E) - log(w), rounded, above what the
/// rounding took.
template <class G, class W>
struct RaceKeys {
  using Key = Wide<W::logarithmic ? 2 : 1>;
  static constexpr int bits = Format<double>::fraction_bits;
  static constexpr bool weighted = true;

  G rng;
  W weights;

  /// Those of weight 0 have a key above this.
  KYBOS_INLINE static Key last_key() { return Key() - Key(2); }

  KYBOS_INLINE Key key(i64 i, u64 field, FirstBad<double>& bad) const {
    const double value = weights[i];
    if (!W::is_valid(value)) bad.join({i, value});
    return W::is_valid(value) && value > W::nothing ? time(value, field) : last_key() + Key(1);
  }

  Traffic traffic(i64 first, i64 count) const {
    if (!weights.elements.shape.is_contiguous()) return {};
    // NOLINTNEXTLINE(*-const-cast): it is only prefetched
    return {const_cast<typename W::Item*>(weights.elements.data + first),
            count * i64{sizeof(typename W::Item)}};
  }

  void mark(const SamplingKernels& kernels, BitWindow fields, i64 first, int count, const Key& limit,
            Retries& marked) const {
    alignas(64) double converted[chunk_bits / bits];
    const double* values = weights.doubles(first, count, converted);
    (W::logarithmic ? kernels.logs_within : kernels.ratios_within)(fields, count, values, bound(limit),
                                                                   marked);
  }

  /// A time that is no earlier than a key's, for a rough test.
  KYBOS_INLINE static double bound(const Key& limit) {
    const u64 key = limit.limbs[W::logarithmic ? 1 : 0];
    if constexpr (W::logarithmic) {
      return limit == last_key() ? F::max : as_real(key ^ (spread_sign(~key) | sign));
    } else {
      constexpr u64 zero = u64{extra_bias} << bits;
      constexpr u64 margin = 1024;
      return as_real(clamp(key, zero + F::fraction_mask, zero + as_bits(F::infinity) - margin) - zero +
                     margin);
    }
  }

  /// The rough test, from E >= u. It leaves invalid weights to `key`.
  KYBOS_INLINE static bool is_surely_beyond(u64 field, double value, double time) {
    const double u = open_unit(field);
    return W::is_valid(value) && (W::logarithmic ? log(u) - 0x1p-30 - value > time : u > value * time);
  }

 private:
  using F = Format<double>;
  static constexpr int extra_bias = 1024;
  static constexpr u64 sign = u64{1} << 63;

  KYBOS_INLINE static u64 in_order(double x) { return as_bits(x) ^ (spread_sign(as_bits(x)) | sign); }

  KYBOS_INLINE static Key time(double value, u64 field) {
    return with_fma(
        [](double w, u64 k) {
          const double e = ExponentialRecipe<double>{1}(k);
          if constexpr (W::logarithmic) {
            const HighLow<double> sum = two_sum(settled(log(e)), -settled(w));
            return Key(u128{in_order(settled(sum.high))} << 64 | in_order(settled(sum.low)));
          } else {
            const Normalised parts = normalised(w);
            return Key(as_bits(e / parts.mantissa) + (static_cast<u64>(extra_bias - parts.exponent) << bits));
          }
        },
        value, field);
  }
};

/// The same members for a plain permutation's keys.
template <class G>
struct PlainKeys : StreamKeys<G> {
  using Key = Wide<1>;
  static constexpr int bits = 64;
  static constexpr bool weighted = false;

  KYBOS_INLINE static Key last_key() { return Key(~u64{0}); }
  KYBOS_INLINE static Key key(i64 /*i*/, u64 field, FirstBad<double>& /*bad*/) { return Key(field); }
  static Traffic traffic(i64 /*first*/, i64 /*count*/) { return {}; }

  static void mark(const SamplingKernels& kernels, BitWindow fields, i64 /*first*/, int count,
                   const Key& limit, Retries& marked) {
    kernels.keys_within(fields, count, limit.limbs[0], marked);
  }
};

}  // namespace kybos::detail
