// Orders each segment of an array by its keys, in expected linear time.
#pragma once

#include <kybos/sampling/detail/bins.hpp>
#include <kybos/sampling/detail/host_order.hpp>
#include <kybos/sampling/detail/tile_order.hpp>

namespace kybos::detail {

/// The largest population that is ordered or weighted.
inline constexpr i64 max_population = i64{1} << 40;

template <Integer T>
KYBOS_FUNCTION i64 checked_population(const char* call, const char* name, T size) {
  require(count_parameter(call, name, size) <= u64{max_population}, call, name, size,
          "this call takes time in proportion to it, and stops at 2^40; the lazy permutation_next has no "
          "such limit");
  return static_cast<i64>(size);
}

/// The order of a few elements, for which a thread only counts the keys below each one.
class FewInOrder {
 public:
  static constexpr int capacity = 16;

  template <class Exec, class Keys>
  KYBOS_FUNCTION FewInOrder(const Crew<Exec>& /*crew*/, const Keys& keys, const Segments& segments) {
    if (Instance<Exec> || segments.size > capacity || segments.count != 1) return;
    const auto n = static_cast<int>(segments.size);
    u64 key[capacity];
    write_keys(keys, 0, n, key);
    unsigned places = 0;
    for (int i = 0; i < n; ++i) {
      unsigned place = 0;
      for (int j = 0; j < n; ++j) place += key[j] < key[i] ? 1U : 0U;
      order_[place] = static_cast<u64>(i);
      places |= 1U << place;
    }
    found_ = places + 1 == 1U << n;
  }

  /// Null if they are not few, or if keys tie.
  KYBOS_INLINE const u64* order() const { return found_ ? order_ : nullptr; }

 private:
  u64 order_[capacity];
  bool found_ = false;
};

template <class Exec, class Keys, class Deliver>
void order_by_host(Crew<Exec>& crew, const Keys& keys, const Segments& segments, i64 wanted,
                   const Deliver& deliver, std::span<const RawRows> rows = {}) {
  const auto run = [&](i64 parts, FunctionRef<void(i64)> work) {
    crew.for_runs({parts, 1}, [work](i64 part, i64 /*last*/) { work(part); });
  };
  const auto take = [&](i64 bytes) -> void* { return crew.template take<char>(bytes); };
  const auto write = [&](i64 first, int count, u64* out) { write_keys(keys, first, count, out); };
  const auto settle = [&](const Leaf& leaf, u32* words, i64 count) {
    keys.settle(words, count, [&](u32 word) { return leaf.index(word); });
  };
  const auto mark = crew.mark();
  order_on_host({crew.workers(), run, take}, {segments, wanted, write, settle, deliver, rows});
  crew.rewind(mark);
}

/// Hands a finished order to sink(place, index).
template <class Sink, class Order = const u64*>
struct Deliver {
  Sink sink;
  Order order;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (i64 place = first; place < last; ++place) sink(place, static_cast<i64>(order[place]));
  }
};

template <class Sink>
struct DeliverLeaf {
  Sink sink;
  i64 wanted;

  void operator()(const Leaf& given) const {
    const Leaf leaf = given;  // copies, which the sink's stores cannot alias
    const Sink local = sink;
    const i64 count = smaller(leaf.count, wanted - leaf.first);
    if (leaf.records == nullptr) {
      for (i64 j = 0; j < count; ++j) local(leaf.first + j, leaf.near_index(leaf.words[j]));
    } else {  // which hold no rows
      for (i64 j = 0; j < count; ++j) local(leaf.first + j, leaf.recorded_index(leaf.words[j], sizeof(u64)));
    }
  }
};

/// Calls sink(place, index) for the first `wanted` places of the order, in parallel.
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class Keys, class Sink>
KYBOS_FUNCTION void for_each_ordered(Crew<Exec>& crew, const Keys& keys, const Segments& segments, i64 wanted,
                                     const Sink& sink) {
  if (wanted == 0) return;
  if constexpr (Tiled<Exec>) {
    if (suits_tiles<Keys>(segments)) return order_in_tiles(crew, keys, segments, wanted, sink);
  } else if (const FewInOrder few(crew, keys, segments); few.order() != nullptr) {
    return crew.for_runs(crew.runs(wanted), Deliver<Sink>{sink, few.order()});
  }
  if constexpr (Crew<Exec>::host_shaped) {
    KOKKOS_IF_ON_HOST((order_by_host(crew, keys, segments, wanted, DeliverLeaf<Sink>{sink, wanted});))
  } else {
    const auto mark = crew.mark();
    crew.for_runs(crew.runs(wanted), Deliver<Sink>{sink, order_by_bins(crew, keys, segments)});
    crew.rewind(mark);
  }
}

template <class Out>
struct WriteIndex {
  Out out;

  KYBOS_INLINE void operator()(i64 place, i64 index) const {
    out[place] = static_cast<ElementOf<Out>>(index);
  }
};

/// The indices at the first `wanted` places, in scratch.
template <class Exec, class Keys>
KYBOS_FUNCTION u64* ordered(Crew<Exec>& crew, const Keys& keys, const Segments& segments, i64 wanted) {
  if (wanted == 0) return nullptr;
  if constexpr (Crew<Exec>::host_shaped || Tiled<Exec>) {
    u64* const order = crew.template take<u64>(wanted);
    for_each_ordered(crew, keys, segments, wanted, WriteIndex<u64*>{order});
    return order;
  } else {
    return order_by_bins(crew, keys, segments);
  }
}

/// The same for all places. On a device they may take 4 bytes each.
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class Keys>
KYBOS_FUNCTION auto whole_order(Crew<Exec>& crew, const Keys& keys, const Segments& segments) {
  const i64 n = segments.size;
  if constexpr (Tiled<Exec>) {
    if (!suits_tiles<Keys>(segments)) return Naturals(elements_of(order_by_bins(crew, keys, segments), n));
    u32* const order = crew.template take<u32>(n);
    if (n > 0) order_in_tiles(crew, keys, segments, n, WriteIndex<u32*>{order}, order);
    return Naturals(elements_of(order, n));
  } else {
    return static_cast<const u64*>(ordered(crew, keys, segments, n));
  }
}

}  // namespace kybos::detail
