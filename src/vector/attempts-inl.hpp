// The kernels for formulas of several fields. Cutting the fields and making normals of them are kernels of
// their own, which all formulas share.

/// Calls write(i, high, low) with two fields of each attempt, of 52 and LowBits bits. Each lane loads the 16
/// bytes that hold its own. The fields come with other bits above them.
template <int LowBits, class Write>
HWY_ATTR inline void cut_pairs(BitWindow window, int stride, int count, const Write& write) {
  constexpr int group = 8;  // so many attempts take whole bytes
  using P = Pack<u64, 1>;
  Words<i64, group> offsets;
  Words<u64, group> shifts;
  for (int lane = 0; lane < group; ++lane) {
    const i64 end = window.left - lane * stride - attempt_field_bits - LowBits;
    offsets[lane] = end >> 3;
    shifts[lane] = static_cast<u64>(end & 7);
  }
  const auto* bytes = reinterpret_cast<const unsigned char*>(window.base);
  for (int i = 0; i < count; i += group, bytes -= stride) {
    KYBOS_UNROLL
    for (int at = 0; at < group; at += P::size) {
      const auto limbs = load_columns<u64>(
          [&](int lane) { return reinterpret_cast<const u64*>(bytes + offsets[at + lane]); });
      const P shift = P::load(shifts.data() + at);
      P low;
      P high;
      low.v[0] = hn::Shr(limbs[0], shift.v[0]);
      high.v[0] = hn::Or(hn::Shr(limbs[0], (shift + P(LowBits)).v[0]),
                         hn::Shl(limbs[1], (P(64 - LowBits) - shift).v[0]));
      write(i + at, high, low);
    }
  }
}

KYBOS_KERNEL void cut_screened(BitWindow window, int stride, int fields, int count, Columns& columns) {
  using P = Pack<u64, 1>;
  if (stride == 64) {
    with_limb_reader(window, [&](auto reader) HWY_ATTR {
      for (int i = 0; i < count; i += P::size) {
        P word;
        word.v[0] = hn::Reverse(Tag<u64>(), reader.next());
        for (int j = 0; j < 2; ++j) screened_field(word, j, P(unscreened_mask)).store(columns.fields[j] + i);
      }
    });
    return;
  }
  for (int j = 0; j < fields; j += 2, window.left -= 64) {
    cut_pairs<screened_bits>(window, stride, count, [&](int i, const P& high, const P& low) HWY_ATTR {
      (high & P(low_mask(attempt_field_bits))).store(columns.fields[j] + i);
      screened_field(low, 1, P(unscreened_mask)).store(columns.fields[j + 1] + i);
    });
  }
}

KYBOS_KERNEL void cut_columns(BitWindow window, int stride, int fields, int count, Columns& columns) {
  if (stride == attempt_field_bits) {
    using Reader = FieldReader<u64, attempt_field_bits, 8 / lanes<u64>>;
    Reader reader(window);
    for (int i = 0; i < count; i += Reader::Fields::size) reader.next().store(columns.fields[0] + i);
    return;
  }
  if (stride == 2 * attempt_field_bits) {
    constexpr int half = 8 / lanes<u64>;
    FieldReader<u64, attempt_field_bits, 2 * half> reader(window);
    const Tag<u64> d;
    for (int i = 0; i < count; i += 8) {
      const auto both = reader.next();
      KYBOS_UNROLL
      for (int j = 0; j < half; ++j) {
        hn::StoreU(hn::ConcatEven(d, both.v[2 * j + 1], both.v[2 * j]), d,
                   columns.fields[0] + i + j * lanes<u64>);
        hn::StoreU(hn::ConcatOdd(d, both.v[2 * j + 1], both.v[2 * j]), d,
                   columns.fields[1] + i + j * lanes<u64>);
      }
    }
    return;
  }
  using P = Pack<u64, 1>;
  for (int j = 0; j < fields; j += 2, window.left -= 2 * attempt_field_bits) {
    cut_pairs<attempt_field_bits>(window, stride, count, [&](int i, const P& high, const P& low) HWY_ATTR {
      (high & P(low_mask(attempt_field_bits))).store(columns.fields[j] + i);
      (low & P(low_mask(attempt_field_bits))).store(columns.fields[j + 1] + i);
    });
  }
}

template <int K>
struct ColumnReader {
  using Fields = Pack<u64, K>;
  const u64* column;

