#include <kybos/mpi/detail/shuffle_plan.hpp>

#include <algorithm>
#include <bit>

namespace kybos::detail {
namespace {

/// Small lots sort faster, and few bands are dealt faster. So lots grow from the least size to the most once
/// there are some hundred bands. Shorter messages would slow the network.
constexpr i64 least_lot_bytes = 1 << 17;
constexpr i64 most_lot_bytes = 1 << 19;
constexpr i64 many_bands = 512;
constexpr i64 most_bands = 2048;
constexpr i64 least_message_bytes = 1 << 14;

/// Each boundary between ranks has one cell's rows sorted twice. A rank gets fewer cells only if they would
/// outweigh its rows.
constexpr i64 cells_per_rank = 16;

int log2_floor(i64 value) { return bit_length(static_cast<u64>(std::max<i64>(value, 1))) - 1; }

i64 longest_piece(const Table<i64>& firsts) {
  i64 longest = 1;
  for (i64 r = 1; r < firsts.count(); ++r) longest = std::max(longest, firsts[r] - firsts[r - 1]);
  return longest;
}

LotScale scale_between(u64 low, u64 high) {
  if (low == high || high - low > ~u64{0} / 64 * 63) return {};
  const int shift = std::countl_zero(high - low);
  const u64 top = (high - low) << shift;
  return {low, static_cast<u64>((u128{~top} << 64) / top), shift};
}

}  // namespace

ShufflePlan::ShufflePlan(Group& group, const Split& split) : group_(group), split_(split) {
  const i64 rows = split.sources.back();
  const auto lots = [&](i64 bytes) { return rows / std::max<i64>(bytes / record_bytes(), 64); };
  const i64 bands = std::min({std::clamp(many_bands, lots(most_lot_bytes), lots(least_lot_bytes)), most_bands,
                              lots(least_message_bytes) / group.size()});
  // A band far longer than any lot would leave their heads too few bits that differ.
  const i64 least_bands = rows / longest_piece(split.targets) / 16;
  heads_ = {log2_floor(std::max(bands, least_bands)), low_mask(log2_floor(longest_piece(split.sources)) + 1)};
  const i64 cells = std::clamp(rows / group.size() / 4, group.size(), cells_per_rank * group.size());
  cell_bits_ = std::max(heads_.band_bits, log2_floor(cells - 1) + 1);
  if (!allows_gaps()) cell_bits_ = std::max(cell_bits_, std::min(log2_floor(rows) - 7, 7));
}

Piles ShufflePlan::locate(Piles cells) {
  starts_ = std::move(cells.starts);
  before_ = sums_before(cells.counts);
  Table<i64> places = before_;
  group_.add_up(places);

  Piles straddling;
  listed_ = Table<i64>(cells.counts.count(), -1);
  i64 listed = 0;
  for (const i64 place : split_.targets) {
    const i64 cell = std::ranges::upper_bound(places, place) - places.begin() - 1;
    const i64 next = places[cell] == place ? cell : cell + 1;
    cuts_.push_back({{start_of(cell), places[cell]}, {start_of(next), places[next]}});
    if (next == cell || listed_[cell] >= 0) continue;
    listed_[cell] = listed;
    listed += cells.counts[cell];
    straddling.starts.push_back(starts_[cell]);
    straddling.counts.push_back(cells.counts[cell]);
  }
  return straddling;
}

i64 ShufflePlan::own_keys_below(u128 key) const {
  const i64 cell = cell_of(key);
  if (key == start_of(cell)) return before_[cell];
  const u64* const keys = sorted_keys_ + listed_[cell];
  return before_[cell] +
         (std::lower_bound(keys, keys + before_[cell + 1] - before_[cell], static_cast<u64>(key)) - keys);
}

void ShufflePlan::cut(const u64* sorted_keys) {
  sorted_keys_ = sorted_keys;
  narrow_cuts(group_, split_.targets, cuts_, [this](u128 key) { return own_keys_below(key); });
}

i64 ShufflePlan::lots_of(i64 rank) const {
  if (split_.targets[rank] == split_.targets[rank + 1]) return 0;
  const int shift = 64 - heads_.band_bits;
  return static_cast<i64>(((cuts_[rank + 1].high.key - 1) >> shift) - (cuts_[rank].low.key >> shift)) + 1;
}

ShufflePlan::Lot ShufflePlan::lot(i64 rank, i64 number) const {
  const int shift = 64 - heads_.band_bits;
  const u128 band = (cuts_[rank].low.key >> shift) + static_cast<u64>(number);
  return {std::max(band << shift, cuts_[rank].low.key),
          std::min((band + 1) << shift, cuts_[rank + 1].high.key)};
}

Arrivals ShufflePlan::arrivals(i64 batch_lots) {
  const i64 batch_records =
      batch_lots * std::clamp(split_.sources.back() >> heads_.band_bits, least_lot_bytes / record_bytes(),
                              most_lot_bytes / record_bytes());
  const i64 ranks = group_.size();
  const i64 rank = group_.rank();
  Table<i64> lots(ranks);
  Table<i64> sent;
  for (i64 r = 0; r < ranks; ++r) {
    lots[r] = lots_of(r);
    for (i64 l = 0; l < lots[r]; ++l)
      sent.push_back(own_keys_below(lot(r, l).high) - own_keys_below(lot(r, l).low));
  }
  const Table<i64> counts = group_.trade(sent, lots);

  Arrivals in;
  in.first_place = cuts_[rank].low.place - split_.targets[rank];
  in.starts.push_back(0);
  for (i64 l = 0; l < lots[rank]; ++l) {
    for (i64 r = 0; r < ranks; ++r) in.starts.push_back(in.starts.back() + counts[r * lots[rank] + l]);
    const Lot keys = lot(rank, l);
    in.scales.push_back(scale_between(heads_.of(static_cast<u64>(keys.low), 0),
                                      heads_.of(static_cast<u64>(keys.high - 1), 0)));

    const i64 records = in.starts.back() - in.starts[l * ranks];
    if (in.batches.empty() || in.batches.back().records + records / 2 > batch_records) {
      in.batches.push_back({l, 0, 0, 0, in.offsets.count()});
      in.offsets.push_back(0);
    }
    Arrivals::Batch& batch = in.batches.back();
    ++batch.lots;
    batch.records += records;
    batch.longest = std::max(batch.longest, records);
    in.offsets.push_back(batch.records);
    i64& room = in.buffer_records[(in.batches.count() - 1) % 2];
    room = std::max(room, batch.records);
  }
  return in;
}

// Both lists go by a lot's number at its rank, and then by distance.

std::vector<Message> ShufflePlan::sends(char* records) const {
  Table<i64> peers(group_.size());
  for (i64 d = 0; d < group_.size(); ++d) peers[d] = group_.ahead(d);
  std::vector<Message> messages;
  for (i64 l = 0; !peers.empty(); ++l) {
    std::erase_if(peers, [&](i64 peer) { return lots_of(peer) <= l; });
    for (const i64 peer : peers) {
      const Lot keys = lot(peer, l);
      const i64 cell = cell_of(keys.low);
      const i64 below = own_keys_below(keys.low);
      messages.push_back({peer, records + (starts_[cell] + below - before_[cell]) * record_bytes(),
                          (own_keys_below(keys.high) - below) * record_bytes()});
    }
  }
  return messages;
}

std::vector<Message> Arrivals::messages(const Group& group, char* const* buffers, i64 record_bytes) const {
  std::vector<Message> messages;
  for (i64 b = 0; b < batches.count(); ++b) {
    const i64* const first = starts.data() + batches[b].first_lot * group.size();
    for (i64 l = 0; l < batches[b].lots; ++l) {
      for (i64 d = 0; d < group.size(); ++d) {
        const i64* const start = first + l * group.size() + group.behind(d);
        messages.push_back({group.behind(d), buffers[b % 2] + (*start - *first) * record_bytes,
                            (start[1] - *start) * record_bytes, b});
      }
    }
  }
  return messages;
}

}  // namespace kybos::detail
