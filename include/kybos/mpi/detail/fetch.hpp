// Draws with replacement from a distributed population. A rank makes its own draws, sends each to the rank
// whose share it falls in, and gets the element back. A finder turns a draw into an index of that rank's
// piece:
//
//   void operator()(u64* draws, int count)    replaces up to WeightSearch::group draws by their indices
#pragma once

#include <kybos/mpi/detail/cargo.hpp>
#include <kybos/mpi/detail/deal.hpp>
#include <kybos/sampling/detail/weight_search.hpp>

namespace kybos::detail {

/// The job of dealing draws to their owners. Each leaves its slot behind.
struct RequestWriter {
  struct Keys {
    u64* draws;

    KYBOS_INLINE u64 operator()(i64 i) const { return draws[i]; }
  } keys;
  const u64* bounds;
  i64 ranks;
  u64* requests;

  KYBOS_INLINE i64 pile(u64 draw) const {
    i64 owner = 0;
    for (i64 span = ranks; span > 1; span -= span / 2)
      owner += span / 2 & -i64{bounds[owner + span / 2] <= draw};
    return owner;
  }

  KYBOS_INLINE void put(i64 i, u64 draw, i64 slot) const {
    requests[slot] = draw;
    keys.draws[i] = static_cast<u64>(slot);
  }
};

/// A draw is a global index.
struct FindIndex {
  u64 first;

  KYBOS_INLINE void operator()(u64* draws, int count) const {
    for (int j = 0; j < count; ++j) draws[j] -= first;
  }
};

template <class Finder, class Source>
struct Answer {
  Finder finder;
  u64* requests;
  PackRows<Source, const u64*> pack;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (; first < last; first += WeightSearch::group) {
      const i64 count = smaller<i64>(last - first, WeightSearch::group);
      finder(requests + first, static_cast<int>(count));
      pack(first, first + count);
    }
  }
};

/// Rank r's share is the draws from bounds[r] to bounds[r + 1] - 1. About how many of `count` fall in it:
inline i64 expected_load(const Table<u64>& bounds, i64 rank, i64 count) {
  return static_cast<i64>(u128{bounds[rank + 1] - bounds[rank]} * static_cast<u64>(count) / bounds.back());
}

/// Rounds keep the buffers small, also on a rank that has most of the weight.
template <class Exec>
i64 rounds_of_fetch(Group& group, const Crew<Exec>& crew, const Split& split, const Table<u64>& bounds) {
  const i64 workers = Crew<Exec>::host_shaped ? crew.workers() : always_device_shaped ? 1 : 256;
  const i64 draws = larger(workers * groups_of(1 << 19, larger<i64>(split.row_bytes, 16)),
                           smaller(2048 * group.size(), split.source().size + split.target().size));
  const i64 load = larger(split.target().size, expected_load(bounds, group.rank(), split.targets.back()));
  return static_cast<i64>(group.agree({0, static_cast<double>(groups_of(load, draws))}).largest);
}

/// `draws` start at the global destination's first element. That must not overlap the source.
template <class Exec, class G, class D, class Finder, class Source, class Sink>
void fetch_across(Group& group, Crew<Exec>& crew, const Split& split, const Draws<G, D>& draws,
                  const Table<u64>& bounds, const Finder& finder, const Source& source, const Sink& sink) {
  const i64 bytes = split.row_bytes;
  const i64 rounds = rounds_of_fetch(group, crew, split, bounds);
  const i64 most = groups_of(sink.count(), rounds);
  const Buffer<u64> requests(crew, most);
  const Buffer<char> rows(crew, most * bytes);
  const RequestWriter writer{
      {crew.template take<u64>(most)}, uploaded(crew, bounds), group.size(), requests.data};
  const auto mark = crew.mark();
  for (i64 round = 0; round < rounds; ++round, crew.rewind(mark)) {
    const i64 first = smaller(round * most, sink.count());
    const i64 count = smaller(most, sink.count() - first);
    crew.fill(Draws<G, D>{draws.at(split.target().first + first), draws.distribution},
              elements_of(writer.keys.draws, count));
    const Table<i64> counts = deal(crew, writer, count, group.size(), count).counts;
    requests.publish(crew, count);
    const Table<i64> asked = sums_before(counts);
    const Table<i64> owed = sums_before(group.transpose(counts));

    const Buffer<u64> wishes(crew, owed.back());
    const Buffer<char> answers(crew, owed.back() * bytes);
    group.exchange(messages_to(group, asked, requests.wire, sizeof(u64)),
                   messages_from(group, owed, wishes.wire, sizeof(u64)));
    wishes.accept(crew, owed.back());
    crew.for_runs(crew.runs(owed.back(), 512),
                  Answer<Finder, Source>{finder, wishes.data, {source, wishes.data, answers.data}});
    answers.publish(crew, owed.back() * bytes);
    group.exchange(messages_to(group, owed, answers.wire, bytes),
                   messages_from(group, asked, rows.wire, bytes));
    rows.accept(crew, count * bytes);
    crew.for_runs(runs_of_rows(crew, count, bytes),
                  UnpackRows<Sink, const u64*>{sink, writer.keys.draws, rows.data, first});
  }
}

}  // namespace kybos::detail
