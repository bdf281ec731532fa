// The start of an order whose keys may be spread in any way. Each rank lists its own first elements; the
// lists are cut where the destinations' pieces meet, and each rank merges what it gets. A rank whose whole
// list is taken may have more that belong, so it makes a longer one.
#pragma once

#include <kybos/mpi/detail/cargo.hpp>
#include <kybos/mpi/detail/cuts.hpp>
#include <kybos/mpi/detail/shares.hpp>
#include <kybos/sampling/detail/shortlist.hpp>

#include <cmath>

namespace kybos::detail {

/// Writes winners in their order, under their global indices.
template <class Key>
struct ListWinners {
  Winners<Key> winners;
  i64 first_index;
  Candidate<Key>* out;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (i64 j = first; j < last; ++j)
      out[j] = {winners.list[winners.order[j]].key, first_index + winners[j]};
  }
};

template <class Key>
struct ListedIndices {
  const Candidate<Key>* list;
  i64 first_index;

  KYBOS_INLINE i64 operator[](i64 j) const { return list[j].index - first_index; }
};

template <class Key>
struct SurveyKeys {
  const Candidate<Key>* list;

  KYBOS_FUNCTION Haul<Key> operator()(i64 first, i64 last) const {
    Haul<Key> haul;
    for (i64 j = first; j < last; ++j) haul.join({1, list[j].key, list[j].key, {}});
    return haul;
  }
};

/// A rank's first elements, and the cuts through all ranks' lists.
template <class Keys>
struct Contenders {
  using Key = typename Keys::Key;

  i64 count = 0;
  /// The list, in the crew's memory and in the host's.
  const Candidate<Key>*own = nullptr, *sorted = nullptr;
  Table<Cut> cuts;

  template <class Exec>
  Contenders(Group& group, Crew<Exec>& crew, const Split& split, Keys keys) {
    const mpi::Piece piece = split.source();
    const i64 wanted = split.targets.back();
    keys.rng = Access::forward(keys.rng, bit_count(static_cast<u64>(piece.first), Keys::bits));
    const double share = static_cast<double>(wanted) * static_cast<double>(piece.size) /
                         static_cast<double>(larger<i64>(piece.total, 1));
    auto length = static_cast<i64>((Keys::weighted ? 1.5 : 1) * share + 6 * std::sqrt(share) + 16);
    const auto mark = crew.mark();
    for (bool stale = piece.size > 0;; length *= stale ? 4 : 1) {
      if (stale) {
        crew.rewind(mark);
        list(crew, keys, piece, smaller(length, piece.size));
      }
      stale = count == length && length < piece.size;
      const i64 listed = group.agree({count}).sum;
      if (listed >= wanted) {
        cuts.assign(split.targets.size(), {{0, 0}, {Keys::last_key().low() + 1, listed}});
        narrow_cuts(group, split.targets, cuts, [this](u128 key) { return below(key); });
        stale = stale && below(cuts.back().high.key) == count;
      }
      if (group.agree({stale ? 1 : 0}).sum > 0) continue;
      if constexpr (Keys::weighted) check_finishers<decltype(keys.weights)>(group.call(), listed, wanted);
      return;
    }
  }

  i64 below(u128 key) const {
    return std::partition_point(sorted, sorted + count,
                                [=](const auto& listed) { return listed.key.low() < key; }) -
           sorted;
  }

 private:
  template <class Exec>
  void list(Crew<Exec>& crew, const Keys& keys, const mpi::Piece& piece, i64 length) {
    auto* const in_order = crew.template take<Candidate<Key>>(length);
    const auto mark = crew.mark();
    const Shortlist<Key> found = shortlist(crew, keys, piece.size, length);
    if constexpr (Keys::weighted) check_piece_weights<decltype(keys.weights)>(crew.call(), found.bad, piece);
    crew.for_runs(crew.runs(found.count), ListWinners<Key>{found, piece.first, in_order});
    crew.rewind(mark);
    count = found.count;
    own = in_order;
    sorted = readable(crew, own, count);
  }
};

/// The keys start at global index 0; a race's weights are the piece's own.
template <class Exec, class Keys, class Source, class Sink>
void merge_across(Group& group, Crew<Exec>& crew, const Split& split, const Keys& keys, const Source& source,
                  const Sink& sink) {
  using Key = typename Keys::Key;
  constexpr i64 head_bytes = sizeof(Candidate<Key>);
  const Contenders<Keys> contenders(group, crew, split, keys);
  const Table<Cut>& cuts = contenders.cuts;
  const i64 bytes = split.row_bytes;
  const i64 taken = contenders.below(cuts.back().high.key);
  const Buffer<char> rows_out(crew, taken * bytes);
  crew.for_runs(
      runs_of_rows(crew, taken, bytes),
      PackRows<Source, ListedIndices<Key>>{source, {contenders.own, split.source().first}, rows_out.data});
  rows_out.publish(crew, taken * bytes);

  Table<i64> counts(group.size());
  std::vector<Message> sends;
  for (i64 d = 0; d < group.size(); ++d) {
    const i64 peer = group.ahead(d);
    if (split.targets[peer] == split.targets[peer + 1]) continue;
    const i64 first = contenders.below(cuts[peer].low.key);
    counts[peer] = contenders.below(cuts[peer + 1].high.key) - first;
    sends.push_back(sending(peer, contenders.sorted + first, counts[peer]));
    sends.push_back(sending(peer, rows_out.wire + first * bytes, counts[peer] * bytes));
  }
  const Table<i64> starts = sums_before(group.transpose(counts));
  const i64 count = starts.back();
  const Buffer<Candidate<Key>> heads(crew, count);
  const Buffer<char> rows(crew, count * bytes);
  group.exchange(sends, in_turns(messages_from(group, starts, heads.wire, head_bytes),
                                 messages_from(group, starts, rows.wire, bytes)));
  if (count == 0) return;

  heads.accept(crew, count);
  rows.accept(crew, count * bytes);
  const Candidates<Key> found{heads.data, count,
                              crew.template reduce<Haul<Key>>(crew.runs(count), SurveyKeys<Key>{heads.data})};
  const i64 skipped = split.target().first - cuts[group.rank()].low.place;
  const u64* const order = order_candidates(crew, keys, found, skipped + sink.count());
  crew.for_runs(runs_of_rows(crew, sink.count(), bytes),
                UnpackRows<Sink, const u64*>{sink, order + skipped, rows.data, 0});
}

}  // namespace kybos::detail
