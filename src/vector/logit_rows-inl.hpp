// The Gumbel calls' work on rows that would leave most of a vector empty: each lane takes a row of its own.

template <Real T>
class RowsInLanes {
  using P = Pack<T, 64 / vector_bytes>;

 public:
  static constexpr int most_columns = 12;

  /// For sum_lanes rows from `row` on.
  RowsInLanes(const LogitJob<T>& job, i64 row)
      : job_(job), row_(row), columns_(static_cast<int>(job.logits.columns)) {}

  /// Finishes the rows; or writes nothing and returns false, if one's leader is in doubt.
  template <bool Rough>
  HWY_ATTR bool run(LogitChunks<T>& chunks) const {
    Table logits;
    Table noise;
    const i64 start = chunks.open(job_, job_.piece(row_));
    read({chunks.noise() + start, P::size, columns_, columns_, 1}, 0, noise);
    read(job_.logits, row_, logits);

    P best = P::load(logits[0]) + P::load(noise[0]);
    P second(-Format<T>::infinity);
    P leader(0);
    for (int j = 1; j < columns_; ++j) {
      const P score = P::load(logits[j]) + P::load(noise[j]);
      leader = where(score > best, P(static_cast<T>(j)), leader);
      second = larger(second, smaller(score, best));
      best = larger(best, score);
    }
    if (any(second >= (Rough ? least_rival(best) : best))) return false;

    if constexpr (Rough) {
      announce(leader);
    } else {
      soften(logits, noise, leader);
    }
    return true;
  }

 private:
  using Table = T[most_columns][P::size];

  HWY_ATTR void announce(P leader) const {
    if (job_.goal == Goal::indices) {
      const auto columns = lanes_of(leader);
      for (int r = 0; r < P::size; ++r) job_.indices.set(row_ + r, 0, static_cast<int>(columns[r]));
      return;
    }
    Table values;
    for (int j = 0; j < columns_; ++j) where(leader == P(static_cast<T>(j)), P(1), P(0)).store(values[j]);
    write(values);
  }

  HWY_ATTR void soften(const Table& logits, const Table& noise, P leader) const {
    const P leaders_logit = of_leader(logits, leader);
    const P leaders_noise = of_leader(noise, leader);
    Table values;
    P sums[P::size];
    for (int j = 0; j < columns_; ++j) {
      const P weight =
          weight_of(P::load(logits[j]), P::load(noise[j]), leaders_logit, leaders_noise, job_.sharpness);
      weight.store(values[j]);
      sums[j % P::size] = j < P::size ? weight : sums[j % P::size] + weight;
    }
    const P top = P(1) / sum_by_halves(sums, smaller(columns_, int{P::size}));
    for (int j = 0; j < columns_; ++j)
      where(leader == P(static_cast<T>(j)), top, share_of(P::load(values[j]), top, top)).store(values[j]);
    if (job_.goal == Goal::gradient) pull_back(values, leader);
    write(values);
  }

  HWY_ATTR void pull_back(Table& values, P leader) const {
    Table pulls;
    read(job_.upstream, row_, pulls);
    const P leaders = of_leader(pulls, leader);
    P sums[P::size];
    for (int j = 0; j < columns_; ++j) {
      const P pull = pull_on(P::load(values[j]), P::load(pulls[j]), leaders);
      pull.store(pulls[j]);
      sums[j % P::size] = fused(P::load(values[j]), pull, j < P::size ? P(0) : sums[j % P::size]);
    }
    const P mean = sum_by_halves(sums, smaller(columns_, int{P::size}));
    for (int j = 0; j < columns_; ++j)
      gradient_of(P::load(values[j]), P::load(pulls[j]), mean, job_.sharpness).store(values[j]);
  }

  HWY_ATTR P of_leader(const Table& table, P leader) const {
    P found = P::load(table[0]);
    for (int j = 1; j < columns_; ++j)
      found = where(leader == P(static_cast<T>(j)), P::load(table[j]), found);
    return found;
  }

  HWY_ATTR void read(const Matrix<const T>& matrix, i64 row, Table& table) const {
    for (int j = 0; j < columns_; ++j) copy_lanes(&matrix(row, j), matrix.row_stride, table[j], 1);
  }

  HWY_ATTR void write(const Table& table) const {
    for (int j = 0; j < columns_; ++j) copy_lanes(table[j], 1, &job_.out(row_, j), job_.out.row_stride);
  }

  HWY_ATTR static void copy_lanes(const T* from, i64 from_stride, T* to, i64 to_stride) {
    if (from_stride == 1 && to_stride == 1) return P::load(from).store(to);
    KYBOS_UNROLL
    for (int r = 0; r < P::size; ++r) to[r * to_stride] = from[r * from_stride];
  }

  const LogitJob<T>& job_;
  i64 row_;
  int columns_;
};
