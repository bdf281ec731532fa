// A host thread's noise for the Gumbel calls, made a chunk of pieces at a time.
#pragma once

#include <kybos/sampling/detail/logit_steps.hpp>

#include <algorithm>

namespace kybos::detail {

/// Also offers the chunk's logits, by rows. A vector may pass the end of either array.
template <Real T>
class LogitChunks {
 public:
  /// Writes the noise of `count` draws from `first` on, or a stand-in for it.
  using Make = void (*)(const HostNoise<T>& source, i64 first, int count, T* out);

  static void exactly(const HostNoise<T>& source, i64 first, int count, T* out) {
    source.write(first, count, out);
  }

  /// For a step's run that ends before `last`.
  LogitChunks(const LogitJob<T>& job, const HostNoise<T>& noise, Step step, i64 last, Make make = exactly)
      : job_(job), source_(noise), make_(make) {
    const Piece end = job.piece(step == Step::select ? job.first_piece_of_task(last) : last);
    end_of_run_ = job.draw(end.row, end.first);
  }

  const LogitJob<T>& job() const { return job_; }
  const T* noise() const { return noise_; }
  const T* logits() const { return logits_; }

  /// Where a piece is in the two arrays. Pieces come in order.
  KYBOS_INLINE i64 open(const LogitJob<T>& job, const Piece& piece) {
    const i64 draw = job.draw(piece.row, piece.first);
    if (draw >= last_) refill(piece.row, piece.first);
    return draw - first_;
  }

  template <class Visit>
  KYBOS_INLINE void for_each(const LogitJob<T>& job, const Piece& piece, const Visit& visit) {
    const T* const values = noise_ + open(job, piece);
    for (int j = 0; j < piece.count; ++j) visit(j, values[j]);
  }

  /// Puts the true noise in the place of some stand-ins.
  void make_exact(i64 start, int count) { source_.write(first_ + start, count, noise_ + start); }

  u64 tie_key(i64 draw) const { return source_.tie_key(draw); }

 private:
  static constexpr int capacity = 8192 / sizeof(T);
  static_assert(capacity % piece_columns == 0);

  __attribute__((noinline)) void refill(i64 row, i64 column) {
    const Matrix<const T>& from = job_.logits;
    first_ = job_.draw(row, column);
    const i64 columns = smaller(smaller(from.columns - column, i64{capacity}), end_of_run_ - first_);
    i64 rows = job_.has_short_rows() ? smaller(i64{capacity}, end_of_run_ - first_) / columns : 1;
    if (rows > sum_lanes<T>) rows -= rows % sum_lanes<T>;  // whole groups for RowsInLanes
    last_ = first_ + rows * columns;
    std::fill_n(noise_ + rows * columns, sum_lanes<T>, T{0.5});
    make_(source_, first_, static_cast<int>(rows * columns), noise_);
    logits_ = &from(row, column);
    if (from.is_packed() && last_ + sum_lanes<T> <= end_of_run_) return;
    copy({logits_, rows, columns, from.row_stride, from.column_stride}, {copies_, rows, columns, columns, 1});
    std::fill_n(copies_ + rows * columns, sum_lanes<T>, T{0});
    logits_ = copies_;
  }

  static void copy(Matrix<const T> from, Matrix<T> to) {
    if (from.is_packed()) {
      std::memcpy(to.data, from.data, static_cast<std::size_t>(from.size()) * sizeof(T));
      return;
    }
    if (from.rows > from.columns || (from.rows >= 8 && from.row_stride < from.column_stride)) {
      from = from.transposed();
      to = to.transposed();
    }
    for (i64 i = 0; i < from.rows; ++i) {
      KYBOS_UNROLL
      for (i64 j = 0; j < from.columns; ++j) to(i, j) = from(i, j);
    }
  }

  const LogitJob<T>& job_;
  const HostNoise<T>& source_;
  Make make_;
  const T* logits_ = nullptr;
  i64 end_of_run_ = 0;
  i64 first_ = 0, last_ = 0;  // the draws that it holds
  alignas(64) T noise_[capacity + sum_lanes<T>];
  alignas(64) T copies_[capacity + sum_lanes<T>];
};

}  // namespace kybos::detail
