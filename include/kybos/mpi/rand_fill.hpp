// Fills over pieces. The ranks exchange only their sizes and checks, unless they draw from a distributed
// table.
#pragma once

#include <kybos/fill/allocate.hpp>
#include <kybos/mpi/randsample.hpp>

namespace kybos {
namespace detail {

template <class Destination, class Out>
i64 last_extent_of(const Destination& destination, const Out& out) {
  if constexpr (AnyView<Destination>) {
    return last_extent_of(destination);
  } else if constexpr (std::rank_v<Destination> > 1) {
    return std::extent_v<Destination, std::rank_v<Destination> - 1>;
  } else {
    return out.size();
  }
}

/// Returns the generator after all pieces.
template <class Exec, class G, class D, class Destination>
G fill_piece(Group& group, const Crew<Exec>& crew, const G& rng, const D& distribution,
             Destination& destination) {
  const auto out = array_of(destination);
  using Out = std::remove_const_t<decltype(out)>;
  const i64 last_extent = last_extent_of(destination, out);
  i64 length = 1;
  if constexpr (FillsRowsOf<D, typename Out::Element>) {
    if (out.size() > 0) length = checked_row_length(distribution, last_extent);
  }
  check_spaces<Exec, D, typename Out::memory_space>();
  static_cast<void>(check_fill(group.call(), rng, distribution, out.elements(), length));
  const int bits = draw_bits(group.call(), distribution);
  group.match_number("the number of bits in a draw", static_cast<u64>(bits));
  group.match("widths of rows: pieces join along their first dimension", hash_of_other_extents(destination),
              out.size() == 0);

  const mpi::Piece piece = group.locate(out.size() / length);
  const G next = advanced(group.call(), rng, bit_count(static_cast<u64>(piece.total), bits));
  group.close();
  const G start = Access::forward(rng, bit_count(static_cast<u64>(piece.first), bits));
  if (piece.size > 0)
    static_cast<void>(
        fill<typename Out::memory_space>(crew.exec(), start, distribution, out.elements(), last_extent));
  return next;
}

}  // namespace detail

namespace mpi {

/// Fills this rank's piece of one array. It does not wait for the fill.
template <detail::Allocator Exec, detail::Rng R, Distribution D, detail::AnyArray Destination>
auto rand_fill(MPI_Comm comm, const Exec& exec, R&& rng, const D& distribution, Destination&& destination) {
  KYBOS_CHECK_DESTINATION("mpi::rand_fill", Exec, Destination);
  return detail::commit(rng, detail::drawing_call("mpi::rand_fill", comm, exec, rng, {},
                                                  [&](auto& group, auto& crew, const auto& start) {
                                                    return detail::fill_piece(group, crew, start,
                                                                              distribution, destination);
                                                  }));
}

/// An even share of the rows of an array with these extents, in a new View, as {view, rng}.
template <detail::Allocator Exec, detail::Rng R, Distribution D, detail::Integer Rows,
          detail::Integer... More>
[[nodiscard]] auto rand_next(MPI_Comm comm, const Exec& exec, R&& rng, const D& distribution, Rows rows,
                             More... more) {
  using T = typename D::result_type;
  decltype(detail::allocate<T>("", exec, rows, more...)) view;
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    detail::u64 hash = 0;
    ((hash = detail::mixed(hash, static_cast<detail::u64>(more))), ...);
    group.match("extents", hash);
    const detail::i64 all_rows = detail::agreed_count(group, "the number of rows", rows);
    const detail::i64 all = detail::checked_size<T>(group.call(), "an extent", rows, more...);
    static_cast<void>(detail::after_draws(group.call(), start, distribution, "size", all));
    const Piece piece = detail::even_share(group, all_rows);
    view = detail::allocate<T>(group.call(), exec, piece.size, more...);
    return detail::fill_piece(group, crew, start, distribution, view);
  };
  const auto next = detail::drawing_call("mpi::rand_next", comm, exec, rng, {}, body);
  return detail::commit(rng, next, view);
}

/// Fills this rank's piece of an array of any integer type with global indices, by a table.
template <detail::Allocator Exec, detail::Rng R, class Space, detail::AnyArray Destination>
auto rand_fill(MPI_Comm comm, const Exec& exec, R&& rng, const WeightTable<Space>& table,
               Destination&& indices, const Scratch& scratch = {}) {
  KYBOS_CHECK_INDICES("mpi::rand_fill", Exec, Destination);
  const Indices<typename detail::ArrayOf<Destination>::Item> population(table.piece().size);
  return detail::fill_sample_piece("mpi::rand_fill", comm, exec, rng, population, table, indices, scratch);
}

/// An even share of `count` such indices, in a new View, as {view, rng}.
template <detail::Allocator Exec, detail::Rng R, class Space, detail::Integer Count>
[[nodiscard]] auto rand_next(MPI_Comm comm, const Exec& exec, R&& rng, const WeightTable<Space>& table,
                             Count count, const Scratch& scratch = {}) {
  const Indices<> population(table.piece().size);
  return detail::next_sample_counted("mpi::rand_next", comm, exec, rng, population, table, count, scratch);
}

KYBOS_MPI_OTHER_FORMS(rand_next, "distribution or mpi::WeightTable, rows[, more extents]", [[nodiscard]])
KYBOS_MPI_OTHER_FORMS(rand_fill, "distribution or mpi::WeightTable, destination")

}  // namespace mpi
}  // namespace kybos
