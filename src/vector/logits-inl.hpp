// The kernels of the Gumbel calls.

template <Real T>
KYBOS_KERNEL Findings survey_logits(const T* logits, i64 count) noexcept {
  using P = Pack<T, 4>;
  const P infinity(Format<T>::infinity);
  auto valid = infinity == infinity;
  P least = infinity;
  i64 i = 0;
  for (; i + P::size <= count; i += P::size) {
    const P x = P::load(logits + i);
    valid = valid && x < infinity;
    least = smaller(least, x);
  }
  for (; i < count; i += lanes<T>) {
    const auto x = hn::LoadN(Tag<T>(), logits + i, static_cast<std::size_t>(count - i));
    valid.v[0] = hn::And(valid.v[0], hn::Lt(x, infinity.v[0]));
    least.v[0] = hn::Min(least.v[0], x);
  }
  return {any(least == -infinity), any(!valid)};
}

/// Joins the upper half of the lanes to the lower until one is left, which is the order of ScalarWorker's sums.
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
  const V q = fused(fused(V(static_cast<T>(0.6762)), w, V(static_cast<T>(0.4235))), w, V(static_cast<T>(1.0023)));
  return fused(minus_e, V(static_cast<T>(0.693147)), q * w);
}

/// The most by which rough noise is off. It changes no result, only how often the true noise is needed.
constexpr double rough_error = 0.004;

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

/// ScalarWorker's operations. A piece's values stay in a buffer of whole vectors, with zeros past their end.
/// If Narrow, the rows fit in one P, and the buffer can be registers. If Rough, so is the chunks' noise, and it
/// can only find leaders.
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
    constexpr auto doubt = static_cast<T>(2 * rough_error);
    const int j = only_place_in(
        piece, Rough ? largest - detail::fused(detail::absolute(largest), 4 * Format<T>::epsilon, doubt) : largest, largest);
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
      const int column = only_place_in(piece, largest, largest);
      if (column < 0) return false;
      job_.indices.set(piece.row, place, column);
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
      const P weights = weight_beside(best, job_.sharpness, logits(piece, j), noise(j));
      weights.store(values_ + j);
      sums = sums + weights;
    }
    return folded<false>(sums);
  }

  HWY_ATTR void scale(const Piece& piece, T factor, T top, i64 leaders_column) {
    const auto place = static_cast<int>(clamp<i64>(leaders_column - piece.first, -1, piece_columns));
    for (int j = 0; j < reach(piece); j += P::size) {
      const auto leads = lane_numbers() == Integers(place - j);
      where(leads, P(top), share_of(value(j), factor, top)).store(values_ + j);
    }
  }

  HWY_ATTR T mean_pull(const Piece& piece, T leaders) const {
    P sums(0);
    for (int j = 0; j < reach(piece); j += P::size) sums = fused(value(j), pull(piece, j, leaders), sums);
    return folded<false>(sums);
  }

  HWY_ATTR void pull_back(const Piece& piece, T leaders, T mean) {
    for (int j = 0; j < reach(piece); j += P::size)
      gradient_of(value(j), pull(piece, j, leaders), mean, job_.sharpness).store(values_ + j);
  }

 private:
  using Integers = Pack<std::make_signed_t<Unsigned<T>>, 64 / vector_bytes>;

  static int reach(const Piece& piece) { return Narrow ? P::size : piece.count; }

  HWY_ATTR static Integers lane_numbers() {
    static constexpr typename Integers::Lane numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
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

  /// Where the values hold a score from low to high, or -1 unless that is exactly one place.
  HWY_ATTR int only_place_in(const Piece& piece, T low, T high) const {
    int hits = 0;
    int places = 0;
    for (int j = 0; j < reach(piece); j += P::size) {
      const u64 marks = (Rough ? value(j) >= P(low) : value(j) == P(high)).bits();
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
    return where(lane_numbers() < Integers(piece.count - j), P::load(chunks_.logits() + start_ + j), P(nothing));
  }

  HWY_ATTR P noise(int j) const { return P::load(chunks_.noise() + start_ + j); }
  HWY_ATTR P value(int j) const { return P::load(values_ + j); }

  Entry<T> entry(const Piece& piece, int j) const {
    return {chunks_.logits()[start_ + j], chunks_.noise()[start_ + j], piece.first + j};
  }

  HWY_ATTR P pull(const Piece& piece, int j, T leaders) const {
    return pull_on(value(j), read(job_.upstream, piece, j), leaders);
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

template <Real T, bool Narrow, Step Which>
KYBOS_KERNEL void run_step(const LogitJob<T>& given, const HostNoise<T>& noise, i64 first, i64 last) {
  constexpr bool rough = Which == Step::lead;
  LogitChunks<T> chunks(given, noise, Which, last, rough ? make_roughly<T> : LogitChunks<T>::exactly);
  LogitJob<T> job = given;  // no store can change a copy, so it stays in registers
  if (Narrow) job.pieces_per_row = job.parts = 1;
  VectorWorker<T, Narrow, rough> worker(job, chunks);
  LogitSteps(job, worker).run(Which, first, last);
}

/// The steps over rows are short, and have no kernel.
template <Real T>
StepKernel<T> kernel_for_step(Step step, i64 columns) noexcept {
  const bool narrow = columns <= sum_lanes<T>;
  switch (step) {
    case Step::lead:
      return narrow ? run_step<T, true, Step::lead> : run_step<T, false, Step::lead>;
    case Step::select:
      return narrow ? run_step<T, true, Step::select> : run_step<T, false, Step::select>;
    case Step::weigh:
      return narrow ? run_step<T, true, Step::weigh> : run_step<T, false, Step::weigh>;
    case Step::scale:
      return run_step<T, false, Step::scale>;
    case Step::pull_back:
      return run_step<T, false, Step::pull_back>;
    default:
      return nullptr;
  }
}
