// Distributed resampling. Offspring keep their parents' order, so each rank's are one stretch of the result.
// Those that stay are copied from the source. Any other parent travels once to each rank that has offspring
// of it, with the end of its own stretch.
#pragma once

#include <kybos/mpi/detail/cargo.hpp>
#include <kybos/mpi/detail/shares.hpp>
#include <kybos/sampling/resample.hpp>

namespace kybos::detail {

/// A JitteredComb that draws a tooth's offset when it is needed, since a rank may have any number of teeth.
template <class G>
struct StreamComb {
  i64 teeth;
  G rng;

  KYBOS_INLINE u64 offset(u64 tooth) const {
    return field_at(rng, smaller(static_cast<i64>(tooth), teeth - 1), Fields::bits());
  }
};

struct Offspring {
  /// For each of the rank's elements, the global number of offspring up to and including its own, in scratch.
  const u64* ends;
  /// The first offspring of each rank's elements and, after those, the count.
  Table<i64> firsts;
};

template <class Exec, class G, class W>
Offspring offspring_across(Group& group, Crew<Exec>& crew, const G& rng, const W& weights,
                           const mpi::Piece& piece, i64 count, Resampling scheme) {
  u64* const ends = crew.template take<u64>(piece.size);
  const Shares<W> shares(group, crew, weights, piece, crew.runs(piece.size), ends);
  shares.rebase(crew, shares.before[group.rank()], shares.before.back());
  if (scheme == Resampling::systematic || count == 0) {
    const EvenComb comb{count, count > 0 ? rand_at(rng, Fields{}, 0) : 0};
    crew.for_runs(shares.sums.runs, CountTeeth<EvenComb>{shares.sums, comb, ends});
  } else {
    crew.for_runs(shares.sums.runs, CountTeeth<StreamComb<G>>{shares.sums, {count, rng}, ends});
  }
  const Table<u64> lasts = group.gather(piece.size > 0 ? *readable(crew, ends + piece.size - 1, 1) : 0);
  Offspring offspring{ends, Table<i64>(group.size() + 1)};
  for (i64 r = 0; r < group.size(); ++r)
    offspring.firsts[r + 1] = larger(offspring.firsts[r], static_cast<i64>(lasts[r]));
  return offspring;
}

/// The numbers from `first` to `last - 1`.
struct Span {
  i64 first, last;

  KYBOS_INLINE bool empty() const { return last <= first; }
  KYBOS_INLINE Span within(const Span& other) const {
    return {larger(first, other.first), smaller(last, other.last)};
  }
};

/// Counts, or packs, the parents that have offspring outside a stretch.
template <class Source>
struct Travellers {
  Source source;
  const u64* ends;
  i64 first_offspring;
  Span staying;
  i64 run_length;
  i64* run_starts;
  u64* out_ends = nullptr;
  char* out_rows = nullptr;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    const Travellers copy = *this;  // which the stores cannot alias
    i64 start = first > 0 ? static_cast<i64>(ends[first - 1]) : first_offspring;
    i64 slot = out_ends != nullptr ? run_starts[first / run_length] : 0;
    for (i64 i = first; i < last; ++i) {
      if (start >= copy.staying.first && start < copy.staying.last)  // past all who stay
        i = first_where(i, last - 1,
                        [&](i64 j) { return static_cast<i64>(copy.ends[j]) > copy.staying.last; });
      start = i > 0 ? static_cast<i64>(copy.ends[i - 1]) : start;
      const auto end = static_cast<i64>(copy.ends[i]);
      if (end > start && (start < copy.staying.first || end > copy.staying.last)) {
        if (copy.out_ends != nullptr) {
          copy.out_ends[slot] = static_cast<u64>(end);
          copy.source.pack(i, copy.out_rows + slot * copy.source.bytes());
        }
        ++slot;
      }
      start = end;
    }
    if (out_ends == nullptr) run_starts[first / run_length] = slot;
  }
};

/// Calls work(parent, offspring) for a stretch of offspring, counted from its start.
template <bool HostShaped, class Work>
struct EachOffspring {
  const u64* ends;
  i64 parents, first_offspring;
  Work work;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    constexpr i64 chunk = HostShaped ? 1024 : 8;
    const Work copy = work;  // which the stores cannot alias
    i64 owners[std::size_t{chunk}];
    for (first += first_offspring, last += first_offspring; first < last; first += chunk) {
      const i64 count = smaller(last - first, chunk);
      WriteOwners<const u64*, Stretch<i64>>{ends, parents, {owners, first}}(first, first + count);
      for (i64 j = 0; j < count; ++j) copy(owners[j], first + j);
    }
  }
};

template <class Source, class Sink>
struct CopyParent {
  Source source;
  Sink sink;
  i64 first_row;

