// A host thread's noise for the Gumbel calls, made a chunk of pieces at a time.
#pragma once

#include <kybos/sampling/detail/logit_steps.hpp>

namespace kybos::detail {

/// Also holds a copy of the chunk's logits, by rows. Both have room for vectors that pass their end.
template <Real T>
class LogitChunks {
 public:
  /// For a step's run that ends before `last`.
  LogitChunks(const LogitJob<T>& job, const HostNoise<T>& noise, Step step, i64 last) : source_(noise) {
    const Piece end = job.piece(step == Step::select ? job.first_piece_of_task(last) : last);
    end_of_run_ = job.draw(end.row, end.first);
  }

  const T* noise() const { return noise_; }
  const T* logits() const { return logits_; }

  /// Where a piece is in the two arrays. Pieces come in order.
  KYBOS_INLINE i64 open(const LogitJob<T>& job, const Piece& piece) {
    const i64 draw = job.draw(piece.row, piece.first);
    if (draw >= last_) refill(job, piece.row, piece.first);
    return draw - first_;
  }

  template <class Visit>
  KYBOS_INLINE void for_each(const LogitJob<T>& job, const Piece& piece, const Visit& visit) {
    const T* const values = noise_ + open(job, piece);
    for (int j = 0; j < piece.count; ++j) visit(j, values[j]);
  }

  u64 tie_key(i64 draw) const { return source_.tie_key(draw); }

 private:
  static constexpr int capacity = 8192 / sizeof(T);
  static_assert(capacity % piece_columns == 0);

  __attribute__((noinline)) void refill(const LogitJob<T>& job, i64 row, i64 column) {
    const Matrix<const T>& from = job.logits;
    first_ = job.draw(row, column);
    const i64 columns = smaller(smaller(from.columns - column, i64{capacity}), end_of_run_ - first_);
    const i64 rows = job.has_short_rows() ? smaller(i64{capacity}, end_of_run_ - first_) / columns : 1;
    last_ = first_ + rows * columns;
    source_.write(first_, static_cast<int>(rows * columns), noise_);
    copy({&from(row, column), rows, columns, from.row_stride, from.column_stride},
         {logits_, rows, columns, columns, 1});
    for (T* const array : {noise_, logits_}) std::memset(array + rows * columns, 0, 64);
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

  const HostNoise<T>& source_;
  i64 end_of_run_ = 0;
  i64 first_ = 0, last_ = 0;  // the draws that it holds
  alignas(64) T noise_[capacity + sum_lanes<T>];
  alignas(64) T logits_[capacity + sum_lanes<T>];
};

}  // namespace kybos::detail
