#pragma once

#include <kybos/mpi/detail/call.hpp>
#include <kybos/mpi/detail/weighted_finders.hpp>
#include <kybos/sampling/weight_table.hpp>

namespace kybos::mpi {

/// The sums of weights that are spread over the ranks, for many samples with replacement. A rank keeps its
/// own part, and one number for each rank. Copies share that part.
template <class Space = Kokkos::DefaultExecutionSpace::memory_space>
class WeightTable {
 public:
  using memory_space = Space;

  /// Of no weights: a draw is an error.
  WeightTable() = default;

  template <detail::Allocator Exec, detail::AnyWeights Given>
  WeightTable(MPI_Comm comm, const Exec& exec, const Given& weights, const Scratch& scratch = {}) {
    using detail::WeightSearch;
    KYBOS_CHECK_REACH("mpi::WeightTable", Exec, detail::WeightArgument<Given>, "the weights");
    static_assert(std::is_same_v<Space, detail::MemoryOf<Exec>>,
                  "kybos::mpi::WeightTable: the table's memory space must be that of the execution space");
    search_ = detail::collectively("mpi::WeightTable", comm, [&](detail::Group& group) {
      detail::Crew crew(group.call(), exec, scratch);
      const detail::WeightArgument argument(weights);
      const auto plain = detail::checked_piece(group, crew, argument);
      const detail::i64 n = plain.size();
      WeightSearch::check_size(group.call(), "a rank's number of weights", n);
      piece_ = group.locate(n);
      rank_ = group.rank();
      const detail::Shares shares(group, crew, plain, piece_, crew.long_runs(n), nullptr);
      bounds_ = detail::bounds_of_shares(shares.before);
      for (const detail::u128 sum : shares.before)
        hash_ = detail::mixed(detail::mixed(hash_, static_cast<detail::u64>(sum)),
                              static_cast<detail::u64>(sum >> 64));
      const detail::i64 cells = WeightSearch::cells_for(n);
      storage_ = detail::allocate<detail::u32>(group.call(), exec, WeightSearch::words(n, cells));
      return detail::PieceSearch::built(crew, shares, rank_, WeightSearch::at(storage_.data(), n, cells));
    });
  }

  /// Built where the weights are, with the fences of rand_fill.
  template <detail::AnyWeights Given>
  WeightTable(MPI_Comm comm, const Given& weights, const Scratch& scratch = {})
      : WeightTable(comm, detail::FencedFor<Given>().exec, weights, scratch) {}

  /// The number of weights on all ranks.
  std::int64_t size() const { return piece_.total; }

  /// Which of them are this rank's.
  Piece piece() const { return piece_; }

  /// Has the next ballot check that all ranks pass their parts of one table.
  void check(detail::Group& group) const {
    if (size() == 0) detail::fail(group.call(), "the table was never built");
    if (group.rank() != rank_ || group.size() + 1 != bounds_.count())
      detail::fail(group.call(), "the table was built on another communicator");
    group.match("tables", hash_);
  }

  const detail::Table<detail::u64>& bounds() const { return bounds_; }
  const detail::PieceSearch& finder() const { return search_; }

 private:
  Kokkos::View<detail::u32*, Space> storage_;
  detail::PieceSearch search_;
  detail::Table<detail::u64> bounds_;
  Piece piece_;
  detail::i64 rank_ = 0;
  detail::u64 hash_ = 0;
};

template <detail::Allocator Exec, detail::AnyWeights Given>
WeightTable(MPI_Comm, const Exec&, const Given&, const Scratch& = {}) -> WeightTable<detail::MemoryOf<Exec>>;

template <detail::AnyWeights Given>
WeightTable(MPI_Comm, const Given&, const Scratch& = {}) -> WeightTable<detail::MemoryBy<Given>>;

}  // namespace kybos::mpi
