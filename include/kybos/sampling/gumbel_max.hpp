// One draw, or k without replacement, from the softmax of each row of logits. They are the columns with the
// largest sums of logit and Gumbel noise.
#pragma once

#include <kybos/sampling/detail/logit_launch.hpp>
#include <kybos/sampling/detail/options.hpp>
#include <kybos/sampling/detail/other_forms.hpp>

namespace kybos {
namespace detail {

/// Returns the next generator. With `one_each`, the indices may lie along either dimension.
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, class Logits, class Indices, class... Options>
KYBOS_FUNCTION G write_top_columns(const char* call, const Exec& exec, const G& rng, const Logits& logits,
                                   Indices& indices, bool one_each, Options&... options) {
  using T = ItemOf<const Logits>;
  const MatrixArgument<const Logits> in(call, logits);
  const MatrixArgument<Indices> out(call, indices);
  Crew crew(call, exec, scratch_among(options...));
  check_input(crew, in.array);
  check_output(crew, out.array);
  check_apart(call, in.array, out.array, "the destination overlaps the logits");
  check_index_type<ItemOf<Indices>>(call, static_cast<u64>(in.matrix.columns));
  Matrix<char> bytes = out.matrix.template as<char>();
  if (one_each) {
    if (bytes.columns != 1) bytes = bytes.transposed();
    require(bytes.size() == in.matrix.rows && (bytes.columns == 1 || bytes.size() == 0), call,
            "the destination's size", bytes.size(), "it must be a vector with an element for each row");
  } else {
    require(bytes.rows == in.matrix.rows, call, "the destination's number of rows", bytes.rows,
            "it must be the logits'");
    require(bytes.columns <= in.matrix.columns, call, "k", bytes.columns,
            "it must be at most the number of columns");
  }
  return run_logit_job(
      crew, rng,
      LogitJob<T>{.logits = in.matrix.template as<const T>(), .indices = {bytes, sizeof(ItemOf<Indices>)}});
}

struct ReadIndex {
  const i64* index;

