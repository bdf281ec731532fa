#pragma once

#include <kybos/sampling/detail/other_forms.hpp>
#include <kybos/sampling/detail/weight_functions.hpp>
#include <kybos/sampling/detail/weight_search.hpp>
#include <kybos/sampling/detail/with_weights.hpp>

namespace kybos {
namespace detail {

/// Where an instance allocates, or the host for the calling thread.
template <class Exec>
using MemoryOf = typename std::conditional_t<Instance<Exec>, Exec, Kokkos::HostSpace>::memory_space;

/// The same for a call that names no instance.
template <class Given>
using MemoryBy = MemoryOf<decltype(FencedFor<Given>::exec)>;

/// The type of the draws that an array of parameters implies.
template <class Given>
using RealFor = std::conditional_t<std::is_same_v<typename ArrayOf<const Given>::Item, float>, float, double>;

}  // namespace detail

/// A distribution over the indices of some weights, each in proportion to its weight. A draw takes constant
/// time on average. The table owns its data, which its copies share, so kernels can capture it.
template <class Space = Kokkos::DefaultExecutionSpace::memory_space, detail::Integer Index = std::int64_t>
class WeightTable : public detail::WeightFunctions<WeightTable<Space, Index>, Index> {
 public:
  using result_type = Index;
  using memory_space = Space;
  using Vectorised = WeightTable;

  /// Of no weights: a draw is an error.
  WeightTable() = default;

  /// Built by an instance, in its memory space, or by the calling thread.
  template <detail::Allocator Exec, detail::AnyWeights Given>
  WeightTable(const Exec& exec, const Given& weights, const Scratch& scratch = {}) {
    KYBOS_CHECK_REACH("WeightTable", Exec, detail::WeightArgument<Given>, "the weights");
    static_assert(std::is_same_v<Space, detail::MemoryOf<Exec>>,
                  "kybos::WeightTable: the table's memory space must be that of the execution space");
    detail::Crew crew("WeightTable", exec, scratch);
    const detail::WeightArgument argument(weights);
    const auto plain = argument.checked(crew);
    const detail::i64 n = plain.size();
    detail::WeightSearch::check_size(crew.call(), "the number of weights", n);
    detail::require(n == 0 || detail::fits<Index>(n - 1), crew.call(), "the number of weights", n,
                    "the table's index type cannot count them");
    const detail::i64 cells = detail::WeightSearch::cells_for(n);
    storage_ = detail::allocate<detail::u32>(crew.call(), exec, detail::WeightSearch::words(n, cells));
    search_ = detail::WeightSearch::at(storage_.data(), n, cells);
    detail::with_weights(crew, plain, 0, detail::BuildSearch{search_});
  }

  /// Built where the weights are, with the fences of rand_fill.
  template <detail::AnyWeights Given>
  explicit WeightTable(const Given& weights, const Scratch& scratch = {})
      : WeightTable(detail::FencedFor<Given>().exec, weights, scratch) {}

  KYBOS_INLINE std::int64_t size() const { return search_.size; }

  KYBOS_INLINE static constexpr int bits() { return detail::weighted_bits; }

  template <class Source>
  KYBOS_INLINE Index sample(Source& source) const {
    return static_cast<Index>(table()(source.take(bits())));
  }

  KYBOS_INLINE void check_drawable() const {
    if (size() == 0) detail::fail("WeightTable", "the table was never built");
  }

  KYBOS_INLINE const detail::WeightSearch& search() const { return search_; }

  void from_window(const detail::Transform<detail::Recipes>& transforms, detail::BitWindow window, int count,
                   Index* out) const {
    search_.for_each(transforms, window, count,
                     [out](int j, std::int64_t i) { out[j] = static_cast<Index>(i); });
  }

 private:
  friend detail::WeightFunctions<WeightTable, Index>;

  KYBOS_INLINE static constexpr const char* name() { return "WeightTable"; }

  KYBOS_INLINE const detail::WeightSearch& table() const {
    detail::check_reach<Space>(name());
    return search_;
  }

  Kokkos::View<detail::u32*, Space> storage_;
  detail::WeightSearch search_;
};

template <detail::Allocator Exec, detail::AnyWeights Given>
WeightTable(const Exec&, const Given&, const Scratch& = {}) -> WeightTable<detail::MemoryOf<Exec>>;

template <detail::AnyWeights Given>
WeightTable(const Given&, const Scratch& = {}) -> WeightTable<detail::MemoryBy<Given>>;

}  // namespace kybos
