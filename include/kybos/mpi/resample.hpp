// Resampling of a population that is spread over the ranks. Each call takes a Resampling after its arrays,
// which is `systematic` if left out, and then a Workspace.
#pragma once

#include <kybos/mpi/detail/resample_across.hpp>
#include <kybos/mpi/detail/row_lists.hpp>

namespace kybos {
namespace detail {

inline Resampling matched_scheme(Group& group, Resampling scheme) {
  group.match("choices of Resampling", static_cast<u64>(scheme));
  return scheme;
}

/// Returns the generator after the resampling.
template <class Exec, class G, class W, class Source, class Sink>
G resample_pieces(Group& group, Crew<Exec>& crew, const G& rng, const W& weights, Resampling scheme,
                  const Split& split, const Source& source, const Sink& sink, bool overlapping) {
  require(weights.size() == source.count(), group.call(), "the number of weights", weights.size(),
          "there must be one for each row of the rank's sources");
  const i64 count = split.targets.back();
  const G next = after_resampling(group.call(), rng, count, scheme);
  resample_across(group, crew, split,
                  offspring_across(group, crew, rng, weights, split.source(), count, scheme), source, sink,
                  overlapping);
  return next;
}

template <class Exec, class G, class Given, class Out>
G parents_piece(Group& group, Crew<Exec>& crew, const G& rng, const Given& weights, Resampling scheme,
                const Out& out) {
  using T = typename Out::Item;
  const WeightArgument argument(weights);
  const auto plain = checked_piece(group, crew, argument);
  check_output(crew, out);
  auto source = item_cargo(GlobalIndices<T>{plain.size()});
  const auto sink = item_cargo(out);
  const Split split(group, side_of(source), side_of(sink));
  check_index_type<T>(group.call(), static_cast<u64>(split.sources.back()));
  source.items.first = split.source().first;
  return resample_pieces(group, crew, rng, plain, scheme, split, source, sink, false);
}

template <class Exec, class G, class Given, class From, class To>
G resample_row_lists(Group& group, Crew<Exec>& crew, const G& rng, const Given& weights, Resampling scheme,
                     const From& from, const To& to) {
  const WeightArgument argument(weights);
  const auto plain = checked_piece(group, crew, argument);
  return with_cargoes(
      group, crew, from, to, [&](const Split& split, const auto& source, const auto& sink, bool overlapping) {
        return resample_pieces(group, crew, rng, plain, scheme, split, source, sink, overlapping);
      });
}

/// A number of offspring that all ranks pass, and that the stream can serve.
template <class G, Integer Count>
i64 agreed_offspring(Group& group, const G& rng, Count count, Resampling scheme) {
  static_cast<void>(after_resampling(group.call(), rng, count, scheme));
  return agreed_count(group, "count", count);
}

}  // namespace detail

namespace mpi {

/// Writes the global index of each offspring's parent. The destinations' sizes add up to the number of
/// offspring.
template <detail::Allocator Exec, detail::Rng R, detail::AnyWeights Given, detail::AnyArray Parents,
          class... Options>
  requires detail::are_options<Resampling, Options...>
auto resample_fill(MPI_Comm comm, const Exec& exec, R&& rng, const Given& weights, Parents&& parents,
                   Options&&... options) {
  KYBOS_CHECK_REACH("mpi::resample_fill", Exec, detail::WeightArgument<Given>, "the weights");
  KYBOS_CHECK_INDICES("mpi::resample_fill", Exec, Parents);
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    const Resampling scheme = detail::matched_scheme(group, detail::scheme_among(options...));
    return detail::parents_piece(group, crew, start, weights, scheme, detail::array_of(parents));
  };
  return detail::commit(rng, detail::drawing_call("mpi::resample_fill", comm, exec, rng,
                                                  detail::scratch_among(options...), body));
}

/// An even share of the parents of `count` offspring, in a new View, as {view, rng}.
template <detail::Integer Index = std::int64_t, detail::Allocator Exec, detail::Rng R,
          detail::AnyWeights Given, detail::Integer Count, class... Options>
  requires detail::are_options<Resampling, Options...>
[[nodiscard]] auto resample_next(MPI_Comm comm, const Exec& exec, R&& rng, const Given& weights, Count count,
                                 Options&&... options) {
  KYBOS_CHECK_REACH("mpi::resample_next", Exec, detail::WeightArgument<Given>, "the weights");
  detail::NewView<Index, Exec> view;
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    const Resampling scheme = detail::matched_scheme(group, detail::scheme_among(options...));
    const detail::i64 total = detail::agreed_offspring(group, start, count, scheme);
    view = detail::allocate_piece<Index>(crew, detail::even_share(group, total).size);
    return detail::parents_piece(group, crew, start, weights, scheme, detail::array_of(view));
  };
  const auto next =
      detail::drawing_call("mpi::resample_next", comm, exec, rng, detail::scratch_among(options...), body);
  return detail::commit(rng, next, view);
}

template <detail::Integer Index = std::int64_t, detail::Rng R, detail::AnyWeights Given, class... Rest>
[[nodiscard]] auto resample_next(MPI_Comm comm, R&& rng, const Given& weights, Rest&&... rest) {
  return mpi::resample_next<Index>(comm, detail::FencedFor<Given>().exec, rng, weights, rest...);
}

