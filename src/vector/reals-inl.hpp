// The kernels for uniforms, normals and exponentials.

/// Notes the lanes where a > b, as signed integers. The packs' first lane is value `first` of `count`.
template <class U, int K>
HWY_ATTR inline void note_retries(const Pack<U, K>& a, const Pack<U, K>& b, int first, int count,
                                  Retries& retries) {
  using Signed = std::make_signed_t<U>;
  const auto marked = [&](int i)
                          HWY_ATTR { return hn::Gt(bit_cast<Signed>(a).v[i], bit_cast<Signed>(b).v[i]); };
  auto any = marked(0);
  KYBOS_UNROLL
  for (int i = 1; i < K; ++i) any = hn::Or(any, marked(i));
  if (HWY_LIKELY(hn::AllFalse(Tag<Signed>(), any))) return;

  u64 marks = 0;
  KYBOS_UNROLL
  for (int i = 0; i < K; ++i) {
    u64 bits = 0;
    hn::StoreMaskBits(Tag<Signed>(), marked(i), reinterpret_cast<std::uint8_t*>(&bits));
    marks |= bits << (i * lanes<U>);
  }
  for (marks &= low_mask(smaller(count - first, 64)); marks != 0; marks &= marks - 1) {
    retries.indices[retries.count++ % Retries::capacity] =
        static_cast<std::uint16_t>(first + __builtin_ctzll(marks));
  }
}

/// How many vectors go together, where `wanted` would hide the latency: at least 8 lanes, and at most the
/// registers allow.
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
    using Fields = typename Reader::Fields;
    const Fields k = reader.next();
    if constexpr (std::is_same_v<Recipe, FlooredRecipe<T>>) {
      const auto attempt = recipe.attempt(k);
      attempt.value.store(to);
      note_retries(Fields(0), as_bits(attempt.margin), i, count, retries);
    } else {
      recipe(k).store(to);
    }
    if constexpr (std::is_same_v<Recipe, ExponentialRecipe<float>>) {
      note_retries(k, Fields(Recipe::first_refined - 1), i, count, retries);
    }
  });
}

/// The normal table's coefficients for each lane, from the rows that two vectors hold.
template <class T, int K>
struct RowsInRegisters {
  static constexpr int reach = smaller(2 * lanes<T>, NormalTable<T>::rows);
  using Columns = Words<Words<T, 2 * lanes<T>>, 2 * NormalTable<T>::degree + 1>;

  static const Columns& columns() {
    alignas(vector_bytes) static const Columns table = [] {
      Columns transposed{};
      for (int row = 0; row < reach; ++row) {
        for (int j = 0; j < Columns::size(); ++j) transposed[j][row] = NormalTable<T>::data()[row][j];
      }
      return transposed;
    }();
    return table;
  }

  const Columns& table;
  Pack<Unsigned<T>, K> rows;

  // The permutes ignore an index's high bits, which IndicesFromVec would want cleared.
  HWY_ATTR static auto indices(Vector<Unsigned<T>> row) {
    return decltype(hn::IndicesFromVec(Tag<T>(), row)){row.raw};
  }

  HWY_ATTR Pack<T, K> operator[](int j) const {
    using P = Pack<T, K>;
    const Tag<T> d;
    const auto lower = hn::Load(d, table[j].data());
    const auto upper = hn::Load(d, table[j].data() + lanes<T>);
    KYBOS_EACH_VECTOR(P, hn::TwoTablesLookupLanes(d, lower, upper, indices(rows.v[i])));
  }
};

/// The same from any row, by loading each lane's and transposing.
template <class T>
HWY_ATTR inline auto rows_from_memory(const Unsigned<T>* offsets) {
  using Row = typename NormalTable<T>::Row;
  constexpr int n = 16 / sizeof(T);
  const auto* table = reinterpret_cast<const char*>(NormalTable<T>::data());
  Words<const T*, lanes<T>> rows;
  KYBOS_UNROLL
  for (int lane = 0; lane < lanes<T>; ++lane) rows[lane] = reinterpret_cast<const T*>(table + offsets[lane]);
  Words<Pack<T, 1>, Row::size()> coefficients;
  constexpr int terms = Row::size();
  KYBOS_UNROLL
  for (int j = terms - n; j >= 0; j -= n) {
    const auto columns = load_columns<T>([&](int lane) { return rows[lane] + j; });
    KYBOS_UNROLL
    for (int i = 0; i < n; ++i) coefficients[j + i].v[0] = columns[i];
  }
  return coefficients;
}

template <class T>
  requires(lanes<T> >= 8)
KYBOS_KERNEL void transform(const NormalRecipe<T>& given, BitWindow window, int count, void* out,
                            Retries& retries) {
  constexpr int K = pack_vectors<T>(4);
  using Rows = RowsInRegisters<T, K>;
  using Reader = FieldReader<Unsigned<T>, NormalRecipe<T>::field_bits, K>;
  const NormalRecipe<T> recipe = given;
  const auto& columns = Rows::columns();
  Reader reader(window);
  auto fields = reader.next();  // one group ahead, which takes their latency off a long chain
  for_each_group<T, Reader::Fields::size>(count, out, [&](T* to, int i) HWY_ATTR {
    const auto cell = normal_cell(fields);
    fields = reader.next();
    recipe.scale(inverse_normal(cell, Rows{columns, cell.row})).store(to);
    note_retries(cell.row, typename Reader::Fields(Rows::reach - 1), i, count, retries);
  });
}

/// Narrow vectors find the cells of a whole group first, so that the loads of the rows need not wait for
/// them.
template <class T>
  requires(lanes<T> < 8)
KYBOS_KERNEL void transform(const NormalRecipe<T>& given, BitWindow window, int count, void* out,
                            Retries& retries) {
  using U = Unsigned<T>;
  using Reader = FieldReader<U, NormalRecipe<T>::field_bits, 8 / lanes<T>>;
  using Bits = typename Reader::Fields;
  constexpr int group = 32;
  [[maybe_unused]] constexpr U rows = NormalTable<T>::rows;
  const NormalRecipe<T> recipe = given;
  Reader reader(window);
  for_each_group<T, group>(count, out, [&](T* to, int first) HWY_ATTR {
    alignas(vector_bytes) T v[group];
    alignas(vector_bytes) T offset[group];
    alignas(vector_bytes) U row_bytes[group];
    for (int i = 0; i < group; i += Bits::size) {
      const auto cell = normal_cell(reader.next());
      cell.v.store(v + i);
      cell.offset.store(offset + i);
      Pack<u32, 8 / lanes<T>> row = bit_cast<u32>(cell.row);
      if constexpr (sizeof(T) == 4) {
        if (first + i < count) note_retries(cell.row, Bits(rows - 1), first + i, count, retries);
        for (auto& vector : row.v) vector = hn::Min(vector, hn::Set(Tag<u32>(), rows - 1));
      }
      bit_cast<U>(row * decltype(row)(sizeof(typename NormalTable<T>::Row))).store(row_bytes + i);
    }
    for (int i = 0; i < group; i += lanes<T>) {
      const NormalCell<Pack<U, 1>> cell{Pack<T, 1>::load(v + i), Pack<T, 1>::load(offset + i), {}};
      recipe.scale(inverse_normal(cell, rows_from_memory<T>(row_bytes + i))).store(to + i);
    }
  });
}
