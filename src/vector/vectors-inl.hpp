// The kernels of distribution/detail/formulas/vectors.hpp.

template <class T, bool Linear>
KYBOS_KERNEL void transform(const PieceRecipe<T, Linear>& given, BitWindow window, int count, void* out,
                            Retries& /*retries*/) {
  constexpr int K = pack_vectors<double>(2);
  using V = Pack<double, K>;
  static_assert(V::size <= PieceRecipe<T, Linear>::overshoot);
  const PieceRecipe<T, Linear> recipe = given;
  FieldReader<u64, 53, K> reader(window);
  for_each_group<T, V::size>(count, out, [&](T* to, int first) HWY_ATTR {
    DensityPiece<Linear, V> piece{};
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) {
      Words<const Knot*, lanes<double>> knots;
      KYBOS_UNROLL
      for (int lane = 0; lane < lanes<double>; ++lane)
        knots[lane] = recipe.knots + recipe.pieces[first + i * lanes<double> + lane];
      const auto left = load_columns<double>([&](int lane) { return &knots[lane][0].draws; });
      const auto right = load_columns<double>([&](int lane) { return &knots[lane][1].draws; });
      piece.first.v[i] = left[0];
      piece.low.v[i] = left[1];
      piece.last.v[i] = right[0];
      piece.high.v[i] = right[1];
      if constexpr (Linear)
        piece.tilt.v[i] = load_columns<double>([&](int lane) { return &knots[lane]->tilt; })[0];
    }
    piece.template point<T>(to_real(reader.next())).store(to);
  });
}

/// NormalVector::correlate, for draws that fit in a vector. Each vector holds as many as it can.
template <class T>
class ShortRows {
 public:
  explicit ShortRows(const NormalVectorRecipe<T>& recipe) : n_(recipe.dimension), step_(lanes<T> / n_ * n_) {
    for (int lane = 0; lane < lanes<T>; ++lane) {
      const int i = lane % n_;
      mean_[lane] = recipe.mean[i];
      for (int j = 0; j < n_; ++j) {
        columns_[j][lane] = recipe.factor[j * n_ + i];
        sources_[j][lane] = static_cast<Index>(lane < step_ ? lane - i + j : 0);
      }
    }
  }

  /// It may load up to 4 vectors past the end of z.
  HWY_ATTR void operator()(const T* z, int count, T* out) const {
    constexpr int K = 4;
    const Tag<T> d;
    const int n = n_;
    const int step = step_;
    for (int first = 0; first < count; first += K * step) {
      Pack<T, K> normals;
      Pack<T, K> sum;
      KYBOS_UNROLL
      for (int i = 0; i < K; ++i) {
        normals.v[i] = hn::LoadU(d, z + first + i * step);
        sum.v[i] = hn::Load(d, mean_.data());
      }
      for (int j = n - 1; j >= 0; --j) {
        const auto sources = hn::SetTableIndices(d, sources_[j].data());
        const auto column = hn::Load(d, columns_[j].data());
        KYBOS_UNROLL
        for (int i = 0; i < K; ++i)
          sum.v[i] = hn::MulAdd(column, hn::TableLookupLanes(normals.v[i], sources), sum.v[i]);
      }
      KYBOS_UNROLL
      for (int i = 0; i < K; ++i) {
        const int at = first + i * step;
        if (HWY_LIKELY(at + lanes<T> <= count)) {
          hn::StoreU(sum.v[i], d, out + at);
        } else if (at < count) {
          hn::StoreN(sum.v[i], d, out + at, static_cast<std::size_t>(count - at));
        }
      }
    }
  }

 private:
  using Index = std::make_signed_t<Unsigned<T>>;

  alignas(vector_bytes) Words<Words<T, lanes<T>>, lanes<T>> columns_;
  Words<Words<Index, lanes<T>>, lanes<T>> sources_;
  Words<T, lanes<T>> mean_;
  int n_, step_;
};

/// The same for W vectors of components from `first` on, of K longer draws. Their normals are `pitch` apart.
template <int K, int W, class T>
HWY_ATTR inline void correlate_tile(const NormalVectorRecipe<T>& recipe, int first, const T* z, i64 pitch,
                                    T* out) {
  using P = Pack<T, W>;
  const i64 n = recipe.dimension;
  Words<P, K> sums;
  KYBOS_UNROLL
  for (P& sum : sums) sum = P::load(recipe.mean + first);
  for (int j = first + P::size - 1; j >= 0; --j) {
    const P column = P::load(recipe.factor + j * n + first);
    if constexpr (W > 1) {  // the columns are pages apart
      for (int at = 0; at < P::size; at += 64 / int{sizeof(T)})
        __builtin_prefetch(recipe.factor + larger(j - 12, 0) * n + first + at);
    }
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) sums[i] = fused(column, P(z[i * pitch + j]), sums[i]);
  }
  KYBOS_UNROLL
  for (int i = 0; i < K; ++i) sums[i].store(out + i * n + first);
}