  KYBOS_INLINE void operator()(i64 parent, i64 offspring) const {
    sink.copy(source, parent, offspring - first_row);
  }
};

template <class Sink>
struct UnpackParent {
  const char* rows;
  Sink sink;
  i64 first_row;

  KYBOS_INLINE void operator()(i64 parent, i64 offspring) const {
    sink.unpack(rows + parent * sink.bytes(), offspring - first_row);
  }
};

template <class Exec, class Work>
void for_each_offspring(const Crew<Exec>& crew, const u64* ends, i64 parents, const Span& offspring,
                        const Work& work) {
  if (offspring.empty()) return;
  crew.for_runs(runs_of_rows(crew, offspring.last - offspring.first, work.sink.bytes()),
                EachOffspring<Crew<Exec>::host_shaped, Work>{ends, parents, offspring.first, work});
}

/// If the destination overlaps the source, all parents travel, some of them to their own rank.
template <class Exec, class Source, class Sink>
void send_offspring(Group& group, Crew<Exec>& crew, const Split& split, const Offspring& offspring,
                    const Source& source, const Sink& sink, bool overlapping) {
  const i64 bytes = split.row_bytes;
  const i64 rank = group.rank();
  const auto between = [&](i64 from, i64 to) {
    if (from == to && !overlapping) return Span{0, 0};
    return Span{offspring.firsts[from], offspring.firsts[from + 1]}.within(
        {split.targets[to], split.targets[to + 1]});
  };
  const Span wanted{split.targets[rank], split.targets[rank + 1]};
  Span staying = wanted.within({offspring.firsts[rank], offspring.firsts[rank + 1]});
  if (overlapping || staying.empty()) staying = {wanted.last, wanted.last};

  const Runs runs = crew.runs(source.count());
  Travellers<Source> travellers{
      source,  offspring.ends, offspring.firsts[rank],
      staying, runs.length,    reinterpret_cast<i64*>(crew.take_counters(runs.count() + 1))};
  crew.for_runs(runs, travellers);
  crew.scan(travellers.run_starts, runs.count() + 1);
  const i64 leaving = *readable(crew, travellers.run_starts + runs.count(), 1);
  const Buffer<char> rows_out(crew, leaving * bytes);
  travellers.out_ends = crew.template take<u64>(larger<i64>(leaving, 1));
  travellers.out_rows = rows_out.data;
  if (leaving > 0) crew.for_runs(runs, travellers);
  rows_out.publish(crew, leaving * bytes);
  const u64* const ends = readable(crew, travellers.out_ends, leaving);

  // Only ranks whose stretches meet tell each other how many parents to expect.
  Table<i64> counts_out(group.size());
  Table<i64> counts_in(group.size());
  std::vector<Message> notices;
  std::vector<Message> expected;
  std::vector<Message> sends;
  for (i64 d = 0; d < group.size(); ++d) {
    if (const i64 peer = group.behind(d); !between(peer, rank).empty())
      expected.push_back({peer, &counts_in[peer], sizeof(i64)});
    const i64 peer = group.ahead(d);
    const Span theirs = between(rank, peer);
    if (theirs.empty()) continue;
    const auto parent_of = [&](i64 j) {
      return std::upper_bound(ends, ends + leaving, static_cast<u64>(j)) - ends;
    };
    const i64 first = parent_of(theirs.first);
    const i64 count = counts_out[peer] = parent_of(theirs.last - 1) + 1 - first;
    notices.push_back({peer, &counts_out[peer], sizeof(i64)});
    sends.push_back(
        {peer, const_cast<u64*>(ends + first), count * i64{sizeof(u64)}});  // NOLINT(*-const-cast)
    sends.push_back({peer, rows_out.wire + first * bytes, count * bytes});
  }
  group.exchange(notices, expected);

  const Table<i64> starts = sums_before(counts_in);
  const i64 arriving = starts.back();
  const Buffer<u64> ends_in(crew, arriving);
  const Buffer<char> rows_in(crew, arriving * bytes);
  group.exchange(sends, in_turns(messages_from(group, starts, ends_in.wire, sizeof(u64)),
                                 messages_from(group, starts, rows_in.wire, bytes)));
  ends_in.accept(crew, arriving);
  rows_in.accept(crew, arriving * bytes);
  const UnpackParent<Sink> unpack{rows_in.data, sink, wanted.first};
  for_each_offspring(crew, ends_in.data, arriving, {wanted.first, staying.first}, unpack);
  for_each_offspring(crew, offspring.ends, source.count(), staying,
                     CopyParent<Source, Sink>{source, sink, wanted.first});
  for_each_offspring(crew, ends_in.data, arriving, {staying.last, wanted.last}, unpack);
}

}  // namespace kybos::detail
