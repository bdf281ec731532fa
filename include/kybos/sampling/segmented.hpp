// Shuffles within segments, such as the particles of each cell. Segment s holds the rows from offsets[s] to
// offsets[s + 1] - 1, and the offsets rise from 0 to the number of rows. The result is that of shuffling each
// segment in turn. The work is shared by elements, so segments may have any mix of sizes.
#pragma once

#include <kybos/sampling/detail/few_segments.hpp>
#include <kybos/sampling/detail/other_forms.hpp>
#include <kybos/sampling/detail/row_arguments.hpp>
#include <kybos/sampling/randperm.hpp>

namespace kybos {
namespace detail {

template <class Exec, class G, class Offsets>
struct OrderSegmentedRows {
  Crew<Exec>& crew;
  StreamKeys<G> keys;
  const Offsets& offsets;
  i64 rows;

  KYBOS_ALLOW_HOST_TYPES
  template <class... Each>
  KYBOS_INLINE void operator()(const Each&... each) const {
    if constexpr (Tiled<Exec> && are_plain_rows<Each...>) {
      if (are_few_segments(offsets, rows) && are_carried(each...))
        return finish_few_segments(crew, keys, offsets, rows, MoveInLeaf<Each...>(each...));
    }
    order_rows(crew, keys, checked_segments(crew, offsets, rows), each...);
  }
};

KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, class Offsets, class Out>
KYBOS_FUNCTION G write_segmented_permutation(Crew<Exec>& crew, const G& rng, const Offsets& offsets,
                                             const Out& out) {
  if constexpr (Tiled<Exec>) {
    if (are_few_segments(offsets, out.size())) {
      const G next = after_permutation(crew, rng, out);
      finish_few_segments(crew, stream_keys(rng), offsets, out.size(),
                          DeliverTile<WriteIndex<ElementsIn<Out>>>{{out.elements()}});
      return next;
    }
  }
  return write_permutation(crew, rng, checked_segments(crew, offsets, out.size()), out);
}

}  // namespace detail

/// Shuffles the rows of one or more arrays together. A Workspace or Scratch may follow them.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, detail::Rng R, detail::AnyArray Offsets, detail::AnyArray First,
          class... More>
KYBOS_FUNCTION auto segmented_shuffle_inplace(const Exec& exec, R&& rng, const Offsets& offsets,
                                              First&& first, More&&... more) {
  KYBOS_CHECK_LIST("segmented_shuffle_inplace", Exec, const Offsets, "the offsets");
  KYBOS_CHECK_ROWS("segmented_shuffle_inplace", Exec, First, More);
  detail::Crew crew("segmented_shuffle_inplace", exec, detail::scratch_among(more...));
  const auto starts = detail::array_of(offsets);
  const detail::RowArguments<First, More...> arrays(crew.call(), first, more...);
  const auto start = detail::current(rng);
  const auto next = detail::after_keys(crew.call(), start, arrays.count());
  arrays.check(crew);
  if (arrays.overlaps(starts)) detail::fail(crew.call(), "an array overlaps the offsets");
  arrays.apply(
      detail::OrderSegmentedRows<Exec, decltype(detail::current(rng)), detail::ArrayOf<const Offsets>>{
          crew, {start}, starts, arrays.count()});
  return detail::commit(rng, next);
}

/// The same order as indices into the whole array: each segment gets a permutation of its own indices.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, detail::Rng R, detail::AnyArray Offsets, detail::AnyArray Indices>
KYBOS_FUNCTION auto segmented_randperm_fill(const Exec& exec, R&& rng, const Offsets& offsets,
                                            Indices&& indices, const Scratch& scratch = {}) {
  KYBOS_CHECK_LIST("segmented_randperm_fill", Exec, const Offsets, "the offsets");
  KYBOS_CHECK_INDICES("segmented_randperm_fill", Exec, Indices);
  const auto starts = detail::array_of(offsets);
  const auto out = detail::array_of(indices);
  detail::Crew crew("segmented_randperm_fill", exec, scratch);
  detail::check_apart(crew.call(), starts, out, "the destination overlaps the offsets");
  return detail::commit(rng, detail::write_segmented_permutation(crew, detail::current(rng), starts, out));
}

KYBOS_OTHER_FORMS(segmented_shuffle_inplace, "generator, offsets, arrays...[, workspace]")
KYBOS_OTHER_FORMS(segmented_randperm_fill, "generator, offsets, indices[, workspace]")

}  // namespace kybos