template <int K, class T>
KYBOS_KERNEL void correlate_long_rows(const NormalVectorRecipe<T>& recipe, const T* z, T* out) {
  for (int last = recipe.dimension; last > 0; last -= lanes<T>)
    correlate_tile<K, 1>(recipe, larger(last - lanes<T>, 0), z, recipe.dimension, out);
}

/// A strip of the factor serves all the rows while it is in the cache. The strips go from the last components
/// to the first, which no earlier component needs.
template <class T>
KYBOS_KERNEL void transform(const CorrelatingRecipe<T>& given, BitWindow /*window*/, int rows, void* memory,
                            Retries& /*retries*/) {
  constexpr int K = vector_bytes == 32 ? 4 : 8;
  constexpr int W = 2;
  constexpr int strip = W * lanes<T>;
  const NormalVectorRecipe<T> recipe = given;
  const i64 n = recipe.dimension;
  T* const out = static_cast<T*>(memory);
  // The strip that is left over at the start overlaps the next, so it works from a copy.
  T leading[CorrelatingRecipe<T>::most_rows][unsigned{strip}];
  for (int i = 0; i < rows; ++i) std::memcpy(leading[i], out + i * n, sizeof leading[i]);
  for (int last = recipe.dimension; last > 0; last -= strip) {
    const int first = larger(last - strip, 0);
    const T* const z = first > 0 ? out : leading[0];
    const i64 pitch = first > 0 ? n : strip;
    int i = 0;
    for (; i + K <= rows; i += K) correlate_tile<K, W>(recipe, first, z + i * pitch, pitch, out + i * n);
    for (; i < rows; ++i) correlate_tile<1, W>(recipe, first, z + i * pitch, pitch, out + i * n);
  }
}

/// Writes standard normals, and lists those that need private bits, counted from `first`.
template <class T>
HWY_NOINLINE HWY_ATTR void standard_normals(BitWindow window, int first, int count, T* out,
                                            Retries& retries) {
  constexpr int bits = NormalRecipe<T>::field_bits;
  Retries far;  // NOLINT(*-member-init)
  transform(NormalRecipe<T>{0, 1}, {window.base, window.left - i64{first} * bits}, count, out, far);
  if (far.count > Retries::capacity) retries.count = far.count;
  for (int r = 0; r < smaller(far.count, Retries::capacity); ++r) {
    const int i = first + far.indices[r];
    const auto k = static_cast<Unsigned<T>>(BitWindow{window.base, window.left - i64{i} * bits}.take(bits));
    if (sizeof(T) == 4 && normal_cell(k).row >= NormalTable<T>::rows) {
      retries.indices[retries.count++ % Retries::capacity] = static_cast<std::uint16_t>(i);
    } else {
      out[i - first] = detail::inverse_normal(k);
    }
  }
}

template <class T>
HWY_ATTR void transform(const NormalVectorRecipe<T>& given, BitWindow window, int count, void* memory,
                        Retries& retries) {
  constexpr int together = 8;
  const NormalVectorRecipe<T> recipe = given;
  const int n = recipe.dimension;
  T* const out = static_cast<T*>(memory);
  alignas(vector_bytes) T z[unsigned{NormalVectorRecipe<T>::most + 4 * lanes<T>}];
  if (n <= lanes<T>) {
    const ShortRows<T> correlate(recipe);
    const int batch = n * (n <= 4 ? 256 : 128);
    for (int first = 0; first < count; first += batch) {
      const int length = smaller(count - first, batch);
      standard_normals(window, first, length, z, retries);
      Pack<T, 4>(0).store(z + length);
      correlate(z, length, out + first);
    }
    return;
  }
  const int batch = n * smaller(NormalVectorRecipe<T>::most / n, 4 * together);
  for (int first = 0; first < count; first += batch) {
    const int length = smaller(count - first, batch);
    standard_normals(window, first, length, z, retries);
    // The last group overlaps the one before, which costs less than a smaller group would.
    const int group = length >= together * n ? together * n : length >= 2 * n ? 2 * n : n;
    for (int i = 0; i < length; i += group) {
      const int at = smaller(i, length - group);
      (group == n       ? correlate_long_rows<1, T>
       : group == 2 * n ? correlate_long_rows<2, T>
                        : correlate_long_rows<together, T>)(recipe, z + at, out + first + at);
    }
  }
}
