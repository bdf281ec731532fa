// The kernels of distribution/detail/formulas/compositions.hpp. Each lane makes a whole draw.

template <Real T, int K>
HWY_ATTR inline Pack<double, K> rounded_to(const Pack<double, K>& value) {
  if constexpr (std::is_same_v<T, double>) {
    return value;
  } else {
    using P = Pack<double, K>;
    KYBOS_EACH_VECTOR(P,
                      hn::PromoteTo(Tag<double>(), hn::DemoteTo(hn::Rebind<T, Tag<double>>(), value.v[i])));
  }
}

template <int K>
KYBOS_KERNEL inline Pack<double, K> normal_of(const Pack<u64, K>& k) {
  const auto cell = normal_cell(k);
  if constexpr (lanes<double> >= 8) {
    using Rows = RowsInRegisters<double, K>;
    return patched(
        exceeds(cell.row, Pack<u64, K>(Rows::reach - 1)),
        inverse_normal(cell, Rows{Rows::columns(), cell.row}),
        [](u64 field) HWY_ATTR { return detail::normal_of(field); }, k);
  } else {
    return inverse_normal(cell);
  }
}

/// Reads the fields of consecutive draws in step, a draw in each lane. The lanes to spare repeat the last.
template <int K>
class FieldsAcross {
 public:
  using Fields = Pack<u64, K>;

  HWY_ATTR FieldsAcross(BitWindow window, int draw_bits, int draws) {
    for (int odd = 0; odd < 2; ++odd) {
      for (int lane = 0; lane < Fields::size; ++lane) {
        const i64 low = window.left - smaller(lane, draws - 1) * draw_bits - (odd + 1) * attempt_field_bits;
        starts_[odd][lane] = reinterpret_cast<const std::uint8_t*>(window.base) + (low >> 3);
        shifts_[odd][lane] = static_cast<u64>(low & 7);
      }
    }
  }

  KYBOS_KERNEL Fields one() { return ending_at(taken_++)[1]; }
  KYBOS_KERNEL Words<Fields, 2> two() { return ending_at((taken_ += 2) - 1); }

 private:
  /// Fields last - 1 and last.
  HWY_ATTR Words<Fields, 2> ending_at(int last) const {
    constexpr int bits = attempt_field_bits;
    const auto& starts = starts_[last % 2];
    const int back = last / 2 * (2 * bits / 8);
    Fields low;
    Fields high;
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) {
      const auto limbs = load_columns<u64>(
          [&](int lane) { return reinterpret_cast<const u64*>(starts[i * lanes<u64> + lane] - back); });
      const auto shift = hn::LoadU(Tag<u64>(), shifts_[last % 2].data() + i * lanes<u64>);
      low.v[i] = hn::Shr(limbs[0], shift);
      high.v[i] = hn::Shl(limbs[1], hn::Sub(hn::Set(Tag<u64>(), 64 - bits), shift));
    }
    return {(high | shift_right<bits>(low)) & Fields(low_mask(bits)), low & Fields(low_mask(bits))};
  }

  // Two fields take whole bytes, so the even ones all lie alike, and the odd ones.
  Words<const std::uint8_t*, Fields::size> starts_[2];
  Words<u64, Fields::size> shifts_[2];
  int taken_ = 0;
};

/// Calls draw(next, x, first, draws) for each group of draws, and writes the components x as rows.
template <class P, class Formula, class Draw>
HWY_ATTR inline void write_compositions(const Formula& formula, BitWindow window, int count, void* memory,
                                        const Draw& draw) {
  using T = typename Formula::Result;
  const int n = formula.dimension;
  const int bits = formula.fields() * attempt_field_bits;
  P x[most_composed];
  for (int first = 0; first < count / n; first += P::size, window.skip(P::size * bits)) {
    const int draws = smaller(count / n - first, P::size);
    FieldsAcross<P::size / lanes<u64>> next(window, bits, draws);
    draw(next, +x, first, draws);
    T* const out = static_cast<T*>(memory) + first * n;
    for (int i = 0; i < n; ++i) {
      const auto values = lanes_of(x[i]);
      KYBOS_UNROLL
      for (int lane = 0; lane < draws; ++lane) out[lane * n + i] = static_cast<T>(values[lane]);
    }
  }
}

/// The draws that it lists, by their first components, are left for DirichletVector::resume.
template <class T>
KYBOS_KERNEL void transform(const DirichletFormula<T>& given, BitWindow window, int count, void* out,
                            Retries& retries) {
  using V = Pack<double, 2>;
  const DirichletFormula<T> formula = given;
  write_compositions<V>(formula, window, count, out, [&](auto& next, V* x, int first, int draws) HWY_ATTR {
    const auto failed = formula.start(next, x);
    formula.template normalise<V>(x, failed);
    for (u64 marks = failed.bits() & low_mask(draws); marks != 0; marks &= marks - 1) {
      retries.indices[retries.count++ % Retries::capacity] =
          static_cast<std::uint16_t>((first + __builtin_ctzll(marks)) * formula.dimension);
    }
  });
}

KYBOS_KERNEL inline void transform(const MultinomialFormula<>& given, BitWindow window, int count, void* out,
                                   Retries& /*retries*/) {
  using Counts = Pack<u64, 2>;
  const MultinomialFormula<> formula = given;
  write_compositions<Counts>(formula, window, count, out,
                             [&](auto& next, Counts* x, int /*first*/, int /*draws*/)
                                 HWY_ATTR { formula(next, x); });
}
