// Samples from a population that is spread over the ranks. A rank's piece of it is an array, a Range or
// Indices. It may be weighted by an array, by LogWeights or, with replacement, by an mpi::WeightTable.
#pragma once

#include <kybos/mpi/detail/samples_across.hpp>
#include <kybos/sampling/randsample.hpp>

namespace kybos {
namespace detail {

#define KYBOS_CHECK_SAMPLE_PIECE(call, Exec, Population, Given)                    \
  KYBOS_CHECK_REACH(call, Exec, detail::PieceItems<Population>, "the population"); \
  KYBOS_CHECK_REACH(call, Exec, detail::WeightingArgument<Given>, "the weights")

/// Without what a Staged container holds besides.
template <class T, int Rank, class Space>
Array<T, Rank, Space> unowned(const Array<T, Rank, Space>& array) {
  return array;
}

template <class Exec, class R, class Population, class Given, class Destination, class... Options>
auto fill_sample_piece(const char* call, MPI_Comm comm, const Exec& exec, R& rng, Population& population,
                       const Given& weighting, Destination& destination, Options&... options) {
  KYBOS_CHECK_SAMPLE_PIECE("mpi::randsample_fill", Exec, Population, Given);
  KYBOS_CHECK_DESTINATION("mpi::randsample_fill", Exec, Destination);
  static_assert(
      std::is_same_v<typename PieceItems<Population>::Item, typename ArrayOf<Destination>::Item>,
      "kybos::mpi::randsample_fill: the destination's element type must be exactly the population's");
  const auto body = [&](Group& group, Crew<Exec>& crew, const auto& start) {
    check_not_shared(call, population, destination, "the destination overlaps the population");
    const auto out = array_of(destination);
    return sample_piece(group, crew, start, piece_items(call, population), weighting,
                        choice_among<Replace>(AlwaysReplace{}, options...), out.size(),
                        [&] { return unowned(out); });
  };
  return commit(rng, drawing_call(call, comm, exec, rng, scratch_among(options...), body));
}

/// count_for(group, the piece's size) gives the size of the whole sample.
template <class Exec, class R, class Population, class Given, class CountFor, class... Options>
auto next_sample_piece(const char* call, MPI_Comm comm, const Exec& exec, R& rng, Population& population,
                       const Given& weighting, const CountFor& count_for, Options&&... options) {
  KYBOS_CHECK_SAMPLE_PIECE("mpi::randsample_next", Exec, Population, Given);
  using T = typename PieceItems<Population>::Item;
  NewView<T, Exec> view;
  const auto body = [&](Group& group, Crew<Exec>& crew, const auto& start) {
    const auto items = piece_items(call, population);
    const i64 size = even_share(group, count_for(group, items.size())).size;
    return sample_piece(group, crew, start, items, weighting,
                        choice_among<Replace>(AlwaysReplace{}, options...), size,
                        [&] { return array_of(view = allocate_piece<T>(crew, size)); });
  };
  const auto next = drawing_call(call, comm, exec, rng, scratch_among(options...), body);
  return commit(rng, next, view);
}

/// The size of the whole population.
inline constexpr auto count_all = [](Group& group, auto size) {
  return group.agree({checked_population(group.call(), "the population's size", size)}).sum;
};

/// Supplies the count, if it is left out.
template <class Exec, class R, class Population, class Given, class... Rest>
auto next_sample_counted(const char* call, MPI_Comm comm, const Exec& exec, R& rng, Population& population,
                         const Given& weighting, Rest&... rest) {
  const auto sample = [&](const auto& count_for, auto&... options) {
    return next_sample_piece(call, comm, exec, rng, population, weighting, count_for, options...);
  };
  if constexpr (are_options<Replace, Rest...>) {
    return sample(count_all, rest...);
  } else {
    return [&](auto count, auto&... options) {
      const auto count_for = [count](Group& group, auto /*size*/) {
        return agreed_count(group, "count", count);
      };
      return sample(count_for, options...);
    }(rest...);
  }
}

}  // namespace detail

namespace mpi {

/// Fills the destination with this rank's piece of a sample. A Replace may follow, which is `yes` if left
/// out, and then a Workspace.
template <detail::Allocator Exec, detail::Rng R, detail::PopulationPiece Population,
          detail::AnyArray Destination, class... Options>
  requires detail::are_options<Replace, Options...>
auto randsample_fill(MPI_Comm comm, const Exec& exec, R&& rng, Population&& population,
                     Destination&& destination, Options&&... options) {
  return detail::fill_sample_piece("mpi::randsample_fill", comm, exec, rng, population, detail::Unweighted{},
                                   destination, options...);
}

/// The same, with weights. The destination may overlap them, unless they are a table.
template <detail::Allocator Exec, detail::Rng R, detail::PopulationPiece Population,
          detail::WeightingPiece Given, detail::AnyArray Destination, class... Options>
  requires detail::are_options<Replace, Options...>
auto randsample_fill(MPI_Comm comm, const Exec& exec, R&& rng, Population&& population, const Given& weights,
                     Destination&& destination, Options&&... options) {
  return detail::fill_sample_piece("mpi::randsample_fill", comm, exec, rng, population, weights, destination,
                                   options...);
}

/// An even share of a sample, in a new View, as {view, rng}. The whole sample's count, a Replace and a
/// Workspace may follow. Without a count, it is as large as the whole population.
template <detail::Allocator Exec, detail::Rng R, detail::PopulationPiece Population, class... Rest>
  requires detail::are_count_and_options<Rest...>
[[nodiscard]] auto randsample_next(MPI_Comm comm, const Exec& exec, R&& rng, Population&& population,
                                   Rest&&... rest) {
  return detail::next_sample_counted("mpi::randsample_next", comm, exec, rng, population,
                                     detail::Unweighted{}, rest...);
}

/// The same, with weights.
template <detail::Allocator Exec, detail::Rng R, detail::PopulationPiece Population,
          detail::WeightingPiece Given, class... Rest>
  requires detail::are_count_and_options<Rest...>
[[nodiscard]] auto randsample_next(MPI_Comm comm, const Exec& exec, R&& rng, Population&& population,
                                   const Given& weights, Rest&&... rest) {
  return detail::next_sample_counted("mpi::randsample_next", comm, exec, rng, population, weights, rest...);
}

/// An even share of the whole population, shuffled, in a new View of one dimension, as {view, rng}.
template <detail::Allocator Exec, detail::Rng R, detail::PopulationPiece Population>
[[nodiscard]] auto shuffle_next(MPI_Comm comm, const Exec& exec, R&& rng, Population&& population,
                                const Scratch& scratch = {}) {
  return detail::next_sample_piece("mpi::shuffle_next", comm, exec, rng, population, detail::Unweighted{},
                                   detail::count_all, Replace::no, scratch);
}

KYBOS_MPI_OTHER_FORMS(randsample_fill,
                      "population[, weights or mpi::WeightTable], destination[, Replace][, workspace]")
KYBOS_MPI_OTHER_FORMS(randsample_next,
                      "population[, weights or mpi::WeightTable][, count][, Replace][, workspace]",
                      [[nodiscard]])
KYBOS_MPI_OTHER_FORMS(shuffle_next, "population[, workspace]", [[nodiscard]])

}  // namespace mpi
}  // namespace kybos
