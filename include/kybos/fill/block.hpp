// rand_fill for a block of a global array: view(i, j, k) gets the draw that a fill of the whole array would
// put at origin + (i, j, k). The generator moves past the whole array, whatever the block.
#pragma once

#include <kybos/fill/detail/block_place.hpp>
#include <kybos/fill/rand_fill.hpp>

namespace kybos {

/// Where a View lies in a global array. For rows of vectors, it leaves out the View's last dimension.
class Block {
 public:
  /// Each argument is a braced list, an array or a container. A single Outside serves all dimensions.
  KYBOS_FUNCTION Block(const detail::PerDimension<std::int64_t>& global_extents,
                       const detail::PerDimension<std::int64_t>& origin,
                       const detail::PerDimension<Outside>& outside = Outside::error)
      : rank_(global_extents.rank) {
    using namespace detail;
    require(origin.rank == rank_, "Block", "the origin's length", origin.rank,
            "it must be the number of global extents");
    require(outside.rank == rank_ || outside.rank == 1, "Block", "the number of Outside values", outside.rank,
            "it must be 1 or the number of global extents");
    for (int r = 0; r < rank_; ++r) {
      const i64 extent = global_extents.values[r];
      if (extent < 0) fail_at("Block", "global_extents", r, extent, "it must not be negative");
      if (extent == 0) size_ = 0;
      dimensions_[r] = {extent, origin.values[r], outside.values[outside.rank == 1 ? 0 : r]};
    }
    for (int r = 0; r < rank_; ++r) {
      const u128 size = u128{size_} * static_cast<u64>(global_extents.values[r]);
      if (!fits<u64>(size))
        fail_at("Block", "global_extents", r, global_extents.values[r],
                "the global array must have fewer than 2^64 elements");
      size_ = static_cast<u64>(size);
    }
  }

  KYBOS_INLINE int rank() const { return rank_; }
  KYBOS_INLINE std::int64_t global_extent(int r) const { return dimensions_[r].extent; }
  KYBOS_INLINE std::int64_t origin(int r) const { return dimensions_[r].origin; }
  KYBOS_INLINE Outside outside(int r) const { return dimensions_[r].outside; }

  /// The number of draws that a fill consumes.
  KYBOS_INLINE std::uint64_t global_size() const { return size_; }

 private:
  struct Dimension {
    std::int64_t extent, origin;
    Outside outside;
  };

  int rank_;
  std::uint64_t size_ = 1;
  Dimension dimensions_[detail::max_rank]{};
};

namespace detail {

KYBOS_ALLOW_HOST_TYPES
template <class Exec, class R, class D, class V>
KYBOS_FUNCTION auto fill_block(const Exec& exec, R& rng, const D& distribution, const V& view,
                               const Block& block) {
  constexpr bool by_rows = FillsRowsOf<D, typename V::value_type>;
  const auto rank = static_cast<int>(view.rank());
  require(block.rank() == rank - int{by_rows}, "rand_fill", "the block's rank", block.rank(),
          by_rows ? "it must be one less than the destination's, whose last dimension holds the vectors"
                  : "it must be the destination's");
  const ElementsOf<V> all = elements_of(view);
  check_destination("rand_fill", all);

  ElementsOf<V> out{all.data, {}};
  Cells cells[max_rank];
  for (int r = 0; r < rank; ++r) {
    cells[r] = {0, static_cast<i64>(view.extent(static_cast<unsigned>(r))), 0};
    if (r < block.rank() && all.size() > 0) {
      cells[r] = place_cells(r, int128_t{block.origin(r)} + first_index(view, r), cells[r].count,
                             block.global_extent(r), block.outside(r));
    }
    const auto stride = static_cast<i64>(view.stride(static_cast<unsigned>(r)));
    out.data += cells[r].skipped * stride;
    out.shape.append(cells[r].count, stride);
  }
  Excerpt<decltype(current(rng))> excerpt{current(rng), {}};
  for (int r = block.rank() - 1; r >= 0; --r)
    excerpt.map.prepend(cells[r].count, static_cast<u64>(block.global_extent(r)), cells[r].start);
  return commit(rng,
                fill_from<typename V::memory_space>(exec, excerpt, distribution, out, last_extent_of(view)));
}

template <class R, class D, class Destination>
KYBOS_FUNCTION constexpr void explain_block_fill() {
  static_assert(AnyView<Destination>, "kybos::rand_fill: the destination of a block must be a View");
  if constexpr (AnyView<Destination>) explain_fill<R, D, Destination>();
}

}  // namespace detail

/// On an execution space instance. It does not fence.
template <detail::Instance Exec, detail::Rng R, Distribution D, detail::AnyView V>
auto rand_fill(const Exec& exec, R&& rng, const D& distribution, const V& view, const Block& block) {
  return detail::fill_block(exec, rng, distribution, view, block);
}

/// On the View's own execution space. It fences everything before and that space after.
template <detail::Rng R, Distribution D, detail::AnyView V>
auto rand_fill(R&& rng, const D& distribution, const V& view, const Block& block) {
  return detail::fill_with_fences(rng, distribution, view, block);
}

/// By a team, whose threads all pass the same generator and block. It ends in a team barrier.
template <detail::Team Member, detail::Rng R, Distribution D, detail::AnyView V>
KYBOS_FUNCTION auto rand_fill(const Member& team, R&& rng, const D& distribution, const V& view,
                              const Block& block) {
  return detail::fill_block(team, rng, distribution, view, block);
}

/// By the calling thread alone, on the host or in a kernel.
template <detail::Rng R, Distribution D, detail::AnyView V>
KYBOS_FUNCTION auto rand_fill(CallingThread thread, R&& rng, const D& distribution, const V& view,
                              const Block& block) {
  return detail::fill_block(thread, rng, distribution, view, block);
}

/// These two only explain calls that none of the above take.
template <class R, class D, class Destination>
  requires(!detail::Rng<R> || !Distribution<D> || !detail::AnyView<Destination>)
KYBOS_FUNCTION auto rand_fill(R&& /*rng*/, const D& /*distribution*/, const Destination& /*destination*/,
                              const Block& /*block*/) {
  detail::explain_block_fill<R, D, Destination>();
}

template <class Exec, class R, class D, class Destination>
  requires(!detail::Rng<R> || !Distribution<D> || !detail::AnyView<Destination>)
KYBOS_FUNCTION auto rand_fill(const Exec& /*exec*/, R&& /*rng*/, const D& /*distribution*/,
                              const Destination& /*destination*/, const Block& /*block*/) {
  detail::explain_block_fill<R, D, Destination>();
}

}  // namespace kybos
