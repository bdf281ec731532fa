// The ordering for a device's team or single thread, which has no tile to work in, and for a population that
// is too large for the tiles.
#pragma once

#include <kybos/sampling/detail/crew.hpp>
#include <kybos/sampling/detail/keys.hpp>
#include <kybos/sampling/detail/segments.hpp>
#include <kybos/sampling/detail/sort.hpp>

namespace kybos::detail {

/// An element's place is where its key, as a fraction, falls in its segment. Atomics gather
/// the elements of each two places in a bin, which one thread then sorts.
template <class Exec, class Keys>
struct Bins {
  enum Step : unsigned char { counting, scattering, sorting };

  Keys keys;
  Segments segments;
  u64* words;
  u64* ends;
  Step step;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    const u64 mask = low_mask(bit_length(static_cast<u64>(segments.size)));
    if (step == sorting) {
      for (i64 bin = first; bin < last; ++bin) sort(bin > 0 ? ends[bin - 1] : 0, ends[bin], mask);
      return;
    }
    for (i64 i = first, s = 0, start = 0, end = 0; i < last; ++i) {
      if (i >= end) {
        s = segments.holding(i, s);
        start = segments.start(s);
        end = segments.start(s + 1);
      }
      const HighLow<u64> scaled = multiply_wide(keys(i), static_cast<u64>(end - start));
      const u64 place = static_cast<u64>(start) + scaled.high;
      const u64 slot = Crew<Exec>::add(ends + place / 2, 1);
      if (step == scattering) words[slot] = ((place << 63 | scaled.low >> 1) & ~mask) | static_cast<u64>(i);
    }
  }

  KYBOS_FUNCTION void sort(u64 first, u64 last, u64 mask) const {
    sort_words(words + first, static_cast<i64>(last - first), mask, [&](u64* tied, i64 count) {
      keys.settle(tied, count, [=](u64 word) { return static_cast<i64>(word & mask); });
    });
    for (u64 j = first; j < last; ++j) words[j] &= mask;
  }
};

template <class Exec, class Keys>
KYBOS_FUNCTION u64* order_by_bins(Crew<Exec>& crew, const Keys& keys, const Segments& segments) {
  using Job = Bins<Exec, Keys>;
  const i64 bins = groups_of(segments.size, 2);
  u64* const words = crew.template take<u64>(segments.size);
  const auto mark = crew.mark();
  u64* const ends = crew.take_counters(bins);
  crew.for_runs(crew.long_runs(segments.size), Job{keys, segments, words, ends, Job::counting});
  crew.scan(ends, bins);
  crew.for_runs(crew.long_runs(segments.size), Job{keys, segments, words, ends, Job::scattering});
  crew.for_runs(crew.runs(bins, 2), Job{keys, segments, words, ends, Job::sorting});
  crew.rewind(mark);
  return words;
}

}  // namespace kybos::detail
