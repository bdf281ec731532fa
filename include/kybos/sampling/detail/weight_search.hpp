// Finds the element that a weighted draw picks, in constant time on average, by Chen and Asau's guide table.
#pragma once

#include <kybos/sampling/detail/owners.hpp>
#include <kybos/sampling/detail/weight_sums.hpp>

namespace kybos::detail {

/// Running sums, cut to a Total's 62 bits. Their halves lie apart, because the high ones nearly always
/// decide, and so need half the cache. The sums' range is cut into equal cells, and guide[c] is the first
/// index whose sum is in cell c or later. It does not own the arrays.
struct WeightSearch {
  /// A batch of draws compares this many sums at once, so that many high halves must follow the last.
  static constexpr int window = 8;

  u32* highs = nullptr;
  u32* lows = nullptr;
  u32* guide = nullptr;  // with one entry more than there are cells
  i64 size = 0, cells = 0;

  /// A small table gets many cells, so that few hold more than one sum.
  KYBOS_INLINE static i64 cells_for(i64 size) { return larger(size / 2, smaller<i64>(16 * size, 8192)); }

  /// The length of the memory that `at` takes.
  KYBOS_INLINE static i64 words(i64 size, i64 cells) { return 2 * size + window + cells + 1; }

  KYBOS_INLINE static WeightSearch at(u32* memory, i64 size, i64 cells) {
    return {memory, memory + size + window, memory + 2 * size + window, size, cells};
  }

  KYBOS_FUNCTION static void check_size(const char* call, const char* name, i64 size) {
    require(size < i64{1} << 32, call, name, size, "a table holds fewer than 2^32");
  }

  KYBOS_INLINE u64 sum(i64 i) const { return u64{highs[i]} << 32 | lows[i]; }

  KYBOS_INLINE void set_sum(i64 i, u64 value) const {
    highs[i] = static_cast<u32>(value >> 32);
    lows[i] = static_cast<u32>(value);
  }

  /// The last sum is rounded up, to Total::rounded.
  KYBOS_INLINE u64 total() const { return sum(size - 1); }

  KYBOS_INLINE u64 cell(u64 high) const { return GuideRecipe{0, static_cast<u64>(cells)}.cell(high); }

  /// The index for draw k.
  KYBOS_INLINE i64 operator()(u64 k) const {
    return find(recipe()(k), [&] { return weighted_target(k, total()); });
  }

  /// The index whose sum is the first above a target.
  KYBOS_INLINE i64 of_target(u64 target) const {
    return find(place_of(target), [=] { return target; });
  }

  /// The most draws that go through the steps of a search together.
  static constexpr int group = 512;

  /// Calls put(j, index) for each draw of a window.
  template <class Put>
  void for_each(const Transform<Recipes>& transforms, BitWindow draws, int count, const Put& put) const {
    Retries none;  // NOLINT(*-member-init)
    alignas(64) u64 places[group];
    for (int first = 0; first < count; first += group, draws.skip(group * weighted_bits)) {
      const int n = smaller(count - first, group);
      transform(transforms, recipe(), draws, n, places, none);
      const auto target = [&](int j) {
        return weighted_target(BitWindow{draws.base, draws.left - j * weighted_bits}.take(weighted_bits),
                               total());
      };
      find_group(places, n, target, [&](int j, i64 i) { put(first + j, i); });
    }
  }

  /// Replaces each of up to `group` targets by its index.
  void find_targets(u64* targets, int count) const {
    u64 places[group];
    for (int j = 0; j < count; ++j) places[j] = place_of(targets[j]);
    find_group(
        places, count, [=](int j) { return targets[j]; },
        [=](int j, i64 i) { targets[j] = static_cast<u64>(i); });
  }

  /// For one from `at`.
  template <class Out>
  KYBOS_FUNCTION bool overlaps(const Out& out) const {
    return size > 0 && overlap(elements_of(highs, words(size, cells)), out);
  }

 private:
  // A place is a target's cell above its high half, or above one less. The target itself is rarely needed.

  KYBOS_INLINE u64 place_of(u64 target) const { return cell(target >> 32) << 32 | target >> 32; }

  template <class Target>
  KYBOS_INLINE i64 find(u64 place, const Target& target) const {
    i64 i = guide[place >> 32];
    KYBOS_UNROLL
    for (int step = 0; step < 3; ++step) i = step_on(i, place);
    return is_found(i, place) ? i : bisect(target(), i);
  }

  template <class Target, class Put>
  [[gnu::always_inline]] void find_group(const u64* places, int n, const Target& target,
                                         const Put& put) const {
    const WeightSearch table = *this;  // which the stores cannot alias
    const auto finish = [&](int j, i64 i) {
      if (table.is_found(i, places[j])) [[likely]]
        return i;
      return bisect(target(j), i);
    };
    if (cells >= 4 * size) {
      const auto draw = [&](int j) {
        put(j, finish(j, table.step_on(table.guide[places[j] >> 32], places[j])));
      };
      int j = 0;
      for (; j + 4 <= n; j += 4) draw(j), draw(j + 1), draw(j + 2), draw(j + 3);
      for (; j < n; ++j) draw(j);
      return;
    }
    // In steps, so that the cache misses of many draws overlap.
    u32 found[group];
    for (int j = 0; j < n; ++j) found[j] = table.guide[places[j] >> 32];
    for (int j = 0; j < n; ++j) {
      const u32* const ahead = table.highs + found[smaller(j + 32, n - 1)];
      __builtin_prefetch(ahead);
      __builtin_prefetch(ahead + window);
      found[j] = static_cast<u32>(finish(j, found[j] + count_below(table.highs + found[j], places[j])));
    }
    for (int j = 0; j < n; ++j) put(j, i64{found[j]});
  }

