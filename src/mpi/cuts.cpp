#include <kybos/mpi/detail/cuts.hpp>

#include <algorithm>

namespace kybos::detail {
namespace {

/// Returns whether any key between the marks is left to try.
bool is_open(Cut& cut, i64 place) {
  if (cut.low.place == place) cut.high = cut.low;
  if (cut.high.place == place) cut.low = cut.high;
  return cut.high.key - cut.low.key > 1;
}

}  // namespace

void narrow_cuts(Group& group, const Table<i64>& places, Table<Cut>& cuts,
                 FunctionRef<i64(u128 key)> own_keys_below) {
  while (true) {
    Table<i64> open;
    for (i64 c = 0; c < cuts.count(); ++c) {
      if (is_open(cuts[c], places[c])) open.push_back(c);
    }
    if (open.empty()) return;

    // Up to about a kilobyte, a reduction costs little more than its latency.
    const i64 tries = std::clamp<i64>(128 / open.count(), 7, 63);
    const auto key_to_try = [tries](const Cut& cut, i64 j) {
      const u128 step = std::max<u128>((cut.high.key - cut.low.key) / static_cast<u64>(tries + 1), 1);
      return cut.low.key + std::min(step * static_cast<u64>(j + 1), cut.high.key - cut.low.key - 1);
    };
    Table<i64> below(open.count() * tries);
    for (i64 i = 0; i < below.count(); ++i)
      below[i] = own_keys_below(key_to_try(cuts[open[i / tries]], i % tries));
    group.add_up(below);

    for (i64 o = 0; o < open.count(); ++o) {
      Cut& cut = cuts[open[o]];
      const Cut old = cut;
      const i64* const counts = below.data() + o * tries;
      const i64 j = std::upper_bound(counts, counts + tries, places[open[o]]) - counts;
      if (j > 0) cut.low = {key_to_try(old, j - 1), counts[j - 1]};
      if (j < tries) cut.high = {key_to_try(old, j), counts[j]};
    }
  }
}

}  // namespace kybos::detail
