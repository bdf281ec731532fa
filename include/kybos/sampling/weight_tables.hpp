#pragma once

#include <kybos/sampling/detail/check_offsets.hpp>
#include <kybos/sampling/detail/row_searches.hpp>
#include <kybos/sampling/weight_table.hpp>

namespace kybos {

/// Many small weight tables, built at once: one for each cell, material or row of a sparse matrix. Row r has
/// the weights from offsets[r] to offsets[r + 1] - 1. It owns its data, which its copies share.
template <class Space = Kokkos::DefaultExecutionSpace::memory_space, detail::Integer Index = std::int64_t>
class WeightTables {
 public:
  using memory_space = Space;

  /// One row, as a distribution over its own indices, from 0 on. It draws what a WeightTable of the row
  /// would. It must not outlive the tables.
  class Row : public detail::WeightFunctions<Row, Index> {
   public:
    using result_type = Index;
    using memory_space = Space;

    KYBOS_FUNCTION std::int64_t size() const { return table().size; }

    /// Whether the row has a positive weight. If not, a draw is an error.
    KYBOS_FUNCTION bool is_drawable() const {
      const detail::WeightSearch row = table();
      return row.size > 0 && row.total() != 0;
    }

    KYBOS_INLINE static constexpr int bits() { return detail::weighted_bits; }

    template <class Source>
    KYBOS_INLINE Index sample(Source& source) const {
      if constexpr (!on_host) check();
      return static_cast<Index>(table()(source.take(bits())));
    }

    KYBOS_INLINE void check_drawable() const {
      if constexpr (on_host || detail::compiling_device_code) check();
    }

   private:
    friend class WeightTables;
    friend detail::WeightFunctions<Row, Index>;

    /// If not, the host cannot check a row before a fill without waiting, so each draw does.
    static constexpr bool on_host = detail::can_access<typename Space::execution_space, Kokkos::HostSpace>;

    KYBOS_INLINE static constexpr const char* name() { return "WeightTables"; }

    KYBOS_INLINE void check() const {
      if (!is_drawable()) detail::fail(name(), "row", row_, "it has no positive weight to draw");
    }

    KYBOS_INLINE Row(const detail::RowSearches& all, std::int64_t row) : all_(all), row_(row) {}

    KYBOS_INLINE detail::WeightSearch table() const {
      detail::check_reach<Space>(name());
      return all_[row_];
    }

    detail::RowSearches all_;
    std::int64_t row_;
  };

  /// Of no rows.
  WeightTables() = default;

  /// Built by an instance, in its memory space, or by the calling thread.
  template <detail::Allocator Exec, detail::AnyWeights Given, detail::AnyArray Offsets>
  WeightTables(const Exec& exec, const Given& weights, const Offsets& offsets) {
    KYBOS_CHECK_REACH("WeightTables", Exec, detail::WeightArgument<Given>, "the weights");
    KYBOS_CHECK_LIST("WeightTables", Exec, const Offsets, "the offsets");
    static_assert(std::is_same_v<Space, detail::MemoryOf<Exec>>,
                  "kybos::WeightTables: the tables' memory space must be that of the execution space");
    using Plain = typename detail::WeightArgument<Given>::Plain;
    const detail::Crew crew("WeightTables", exec);
    const detail::WeightArgument argument(weights);
    const Plain plain = argument.checked(crew);
    const detail::i64 n = plain.size();
    const auto starts = detail::array_of(offsets);
    const detail::Segments rows = detail::checked_segments(crew, starts, n);
    detail::WeightSearch::check_size(crew.call(), "the longest row's length", rows.longest);
    detail::require(n == 0 || detail::fits<Index>(rows.longest - 1), crew.call(), "the longest row's length",
                    rows.longest, "the tables' index type cannot count that far");
    Plain::check(crew.call(), crew.template reduce<detail::WeightSurvey>(crew.runs(n), plain).bad);

    storage_ =
        detail::allocate<detail::i64>(crew.call(), exec, rows.count + 1 + (3 * n + rows.count + 1) / 2);
    all_ = {storage_.data(), reinterpret_cast<detail::u32*>(storage_.data() + rows.count + 1), rows.count};
    detail::build_rows(crew, plain, rows, all_);
  }

  /// Built where the weights are, with the fences of rand_fill.
  template <detail::AnyWeights Given, detail::AnyArray Offsets>
  WeightTables(const Given& weights, const Offsets& offsets)
      : WeightTables(detail::FencedFor<Given>().exec, weights, offsets) {}

  KYBOS_INLINE std::int64_t rows() const { return all_.rows; }

  template <detail::Integer Number>
  KYBOS_INLINE Row operator()(Number row) const& {
    detail::require(
        detail::fits<detail::i64>(row) && static_cast<detail::u64>(row) < static_cast<detail::u64>(rows()),
        "WeightTables", "row", row, "it must be from 0 to rows() - 1");
    return {all_, static_cast<std::int64_t>(row)};
  }

  /// The row would outlive these.
  template <detail::Integer Number>
  Row operator()(Number row) const&& = delete;

 private:
  Kokkos::View<detail::i64*, Space> storage_;
  detail::RowSearches all_;
};

template <detail::Allocator Exec, detail::AnyWeights Given, detail::AnyArray Offsets>
WeightTables(const Exec&, const Given&, const Offsets&) -> WeightTables<detail::MemoryOf<Exec>>;

template <detail::AnyWeights Given, detail::AnyArray Offsets>
WeightTables(const Given&, const Offsets&) -> WeightTables<detail::MemoryBy<Given>>;

}  // namespace kybos
