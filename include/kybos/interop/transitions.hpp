// Weighted steps along the entries of a Kokkos Kernels CrsMatrix: random walks and samples of neighbours.
#pragma once

#include <kybos/interop/detail/crs_matrix.hpp>
#include <kybos/interop/detail/neighbours.hpp>
#include <kybos/interop/detail/walks.hpp>
#include <kybos/sampling/randsample.hpp>
#include <kybos/sampling/weight_tables.hpp>

namespace kybos {

/// For each row of a matrix, a distribution over its columns, whose weights are the row's values. It shares
/// the matrix, which must not change while it is in use. Capture it by value.
template <class Matrix>
class Transitions {
  static_assert(KokkosSparse::is_crs_matrix_v<Matrix>,
                "kybos::Transitions: the matrix must be a KokkosSparse::CrsMatrix");

 public:
  using memory_space = typename Matrix::execution_space::memory_space;
  using Ordinal = typename Matrix::non_const_ordinal_type;
  using Entry = typename WeightTables<memory_space, Ordinal>::Row;

  /// One row, as a distribution of columns. It must not outlive the Transitions.
  class Row {
   public:
    using result_type = Ordinal;
    using memory_space = typename Transitions::memory_space;

    /// Whether the row has a positive value. If not, a draw is an error.
    KYBOS_INLINE bool is_drawable() const { return entry_.is_drawable(); }

    KYBOS_INLINE static constexpr int bits() { return Entry::bits(); }

    template <class Source>
    KYBOS_INLINE Ordinal sample(Source& source) const {
      const Ordinal k = entry_.sample(source);  // which first checks that this thread reaches the matrix
      return columns_[static_cast<detail::i64>(*start_) + k];
    }

    KYBOS_INLINE void check_drawable() const { entry_.check_drawable(); }

   private:
    friend class Transitions;
    using Offset = typename Matrix::const_size_type;

    KYBOS_INLINE Row(const Entry& entry, const Ordinal* columns, Offset* start)
        : entry_(entry), columns_(columns), start_(start) {}

    Entry entry_;
    const Ordinal* columns_;
    Offset* start_;
  };

  /// Of no rows.
  Transitions() = default;

  /// The values must be finite and not negative. It waits for the instance, to check them.
  template <detail::Instance Exec>
  Transitions(const Exec& exec, const Matrix& matrix)
      : matrix_(matrix), tables_(exec, matrix.values, matrix.graph.row_map) {
    const detail::Crew crew("Transitions", exec);
    detail::require(matrix.graph.entries.size() == matrix.values.size(), crew.call(), "the number of entries",
                    matrix.graph.entries.size(), "there must be one for each value");
    detail::check_nodes(crew, detail::elements_of(matrix.graph.entries), 0, matrix.numCols(), "entries",
                        "it must be from 0 to numCols() - 1");
  }

  /// On the matrix's execution space, with the fences of rand_fill.
  explicit Transitions(const Matrix& matrix)
      : Transitions(detail::Fenced<typename Matrix::execution_space>().exec, matrix) {}

  KYBOS_INLINE const Matrix& matrix() const { return matrix_; }

  /// Draws a column of the row.
  template <detail::Integer Number>
  KYBOS_INLINE Row operator()(Number row) const& {
    const Entry entry = tables_(row);
    return {entry, matrix_.graph.entries.data(), matrix_.graph.row_map.data() + row};
  }

  /// Draws the same entry by its place k in the row, for `matrix.rowConst(row).value(k)`. It has a `pmf`.
  template <detail::Integer Number>
  KYBOS_INLINE Entry entry(Number row) const& {
    return tables_(row);
  }

  /// These would outlive the Transitions.
  template <detail::Integer Number>
  Row operator()(Number row) const&& = delete;
  template <detail::Integer Number>
  Entry entry(Number row) const&& = delete;

