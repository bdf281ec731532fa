// The arrays of the Gumbel calls, as matrices, and the checks of the logits.
#pragma once

#include <kybos/sampling/detail/arrays.hpp>
#include <kybos/sampling/detail/logit_job.hpp>

namespace kybos::detail {

/// The rank of an array where its type fixes that, else -1.
template <class A, class Plain = std::remove_cvref_t<A>>
inline constexpr int rank_as_given = AnyView<Plain>           ? static_rank<Plain>
                                     : std::is_array_v<Plain> ? static_cast<int>(std::rank_v<Plain>)
                                                              : 1;

template <class A>
using ItemOf = typename ArrayOf<A>::Item;

/// An argument as a matrix. An array of rank 0 or 1 is one row.
template <class A>
struct MatrixArgument {
  ArrayOf<A> array;
  Matrix<typename ArrayOf<A>::Element> matrix{array.data, 1, array.size(), 0, array.shape.strides[0]};

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION MatrixArgument([[maybe_unused]] const char* call, A& given) : array(array_of(given)) {
    if constexpr (AnyView<std::remove_const_t<A>> && (rank_as_given<A> == 2 || rank_as_given<A> < 0)) {
      require(given.rank() <= 2, call, "a View's rank", +given.rank(), "it must be at most 2");
      if (given.rank() == 2) {
        matrix = {array.data, static_cast<i64>(given.extent(0)), static_cast<i64>(given.extent(1)),
                  static_cast<i64>(given.stride(0)), static_cast<i64>(given.stride(1))};
      }
    } else if constexpr (rank_as_given<A> == 2) {
      matrix = {array.data, std::extent_v<A, 0>, std::extent_v<A, 1>, std::extent_v<A, 1>, 1};
    }
  }
};

/// A new View for a result with a row for each of the logits', and of their rank.
template <class T, class Logits, class Exec>
auto allocate_rows(const char* call, const Exec& exec, [[maybe_unused]] i64 rows, i64 columns) {
  if constexpr (rank_as_given<Logits> == 1) {
    return allocate<T>(call, exec, columns);
  } else {
    return allocate<T>(call, exec, rows, columns);
  }
}

#define KYBOS_CHECK_MATRIX(call, Exec, Type, what)                                                    \
  static_assert(detail::rank_as_given<Type> <= 2, "kybos::" call ": " what " must have rank 1 or 2"); \
  KYBOS_CHECK_REACH(call, Exec, detail::ArrayOf<Type>, what)

#define KYBOS_CHECK_LOGITS(call, Exec, Type)                            \
  static_assert(detail::Real<detail::ItemOf<const Type>>,               \
                "kybos::" call ": the logits must be float or double"); \
  KYBOS_CHECK_MATRIX(call, Exec, const Type, "the logits")

#define KYBOS_CHECK_LIKE_LOGITS(call, Exec, Type, Logits, what)                     \
  static_assert(std::is_same_v<detail::ItemOf<Type>, detail::ItemOf<const Logits>>, \
                "kybos::" call ": " what " must have the logits' element type");    \
  KYBOS_CHECK_MATRIX(call, Exec, Type, what)

/// Looks at the logits in the order of their memory.
template <Real T>
struct SurveyLogits {
  Matrix<const T> lines;

  KYBOS_FUNCTION explicit SurveyLogits(const Matrix<const T>& logits) : lines(logits) {
    if (lines.rows > 1 && (lines.columns == 1 || lines.row_stride < lines.column_stride))
      lines = lines.transposed();
    if (lines.is_packed()) lines = {lines.data, 1, lines.size(), 0, 1};
  }

  KYBOS_FUNCTION Findings operator()(i64 first, i64 last) const {
    Findings seen;
    for (i64 line = first / lines.columns, start = first % lines.columns; first < last; ++line, start = 0) {
      const i64 count = smaller(lines.columns - start, last - first);
      seen.join(along(line, start, count));
      first += count;
    }
    return seen;
  }

