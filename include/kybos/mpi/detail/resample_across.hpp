// Writes the rows of a distributed resampling. Offspring keep their parents' order, so each rank's are one
// stretch of the result. Those that stay on their parent's rank are copied straight from the source.
#pragma once

#include <kybos/mpi/detail/travellers.hpp>

namespace kybos::detail {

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
void resample_across(Group& group, Crew<Exec>& crew, const Split& split, const Offspring& offspring,
                     const Source& source, const Sink& sink, bool overlapping) {
  const i64 rank = group.rank();
  const Span wanted{split.targets[rank], split.targets[rank + 1]};
  Span staying = wanted.within({offspring.firsts[rank], offspring.firsts[rank + 1]});
  if (overlapping || staying.empty()) staying = {wanted.last, wanted.last};
  const Travellers leaving = packed_travellers(crew, source, offspring.ends, offspring.firsts[rank], staying);
  const Travellers arrived = trade_travellers(group, crew, split, offspring, leaving, !staying.empty());

  const UnpackParent<Sink> unpack{arrived.rows, sink, wanted.first};
  for_each_offspring(crew, arrived.ends, arrived.count, {wanted.first, staying.first}, unpack);
  for_each_offspring(crew, offspring.ends, source.count(), staying,
                     CopyParent<Source, Sink>{source, sink, wanted.first});
  for_each_offspring(crew, arrived.ends, arrived.count, {staying.last, wanted.last}, unpack);
}

}  // namespace kybos::detail