 private:
  Matrix matrix_;
  WeightTables<memory_space, Ordinal> tables_;
};

namespace detail {

/// Checks what walks and samples share. Returns the destination's rows.
template <class Exec, class Matrix, class Nodes, class Destination>
auto checked_rows(const Crew<Exec>& crew, const Matrix& matrix, const Nodes& nodes, const Destination& out) {
  static_assert(Integer<typename Nodes::non_const_value_type>,
                "kybos: the nodes to start from must be integers");
  static_assert((static_rank<Destination> == 1 || static_rank<Destination> == 2) &&
                    std::is_same_v<typename Destination::value_type, typename Matrix::non_const_ordinal_type>,
                "kybos: the destination must be a View of rank 1 or 2, of exactly the matrix's ordinal type");
  static_assert(may_reach<Exec, typename Nodes::memory_space>() &&
                    may_reach<Exec, typename Destination::memory_space>() &&
                    may_reach<Exec, typename Matrix::memory_space>(),
                "kybos: the execution space cannot access the matrix, the nodes or the destination");
  const auto starts = array_of(nodes);
  const auto all = array_of(out);
  check_input(crew, starts);
  check_output(crew, all);
  require(out.extent(0) == nodes.size(), crew.call(), "the destination's first extent", out.extent(0),
          "it must be the number of nodes");
  check_apart(crew.call(), starts, all, "the destination overlaps the nodes");
  check_apart(crew.call(), array_of(matrix.graph.entries), all, "the destination overlaps the matrix");
  check_apart(crew.call(), array_of(matrix.graph.row_map), all, "the destination overlaps the matrix");
  check_nodes(crew, starts.elements(), no_node, matrix.numRows(), "nodes",
              "it must be from 0 to numRows() - 1, or -1 for none");
  constexpr bool wide = static_rank<Destination> == 2;
  return NodeRows<typename Destination::value_type>{out.data(), starts.size(), wide ? last_extent_of(out) : 1,
                                                    static_cast<i64>(out.stride(0)),
                                                    static_cast<i64>(out.stride(wide ? 1 : 0))};
}

template <bool Moves, class Exec, class G, class Matrix, class Nodes, class Ordinal>
G write_steps(const Crew<Exec>& crew, const G& rng, const Transitions<Matrix>& transitions,
              const Nodes& nodes, const NodeRows<Ordinal>& out) {
  const G next =
      advanced(crew.call(), rng, bit_count(static_cast<u64>(out.rows * out.length), weighted_bits));
  if (out.length > 0) {
    crew.for_runs(crew.runs(out.rows, groups_of(1024, out.length)),
                  Walks<Exec, G, Transitions<Matrix>, ElementsOf<Nodes>, Moves>{rng, transitions,
                                                                                elements_of(nodes), out});
  }
  return next;
}

}  // namespace detail

/// Walks from each of the starts, and writes where walk i is after j + 1 steps to paths(i, j). A walk that
/// meets a row with no positive value ends, and the rest of its path is -1.
template <detail::Instance Exec, detail::Rng R, class Matrix, detail::AnyView Starts, detail::AnyView Paths>
auto random_walk_fill(const Exec& exec, R&& rng, const Transitions<Matrix>& transitions, const Starts& starts,
                      const Paths& paths) {
  const detail::Crew crew("random_walk_fill", exec);
  const Matrix& matrix = transitions.matrix();
  detail::require(matrix.numCols() <= matrix.numRows(), crew.call(), "numCols()", matrix.numCols(),
                  "a walk needs a row for each column");
  const auto out = detail::checked_rows(crew, matrix, starts, paths);
  return detail::commit(rng, detail::write_steps<true>(crew, detail::current(rng), transitions, starts, out));
}

/// Fills row i of the destination with a weighted sample of the columns in row nodes(i). Where those with
/// positive values run out, the rest is -1.
template <detail::Instance Exec, detail::Rng R, class Matrix, detail::AnyView Nodes, detail::AnyView Sample>
auto neighbours_fill(const Exec& exec, R&& rng, const Transitions<Matrix>& transitions, const Nodes& nodes,
                     const Sample& sample, Replace replace = Replace::yes, const Scratch& scratch = {}) {
  detail::Crew crew("neighbours_fill", exec, scratch);
  const auto out = detail::checked_rows(crew, transitions.matrix(), nodes, sample);
  const auto start = detail::current(rng);
  if (replace == Replace::yes)
    return detail::commit(rng, detail::write_steps<false>(crew, start, transitions, nodes, out));
  return detail::commit(rng, detail::write_distinct(crew, start, transitions, nodes, out));
}

KYBOS_OTHER_FORMS(random_walk_fill, "generator, transitions, starts, paths")
KYBOS_OTHER_FORMS(neighbours_fill, "generator, transitions, nodes, sample[, Replace[, workspace]]")

}  // namespace kybos