 private:
  KYBOS_INLINE Findings along(i64 line, i64 start, i64 count) const {
    KOKKOS_IF_ON_HOST((if (lines.column_stride == 1) return survey_on_host(&lines(line, start), count);))
    Findings seen;
    for (i64 j = start; j < start + count; ++j) seen.join(Findings::of(lines(line, j)));
    return seen;
  }
};

/// Finds the first logit that is NaN or +infinity.
template <Real T>
struct FindInvalidLogit {
  Matrix<const T> logits;

  KYBOS_FUNCTION FirstBad<T> operator()(i64 first, i64 last) const {
    for (i64 i = first; i < last; ++i) {
      const T logit = logits(i / logits.columns, i % logits.columns);
      if (Findings::of(logit).invalid) return {i, logit};
    }
    return {};
  }
};

/// Finds the first row with fewer than `needed` finite logits, and their number.
template <Real T>
struct FindSparseRow {
  Matrix<const T> logits;
  i64 needed;

  KYBOS_FUNCTION FirstBad<i64> operator()(i64 first, i64 last) const {
    constexpr i64 stride = 8;  // between tests of the count, whose outcome is hard to predict
    for (i64 row = first; row < last; ++row) {
      i64 finite = 0;
      for (i64 j = 0; j < logits.columns && finite < needed;) {
        for (const i64 end = smaller(j + stride, logits.columns); j < end; ++j)
          finite += Findings::of(logits(row, j)).masked ? 0 : 1;
      }
      if (finite < needed) return {row, finite};
    }
    return {};
  }
};

template <Real T>
KYBOS_FUNCTION void fail_at_logit(const char* call, i64 row, i64 column, T value) {
  const char* const need = "it must be finite or -infinity";
  KOKKOS_IF_ON_HOST((fail_at(call, element_name("logits", row).c_str(), column, value, need);))
  KOKKOS_IF_ON_DEVICE(
      (Kokkos::printf("kybos::%s: logits[%lld][%lld] = %g, but %s\n", call, static_cast<long long>(row),
                      static_cast<long long>(column), static_cast<double>(value), need);
       Kokkos::abort(need);))
}

/// Runs of things that cover `columns` logits each.
template <class Exec>
KYBOS_FUNCTION Runs runs_of_width(const Crew<Exec>& crew, i64 count, i64 columns) {
  return crew.runs(count, groups_of(4096, larger<i64>(columns, 1)));
}

template <class Exec, Real T>
KYBOS_FUNCTION void refuse_invalid_logits(const Crew<Exec>& crew, const Matrix<const T>& logits) {
  const auto bad =
      crew.template reduce<FirstBad<T>>(crew.long_runs(logits.size(), 1 << 16), FindInvalidLogit<T>{logits});
  if (bad.found())
    fail_at_logit(crew.call(), bad.index / logits.columns, bad.index % logits.columns, bad.value);
}

template <class Exec, Real T>
KYBOS_FUNCTION void refuse_sparse_rows(const Crew<Exec>& crew, const Matrix<const T>& logits, i64 needed) {
  const auto sparse = crew.template reduce<FirstBad<i64>>(runs_of_width(crew, logits.rows, logits.columns),
                                                          FindSparseRow<T>{logits, needed});
  if (sparse.found()) {
    fail_at(crew.call(), "the number of finite values in logits", sparse.index, sparse.value,
            needed == 1 ? "each row needs one" : "each row needs k");
  }
}

/// Each row must have `needed` finite logits, and no others but -infinity.
template <class Exec, Real T>
KYBOS_FUNCTION void check_logits(const Crew<Exec>& crew, const Matrix<const T>& logits, i64 needed) {
  if (logits.rows == 0) return;
  const auto seen =
      crew.template reduce<Findings>(crew.long_runs(logits.size(), 1 << 16), SurveyLogits<T>(logits));
  if (seen.invalid) refuse_invalid_logits(crew, logits);
  if (seen.masked || logits.columns < needed) refuse_sparse_rows(crew, logits, needed);
}

}  // namespace kybos::detail