  KYBOS_INLINE FirstBad<i64> operator()(i64 /*first*/, i64 /*last*/) const { return {0, *index}; }
};

/// Draws from one row, and brings the index to the caller.
KYBOS_ALLOW_HOST_TYPES
template <class Index, class Exec, class R, class Logits, class... Options>
KYBOS_FUNCTION auto top_column(const char* call, const Exec& exec, R& rng, const Logits& logits,
                               Options&... options) {
  using T = ItemOf<const Logits>;
  const MatrixArgument<const Logits> in(call, logits);
  Crew crew(call, exec, scratch_among(options...));
  check_input(crew, in.array);
  check_index_type<Index>(call, static_cast<u64>(in.matrix.columns));
  auto* const index = crew.template take<i64>(1);
  i64 drawn = -1;
  const auto next =
      run_logit_job(crew, current(rng),
                    LogitJob<T>{.logits = in.matrix.template as<const T>(),
                                .indices = {{reinterpret_cast<char*>(index), 1, 1}, sizeof(i64)}},
                    &drawn);
  if (drawn < 0) drawn = crew.template reduce<FirstBad<i64>>({1, 1}, ReadIndex{index}).value;
  return commit(rng, next, static_cast<Index>(drawn));
}

}  // namespace detail

/// Draws one column for each row of a matrix of logits, or for a single row, into an array of any integer
/// type. A Workspace or Scratch may follow.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, detail::Rng R, detail::AnyArray Logits, detail::AnyArray Indices,
          detail::ScratchArgument... Options>
KYBOS_FUNCTION auto gumbel_max_fill(const Exec& exec, R&& rng, const Logits& logits, Indices&& indices,
                                    Options&&... options) {
  KYBOS_CHECK_LOGITS("gumbel_max_fill", Exec, Logits);
  KYBOS_CHECK_INDICES("gumbel_max_fill", Exec, Indices);
  KYBOS_CHECK_MATRIX("gumbel_max_fill", Exec, Indices, "the destination");
  return detail::commit(rng, detail::write_top_columns("gumbel_max_fill", exec, detail::current(rng), logits,
                                                       indices, true, options...));
}

/// Draws k columns without replacement for each row, in the order of drawing. k is the destination's last
/// extent.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, detail::Rng R, detail::AnyArray Logits, detail::AnyArray Indices,
          detail::ScratchArgument... Options>
KYBOS_FUNCTION auto gumbel_top_k_fill(const Exec& exec, R&& rng, const Logits& logits, Indices&& indices,
                                      Options&&... options) {
  KYBOS_CHECK_LOGITS("gumbel_top_k_fill", Exec, Logits);
  KYBOS_CHECK_INDICES("gumbel_top_k_fill", Exec, Indices);
  KYBOS_CHECK_MATRIX("gumbel_top_k_fill", Exec, Indices, "the destination");
  return detail::commit(rng, detail::write_top_columns("gumbel_top_k_fill", exec, detail::current(rng),
                                                       logits, indices, false, options...));
}

/// For a single row: the index itself, as {index, rng}.
KYBOS_ALLOW_HOST_TYPES
template <detail::Integer Index = std::int64_t, detail::Executor Exec, detail::Rng R, detail::AnyArray Logits,
          detail::ScratchArgument... Options>
  requires(detail::rank_as_given<Logits> == 1)
[[nodiscard]] KYBOS_FUNCTION auto gumbel_max_next(const Exec& exec, R&& rng, const Logits& logits,
                                                  Options&&... options) {
  KYBOS_CHECK_LOGITS("gumbel_max_next", Exec, Logits);
  return detail::top_column<Index>("gumbel_max_next", exec, rng, logits, options...);
}

/// For a matrix: the indices in a new View, as {view, rng}.
template <detail::Integer Index = std::int64_t, detail::Allocator Exec, detail::Rng R,
          detail::AnyArray Logits, detail::ScratchArgument... Options>
  requires(detail::rank_as_given<Logits> != 1)
[[nodiscard]] auto gumbel_max_next(const Exec& exec, R&& rng, const Logits& logits, Options&&... options) {
  KYBOS_CHECK_LOGITS("gumbel_max_next", Exec, Logits);
  const char* const call = "gumbel_max_next";
  const auto view =
      detail::allocate<Index>(call, exec, detail::MatrixArgument<const Logits>(call, logits).matrix.rows);
  return detail::commit(
      rng, detail::write_top_columns(call, exec, detail::current(rng), logits, view, true, options...), view);
}

/// The top k in a new View of the logits' rank, as {view, rng}.
template <detail::Integer Index = std::int64_t, detail::Allocator Exec, detail::Rng R,
          detail::AnyArray Logits, detail::Integer Count, detail::ScratchArgument... Options>
[[nodiscard]] auto gumbel_top_k_next(const Exec& exec, R&& rng, const Logits& logits, Count k,
                                     Options&&... options) {
  KYBOS_CHECK_LOGITS("gumbel_top_k_next", Exec, Logits);
  const char* const call = "gumbel_top_k_next";
  const detail::MatrixArgument<const Logits> in(call, logits);
  detail::require(detail::count_parameter(call, "k", k) <= static_cast<detail::u64>(in.matrix.columns), call,
                  "k", k, "it must be at most the number of columns");
  const auto view =
      detail::allocate_rows<Index, Logits>(call, exec, in.matrix.rows, static_cast<detail::i64>(k));
  return detail::commit(
      rng, detail::write_top_columns(call, exec, detail::current(rng), logits, view, false, options...),
      view);
}

template <detail::Integer Index = std::int64_t, detail::Rng R, detail::AnyArray Logits, class... Rest>
[[nodiscard]] auto gumbel_max_next(R&& rng, const Logits& logits, Rest&&... rest) {
  return gumbel_max_next<Index>(detail::FencedFor<Logits>().exec, rng, logits, rest...);
}

template <detail::Integer Index = std::int64_t, detail::Rng R, detail::AnyArray Logits, class... Rest>
[[nodiscard]] auto gumbel_top_k_next(R&& rng, const Logits& logits, Rest&&... rest) {
  return gumbel_top_k_next<Index>(detail::FencedFor<Logits>().exec, rng, logits, rest...);
}

KYBOS_OTHER_FORMS(gumbel_max_fill, "generator, logits, indices[, workspace]")
KYBOS_OTHER_FORMS(gumbel_top_k_fill, "generator, logits, indices[, workspace]")
KYBOS_EXPLAIN(gumbel_max_next, "generator, logits[, workspace]")
KYBOS_EXPLAIN(gumbel_top_k_next, "generator, logits, k[, workspace]")

}  // namespace kybos
