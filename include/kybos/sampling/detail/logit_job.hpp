// What one of the Gumbel calls is to do, and how its rows are cut up. Nothing here uses Kokkos.
#pragma once

#include <kybos/core/detail/aligned.hpp>
#include <kybos/core/detail/function_ref.hpp>
#include <kybos/core/detail/lanes.hpp>

namespace kybos::detail {

/// It does not own its elements.
template <class T>
struct Matrix {
  T* data = nullptr;
  i64 rows = 0, columns = 0;
  i64 row_stride = 0, column_stride = 0;

  KYBOS_INLINE i64 size() const { return rows * columns; }
  KYBOS_INLINE T& operator()(i64 row, i64 column) const {
    return data[row * row_stride + column * column_stride];
  }

  /// Whether the rows follow each other without gaps.
  KYBOS_INLINE bool is_packed() const {
    return (columns == 1 || column_stride == 1) && (rows == 1 || row_stride == columns);
  }

  KYBOS_INLINE Matrix transposed() const { return {data, columns, rows, column_stride, row_stride}; }

  template <class To>
  KYBOS_INLINE Matrix<To> as() const {
    constexpr i64 ratio = i64{sizeof(T)} / i64{sizeof(To)};
    return {reinterpret_cast<To*>(data), rows, columns, row_stride * ratio, column_stride * ratio};
  }
};

/// A matrix of any integer type.
struct IndexMatrix {
  Matrix<char> bytes;
  int item_size = 0;

  KYBOS_INLINE void set(i64 row, i64 column, i64 index) const {
    if (item_size == 4) {
      put<u32>(row, column, index);
    } else if (item_size == 8) {
      put<u64>(row, column, index);
    } else if (item_size == 2) {
      put<std::uint16_t>(row, column, index);
    } else if (item_size == 1) {
      put<std::uint8_t>(row, column, index);
    } else {
      put<u128>(row, column, index);
    }
  }

 private:
  template <class U>
  KYBOS_INLINE void put(i64 row, i64 column, i64 index) const {
    store_aligned<sizeof(U)>(&bytes(row, column), static_cast<U>(index));
  }
};

/// A logit with its noise.
template <Real T>
struct Entry {
  T logit, noise;
  i64 column;

  /// Rounded, so it orders two entries only where it differs.
  KYBOS_INLINE T score() const { return logit + noise; }
  KYBOS_INLINE static Entry none() { return {-Format<T>::infinity, 0, 0}; }
};

/// A row is cut into pieces of this many columns, and sums within a piece go by 64 bytes of lanes. Both are
/// part of the stream law.
inline constexpr int piece_columns = 1024;

template <Real T>
inline constexpr int sum_lanes = 64 / sizeof(T);

struct Piece {
  i64 number;  // counted through all rows
  i64 row, first;
  int count;
};

/// What the steps keep of each piece of a long row.
template <Real T>
struct Partial {
  Entry<T> leader;  // the piece's, and later the row's
  T sum;            // the same
  T factor, top;    // what turns the piece's weights into shares, and the share of the row's leader
};

enum class Goal : unsigned char { indices, one_hot, relaxed, gradient };

template <Real T>
struct LogitJob {
  Goal goal = Goal::indices;
  Matrix<const T> logits{}, upstream{};
  Matrix<T> out{};
  IndexMatrix indices{};
  T sharpness = 1;  // 1 / temperature
  i64 pieces_per_row = groups_of(logits.columns, piece_columns);

  Partial<T>* partials = nullptr;

  // For the top k, a task is one of a row's `parts`. Consecutive tasks that one thread does share a list.
  Entry<T>* lists = nullptr;
  i64 parts = 1, tasks_per_list = 1;

  KYBOS_INLINE i64 k() const { return indices.bytes.columns; }
  KYBOS_INLINE i64 pieces() const { return logits.rows * pieces_per_row; }
  KYBOS_INLINE bool has_short_rows() const { return pieces_per_row == 1; }
  KYBOS_INLINE bool is_softened() const { return goal == Goal::relaxed || goal == Goal::gradient; }

  /// How many finite logits a row must have.
  KYBOS_INLINE i64 needed() const { return larger<i64>(k(), 1); }

  KYBOS_INLINE Partial<T>* partials_of(i64 row) const { return partials + row * pieces_per_row; }

  /// Writes a row's draw. A one-hot row is zero until then.
  KYBOS_INLINE void announce(i64 row, i64 column) const {
    if (goal == Goal::indices) {
      indices.set(row, 0, column);
    } else {
      out(row, column) = 1;
    }
  }

  /// The number of an entry's noise among the call's draws.
  KYBOS_INLINE i64 draw(i64 row, i64 column) const { return row * logits.columns + column; }

  KYBOS_INLINE Piece piece(i64 number) const {
    if (has_short_rows()) return piece_at(number, number, 0);
    return piece_at(number, number / pieces_per_row, number % pieces_per_row * piece_columns);
  }

  KYBOS_INLINE Piece after(const Piece& before) const {
    const bool ends_row = before.first + before.count == logits.columns;
    return piece_at(before.number + 1, before.row + (ends_row ? 1 : 0),
                    ends_row ? 0 : before.first + piece_columns);
  }

  KYBOS_INLINE i64 first_piece_of_task(i64 task) const {
    if (parts == 1) return task * pieces_per_row;
    return task / parts * pieces_per_row + task % parts * pieces_per_row / parts;
  }

 private:
  KYBOS_INLINE Piece piece_at(i64 number, i64 row, i64 first) const {
    return {number, row, first, static_cast<int>(smaller(logits.columns - first, i64{piece_columns}))};
  }
};

/// The steps of logit_steps.hpp.
enum class Step : unsigned char { lead, crown, select, merge, weigh, combine, scale, total, pull_back };

/// What a pass over logits has seen.
struct Findings {
  bool masked = false;   // -infinity
  bool invalid = false;  // NaN or +infinity

  KYBOS_INLINE void join(const Findings& other) {
    masked = masked || other.masked;
    invalid = invalid || other.invalid;
  }

  template <Real T>
  KYBOS_INLINE static Findings of(T logit) {
    return {logit == -Format<T>::infinity, !(logit < Format<T>::infinity)};
  }
};

/// A call's noise, whatever the generator.
template <Real T>
struct HostNoise {
  FunctionRef<void(i64 first, int count, T* out)> write;
  FunctionRef<void(i64 first, int count, T* out)> write_uniforms;  // the UniformOpen draws from the same bits
  FunctionRef<u64(i64 draw)> tie_key;
};

// A host thread's work, which is compiled for float and double, and uses the vector kernels.

template <Real T>
Findings survey_on_host(const T* logits, i64 count) noexcept;

template <Real T>
void run_on_host(Step step, const LogitJob<T>& job, const HostNoise<T>& noise, i64 first, i64 last) noexcept;

}  // namespace kybos::detail
