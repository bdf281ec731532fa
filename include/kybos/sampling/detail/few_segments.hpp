// A device's small call on segments: one team checks the arguments and, if all is well, sorts and finishes.
#pragma once

#include <kybos/sampling/detail/id_keys.hpp>
#include <kybos/sampling/detail/tile_order.hpp>

namespace kybos::detail {

/// Whether the offsets exist, and the call is small.
template <class Offsets>
bool are_few_segments(const Offsets& offsets, i64 size) {
  return size <= tile_keys && offsets.size() > 0 && offsets.size() <= 4 * tile_keys;
}

template <class Member, class T, class Keys>
KYBOS_INLINE SortedLeaf sort_all(const Member& team, LeafTile& tile, const SurveyOffsets<T>& given,
                                 const Keys& keys) {
  const Segments segments{given.size, given.size, given.offsets.size() - 1, Naturals(given.offsets)};
  const SortedLeaf leaf = tile.load_segments(team, keys, segments, 0, segments.count);
  tile.sort(team, keys, static_cast<int>(leaf.count), static_cast<int>(leaf.count));
  return leaf;
}

template <class T, class Keys, class Finish>
struct SegmentsInOneTeam {
  using Shared = LeafTile;
  using Survey = OffsetSurvey<std::remove_const_t<T>>;

  SurveyOffsets<T> offsets;
  Keys keys;
  Finish finish;

  template <class Member>
  KYBOS_INLINE Survey operator()(const Member& team, LeafTile& tile) const noexcept {
    const auto survey =
        joined_in_team<Survey>(team, offsets.offsets.size(), [&](i64 s) { return offsets(s, s + 1); });
    if (!survey.bad.found()) finish(team, sort_all(team, tile, offsets, keys), tile.words);
    return survey;
  }
};

template <class Exec, class Keys, class Offsets, class Finish>
void finish_few_segments(const Crew<Exec>& crew, const Keys& keys, const Offsets& offsets, i64 size,
                         const Finish& finish) {
  using Job = SegmentsInOneTeam<typename Offsets::Element, Keys, Finish>;
  check_input(crew, offsets);
  crew.template reduce_teams<typename Job::Survey>(1, Job{{offsets.elements(), size}, keys, finish})
      .check(crew.call(), offsets.size() - 1);
}

/// The same, with the keys of ids.
template <class Exec, class Core, class T, class Id, class Finish>
struct IdsInOneTeam {
  struct Shared {
    LeafTile tile;
    u64 repeat;
  };

  struct Survey {
    OffsetSurvey<std::remove_const_t<T>> offsets;
    FirstBad<std::remove_const_t<Id>> id;
    FirstBad<i64> twice;

    KYBOS_INLINE void join(const Survey& other) {
      offsets.join(other.offsets);
      id.join(other.id);
      twice.join(other.twice);
    }
  };

  SurveyOffsets<T> offsets;
  SurveyIds<Id> ids;
  typename Core::Key key;
  Finish finish;

  template <class Member>
  KYBOS_INLINE Survey operator()(const Member& team, Shared& shared) const noexcept {
    const i64 count = offsets.offsets.size();
    auto survey = joined_in_team<Survey>(team, larger(count, offsets.size), [&](i64 j) {
      return Survey{offsets(j, smaller(j + 1, count)), ids(j, smaller(j + 1, offsets.size)), {}};
    });
    if (survey.offsets.bad.found() || survey.id.found()) return survey;
    if (team.team_rank() == 0) shared.repeat = 0;
    const IdKeys<Exec, Core> keys{key, Naturals(ids.ids), &shared.repeat};
    const SortedLeaf leaf = sort_all(team, shared.tile, offsets, keys);
    survey.twice = keys(0, 1);
    if (!survey.twice.found()) finish(team, leaf, shared.tile.words);
    return survey;
  }
};

template <class Exec, class G, class Offsets, class Ids, class Finish>
void finish_few_ids(const Crew<Exec>& crew, const Streams<G>& streams, const Offsets& offsets, const Ids& ids,
                    i64 rows, const Finish& finish) {
  using Job = IdsInOneTeam<Exec, typename G::Core, typename Offsets::Element, typename Ids::Element, Finish>;
  check_input(crew, offsets);
  check_id_count(crew, ids, rows);
  const auto survey = crew.template reduce_teams<typename Job::Survey>(
      1, Job{{offsets.elements(), rows}, {ids.elements()}, streams.generator(0).key(), finish});
  survey.offsets.check(crew.call(), offsets.size() - 1);
  check_id(crew.call(), survey.id);
  check_not_twice(crew.call(), survey.twice);
}

}  // namespace kybos::detail