  static i64 count_below(const u32* values, u64 place) {
    using Quad = std::int32_t __attribute__((vector_size(16)));
    Quad quads[2];
    static_assert(sizeof quads == window * sizeof(u32));
    std::memcpy(quads, values, sizeof quads);
    const auto limit = static_cast<std::int32_t>(place);
    const Quad below = -(quads[0] < limit) - (quads[1] < limit);
    u64 pairs[2];
    std::memcpy(pairs, &below, sizeof pairs);
    return static_cast<i64>((pairs[0] + pairs[1]) * 0x100000001 >> 32);
  }

  KYBOS_INLINE GuideRecipe recipe() const { return {total(), static_cast<u64>(cells)}; }
  KYBOS_INLINE i64 step_on(i64 i, u64 place) const {
    return i + (highs[i] < static_cast<u32>(place) ? 1 : 0);
  }
  KYBOS_INLINE bool is_found(i64 i, u64 place) const { return highs[i] > static_cast<u32>(place) + 1; }

  KYBOS_INLINE i64 bisect(u64 target, i64 low) const {
    return bisect(highs, lows, target, low, guide[cell(target >> 32) + 1]);
  }

  /// With no `this`, for which a device thread would need a stack.
  // NOLINTNEXTLINE(*-non-const-parameter): the members are not
  KYBOS_OUT_OF_LINE static i64 bisect(u32* high_halves, u32* low_halves, u64 target, i64 low, i64 high) {
    return first_where(low, high,
                       [&](i64 i) { return WeightSearch{high_halves, low_halves}.sum(i) > target; });
  }
};

/// For each sum, the number of cells up to its own. The cells after the total's go to the last element.
struct CellEnds {
  WeightSearch table;

  KYBOS_INLINE u64 operator[](i64 i) const { return table.cell(table.highs[i]) + 1; }
};

KYBOS_INLINE WriteOwners<CellEnds, u32*> guide_writer(const WeightSearch& table) {
  return {{table}, table.size, table.guide};
}

/// Stores the sums of a table whose first weight is at `origin`.
struct SetSum {
  WeightSearch table;
  i64 origin;

  KYBOS_INLINE void operator()(i64 i, u64 sum) const { table.set_sum(i - origin, sum); }
};

/// Sums the bits that are kept and those that are cut apart, which 64 bits hold for this many weights.
template <class Put>
struct RunningSum {
  static constexpr i64 most = 1 << 16;
  Put put;
  int shift;
  u64 kept, cut;

  KYBOS_INLINE void operator()(i64 i, u64 weight) {
    kept += weight >> shift;
    cut += weight & low_mask(shift);
    put(i, kept + (cut >> shift));
  }
};

/// Puts the sums of the weights from `first` to `last - 1`, given the sum before them. The table ends at
/// `end`.
template <class W, class Put>
KYBOS_FUNCTION void write_sums(const ScaledWeights<W>& weights, i64 first, i64 last, i64 end, u128 sum,
                               const Total& total, const Put& put) {
  using Running = RunningSum<Put>;
  for (; first < last; first += Running::most) {
    Running running{put, total.shift, static_cast<u64>(sum >> total.shift),
                    static_cast<u64>(sum) & low_mask(total.shift)};
    sum += weights.for_each(first, smaller(first + Running::most, last), running);
  }
  if (last == end) put(end - 1, total.rounded);
}

template <class W>
struct WriteSums {
  ScaledWeights<W> weights;
  RunSums sums;
  WeightSearch table;

  template <class Put>
  KYBOS_FUNCTION void operator()(i64 first, i64 last, const Put& put) const {
    write_sums(weights, first, last, table.size, sums.before(first / sums.runs.length), Total(sums.total()),
               put);
    for (int j = 0; j < WeightSearch::window && last == table.size; ++j) table.highs[last + j] = 0x7FFFFFFF;
  }
};

/// Writes the arrays of a table from WeightSearch::at.
template <class Exec, class W>
KYBOS_FUNCTION void write_search(const Crew<Exec>& crew, const ScaledWeights<W>& weights, const RunSums& sums,
                                 const WeightSearch& table) {
  crew.for_runs(sums.runs, WriteSums<W>{weights, sums, table}, SetSum{table, 0});
  crew.for_runs(crew.runs(table.cells + 1), guide_writer(table));
}

/// The same, after summing the runs. The sums that it returns are in the crew's scratch.
template <class Exec, class W>
KYBOS_FUNCTION RunSums build_search(Crew<Exec>& crew, const ScaledWeights<W>& weights,
                                    const WeightSearch& table) {
  const RunSums sums = sum_runs(crew, weights, crew.long_runs(weights.size()));
  write_search(crew, weights, sums, table);
  return sums;
}

/// For with_weights.
struct BuildSearch {
  WeightSearch table;

  template <class Exec, class W>
  KYBOS_FUNCTION void operator()(Crew<Exec>& crew, const ScaledWeights<W>& weights) const {
    build_search(crew, weights, table);
  }
};

}  // namespace kybos::detail
