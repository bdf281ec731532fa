// Deals elements into piles, in one buffer. A job has these members:
//
//   Keys keys                              as in sampling/detail/keys.hpp
//   i64 pile(u64 key)
//   void put(i64 i, u64 key, i64 slot)     stores element i
#pragma once

#include <kybos/mpi/detail/shuffle_plan.hpp>
#include <kybos/mpi/detail/transit.hpp>
#include <kybos/sampling/detail/order.hpp>

#include <cmath>

namespace kybos::detail {

/// The next slot of a pile, and the end of its room.
struct PileCursor {
  u64 next, end;
};

/// Each host thread has its own cursors. A device's threads share one set.
template <class Exec, class Job, bool Writing>
struct DealRun {
  static constexpr bool host_shaped = Crew<Exec>::host_shaped;
  static constexpr int chunk = host_shaped ? key_chunk : device_run_length;

  Job job;
  PileCursor* cursors;
  i64 piles, run_length;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    const Job copy = job;  // which the stores cannot alias
    PileCursor* const own = cursors + (host_shaped ? first / run_length * piles : 0);
    u64 keys[unsigned{chunk}];
    for (; first < last; first += chunk) {
      const auto count = static_cast<int>(smaller<i64>(last - first, chunk));
      write_keys(job.keys, first, count, keys);
      for (int j = 0; j < count; ++j) {
        PileCursor& cursor = own[copy.pile(keys[j])];
        const u64 slot = host_shaped ? cursor.next++ : Crew<Exec>::add(&cursor.next, 1);
        if (Writing && slot < cursor.end) copy.put(first + j, keys[j], static_cast<i64>(slot));
      }
    }
  }
};

/// How many slots to give a deal into equally likely piles, if there may be gaps between them. With five
/// standard deviations to spare in each, it need not count first.
template <class Exec>
i64 slots_with_gaps(const Crew<Exec>& crew, i64 size, i64 piles) {
  const i64 mean = size / piles + 1;
  if (mean < 1024 || (Crew<Exec>::host_shaped && crew.workers() > 1)) return size;
  return piles * (mean + 5 * static_cast<i64>(std::sqrt(static_cast<double>(mean))));
}

template <class Exec, class Job>
Piles deal(Crew<Exec>& crew, const Job& job, i64 size, i64 piles, i64 slots) {
  const Runs runs = crew.long_runs(size, larger<i64>(8192, piles));
  const i64 sets = Crew<Exec>::host_shaped ? runs.count() : 1;
  const auto mark = crew.mark();
  const auto room = static_cast<u64>(slots > size ? slots / piles : 0);
  Table<PileCursor> cursors(sets * piles);
  for (i64 p = 0; p < piles && room > 0; ++p)
    cursors[p] = {static_cast<u64>(p) * room, static_cast<u64>(p + 1) * room};
  PileCursor* const moved = uploaded(crew, cursors);
  if (room > 0) {
    crew.for_runs(runs, DealRun<Exec, Job, true>{job, moved, piles, runs.length});
  } else {
    crew.for_runs(runs, DealRun<Exec, Job, false>{job, moved, piles, runs.length});
  }

  const PileCursor* const after = readable(crew, moved, cursors.count());
  Piles dealt{Table<i64>(piles), Table<i64>(piles)};
  bool fitted = true;
  u64 start = 0;
  for (i64 p = 0; p < piles; ++p) {
    for (i64 c = p; c < cursors.count(); c += piles) {
      const u64 count = after[c].next - cursors[c].next;
      dealt.counts[p] += static_cast<i64>(count);
      fitted = fitted && count <= room;
      cursors[c] = {start, start + count};
      start += count;
    }
    dealt.starts[p] = p * static_cast<i64>(room);
  }
  crew.rewind(mark);
  if (fitted) return dealt;

  dealt.starts = sums_before(dealt.counts);
  crew.for_runs(runs, DealRun<Exec, Job, true>{job, uploaded(crew, cursors), piles, runs.length});
  crew.rewind(mark);
  return dealt;
}

}  // namespace kybos::detail
