// The kernels for uniforms, normals and exponentials.

/// Notes the lanes whose value is `least` or more. The pack's first lane is value `first` of `count`.
template <class U, int K>
HWY_ATTR inline void note_retries(const Pack<U, K>& values, U least, int first, int count, Retries& retries) {
  using Signed = std::make_signed_t<U>;
  const Pack<Signed, K> all = bit_cast<Signed>(values);
  const auto limit = hn::Set(Tag<Signed>(), static_cast<Signed>(least - 1));
  auto any = hn::Gt(all.v[0], limit);
  KYBOS_UNROLL
  for (int i = 1; i < K; ++i) any = hn::Or(any, hn::Gt(all.v[i], limit));
  if (HWY_LIKELY(hn::AllFalse(Tag<Signed>(), any))) return;

  u64 marks = 0;
  KYBOS_UNROLL
  for (int i = 0; i < K; ++i) {
    u64 bits = 0;
    hn::StoreMaskBits(Tag<Signed>(), hn::Gt(all.v[i], limit), reinterpret_cast<std::uint8_t*>(&bits));
    marks |= bits << (i * lanes<U>);
  }
  for (marks &= low_mask(smaller(count - first, 64)); marks != 0; marks &= marks - 1) {
    retries.indices[retries.count++ % Retries::capacity] = static_cast<std::uint16_t>(first + __builtin_ctzll(marks));
  }
}

/// How many vectors go together, where `wanted` would hide the latency: at least 8 lanes, and at most the registers allow.
template <class T>
constexpr int pack_vectors(int wanted) {
  return larger(vector_bytes == 32 ? wanted / 2 : wanted, 8 / lanes<T>);
}

template <class Recipe>
  requires requires { Recipe::field_bits; }
KYBOS_KERNEL void transform(const Recipe& given, BitWindow window, int count, void* out, Retries& retries) {
  using T = typename Recipe::Result;
  using Reader = FieldReader<Unsigned<T>, Recipe::field_bits, pack_vectors<T>(4)>;
  const Recipe recipe = given;
  Reader reader(window);
  for_each_group<T, Reader::Fields::size>(count, out, [&](T* to, int i) HWY_ATTR {
    const auto k = reader.next();
    recipe(k).store(to);
    if constexpr (std::is_same_v<Recipe, ExponentialRecipe<float>>) note_retries(k, Recipe::first_refined, i, count, retries);
  });
}

/// The normal table's coefficients for each lane, from the rows that two vectors hold.
template <class T, int K>
struct RowsInRegisters {
  static constexpr int reach = smaller(2 * lanes<T>, NormalTable<T>::rows);
  using Columns = Words<Words<T, 2 * lanes<T>>, NormalTable<T>::terms>;

  static const Columns& columns() {
    alignas(vector_bytes) static const Columns table = [] {
      Columns transposed{};
      for (int row = 0; row < reach; ++row) {
        for (int j = 0; j < NormalTable<T>::terms; ++j) transposed[j][row] = NormalTable<T>::data()[row][j];
      }
      return transposed;
    }();
    return table;
  }

  const Columns& table;
  Pack<Unsigned<T>, K> rows;

  HWY_ATTR Pack<T, K> operator[](int j) const {
    using P = Pack<T, K>;
    const Tag<T> d;
    const auto lower = hn::Load(d, table[j].data());
    const auto upper = hn::Load(d, table[j].data() + lanes<T>);
    KYBOS_EACH_VECTOR(P, hn::TwoTablesLookupLanes(d, lower, upper, hn::IndicesFromVec(d, rows.v[i])));
  }
};

/// The same from any row, by loading each lane's and transposing.
template <class T, int K>
struct RowsInMemory {
  static constexpr int reach = NormalTable<T>::rows;
  using Row = typename NormalTable<T>::Row;
  using Bits = Pack<Unsigned<T>, K>;

  Unsigned<T> offsets[Bits::size];

  HWY_ATTR explicit RowsInMemory(const Bits& rows) {
    const Tag<Unsigned<T>> d;
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) {
      const auto known = sizeof(T) == 4 ? hn::Min(rows.v[i], hn::Set(d, reach - 1)) : rows.v[i];
      hn::StoreU(hn::ShiftLeft<log2_exact(sizeof(Row))>(known), d, offsets + i * lanes<T>);
    }
    asm("" : "+m"(offsets));  // loads are cheaper than the lane extractions that compilers would turn them into
  }

  HWY_ATTR Pack<T, K> operator[](int j) const {
    using P = Pack<T, K>;
    constexpr int n = 16 / sizeof(T);
    const auto* table = reinterpret_cast<const char*>(NormalTable<T>::data()->data() + j / n * n);
    KYBOS_EACH_VECTOR(P, load_columns<T>([&](int lane) { return reinterpret_cast<const T*>(table + offsets[i * lanes<T> + lane]); })[j % n]);
  }
};

template <class T>
KYBOS_KERNEL void transform(const NormalRecipe<T>& given, BitWindow window, int count, void* out, Retries& retries) {
  constexpr bool in_registers = vector_bytes == 64;
  constexpr int K = in_registers ? 4 : 8 / lanes<T>;
  using Rows = std::conditional_t<in_registers, RowsInRegisters<T, K>, RowsInMemory<T, K>>;
  using Reader = FieldReader<Unsigned<T>, NormalRecipe<T>::field_bits, K>;
  const NormalRecipe<T> recipe = given;
  const auto& columns = RowsInRegisters<T, K>::columns();
  Reader reader(window);
  for_each_group<T, Reader::Fields::size>(count, out, [&](T* to, int i) HWY_ATTR {
    const auto cell = normal_cell(reader.next());
    if constexpr (in_registers) {
      recipe.scale(inverse_normal(cell, Rows{columns, cell.row & typename Reader::Fields(2 * lanes<T> - 1)})).store(to);
    } else {
      recipe.scale(inverse_normal(cell, Rows(cell.row))).store(to);
    }
    if constexpr (in_registers || sizeof(T) == 4) note_retries(cell.row, Unsigned<T>{Rows::reach}, i, count, retries);
  });
}
