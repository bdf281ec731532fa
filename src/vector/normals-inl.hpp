// The kernels for normals.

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

/// How many vectors of fields write_normals reads at a time.
template <class T>
constexpr int normal_vectors = lanes<T> >= 8 ? pack_vectors<T>(4) : 8 / lanes<T>;

template <class Recipe, class Reader, class T = typename Recipe::Result>
  requires(lanes<T> >= 8)
HWY_ATTR inline void write_normals(const Recipe recipe, Reader reader, int count, void* out,
                                   Retries& retries) {
  using Rows = RowsInRegisters<T, normal_vectors<T>>;
  const auto& columns = Rows::columns();
  auto fields = reader.next();  // one group ahead, which takes their latency off a long chain
  for_each_group<T, Reader::Fields::size>(count, out, [&](T* to, int i) HWY_ATTR {
    const auto cell = normal_cell(fields);
    fields = reader.next();
    recipe.scale(inverse_normal(cell, Rows{columns, cell.row})).store(to);
    note_retries(exceeds(cell.row, typename Reader::Fields(Rows::reach - 1)), i, count, retries);
  });
}

/// Narrow vectors find the cells of a whole group first, so that the loads of the rows need not wait for
/// them.
template <class Recipe, class Reader, class T = typename Recipe::Result>
  requires(lanes<T> < 8)
HWY_ATTR inline void write_normals(const Recipe recipe, Reader reader, int count, void* out,
                                   Retries& retries) {
  using U = Unsigned<T>;
  using Bits = typename Reader::Fields;
  constexpr int group = 32;
  [[maybe_unused]] constexpr U rows = NormalTable<T>::rows;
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
        if (first + i < count) note_retries(exceeds(cell.row, Bits(rows - 1)), first + i, count, retries);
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

template <class T>
KYBOS_KERNEL void transform(const NormalRecipe<T>& recipe, BitWindow window, int count, void* out,
                            Retries& retries) {
  write_normals(recipe, FieldReader<Unsigned<T>, Format<T>::fraction_bits, normal_vectors<T>>(window), count,
                out, retries);
}

template <class T>
struct StandardNormals {
  using Result = T;

  template <class V>
  HWY_ATTR static V scale(const V& standard) {
    return standard;
  }
};

/// A longer function of a normal gets a loop of its own, since the normal needs all the registers.
template <OfNormal Recipe>
KYBOS_KERNEL void transform(const Recipe& given, BitWindow window, int count, void* out, Retries& retries) {
  using T = typename Recipe::Result;
  using P = Pack<T, pack_vectors<T>(4)>;
  constexpr int batch = 512;
  const Recipe recipe = given;
  alignas(vector_bytes) T normals[batch];
  for (int first = 0; first < count; first += batch, window.left -= batch * Recipe::field_bits) {
    const int n = smaller(count - first, batch);
    Retries some;  // NOLINT(*-member-init)
    write_normals(StandardNormals<T>{},
                  FieldReader<Unsigned<T>, Recipe::field_bits, normal_vectors<T>>(window),
                  (n + P::size - 1) / P::size * P::size, normals, some);
    for_each_group<T, P::size>(n, static_cast<T*>(out) + first,
                               [&](T* to, int i) HWY_ATTR { recipe.scale(P::load(normals + i)).store(to); });
    for (int r = 0; r < smaller(some.count, Retries::capacity); ++r) {
      if (some.indices[r] < n)
        retries.indices[retries.count++ % Retries::capacity] =
            static_cast<std::uint16_t>(first + some.indices[r]);
    }
    if (some.count > Retries::capacity) retries.count += Retries::capacity;
  }
}

/// The lane operation of math/inverse_normal.hpp.
template <int K>
HWY_ATTR inline Pack<double, K> inverse_normal(const NormalCell<Pack<u64, K>>& cell) {
  using Bits = Pack<u64, K>;
  const auto offsets = lanes_of(multiply_halves(cell.row, Bits(sizeof(NormalTable<double>::Row))));
  const auto one = [&](int i) HWY_ATTR {
    NormalCell<Pack<u64, 1>> part{};
    part.v.v[0] = cell.v.v[i];
    part.offset.v[0] = cell.offset.v[i];
    return inverse_normal(part, rows_from_memory<double>(offsets.data() + i * lanes<double>)).v[0];
  };
  using Result = Pack<double, K>;
  KYBOS_EACH_VECTOR(Result, one(i));
}
