// Permutations and shuffles of distributed arrays. Each row crosses the network at most once.
#pragma once

#include <kybos/mpi/detail/row_lists.hpp>
#include <kybos/mpi/detail/shuffle_across.hpp>
#include <kybos/mpi/pieces.hpp>

namespace kybos {
namespace detail {

/// Returns the generator after the shuffle.
template <class Exec, class G, class Source, class Sink>
G shuffle_pieces(Group& group, Crew<Exec>& crew, const G& rng, const Split& split, const Source& source,
                 const Sink& sink) {
  const G next = after_keys(group.call(), rng, split.sources.back());
  require(split.targets.back() == split.sources.back(), group.call(), "the sum of the new sizes",
          split.targets.back(),
          ("it must be that of the old ones, " + std::to_string(split.sources.back())).c_str());
  shuffle_across(group, crew, split, StreamKeys<G>{rng}, source, sink);
  return next;
}

template <class Exec, class G, class In, class Out>
G shuffle_elements(Group& group, Crew<Exec>& crew, const G& rng, const In& in, const Out& out) {
  check_input(crew, in);
  check_output(crew, out);
  const auto source = item_cargo(in);
  const auto sink = item_cargo(out);
  return shuffle_pieces(group, crew, rng, Split(group, side_of(source), side_of(sink)), source, sink);
}

template <class Exec, class G, class From, class To>
G shuffle_row_lists(Group& group, Crew<Exec>& crew, const G& rng, const From& from, const To& to) {
  return with_cargoes(group, crew, from, to,
                      [&](const Split& split, const auto& source, const auto& sink, bool /*overlapping*/) {
                        return shuffle_pieces(group, crew, rng, split, source, sink);
                      });
}

template <class Exec, class G, class Out>
G permutation_piece(Group& group, Crew<Exec>& crew, const G& rng, const Out& out) {
  using T = typename Out::Item;
  check_output(crew, out);
  const auto sink = item_cargo(out);
  const Split split(group, side_of(sink), side_of(sink));
  check_index_type<T>(group.call(), static_cast<u64>(split.sources.back()));
  return shuffle_pieces(group, crew, rng, split,
                        item_cargo(GlobalIndices<T>{out.size(), split.source().first}), sink);
}

}  // namespace detail

namespace mpi {

/// Writes this rank's piece of a permutation of the global indices.
template <detail::Allocator Exec, detail::Rng R, detail::AnyArray Destination>
auto randperm_fill(MPI_Comm comm, const Exec& exec, R&& rng, Destination&& indices,
                   const Scratch& scratch = {}) {
  KYBOS_CHECK_INDICES("mpi::randperm_fill", Exec, Destination);
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    return detail::permutation_piece(group, crew, start, detail::array_of(indices));
  };
  return detail::commit(rng, detail::drawing_call("mpi::randperm_fill", comm, exec, rng, scratch, body));
}

/// An even share of a permutation of n, in a new View, as {view, rng}.
template <detail::Integer Index = std::int64_t, detail::Allocator Exec, detail::Rng R, detail::Integer Size>
[[nodiscard]] auto randperm_next(MPI_Comm comm, const Exec& exec, R&& rng, Size n,
                                 const Scratch& scratch = {}) {
  detail::NewView<Index, Exec> view;
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    const detail::i64 total =
        detail::checked_population(group.call(), "n", detail::agreed_count(group, "n", n));
    detail::check_index_type<Index>(group.call(), static_cast<detail::u64>(total));
    view = detail::allocate_piece<Index>(crew, detail::even_share(group, total).size);
    return detail::permutation_piece(group, crew, start, detail::array_of(view));
  };
  const auto next = detail::drawing_call("mpi::randperm_next", comm, exec, rng, scratch, body);
  return detail::commit(rng, next, view);
}

template <detail::Integer Index = std::int64_t, detail::Rng R, detail::Integer Size>
[[nodiscard]] auto randperm_next(MPI_Comm comm, R&& rng, Size n, const Scratch& scratch = {}) {
  return mpi::randperm_next<Index>(comm, detail::FencedFor<>().exec, rng, n, scratch);
}

/// Shuffles all elements. Each piece keeps its size.
template <detail::Allocator Exec, detail::Rng R, detail::AnyArray Data>
auto shuffle_inplace(MPI_Comm comm, const Exec& exec, R&& rng, Data&& data, const Scratch& scratch = {}) {
  KYBOS_CHECK_DESTINATION("mpi::shuffle_inplace", Exec, Data);
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    group.match("options: all need a NewSize, or none", 0);
    const auto array = detail::array_of(data);
    return detail::shuffle_elements(group, crew, start, array, array);
  };
  return detail::commit(rng, detail::drawing_call("mpi::shuffle_inplace", comm, exec, rng, scratch, body));
}

