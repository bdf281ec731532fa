// The Gumbel calls' work on one piece of a row, with its columns in the lanes.

/// Joins the upper half of the lanes to the lower until one is left, which is the order of ScalarWorker's
/// sums.
template <bool Largest, class D>
HWY_ATTR inline hn::TFromD<D> folded(D /*d*/, hn::Vec<D> v) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return hn::GetLane(v);
  } else {
    const hn::Half<D> half;
    const auto lower = hn::LowerHalf(half, v);
    const auto upper = hn::UpperHalf(half, v);
    return folded<Largest>(half, Largest ? hn::Max(lower, upper) : hn::Add(lower, upper));
  }
}

template <bool Largest, class T, int K>
HWY_ATTR inline T folded(Pack<T, K> a) {
  KYBOS_UNROLL
  for (int half = K / 2; half > 0; half /= 2) {
    KYBOS_UNROLL
    for (int i = 0; i < half; ++i)
      a.v[i] = Largest ? hn::Max(a.v[i], a.v[i + half]) : hn::Add(a.v[i], a.v[i + half]);
  }
  return folded<Largest>(Tag<T>(), a.v[0]);
}

/// ScalarWorker's operations. A piece's values stay in a buffer of whole vectors, with zeros past their end.
/// If Narrow, the rows fit in one P, and the buffer can be registers. If Rough, so is the chunks' noise, and
/// it can only find leaders.
template <Real T, bool Narrow, bool Rough>
class VectorWorker {
  using P = Pack<T, 64 / vector_bytes>;
  using Scalar = ScalarWorker<T, LogitChunks<T>>;
  static_assert(P::size == sum_lanes<T>);
  static constexpr T nothing = -Format<T>::infinity;

 public:
  VectorWorker(const LogitJob<T>& job, LogitChunks<T>& chunks) : job_(job), chunks_(chunks) {}

  auto order(i64 row) const { return Scalar(job_, chunks_).order(row); }

  HWY_ATTR Entry<T> leader(const Piece& piece) {
    const T largest = score(piece);
    const int j = only_place_of(piece, P(largest));
    if (j < 0) [[unlikely]] {
      return largest == nothing ? Entry<T>::none() : close_leader(chunks_, start_, piece);
    }
    if (Rough && !job_.has_short_rows()) chunks_.make_exact(start_ + j, 1);
    return entry(piece, j);
  }

  /// Takes the largest score k times, unless it meets a tie.
  HWY_ATTR bool write_top(const Piece& piece) {
    if (job_.k() > 48) return false;
    T largest = score(piece);
    for (i64 place = 0;; ++place) {
      const int index = only_place_of(piece, P(largest));
      if (index < 0) return false;
      job_.indices.set(piece.row, place, index);
      if (place + 1 == job_.k()) return true;
      P best(nothing);
      for (int j = 0; j < reach(piece); j += P::size)
        best = larger(best, where(value(j) < P(largest), value(j), P(nothing)));
      largest = folded<true>(best);
    }
  }

  HWY_ATTR void offer(const Piece& piece, BestEntries<T, LogitChunks<T>>& best) {
    if (score(piece) < best.threshold()) return;
    for (int j = 0; j < reach(piece); j += P::size) {
      for (u64 marks = (value(j) >= P(best.threshold())).bits(); marks != 0; marks &= marks - 1)
        best.offer(entry(piece, j + __builtin_ctzll(marks)));
    }
  }

  HWY_ATTR void load(const Piece& piece) {
    for (int j = 0; j < reach(piece); j += P::size) read(job_.out, piece, j).store(values_ + j);
  }

  HWY_ATTR void store(const Piece& piece) const {
    T* const to = &job_.out(piece.row, piece.first);
    if (const i64 stride = job_.out.column_stride; stride != 1) {
      for (int j = 0; j < piece.count; ++j) to[j * stride] = values_[j];
      return;
    }
    const Tag<T> d;
    for (int j = 0; j < reach(piece); j += lanes<T>) {
      if (j + lanes<T> <= piece.count) {
        hn::StoreU(hn::Load(d, values_ + j), d, to + j);
      } else if (j < piece.count) {
        hn::StoreN(hn::Load(d, values_ + j), d, to + j, static_cast<std::size_t>(piece.count - j));
      }
    }
  }

  HWY_ATTR void clear(const Piece& piece) {
    for (int j = 0; j < reach(piece); j += P::size) P(0).store(values_ + j);
  }

  HWY_ATTR T weigh(const Piece& piece, const Entry<T>& best) {
    P sums(0);
    for (int j = 0; j < reach(piece); j += P::size) {
      const P weights = weight_of(logits(piece, j), noise(j), P(best.logit), P(best.noise), job_.sharpness);
      weights.store(values_ + j);
      sums = sums + weights;
    }
    return folded<false>(sums);
  }

