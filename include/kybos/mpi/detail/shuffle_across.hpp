// Puts the rows of all ranks in the order of their keys, which are about even; see shuffle_plan.hpp.
#pragma once

#include <kybos/mpi/detail/cargo.hpp>
#include <kybos/mpi/detail/deal.hpp>

namespace kybos::detail {

KYBOS_INLINE u64 head_at(const char* record) {
  u64 head = 0;
  copy_bytes_of<u64>(&head, record);
  return head;
}

/// Keys under the indices of a piece.
template <class Keys>
struct PieceKeys {
  Keys keys;
  i64 first;

  KYBOS_INLINE u64 operator()(i64 i) const { return keys(first + i); }
  KYBOS_INLINE void write(i64 i, int count, u64* out) const { write_keys(keys, first + i, count, out); }
};

/// The job of dealing a piece into cells.
template <class Keys, class Source>
struct RecordWriter {
  PieceKeys<Keys> keys;
  Source source;
  Heads heads;
  int cell_shift;
  char* records;

  KYBOS_INLINE char* record(i64 slot) const { return records + slot * (Heads::bytes + source.bytes()); }
  KYBOS_INLINE i64 pile(u64 key) const { return static_cast<i64>(key >> cell_shift); }

  KYBOS_INLINE void put(i64 i, u64 key, i64 slot) const {
    char* const to = record(slot);
    KOKKOS_IF_ON_HOST((__builtin_prefetch(to + source.bytes() + 64, 1);))
    const u64 head = heads.of(key, i);
    copy_bytes_of<u64>(to, &head);
    source.pack(i, to + Heads::bytes);
  }
};

/// The keys of the cells that straddle, with a segment for each.
struct Straddlers {
  Segments cells;
  const i64* starts;  // of their records
  int cell_bits;
  u64* keys;
  i64* indices;

  KYBOS_INLINE i64 slot(i64 j) const {
    const i64 cell = cells.holding(j);
    return starts[cell] + j - cells.start(cell);
  }

  KYBOS_INLINE u64 operator()(i64 j) const { return keys[j] << cell_bits; }

  template <class T, class IndexOf>
  KYBOS_FUNCTION void settle(T* items, i64 count, const IndexOf& index_of) const {
    sort_few(items, count, [&](T a, T b) { return keys[index_of(a)] < keys[index_of(b)]; });
  }
};

template <class Writer>
struct SortStraddlers {
  Writer writer;
  Straddlers list;
  u64* sorted_keys;

  struct List {
    SortStraddlers job;

    KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
      for (i64 j = first; j < last; ++j) {
        const u64 index = head_at(job.writer.record(job.list.slot(j))) & job.writer.heads.index_mask;
        job.list.keys[j] = job.writer.keys(job.list.indices[j] = static_cast<i64>(index));
      }
    }
  };

  /// Writes a record anew, at its place.
  KYBOS_INLINE void operator()(i64 place, i64 j) const {
    writer.put(list.indices[j], sorted_keys[place] = list.keys[j], list.slot(place));
  }
};

inline Naturals naturals_at(const i64* data, i64 count) { return Naturals(elements_of(data, count)); }

/// Returns the sorted keys, in the host's memory.
template <class Exec, class Writer>
const u64* sort_straddlers(Crew<Exec>& crew, const Writer& writer, const Piles& cells) {
  const Table<i64> offsets = sums_before(cells.counts);
  const i64 size = offsets.back();
  if (size == 0) return nullptr;
  const Segments segments{size, std::ranges::max(cells.counts), cells.counts.count(),
                          naturals_at(uploaded(crew, offsets), offsets.count())};
  const SortStraddlers<Writer> job{writer,
                                   {segments, uploaded(crew, cells.starts), 64 - writer.cell_shift,
                                    crew.template take<u64>(size), crew.template take<i64>(size)},
                                   crew.template take<u64>(size)};
  crew.for_runs(crew.runs(size, 1024), typename SortStraddlers<Writer>::List{job});
  for_each_ordered(crew, job.list, segments, size, job);
  return readable(crew, job.sorted_keys, size);
}

/// The keys of a batch of records that have arrived, with a segment for each lot.
template <class Keys>
struct ArrivedKeys {
  Keys keys;
  const char* records;
  i64 record_bytes;
  u64 index_mask;
  Segments lots;
  const LotScale* scales;
  const i64* message_starts;
  const i64* piece_starts;
  i64 ranks;

