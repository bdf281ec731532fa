// Reads the vectors and matrices that users pass: Views, C arrays, and anything else with size() and [].
#pragma once

#include <kybos/core/detail/vector_types.hpp>
#include <kybos/core/detail/view_elements.hpp>
#include <kybos/core/errors.hpp>

namespace kybos::detail {

KYBOS_ALLOW_HOST_TYPES
template <class A>
KYBOS_INLINE i64 length_of(const A& array) {
  if constexpr (AnyView<A>) {
    return static_cast<i64>(array.extent(0));
  } else if constexpr (std::is_array_v<A>) {
    return std::extent_v<A>;
  } else {
    return static_cast<i64>(array.size());
  }
}

KYBOS_ALLOW_HOST_TYPES
template <class A>
KYBOS_INLINE i64 row_length_of(const A& matrix, [[maybe_unused]] int row) {
  if constexpr (AnyView<A>) {
    return static_cast<i64>(matrix.extent(1));
  } else {
    return length_of(matrix[static_cast<std::size_t>(row)]);
  }
}

/// An element as a T, ready for reproducible arithmetic if that is real.
KYBOS_ALLOW_HOST_TYPES
template <class T, class A>
KYBOS_INLINE T entry(const A& vector, int i) {
  T value{};
  if constexpr (AnyView<A>) {
    value = static_cast<T>(vector.data()[i * static_cast<i64>(vector.stride(0))]);
  } else {
    value = static_cast<T>(vector[static_cast<std::size_t>(i)]);
  }
  if constexpr (Real<T>) {
    return settled(value);
  } else {
    return value;
  }
}

KYBOS_ALLOW_HOST_TYPES
template <class T, class A>
KYBOS_INLINE T entry(const A& matrix, int i, int j) {
  if constexpr (AnyView<A>) {
    const i64 offset = i * static_cast<i64>(matrix.stride(0)) + j * static_cast<i64>(matrix.stride(1));
    return settled(static_cast<T>(matrix.data()[offset]));
  } else {
    return entry<T>(matrix[static_cast<std::size_t>(i)], j);
  }
}

/// What a View must be, wherever it is read.
template <int Rank, class A>
KYBOS_INLINE void check_view([[maybe_unused]] const char* call, [[maybe_unused]] const A& array) {
  if constexpr (AnyView<A>) {
    static_assert(static_rank<A> == Rank || static_rank<A> < 0,
                  "kybos: a vector must be a View of rank 1, and a matrix one of rank 2");
    require(static_cast<int>(array.rank()) == Rank, call, "a View's rank", static_cast<int>(array.rank()),
            "a vector's must be 1, and a matrix's 2");
    if (array.size() > 0 && array.data() == nullptr) fail(call, "a View is not allocated");
  }
}

/// For what the calling thread reads.
template <class A>
KYBOS_INLINE void check_in_reach(const char* call, const A& /*array*/) {
  if (!thread_reaches<typename SpaceOf<A>::type>())
    fail(call, "this thread cannot read an argument's memory");
}

/// For a vector that the calling thread reads. `what` is like "the length of mean".
template <class A>
KYBOS_INLINE void check_own_vector(const char* call, const char* what, const A& vector, int dimension) {
  check_in_reach(call, vector);
  check_view<1>(call, vector);
  require(length_of(vector) == dimension, call, what, length_of(vector), "it must be the dimension");
}

/// Returns the number of columns.
template <class A>
KYBOS_INLINE int checked_matrix(const char* call, const A& matrix, int dimension, bool square) {
  check_view<2>(call, matrix);
  require(length_of(matrix) == dimension, call, "the number of rows", length_of(matrix),
          "it must be the dimension");
  const i64 columns = square ? dimension : row_length_of(matrix, 0);
  for (int i = 0; i < dimension; ++i) {
    require(row_length_of(matrix, i) == columns, call, "the number of columns", row_length_of(matrix, i),
            square ? "it must be the dimension" : "it must be the same in all rows");
  }
  require(fits<int>(columns), call, "the number of columns", columns, "it must be below 2^31");
  return static_cast<int>(columns);
}

/// How far a user's numbers of size 1 may be from what they must be: correlations from those of a symmetric,
/// positive semi-definite matrix, and the sum of shares from 1.
template <Real T>
KYBOS_INLINE constexpr T input_tolerance() {
  return sizeof(T) == 4 ? T{0x1p-13} : T{0x1p-32};
}

KYBOS_INLINE void check_entry(const char* call, int row, int column, int dimension) {
  require(row >= 0 && row < dimension, call, "row", row, "it must be from 0 to below the dimension");
  require(column >= 0 && column < dimension, call, "column", column,
          "it must be from 0 to below the dimension");
}

/// The first thing that is wrong with the values of a vector distribution's parameters. A kernel finds it,
/// and whoever made the call reports it.
template <Real T>
struct Flaw {
  enum class Kind : unsigned char {
    none,
    mean,
    covariance,
    variance,
    asymmetric,
    indefinite,
    factor,
    alpha,
    weight,
    no_weight
  };

  Kind kind = Kind::none;
  T value = 0;
  int row = 0, column = 0;

  KYBOS_INLINE bool found() const { return kind != Kind::none; }

  KYBOS_INLINE void check(const char* call) const {
    if (found()) [[unlikely]] {
      report(call, *this);
    }
  }

 private:
  KYBOS_OUT_OF_LINE static void report(const char* call, Flaw flaw) {
    switch (flaw.kind) {
      case Kind::none:
        break;
      case Kind::mean:
        fail_at(call, "mean", flaw.row, flaw.value, "it must be finite");
        break;
      case Kind::covariance:
        flaw.fail_in(call, "covariance", "it must be finite");
        break;
      case Kind::variance:
        flaw.fail_in(call, "covariance", "a variance must not be negative");
        break;
      case Kind::asymmetric:
        flaw.fail_in(call, "covariance", "the matrix must be symmetric");
        break;
      case Kind::indefinite:
        fail(call, "the covariance is not positive semi-definite");
        break;
      case Kind::factor:
        flaw.fail_in(call, "factor", "it and its square must be finite");
        break;
      case Kind::alpha:
        fail_at(call, "alpha", flaw.row, flaw.value, "it must be finite and positive");
        break;
      case Kind::weight:
        fail_at(call, "weights", flaw.row, flaw.value, "it must be finite and not negative");
        break;
      case Kind::no_weight:
        fail(call, "there is no positive weight");
        break;
    }
  }

  KYBOS_FUNCTION void fail_in(const char* call, const char* matrix, const char* need) const {
    KOKKOS_IF_ON_HOST((fail_at(call, element_name(matrix, row).c_str(), column, value, need);))
    KOKKOS_IF_ON_DEVICE((Kokkos::printf("kybos::%s: %s[%d][%d] = %.17g, but %s\n", call, matrix, row, column,
                                        static_cast<double>(value), need);
                         Kokkos::abort(need);))
  }
};

}  // namespace kybos::detail