  HWY_ATTR void scale(const Piece& piece, T factor, T top, i64 leaders_column) {
    const auto place = static_cast<int>(clamp<i64>(leaders_column - piece.first, -1, piece_columns));
    for (int j = 0; j < reach(piece); j += P::size) {
      const auto leads = lane_numbers() == Integers(place - j);
      where(leads, P(top), share_of(value(j), P(factor), P(top))).store(values_ + j);
    }
  }

  HWY_ATTR T mean_pull(const Piece& piece, T leaders) const {
    P sums(0);
    for (int j = 0; j < reach(piece); j += P::size) sums = fused(value(j), pull(piece, j, leaders), sums);
    return folded<false>(sums);
  }

  HWY_ATTR void pull_back(const Piece& piece, T leaders, T mean) {
    for (int j = 0; j < reach(piece); j += P::size)
      gradient_of(value(j), pull(piece, j, leaders), P(mean), job_.sharpness).store(values_ + j);
  }

 private:
  using Integers = Pack<std::make_signed_t<Unsigned<T>>, 64 / vector_bytes>;

  static int reach(const Piece& piece) { return Narrow ? P::size : piece.count; }

  HWY_ATTR static Integers lane_numbers() {
    static constexpr
        typename Integers::Lane numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return Integers::load(numbers);
  }

  /// Makes the piece's values its scores, and returns the largest.
  HWY_ATTR T score(const Piece& piece) {
    start_ = chunks_.open(job_, piece);
    P best(nothing);
    for (int j = 0; j < reach(piece); j += P::size) {
      const P scores = logits(piece, j) + noise(j);
      scores.store(values_ + j);
      best = larger(best, scores);
    }
    return folded<true>(best);
  }

  /// Where the values hold a score, or if Rough one that may rival it; or -1 unless that is exactly one
  /// place.
  HWY_ATTR int only_place_of(const Piece& piece, P wanted) const {
    int hits = 0;
    int places = 0;
    for (int j = 0; j < reach(piece); j += P::size) {
      const u64 marks = (Rough ? value(j) >= least_rival(wanted) : value(j) == wanted).bits();
      if constexpr (Narrow) return __builtin_popcountll(marks) == 1 ? __builtin_ctzll(marks) : -1;
      const int here = __builtin_popcountll(marks);
      hits += here;
      places += here * (j + __builtin_ctzll(marks | u64{1} << P::size));
    }
    return hits == 1 ? places : -1;
  }

  HWY_NOINLINE static Entry<T> close_leader(LogitChunks<T>& chunks, i64 start, Piece piece) {
    if (Rough) chunks.make_exact(start, piece.count);
    return Scalar(chunks.job(), chunks).leader(piece);
  }

  HWY_ATTR P logits(const Piece& piece, int j) const {
    return where(lane_numbers() < Integers(piece.count - j), P::load(chunks_.logits() + start_ + j),
                 P(nothing));
  }

  HWY_ATTR P noise(int j) const { return P::load(chunks_.noise() + start_ + j); }
  HWY_ATTR P value(int j) const { return P::load(values_ + j); }

  Entry<T> entry(const Piece& piece, int j) const {
    return {chunks_.logits()[start_ + j], chunks_.noise()[start_ + j], piece.first + j};
  }

  HWY_ATTR P pull(const Piece& piece, int j, T leaders) const {
    return pull_on(value(j), read(job_.upstream, piece, j), P(leaders));
  }

  /// A piece's elements from j on, and zeros past its end.
  template <class Element>
  HWY_ATTR static P read(const Matrix<Element>& matrix, const Piece& piece, int j) {
    const T* const from = &matrix(piece.row, piece.first + j);
    const int count = smaller(piece.count - j, int{P::size});
    if (matrix.column_stride != 1) {
      alignas(64) T gathered[sum_lanes<T>] = {};
      for (int i = 0; i < count; ++i) gathered[i] = from[i * matrix.column_stride];
      return P::load(gathered);
    }
    if (count == P::size) return P::load(from);
    P some(0);
    KYBOS_UNROLL
    for (int i = 0; i < P::size / lanes<T>; ++i) {
      if (const int done = i * lanes<T>; done < count)
        some.v[i] = hn::LoadN(Tag<T>(), from + done, static_cast<std::size_t>(count - done));
    }
    return some;
  }

  const LogitJob<T>& job_;
  LogitChunks<T>& chunks_;
  i64 start_ = 0;  // of the open piece, in its chunk
  alignas(64) T values_[Narrow ? P::size : piece_columns];
};
