// Shuffles and fills that go by each row's global id, so that their outcome does not depend on where rows are
// stored, or on the order in which they arrived. Take new Streams for each call, as g.streams() gives.
#pragma once

#include <kybos/sampling/detail/few_segments.hpp>
#include <kybos/sampling/detail/fill_rows.hpp>
#include <kybos/sampling/detail/other_forms.hpp>
#include <kybos/sampling/detail/row_arguments.hpp>

namespace kybos {
namespace detail {

template <class Exec, class G, class Offsets, class Ids>
struct OrderRowsByIds {
  Crew<Exec>& crew;
  const Streams<G>& streams;
  const Offsets& offsets;
  const Ids& ids;
  i64 rows;

  KYBOS_ALLOW_HOST_TYPES
  template <class... Each>
  KYBOS_INLINE void operator()(const Each&... each) const {
    if constexpr (Tiled<Exec> && are_plain_rows<Each...>) {
      if (are_few_segments(offsets, rows) && are_carried(each...))
        return finish_few_ids(crew, streams, offsets, ids, rows, MoveInLeaf<Each...>(each...));
    }
    apply_order(crew, order_by_ids(crew, streams, offsets, ids, rows), each...);
  }
};

}  // namespace detail

/// Shuffles the ids, and with them the rows of any more arrays, within each segment. The order of a segment
/// depends only on which ids it holds. A Workspace or Scratch may follow the arrays.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, class G, detail::AnyArray Offsets, detail::AnyArray Ids, class... More>
KYBOS_FUNCTION void keyed_shuffle_inplace(const Exec& exec, const Streams<G>& streams, const Offsets& offsets,
                                          Ids&& ids, More&&... more) {
  KYBOS_CHECK_LIST("keyed_shuffle_inplace", Exec, const Offsets, "the offsets");
  KYBOS_CHECK_LIST("keyed_shuffle_inplace", Exec, Ids, "the ids");
  KYBOS_CHECK_ROWS("keyed_shuffle_inplace", Exec, Ids, More);
  detail::Crew crew("keyed_shuffle_inplace", exec, detail::scratch_among(more...));
  const auto starts = detail::array_of(offsets);
  const detail::RowArguments<Ids, More...> arrays(crew.call(), ids, more...);
  arrays.check(crew);
  if (arrays.overlaps(starts)) detail::fail(crew.call(), "an array overlaps the offsets");
  arrays.apply(detail::OrderRowsByIds<Exec, G, detail::ArrayOf<const Offsets>, detail::ArrayOf<Ids>>{
      crew, streams, starts, arrays.array, arrays.count()});
}

/// The same order as indices into the whole array. Nothing else is moved.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, class G, detail::AnyArray Offsets, detail::AnyArray Ids,
          detail::AnyArray Indices>
KYBOS_FUNCTION void keyed_randperm_fill(const Exec& exec, const Streams<G>& streams, const Offsets& offsets,
                                        const Ids& ids, Indices&& indices, const Scratch& scratch = {}) {
  KYBOS_CHECK_LIST("keyed_randperm_fill", Exec, const Offsets, "the offsets");
  KYBOS_CHECK_LIST("keyed_randperm_fill", Exec, const Ids, "the ids");
  KYBOS_CHECK_INDICES("keyed_randperm_fill", Exec, Indices);
  using Out = detail::ArrayOf<Indices>;
  const auto starts = detail::array_of(offsets);
  const auto numbers = detail::array_of(ids);
  const Out out = detail::array_of(indices);
  detail::Crew crew("keyed_randperm_fill", exec, scratch);
  detail::check_output(crew, out);
  detail::check_index_type<typename Out::Item>(crew.call(), static_cast<detail::u64>(out.size()));
  detail::check_apart(crew.call(), starts, out, "the destination overlaps the offsets");
  detail::check_apart(crew.call(), numbers, out, "the destination overlaps the ids");
  using Write = detail::WriteIndex<detail::ElementsIn<Out>>;
  if constexpr (detail::Tiled<Exec>) {
    if (detail::are_few_segments(starts, out.size()))
      return detail::finish_few_ids(crew, streams, starts, numbers, out.size(),
                                    detail::DeliverTile<Write>{{out.elements()}});
  }
  auto order = detail::order_by_ids(crew, streams, starts, numbers, out.size());
  crew.for_runs(crew.runs(out.size()), detail::Deliver<Write, decltype(order)>{{out.elements()}, order});
}

/// Fills row i of the destination, counted by its first index, with the first draws of streams(ids[i]).
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, class G, detail::AnyArray Ids, Distribution D, detail::AnyArray Destination>
KYBOS_FUNCTION void keyed_rand_fill(const Exec& exec, const Streams<G>& streams, const Ids& ids,
                                    const D& distribution, Destination&& destination) {
  using Out = detail::ArrayOf<Destination>;
  KYBOS_CHECK_LIST("keyed_rand_fill", Exec, const Ids, "the ids");
  KYBOS_CHECK_DESTINATION("keyed_rand_fill", Exec, Destination);
  static_assert(detail::may_reach<Exec, typename detail::SpaceOf<D>::type>(),
                "kybos::keyed_rand_fill: the execution space cannot access the distribution's data");
  static_assert(std::is_same_v<typename Out::Item, typename D::result_type>,
                "kybos::keyed_rand_fill: the destination's element type must be exactly the distribution's "
                "result type");
  const auto numbers = detail::array_of(ids);
  const Out out = detail::array_of(destination);
  const auto rows = detail::rows_of(destination, out);
  const detail::Crew crew("keyed_rand_fill", exec);
  detail::check_input(crew, out);
  static_cast<void>(detail::check_fill(crew.call(), streams.generator(0), distribution, out.elements()));
  detail::check_apart(crew.call(), numbers, out, "the destination overlaps the ids");
  detail::fill_rows(crew, streams, numbers, distribution, rows);
}

KYBOS_OTHER_FORMS(keyed_shuffle_inplace, "g.streams(), offsets, ids, arrays...[, workspace]")
KYBOS_OTHER_FORMS(keyed_randperm_fill, "g.streams(), offsets, ids, indices[, workspace]")
KYBOS_OTHER_FORMS(keyed_rand_fill, "g.streams(), ids, distribution, destination")

}  // namespace kybos
