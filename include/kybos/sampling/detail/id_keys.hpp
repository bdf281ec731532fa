// The keys of a shuffle that goes by global ids.
#pragma once

#include <kybos/sampling/detail/check_offsets.hpp>
#include <kybos/sampling/detail/order.hpp>

namespace kybos::detail {

template <class T>
struct SurveyIds {
  Elements<T, 1> ids;

  KYBOS_FUNCTION FirstBad<std::remove_const_t<T>> operator()(i64 first, i64 last) const {
    for (i64 i = first; i < last; ++i) {
      if (is_negative(ids[i]) || !fits<i64>(ids[i])) return {i, ids[i]};
    }
    return {};
  }
};

template <class Exec, class A>
KYBOS_FUNCTION void check_id_count(const Crew<Exec>& crew, const A& ids, i64 rows) {
  check_input(crew, ids);
  require(ids.size() == rows, crew.call(), "the number of ids", ids.size(), "there must be one for each row");
}

template <class T>
KYBOS_FUNCTION void check_id(const char* call, const FirstBad<T>& bad) {
  if (bad.found()) fail_at(call, "ids", bad.index, bad.value, "it must be from 0 to 2^63 - 1");
}

KYBOS_FUNCTION void check_not_twice(const char* call, const FirstBad<i64>& twice) {
  if (twice.found())
    fail_at(call, "ids", twice.index, twice.value, "another row of its segment has that id too");
}

/// Ids that are stream numbers, one for each row.
template <class Exec, class A>
KYBOS_FUNCTION Naturals checked_ids(const Crew<Exec>& crew, const A& ids, i64 rows) {
  using T = typename A::Item;
  check_id_count(crew, ids, rows);
  if constexpr (is_signed<T> || sizeof(T) >= 8) {
    check_id(crew.call(), crew.template reduce<FirstBad<T>>(crew.runs(rows),
                                                            SurveyIds<typename A::Element>{ids.elements()}));
  }
  return Naturals(ids.elements());
}

/// One block of the streams of up to a group of ids, on the host.
template <class Core>
class BlocksAcross {
 public:
  BlocksAcross(const Naturals& ids, i64 first, int count) {
    for (int j = 0; j < across_group; ++j) numbers_[j] = j < count ? static_cast<u64>(ids[first + j]) : 0;
  }

  void write(const typename Core::Key& key, typename Core::Index index) {
    write_across<Core>(key, index, numbers_, across_group, std::end(limbs_));
  }

  u64 number(int j) const { return numbers_[j]; }

  /// The block of id j, with its last limb first.
  const u64* block(int j) const { return std::end(limbs_) - (j + 1) * Core::block_limbs; }

 private:
  alignas(64) u64 numbers_[across_group];
  alignas(64) u64 limbs_[across_group * Core::block_limbs];
};

/// An element's key is the last 64 bits of its id's stream, which its own draws never reach. Equal keys go by
/// id.
template <class Exec, class Core>
struct IdKeys {
  typename Core::Key key;
  Naturals ids;
  u64* repeat;  // the complement of the first index that was found to repeat an id of its segment, or 0

  KYBOS_INLINE u64 operator()(i64 i) const {
    return StreamId<Core>{key, static_cast<u64>(ids[i])}.block(
        ~typename Core::Index{0})[Core::block_limbs - 1];
  }

  KYBOS_FUNCTION void write(i64 first, int count, u64* keys) const {
    int done = 0;
    KOKKOS_IF_ON_HOST((for (; done + 8 < count; done += across_group) {
      const int n = smaller(count - done, +across_group);
      BlocksAcross<Core> blocks(ids, first + done, n);
      blocks.write(key, ~typename Core::Index{0});
      for (int j = 0; j < n; ++j) keys[done + j] = *blocks.block(j);
    }))
    for (; done < count; ++done) keys[done] = (*this)(first + done);
  }

  template <class T, class IndexOf>
  KYBOS_OUT_OF_LINE_ON_HOST void settle(T* items, i64 count, const IndexOf& index_of) const {
    const auto id_of = [&](T item) { return ids[index_of(item)]; };
    sort_few(items, count, [&](T a, T b) {
      if (id_of(a) == id_of(b)) return false;
      const u64 first = (*this)(index_of(a));
      const u64 second = (*this)(index_of(b));
      return first != second ? first < second : id_of(a) < id_of(b);
    });
    for_each_tie(items, count, id_of, [&](T* run, i64 length) {
      u64 first = 0;
      for (i64 j = 0; j < length; ++j) first = larger(first, ~static_cast<u64>(index_of(run[j])));
      Crew<Exec>::raise(repeat, first);
    });
  }

  KYBOS_INLINE bool reports_repeat(i64 a, i64 b) const {
    if (ids[a] != ids[b]) return false;
    if (const u64 first = ~static_cast<u64>(smaller(a, b)); first > Kokkos::atomic_load(repeat))
      Crew<Exec>::raise(repeat, first);
    return true;
  }

  /// For Crew::reduce.
  KYBOS_FUNCTION FirstBad<i64> operator()(i64 /*first*/, i64 /*last*/) const {
    if (*repeat == 0) return {};
    return {static_cast<i64>(~*repeat), ids[static_cast<i64>(~*repeat)]};
  }
};

/// The order of each segment by its ids' keys, in scratch.
template <class Exec, class G, class Offsets, class Ids>
KYBOS_FUNCTION auto order_by_ids(Crew<Exec>& crew, const Streams<G>& streams, const Offsets& offsets,
                                 const Ids& ids, i64 rows) {
  checked_population(crew.call(), "the population's size", rows);
  const Segments segments = checked_segments(crew, offsets, rows);
  const IdKeys<Exec, typename G::Core> keys{streams.generator(0).key(), checked_ids(crew, ids, rows),
                                            crew.take_counters(1)};
  const auto order = whole_order(crew, keys, segments);
  check_not_twice(crew.call(), crew.template reduce<FirstBad<i64>>({1, 1}, keys));
  return order;
}

}  // namespace kybos::detail
