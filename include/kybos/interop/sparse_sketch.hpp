// Sparse sign matrices, which shrink vectors and nearly keep their lengths and angles.
#pragma once

#include <kybos/core/detail/pages.hpp>
#include <kybos/interop/detail/crs_matrix.hpp>
#include <kybos/interop/detail/sketch_columns.hpp>
#include <kybos/sampling/detail/other_forms.hpp>

namespace kybos {

/// Which lines of a sketch have the same number of nonzeros. S A takes `column`, and A S takes `row`.
enum class Per : unsigned char { column, row };

/// A new CrsMatrix, as {matrix, rng}. Each of its columns has k values of plus or minus 1 / sqrt(k), in
/// distinct random rows; k = 1 is CountSketch. With Per::row it is the transpose of that. Each row's entries
/// ascend.
template <class Matrix, detail::Instance Exec, detail::Rng R, detail::Integer Rows, detail::Integer Columns,
          detail::Integer Count>
[[nodiscard]] auto sparse_sketch_next(const Exec& exec, R&& rng, Rows rows, Columns columns, Count k,
                                      Per per = Per::column, const Scratch& scratch = {}) {
  static_assert(
      KokkosSparse::is_crs_matrix_v<Matrix>,
      "kybos::sparse_sketch_next: name a KokkosSparse::CrsMatrix, as in sparse_sketch_next<Matrix>");
  KYBOS_CHECK_REACH("sparse_sketch_next", Exec, Matrix, "the matrix's memory");
  using Value = typename Matrix::non_const_value_type;
  using Ordinal = typename Matrix::non_const_ordinal_type;
  using Offset = typename Matrix::non_const_size_type;
  static_assert(!std::is_integral_v<Value>, "kybos::sparse_sketch_next: the values cannot be integers");
  detail::Crew crew("sparse_sketch_next", exec, scratch);
  const detail::i64 height = detail::checked_extent<Ordinal>(crew.call(), "rows", rows);
  const detail::i64 width = detail::checked_extent<Ordinal>(crew.call(), "columns", columns);
  const auto shape = per == Per::column ? detail::SketchShape::checked<Offset>(crew.call(), width, height, k)
                                        : detail::SketchShape::checked<Offset>(crew.call(), height, width, k);
  const auto start = detail::current(rng);
  const auto next = detail::advanced(crew.call(), start,
                                     detail::bit_count(static_cast<detail::u64>(shape.lines), shape.bits()));

  const auto make = [&]<class V>(std::type_identity<V> /*type*/, detail::i64 size) {
    typename V::non_const_type view(
        Kokkos::view_alloc(exec, "kybos::sparse_sketch_next", Kokkos::WithoutInitializing),
        static_cast<std::size_t>(size));
    if constexpr (std::is_same_v<typename V::memory_space, Kokkos::HostSpace>)
      detail::prefer_huge_pages(view.data(), view.size() * sizeof(typename V::value_type));
    return view;
  };
  const auto values = make(std::type_identity<typename Matrix::values_type>(), shape.size());
  const auto entries = make(std::type_identity<typename Matrix::index_type>(), shape.size());
  const auto offsets = make(std::type_identity<typename Matrix::row_map_type>(), height + 1);
  const detail::SparseArrays<Value, Ordinal, Offset> out{
      values.data(), entries.data(), offsets.data(),
      static_cast<Value>(1 / std::sqrt(static_cast<double>(k)))};
  if (per == Per::column) {
    detail::write_columns(crew, start, shape, out);
  } else {
    detail::write_rows(crew, start, shape, out);
  }
  return detail::commit(
      rng, next,
      Matrix("kybos::sparse_sketch_next", static_cast<Ordinal>(height), static_cast<Ordinal>(width),
             static_cast<Offset>(shape.size()), values, offsets, entries));
}

/// On the matrix's execution space, with the fences of rand_fill.
template <class Matrix, detail::Rng R, class... Rest>
[[nodiscard]] auto sparse_sketch_next(R&& rng, Rest&&... rest) {
  const detail::Fenced<typename Matrix::execution_space> fenced;
  return sparse_sketch_next<Matrix>(fenced.exec, rng, static_cast<Rest&&>(rest)...);
}

}  // namespace kybos
