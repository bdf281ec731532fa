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
    Table<u128> keys;
    Table<i64> below;
    for (const i64 c : open) {
      const u128 span = cuts[c].high.key - cuts[c].low.key;
      const u128 step = std::max<u128>(span / static_cast<u64>(tries + 1), 1);
      for (i64 j = 1; j <= tries; ++j) {
        keys.push_back(cuts[c].low.key + std::min(step * static_cast<u64>(j), span - 1));
        below.push_back(own_keys_below(keys.back()));
      }
    }
    group.add_up(below);

    for (i64 o = 0; o < open.count(); ++o) {
      Cut& cut = cuts[open[o]];
      const auto first = below.begin() + o * tries;
      const i64 j = std::upper_bound(first, first + tries, places[open[o]]) - below.begin();
      if (j > o * tries) cut.low = {keys[j - 1], below[j - 1]};
      if (j < (o + 1) * tries) cut.high = {keys[j], below[j]};
    }
  }
}

}  // namespace kybos::detail