  KYBOS_INLINE u64 bits_at(i64 slot) const { return head_at(records + slot * record_bytes) & ~index_mask; }

  KYBOS_INLINE u64 operator()(i64 slot) const { return scales[lots.holding(slot)](bits_at(slot)); }

  KYBOS_FUNCTION void write(i64 first, int count, u64* __restrict out) const {
    for (i64 slot = first, lot = lots.holding(first); slot < first + count; ++lot) {
      const LotScale scale = scales[lot];
      const i64 last = smaller(lots.start(lot + 1), first + count);

      if (scale.is_whole()) {
        KYBOS_UNROLL
        for (; slot < last; ++slot) out[slot - first] = bits_at(slot);
      }
      for (; slot < last; ++slot) out[slot - first] = scale(bits_at(slot));
    }
  }

  template <class T, class IndexOf>
  KYBOS_FUNCTION void settle(T* items, i64 count, const IndexOf& index_of) const {
    keys.settle(items, count, [&](T item) { return global_index(index_of(item)); });
  }

  KYBOS_FUNCTION i64 global_index(i64 slot) const {
    const i64 message = first_where(0, lots.count * ranks - 1,
                                    [&](i64 m) { return message_starts[m + 1] - message_starts[0] > slot; });
    return piece_starts[message % ranks] +
           static_cast<i64>(head_at(records + slot * record_bytes) & index_mask);
  }
};

template <class Sink>
struct Unload {
  Sink sink;
  const char* records;
  i64 first_row;

  KYBOS_INLINE void operator()(i64 place, i64 slot) const {
    if (static_cast<u64>(first_row + place) < static_cast<u64>(sink.count()))
      sink.unpack(records + slot * (Heads::bytes + sink.bytes()) + Heads::bytes, first_row + place);
  }
};

/// The destinations take the start of the order. They may overlap the sources.
template <class Exec, class Keys, class Source, class Sink>
void shuffle_across(Group& group, Crew<Exec>& crew, const Split& split, const Keys& keys,
                    const Source& source, const Sink& sink) {
  if (split.targets.back() == 0) return;
  ShufflePlan plan(group, split);
  const i64 bytes = plan.record_bytes();
  const i64 cells = i64{1} << plan.cell_bits();
  const i64 slots = plan.allows_gaps() ? slots_with_gaps(crew, source.count(), cells) : source.count();
  const Buffer<char> out(crew, slots * bytes);
  const RecordWriter<Keys, Source> writer{
      {keys, split.source().first}, source, plan.heads(), 64 - plan.cell_bits(), out.data};
  plan.cut(sort_straddlers(crew, writer, plan.locate(deal(crew, writer, source.count(), cells, slots))));
  out.publish(crew, slots * bytes);

  // A host sorts what arrives while it is in the cache, and while the next batch is on its way.
  const i64 batch_lots = !Crew<Exec>::host_shaped ? (always_device_shaped ? 3 : 512)
                         : crew.workers() > 1     ? 4 * crew.workers()
                                                  : 1;
  const Arrivals in = plan.arrivals(batch_lots);
  const Buffer<char> buffers[] = {{crew, in.buffer_records[0] * bytes}, {crew, in.buffer_records[1] * bytes}};
  char* const wires[] = {buffers[0].wire, buffers[1].wire};
  const i64* const offsets = uploaded(crew, in.offsets);
  const LotScale* const scales = uploaded(crew, in.scales);
  const i64* const starts = uploaded(crew, in.starts);
  const i64* const pieces = uploaded(crew, split.sources);
  group.exchange(plan.sends(out.wire), in.messages(group, wires, bytes), [&](i64 number) {
    const Arrivals::Batch& batch = in.batches[number];
    const Buffer<char>& buffer = buffers[number % 2];
    const i64 first_message = batch.first_lot * group.size();
    const Segments lots{batch.records, batch.longest, batch.lots,
                        naturals_at(offsets + batch.offsets, batch.lots + 1)};
    buffer.accept(crew, batch.records * bytes);
    for_each_ordered(
        crew,
        ArrivedKeys<Keys>{keys, buffer.data, bytes, plan.heads().index_mask, lots, scales + batch.first_lot,
                          starts + first_message, pieces, group.size()},
        lots, batch.records, Unload<Sink>{sink, buffer.data, in.first_place + in.starts[first_message]});
    wait_for(crew);
  });
}

}  // namespace kybos::detail