  HWY_ATTR Fields next() { return Fields::load(std::exchange(column, column + Fields::size)); }
};

/// The counts loop until their slowest lane is done, which costs less for each lane if there are many.
template <class Formula>
using AttemptLanes =
    Pack<double, OneOf<Formula, CountFormula, NegativeBinomialFormula> ? 4 : larger(2, 8 / lanes<double>)>;

KYBOS_KERNEL void prepare_columns(Columns& columns, int fields, unsigned normals, int count) {
  // Lanes past the count get the median, which takes no rare path.
  if (count % 32 != 0) {
    for (int j = 0; j < fields; ++j)
      Pack<u64, 32 / lanes<u64>>(u64{1} << 51).store(columns.fields[j] + count);
  }
  const int padded = (count + 31) / 32 * 32;
  for (int j = 0; normals >> j != 0; j += 2) {
    if ((normals >> j & 1) == 0) continue;
    Retries far;  // NOLINT(*-member-init)
    double* out = columns.normals[j / 2];
    write_normals(StandardNormals<double>{}, ColumnReader<normal_vectors<double>>{columns.fields[j]}, padded,
                  out, far);
    for (int r = 0; r < far.count; ++r)
      out[far.indices[r]] = detail::inverse_normal(columns.fields[j][far.indices[r]]);
  }
}

template <class Lanes>
struct VectorInputs {
  using V = Lanes;
  using Bits = decltype(as_bits(V()));
  const Columns& columns;
  int first;
  bool screening;

  HWY_ATTR GridLevel<Bits> level(int j) const { return {Bits::load(columns.fields[j] + first)}; }
  HWY_ATTR V normal(int j) const { return V::load(columns.normals[j / 2] + first); }
};

/// These write whole groups.
template <class T, int K>
HWY_ATTR inline void store_values(const Pack<T, K>& values, void* out, int first) {
  values.store(static_cast<T*>(out) + first);
}

template <int K, int N>
HWY_ATTR inline void store_values(const Words<Pack<double, K>, N>& parts, void* out, int first) {
  KYBOS_UNROLL
  for (int i = 0; i < K; ++i) {
    double* to = static_cast<double*>(out) + (first + i * lanes<double>)*N;
    if constexpr (N == 2) {
      hn::StoreInterleaved2(parts[0].v[i], parts[1].v[i], Tag<double>(), to);
    } else {
      hn::StoreInterleaved3(parts[0].v[i], parts[1].v[i], parts[2].v[i], Tag<double>(), to);
    }
  }
}

template <class Formula>
HWY_ATTR inline Rejections attempt_each(const Formula& formula, const Columns& columns, bool screening,
                                        int count, void* out) {
  using Lanes = AttemptLanes<Formula>;
  Rejections rejected{};
  for (int word = 0; 64 * word < count; ++word) {
    const int first = 64 * word;
    const int n = smaller(count - first, 64);
    u64 accepted = 0;
    for (int i = 0; i < n; i += Lanes::size) {
      const auto outcome = formula(VectorInputs<Lanes>{columns, first + i, screening});
      if constexpr (MayBeRejected<decltype(outcome)>) {
        store_values(outcome.value, out, first + i);
        accepted |= outcome.accepted.bits() << i;
      } else {
        store_values(outcome, out, first + i);
        accepted = ~u64{0};
      }
    }
    rejected[word] = ~accepted & low_mask(n);
  }
  return rejected;
}

template <class Formula>
KYBOS_KERNEL Rejections attempt_all(const Formula& given, const Columns& columns, int count, void* out) {
  static_assert(Formula::most_fields <= Columns::most_fields);
  const Formula formula = given;
  if constexpr (requires { formula.is_screened(); }) {
    // A loop of its own, without the formula's other ways.
    if (columns.screening && formula.is_screened()) return attempt_each(formula, columns, true, count, out);
  }
  return attempt_each(formula, columns, false, count, out);
}

template <class... Formula>
void install(AttemptKernel<List<Formula...>>& slots) {
  ((static_cast<AttemptKernel<Formula>&>(slots).run = attempt_all<Formula>), ...);
}

KYBOS_KERNEL void narrow(const double* values, int count, float* out) {
  using P = Pack<double, 8 / lanes<double>>;
  for_each_group<float, P::size>(count, out,
                                 [&](float* to, int i) HWY_ATTR { P::load(values + i).store(to); });
}