/// Writes the number of offspring of each of this rank's elements. Over all ranks they sum to `count`
/// exactly.
template <detail::Allocator Exec, detail::Rng R, detail::AnyWeights Given, detail::Integer Count,
          detail::AnyArray Counts, class... Options>
  requires detail::are_options<Resampling, Options...>
auto resample_counts_fill(MPI_Comm comm, const Exec& exec, R&& rng, const Given& weights, Count count,
                          Counts&& counts, Options&&... options) {
  KYBOS_CHECK_REACH("mpi::resample_counts_fill", Exec, detail::WeightArgument<Given>, "the weights");
  KYBOS_CHECK_INDICES("mpi::resample_counts_fill", Exec, Counts);
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    const Resampling scheme = detail::matched_scheme(group, detail::scheme_among(options...));
    const detail::WeightArgument argument(weights);
    const auto plain = detail::checked_piece(group, crew, argument);
    const auto out = detail::array_of(counts);
    const detail::i64 total = detail::agreed_offspring(group, start, count, scheme);
    detail::check_counts(crew, out, plain.size(), total);
    const detail::Offspring offspring =
        detail::offspring_across(group, crew, start, plain, group.locate(plain.size()), total, scheme);
    detail::write_counts(crew, offspring.ends, static_cast<detail::u64>(offspring.firsts[group.rank()]), out);
    return detail::after_resampling(group.call(), start, total, scheme);
  };
  return detail::commit(rng, detail::drawing_call("mpi::resample_counts_fill", comm, exec, rng,
                                                  detail::scratch_among(options...), body));
}

/// Writes the rows of the offspring to pieces of any sizes. Each list is an array, or a std::tie of several.
/// The destinations may overlap the sources and the weights.
template <detail::Allocator Exec, detail::Rng R, detail::AnyWeights Given, detail::RowList Sources,
          detail::RowList Destinations, class... Options>
  requires detail::are_options<Resampling, Options...>
auto resample_rows_fill(MPI_Comm comm, const Exec& exec, R&& rng, const Given& weights,
                        const Sources& sources, Destinations&& destinations, Options&&... options) {
  KYBOS_CHECK_REACH("mpi::resample_rows_fill", Exec, detail::WeightArgument<Given>, "the weights");
  KYBOS_CHECK_ROW_LISTS("mpi::resample_rows_fill", Exec, sources, destinations);
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    const Resampling scheme = detail::matched_scheme(group, detail::scheme_among(options...));
    return detail::resample_row_lists(group, crew, start, weights, scheme, detail::arrays_among(sources),
                                      detail::arrays_among(destinations));
  };
  return detail::commit(rng, detail::drawing_call("mpi::resample_rows_fill", comm, exec, rng,
                                                  detail::scratch_among(options...), body));
}

/// Replaces one or more arrays by even shares of the rows of `count` offspring. The weights may be one of
/// them.
template <detail::Allocator Exec, detail::Rng R, detail::AnyWeights Given, detail::Integer Count,
          detail::AnyArray First, class... More>
  requires((detail::AnyArray<More> || detail::ScratchArgument<More> ||
            std::is_same_v<std::remove_cvref_t<More>, Resampling>) &&
           ...)
auto resample_rows_inplace(MPI_Comm comm, const Exec& exec, R&& rng, const Given& weights, Count count,
                           First&& first, More&&... more) {
  const auto arrays = detail::arrays_among(first, more...);
  KYBOS_CHECK_REACH("mpi::resample_rows_inplace", Exec, detail::WeightArgument<Given>, "the weights");
  KYBOS_CHECK_ROW_LISTS("mpi::resample_rows_inplace", Exec, arrays, arrays);
  KYBOS_CHECK_REPLACEABLE("mpi::resample_rows_inplace", First, More);
  const auto body = [&](auto& group, auto& crew, const auto& start) {
    const Resampling scheme =
        detail::matched_scheme(group, detail::option_among(Resampling::systematic, more...));
    const detail::i64 rows =
        detail::even_share(group, detail::agreed_offspring(group, start, count, scheme)).size;
    return detail::replacing(
        group, crew, arrays, [rows](detail::i64 /*total*/) { return rows; },
        [&](const auto& fresh) {
          return detail::resample_row_lists(group, crew, start, weights, scheme, arrays, fresh);
        });
  };
  return detail::commit(rng, detail::drawing_call("mpi::resample_rows_inplace", comm, exec, rng,
                                                  detail::scratch_among(more...), body));
}

KYBOS_MPI_EXPLAIN(resample_next, "weights, count[, Resampling][, workspace]")
KYBOS_MPI_OTHER_FORMS(resample_fill, "weights, parents[, Resampling][, workspace]")
KYBOS_MPI_OTHER_FORMS(resample_counts_fill, "weights, count, counts[, Resampling][, workspace]")
KYBOS_MPI_OTHER_FORMS(resample_rows_fill,
                      "weights, std::tie(sources...), std::tie(destinations...)[, Resampling][, workspace]")
KYBOS_MPI_OTHER_FORMS(resample_rows_inplace, "weights, count, arrays...[, Resampling][, workspace]")

}  // namespace mpi
}  // namespace kybos
