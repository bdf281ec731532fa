// Checks the arguments of a distributed sample, and chooses its kind.
#pragma once

#include <kybos/distribution/range.hpp>
#include <kybos/mpi/detail/fetch.hpp>
#include <kybos/mpi/detail/merge_across.hpp>
#include <kybos/mpi/detail/shuffle_across.hpp>
#include <kybos/mpi/pieces.hpp>
#include <kybos/mpi/weight_table.hpp>
#include <kybos/sampling/detail/sample_plan.hpp>
#include <kybos/sampling/resample.hpp>

namespace kybos::detail {

template <class T>
inline constexpr bool is_indices = false;

template <class T>
inline constexpr bool is_indices<mpi::Indices<T>> = true;

template <class T>
inline constexpr bool is_spread_table = false;

template <class Space>
inline constexpr bool is_spread_table<mpi::WeightTable<Space>> = true;

template <class P>
concept PopulationPiece = AnyPopulation<P> || is_indices<std::remove_cvref_t<P>>;

template <class T>
concept WeightingPiece = AnyWeights<T> || is_spread_table<T>;

template <class T>
GlobalIndices<T> piece_items(const char* call, const mpi::Indices<T>& indices) {
  return {checked_size<char>(call, "the number of indices", indices.size())};
}

template <class P>
  requires(!is_indices<std::remove_const_t<P>>)
auto piece_items(const char* /*call*/, P& population) {
  return population_of(population);
}

template <class P>
using PieceItems = decltype(piece_items("", std::declval<P&>()));

template <class Exec, class G, class Source, class Sink>
void sample_across(Group& group, Crew<Exec>& crew, const G& rng, const Split& split, const Source& source,
                   Unweighted /*weights*/, const Sink& sink) {
  Table<u64> bounds(split.sources.count());
  std::ranges::copy(split.sources, bounds.begin());
  fetch_across(group, crew, split, Draws<G, Range<u64>>{rng, Range<u64>(0, bounds.back() - 1)}, bounds,
               FindIndex{bounds[group.rank()]}, source, sink);
}

template <class Exec, class G, class Source, class Space, class Sink>
void sample_across(Group& group, Crew<Exec>& crew, const G& rng, const Split& split, const Source& source,
                   const mpi::WeightTable<Space>& table, const Sink& sink) {
  fetch_across(group, crew, split, Draws<G, Fields>{rng, {}}, table.bounds(), table.finder(), source, sink);
}

template <class Exec, class G, class Source, class T, int Rank, bool Logarithmic, class Sink>
void sample_across(Group& group, Crew<Exec>& crew, const G& rng, const Split& split, const Source& source,
                   const Weights<T, Rank, Logarithmic>& weights, const Sink& sink) {
  using W = Weights<T, Rank, Logarithmic>;
  const mpi::Piece piece = split.source();
  const i64 count = split.targets.back();
  const bool few = count <= piece.total / 64 || !fits<u32>(piece.size);
  const Runs runs =
      few ? Runs{piece.size, Walk<W>::template run_length<Exec>(larger<i64>(count, 1), piece.total)}
          : crew.long_runs(piece.size);
  // A walk reads the weights again after each round's writes.
  const bool at_risk = few && overlap(weights.elements, sink.items);
  const Shares<W> shares(group, crew, at_risk ? W{copied(crew, weights.elements)} : weights, piece, runs,
                         nullptr);
  if (count == 0) return;

  const Table<u64> bounds = bounds_of_shares(shares.before);
  const i64 load = expected_load(bounds, group.rank(), count);
  PieceFinder<W> finder{{shares.weights, shares.sums}, {}};
  if (few && Walk<W>::suits(load / 4, piece.size)) {
    shares.rebase(crew, shares.before[group.rank()], shares.before.back());
  } else {
    const i64 cells = smaller(WeightSearch::cells_for(piece.size), 2 * load + 1);
    u32* const memory = crew.template take<u32>(WeightSearch::words(piece.size, cells));
    finder.search =
        PieceSearch::built(crew, shares, group.rank(), WeightSearch::at(memory, piece.size, cells));
  }
  fetch_across(group, crew, split, Draws<G, Fields>{rng, {}}, bounds, finder, source, sink);
}

template <class Exec, class G, class Source, class W, class Sink>
void sample_distinct_across(Group& group, Crew<Exec>& crew, const G& rng, const Split& split,
                            const Source& source, const W& weights, const Sink& sink) {
  if constexpr (std::is_same_v<W, Unweighted>) {
    if (split.targets.back() == 0) return;
    if (is_far_smaller(split.targets.back(), split.sources.back())) {
      merge_across(group, crew, split, PlainKeys<G>{{rng}}, source, sink);
    } else {
      shuffle_across(group, crew, split, StreamKeys<G>{rng}, source, sink);
    }
  } else if constexpr (!is_spread_table<W>) {
    merge_across(group, crew, split, RaceKeys<G, W>{rng, weights}, source, sink);
  }
}

/// Returns the weighting as the samplers take it.
template <class Exec, class Argument>
decltype(auto) checked_weighting(Group& group, const Crew<Exec>& crew, const Argument& given, i64 size) {
  const auto check_count = [&](i64 count) {
    require(count == size, group.call(), "the number of weights", count,
            "there must be one for each element of the rank's piece of the population");
  };
  if constexpr (std::is_same_v<Argument, Unweighted>) {
    group.match("kinds of weights", 0);
    return Unweighted{};
  } else if constexpr (is_spread_table<Argument>) {
    group.match("kinds of weights", 3);
    given.check(group);
    check_input(crew, given);
    check_count(given.piece().size);
    return given;
  } else {
    check_count(given.values.size());
    return checked_piece(group, crew, given);
  }
}

/// The rank's piece of the sample has `size` elements, and goes to the array that destination() returns.
/// Returns the generator after the sample.
template <class Exec, class G, class Items, class Given, class How, class MakeDestination>
G sample_piece(Group& group, Crew<Exec>& crew, const G& rng, const Items& items, const Given& weighting,
               [[maybe_unused]] How how, i64 size, const MakeDestination& destination) {
  const char* const call = group.call();
  bool distinct = false;
  if constexpr (std::is_same_v<How, Replace>) distinct = how == Replace::no;
  group.match("choices of Replace", distinct ? 0 : 1);
  check_input(crew, items);
  const i64 own = checked_size<char>(call, "the size of the rank's population", items.size());
  const WeightingArgument<Given> argument(weighting);
  const auto& weights = checked_weighting(group, crew, argument, own);

  auto source = item_cargo(items);
  const Split split(group, side_of(source), {size, source.bytes(), source.widths()});
  const i64 n = split.sources.back();
  const i64 count = split.targets.back();
  if constexpr (std::is_same_v<Items, GlobalIndices<typename Items::Item>>) {
    check_index_type<typename Items::Item>(call, static_cast<u64>(n));
    source.items.first = split.source().first;
  }
  const G next = after_sample<Given>(call, rng, static_cast<u128>(n), count, distinct);

  const auto out = destination();
  check_output(crew, out);
  check_apart(call, items, out, "the destination overlaps the population");
  if constexpr (std::is_same_v<How, Replace>) {
    if (distinct) sample_distinct_across(group, crew, rng, split, source, weights, item_cargo(out));
  }
  if (!distinct && (count > 0 || AnyWeights<Given>))
    sample_across(group, crew, rng, split, source, weights, item_cargo(out));
  return next;
}

}  // namespace kybos::detail
