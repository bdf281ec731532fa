// Sends each parent once to each other rank that has offspring of it, with the end of its stretch of
// offspring.
#pragma once

#include <kybos/mpi/detail/cargo.hpp>
#include <kybos/mpi/detail/offspring.hpp>

namespace kybos::detail {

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
struct FindTravellers {
  Source source;
  const u64* ends;
  i64 first_offspring;
  Span staying;
  i64 run_length;
  u64* run_starts;
  u64* out_ends = nullptr;
  char* out_rows = nullptr;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    const FindTravellers copy = *this;  // which the stores cannot alias
    i64 start = first > 0 ? static_cast<i64>(ends[first - 1]) : first_offspring;
    i64 slot = out_ends != nullptr ? static_cast<i64>(run_starts[first / run_length]) : 0;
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
    if (out_ends == nullptr) run_starts[first / run_length] = static_cast<u64>(slot);
  }
};

/// Some parents in scratch: their rows, and the ends of their offspring.
struct Travellers {
  i64 count;
  const u64* ends;
  char* rows;
};

/// Those that leave, as MPI takes them.
template <class Exec, class Source>
Travellers packed_travellers(Crew<Exec>& crew, const Source& source, const u64* ends, i64 first_offspring,
                             const Span& staying) {
  const Runs runs = crew.long_runs(source.count());
  FindTravellers<Source> find{source,  ends,        first_offspring,
                              staying, runs.length, crew.take_counters(runs.count() + 1)};
  crew.for_runs(runs, find);
  crew.scan(find.run_starts, runs.count() + 1);
  const auto count = static_cast<i64>(*readable(crew, find.run_starts + runs.count(), 1));
  const Buffer<char> rows(crew, count * source.bytes());
  find.out_ends = crew.template take<u64>(count);
  find.out_rows = rows.data;
  if (count > 0) crew.for_runs(runs, find);
  rows.publish(crew, count * source.bytes());
  return {count, readable(crew, find.out_ends, count), rows.wire};
}

/// Returns those that arrive, in order, as the crew takes them. A rank sends to itself unless some stay.
template <class Exec>
Travellers trade_travellers(Group& group, Crew<Exec>& crew, const Split& split, const Offspring& offspring,
                            const Travellers& leaving, bool some_stay) {
  const i64 bytes = split.row_bytes;
  const auto between = [&](i64 from, i64 to) {
    if (from == to && some_stay) return Span{0, 0};
    return Span{offspring.firsts[from], offspring.firsts[from + 1]}.within(
        {split.targets[to], split.targets[to + 1]});
  };
  const auto parent_of = [&](i64 j) {
    return std::upper_bound(leaving.ends, leaving.ends + leaving.count, static_cast<u64>(j)) - leaving.ends;
  };

  // Only ranks whose stretches meet tell each other how many parents to expect.
  Table<i64> counts_out(group.size());
  Table<i64> counts_in(group.size());
  std::vector<Message> notices;
  std::vector<Message> expected;
  std::vector<Message> sends;
  for (i64 d = 0; d < group.size(); ++d) {
    if (const i64 peer = group.behind(d); !between(peer, group.rank()).empty())
      expected.push_back({peer, &counts_in[peer], sizeof(i64)});
    const i64 peer = group.ahead(d);
    const Span theirs = between(group.rank(), peer);
    if (theirs.empty()) continue;
    const i64 first = parent_of(theirs.first);
    const i64 count = counts_out[peer] = parent_of(theirs.last - 1) + 1 - first;
    notices.push_back({peer, &counts_out[peer], sizeof(i64)});
    sends.push_back(sending(peer, leaving.ends + first, count));
    sends.push_back(sending(peer, leaving.rows + first * bytes, count * bytes));
  }
  group.exchange(notices, expected);

  const Table<i64> starts = sums_before(counts_in);
  const i64 count = starts.back();
  const Buffer<u64> ends(crew, count);
  const Buffer<char> rows(crew, count * bytes);
  group.exchange(sends, in_turns(messages_from(group, starts, ends.wire, sizeof(u64)),
                                 messages_from(group, starts, rows.wire, bytes)));
  ends.accept(crew, count);
  rows.accept(crew, count * bytes);
  return {count, ends.data, rows.data};
}

}  // namespace kybos::detail
