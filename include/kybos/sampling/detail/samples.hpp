// The four kinds of sample: with and without replacement, with and without weights. Each takes arguments that
// are checked, but for the weights' values, and reads all of the weights before its first write.
#pragma once

#include <kybos/sampling/detail/population.hpp>
#include <kybos/sampling/detail/rows.hpp>
#include <kybos/sampling/detail/shortlist.hpp>
#include <kybos/sampling/detail/small_race.hpp>
#include <kybos/sampling/detail/weight_search.hpp>
#include <kybos/sampling/detail/with_weights.hpp>

namespace kybos::detail {

template <class Items, class Out>
struct WriteItem {
  Items items;
  Out out;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE void operator()(i64 place, i64 index) const { out[place] = items[index]; }
};

/// Writes the items at some indices.
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class Items, class Indices, class Out>
KYBOS_FUNCTION void write_items(const Crew<Exec>& crew, const Items& items, const Indices& indices,
                                const Out& out) {
  crew.for_runs(crew.runs(out.size()), Deliver<WriteItem<Items, Out>, Indices>{{items, out}, indices});
}

/// Carries the items along with their keys, as a shuffle does.
template <class Exec, class G, class Items, class Out>
void carry_items(Crew<Exec>& crew, const G& rng, const Items& items, const Out& out) {
  RawRows rows[] = {raw_rows(singly(out))};
  rows[0].source = reinterpret_cast<const char*>(items.elements().data);
  rows[0].source_stride = items.elements().shape.strides[0] * i64{sizeof(typename Items::Item)};
  order_by_host(crew, StreamKeys<G>{rng}, {static_cast<i64>(items.size())}, out.size(),
                FunctionRef<void(const Leaf&)>(), rows);
}

KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, class Items, class Out>
KYBOS_FUNCTION void sample_distinct(Crew<Exec>& crew, const G& rng, const Items& items, const Out& out) {
  const auto n = static_cast<i64>(items.size());
  if (out.size() == 0) return;
  if (is_far_smaller(out.size(), n) && (!Tiled<Exec> || n > tile_keys)) {
    write_items(crew, items, shortlist(crew, PlainKeys<G>{{rng}}, n, out.size()), out);
    return;
  }
  if constexpr (Crew<Exec>::host_shaped && std::is_trivially_copyable_v<typename Items::Item> &&
                i64{sizeof(typename Items::Item)} <= max_carried_bytes && requires { items.elements(); }) {
    if (out.size() > n / 4 && out.shape.rank == 1 && items.elements().shape.rank == 1) {
      KOKKOS_IF_ON_HOST((carry_items(crew, rng, items, out);))
      return;
    }
  }
  for_each_ordered(crew, StreamKeys<G>{rng}, {n}, out.size(), WriteItem<Items, Out>{items, out});
}

/// The item at a weighted index.
template <class Items>
struct WeightedItems {
  using result_type = typename Items::Item;
  using Vectorised = WeightedItems;

  Items items;
  WeightSearch table;

  KYBOS_INLINE static constexpr int bits() { return weighted_bits; }

  KYBOS_ALLOW_HOST_TYPES
  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    return items[table(source.take(bits()))];
  }

  void from_window(const Transform<Recipes>& transforms, BitWindow window, int count,
                   result_type* out) const {
    table.for_each(transforms, window, count, [this, out](int j, i64 index) { out[j] = items[index]; });
  }
};

KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, class Items, class Out>
KYBOS_FUNCTION void sample_by_table(const Crew<Exec>& crew, const G& rng, const Items& items,
                                    const WeightSearch& table, const Out& out) {
  crew.fill(Draws<G, WeightedItems<Items>>{rng, {items, table}}, out);
}

/// Serves a few draws from many weights: each finds its run by the sums, and walks along it.
template <class W>
struct Walk {
  ScaledWeights<W> weights;
  RunSums sums;

  KYBOS_INLINE static bool suits(i64 draws, i64 size) { return draws <= size / 64 || !fits<u32>(size); }

  template <class Exec>
  KYBOS_INLINE static i64 run_length(i64 draws, i64 size) {
    return clamp<i64>(size / draws / 4, 16, Crew<Exec>::host_shaped ? 8192 : 128);
  }

  KYBOS_FUNCTION i64 operator()(u64 k) const {
    const u128 target = Total(sums.total()).exact_target(k);
    const i64 run = first_where(0, sums.runs.count() - 1, [&](i64 r) { return sums.before(r + 1) > target; });
    return weights.find(sums.runs.first(run), target - sums.before(run));
  }
};

template <class G, class W>
struct WalkRuns {
  G rng;
  Walk<W> walk;
  u64* indices;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (i64 j = first; j < last; ++j) indices[j] = static_cast<u64>(walk(field_at(rng, j, weighted_bits)));
  }
};

/// For with_weights.
template <class G, class Items, class Out>
struct DrawWeighted {
  G rng;
  Items items;
  Out out;

  KYBOS_ALLOW_HOST_TYPES
  template <class Exec, class W>
  KYBOS_FUNCTION void operator()(Crew<Exec>& crew, const ScaledWeights<W>& weights) const {
    const i64 n = weights.size();
    const i64 count = out.size();
    if (count == 0) return;
    if (Walk<W>::suits(count, n)) {
      const Runs runs{n, Walk<W>::template run_length<Exec>(count, n)};
      const WalkRuns<G, W> walk{
          rng, {weights, sum_runs(crew, weights, runs)}, crew.template take<u64>(count)};
      crew.for_runs(crew.runs(count, 64), walk);
      write_items(crew, items, static_cast<const u64*>(walk.indices), out);
    } else {
      const i64 cells = smaller(WeightSearch::cells_for(n), 2 * count);
      const auto table = WeightSearch::at(crew.template take<u32>(WeightSearch::words(n, cells)), n, cells);
      build_search(crew, weights, table);
      sample_by_table(crew, rng, items, table, out);
    }
  }
};

KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, class Items, class W, class Out>
KYBOS_FUNCTION void sample_weighted(Crew<Exec>& crew, const G& rng, const Items& items, const W& weights,
                                    const Out& out) {
  with_weights(crew, weights, out.size(), DrawWeighted<G, Items, Out>{rng, items, out});
}

KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, class Items, class W, class Out>
KYBOS_FUNCTION void sample_weighted_distinct(Crew<Exec>& crew, const G& rng, const Items& items,
                                             const W& weights, const Out& out) {
  using Keys = RaceKeys<G, W>;
  const Keys keys{rng, weights};
  if constexpr (Tiled<Exec>) {
    using Job = RaceInOneTeam<Keys, WriteItem<Items, Out>>;
    if (weights.size() <= Job::capacity) {
      const auto haul =
          crew.template reduce_teams<Haul<typename Keys::Key>>(1, Job{keys, out.size(), {items, out}});
      W::check(crew.call(), haul.bad);
      return check_finishers<W>(crew.call(), haul.count, out.size());
    }
  }
  const auto winners = shortlist(crew, keys, weights.size(), out.size());
  W::check(crew.call(), winners.bad);
  check_finishers<W>(crew.call(), winners.count, out.size());
  write_items(crew, items, winners, out);
}

}  // namespace kybos::detail