/// The same for an array of one dimension, which is replaced by one of another size.
template <detail::Allocator Exec, detail::Rng R, detail::AnyArray Data>
auto shuffle_inplace(MPI_Comm comm, const Exec& exec, R&& rng, Data&& data, const NewSize& size,
                     const Scratch& scratch = {}) {
  KYBOS_CHECK_DESTINATION("mpi::shuffle_inplace", Exec, Data);
  static_assert(
      detail::Replaceable<Data> && detail::ArrayOf<Data>::rank == 1,
      "kybos::mpi::shuffle_inplace: to take a NewSize, the array must be a variable that is not const, "
      "and a managed View of one dimension; for others, use shuffle_fill");
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    group.match("options: all need a NewSize, or none", 1);
    return detail::replacing(
        group, crew, std::tie(data), [&](detail::i64 total) { return size.rows(group, total); },
        [&](const auto& fresh) {
          return detail::shuffle_elements(group, crew, start, detail::array_of(std::as_const(data)),
                                          detail::array_of(std::get<0>(fresh)));
        });
  };
  return detail::commit(rng, detail::drawing_call("mpi::shuffle_inplace", comm, exec, rng, scratch, body));
}

/// Shuffles all elements into pieces of any sizes. The destination may overlap the source.
template <detail::Allocator Exec, detail::Rng R, detail::AnyArray Source, detail::AnyArray Destination>
auto shuffle_fill(MPI_Comm comm, const Exec& exec, R&& rng, const Source& source, Destination&& destination,
                  const Scratch& scratch = {}) {
  KYBOS_CHECK_ROW_LISTS("mpi::shuffle_fill", Exec, source, destination);
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    return detail::shuffle_elements(group, crew, start, detail::array_of(source),
                                    detail::array_of(destination));
  };
  return detail::commit(rng, detail::drawing_call("mpi::shuffle_fill", comm, exec, rng, scratch, body));
}

/// Shuffles the rows of one or more arrays together. A NewSize may follow them, and then a Workspace.
template <detail::Allocator Exec, detail::Rng R, detail::AnyArray First, class... More>
  requires((detail::AnyArray<More> || detail::ScratchArgument<More> ||
            std::is_same_v<std::remove_cvref_t<More>, NewSize>) &&
           ...)
auto shuffle_rows_inplace(MPI_Comm comm, const Exec& exec, R&& rng, First&& first, More&&... more) {
  constexpr bool resizes = (std::is_same_v<std::remove_cvref_t<More>, NewSize> || ...);
  const auto arrays = detail::arrays_among(first, more...);
  KYBOS_CHECK_ROW_LISTS("mpi::shuffle_rows_inplace", Exec, arrays, arrays);
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    group.match("options: all need a NewSize, or none", resizes ? 1 : 0);
    const auto shuffle_into = [&](const auto& to) {
      return detail::shuffle_row_lists(group, crew, start, arrays, to);
    };
    if constexpr (resizes) {
      KYBOS_CHECK_REPLACEABLE("mpi::shuffle_rows_inplace", First, More);
      const NewSize size = detail::option_among(NewSize::even(), more...);
      return detail::replacing(
          group, crew, arrays, [&](detail::i64 total) { return size.rows(group, total); }, shuffle_into);
    } else {
      return shuffle_into(arrays);
    }
  };
  return detail::commit(rng, detail::drawing_call("mpi::shuffle_rows_inplace", comm, exec, rng,
                                                  detail::scratch_among(more...), body));
}

/// The same into pieces of any sizes. Each list is an array, or a std::tie of several. They may overlap.
template <detail::Allocator Exec, detail::Rng R, detail::RowList Sources, detail::RowList Destinations>
auto shuffle_rows_fill(MPI_Comm comm, const Exec& exec, R&& rng, const Sources& sources,
                       Destinations&& destinations, const Scratch& scratch = {}) {
  KYBOS_CHECK_ROW_LISTS("mpi::shuffle_rows_fill", Exec, sources, destinations);
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    return detail::shuffle_row_lists(group, crew, start, detail::arrays_among(sources),
                                     detail::arrays_among(destinations));
  };
  return detail::commit(rng, detail::drawing_call("mpi::shuffle_rows_fill", comm, exec, rng, scratch, body));
}

KYBOS_MPI_EXPLAIN(randperm_next, "n[, workspace]")
KYBOS_MPI_OTHER_FORMS(randperm_fill, "indices[, workspace]")
KYBOS_MPI_OTHER_FORMS(shuffle_inplace, "array[, NewSize][, workspace]")
KYBOS_MPI_OTHER_FORMS(shuffle_fill, "source, destination[, workspace]")
KYBOS_MPI_OTHER_FORMS(shuffle_rows_inplace, "arrays...[, NewSize][, workspace]")
KYBOS_MPI_OTHER_FORMS(shuffle_rows_fill, "std::tie(sources...), std::tie(destinations...)[, workspace]")

}  // namespace mpi
}  // namespace kybos
