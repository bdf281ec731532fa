// Writes a sketch whose lines are its columns, which is a transposition. A host's few threads do it by a
// counting sort. A device would need too many sets of counters, so it orders keys.
#pragma once

#include <kybos/interop/detail/sketch.hpp>

#include <span>

namespace kybos::detail {

/// The counters have a row for each run. At first they count, and then they hold where its nonzeros go.
template <class G, class Out>
void transpose_by_counting(auto& crew, const G& rng, const SketchShape& shape, const Out& out) {
  using Offset = ElementOf<decltype(out.offsets)>;
  using Ordinal = ElementOf<decltype(out.entries)>;
  using Word = Unsigned<Ordinal>;  // twice a place, and its sign
  const Runs runs = crew.runs(shape.lines, larger<i64>(shape.places, 4096) / shape.k + 1);
  auto* const words = crew.template take<Word>(shape.size());
  auto* const counters = crew.template take_counters<Offset>(runs.count() * shape.places);
  crew.for_runs(runs, [=](i64 first, i64 last) {
    Offset* const own = counters + first / runs.length * shape.places;
    draw_lines(rng, shape, first, last, words, [=](i64 /*line*/, i64 index, u64 negative) {
      ++own[words[index]];
      words[index] = static_cast<Word>(2 * u64{words[index]} + negative);
    });
  });
  crew.for_runs({1, 1}, [=](i64, i64) {
    Offset sum = 0;
    for (i64 place = 0; place < shape.places; ++place) {
      out.offsets[place] = sum;
      for (i64 c = place; c < runs.count() * shape.places; c += shape.places)
        sum += std::exchange(counters[c], sum);
    }
    out.offsets[shape.places] = sum;
  });
  // The sign travels in the entry, so that the scatter has one stream for each row and not two.
  auto* const signed_entries = reinterpret_cast<Word*>(out.entries);
  crew.for_runs(runs, [=](i64 first, i64 last) {
    Offset* const own = counters + first / runs.length * shape.places;
    for (i64 line = first; line < last; ++line) {
      for (const Word word : std::span(words + line * shape.k, static_cast<std::size_t>(shape.k)))
        signed_entries[own[word / 2]++] = static_cast<Word>(2 * static_cast<u64>(line) + word % 2);
    }
  });
  crew.for_runs(crew.runs(shape.size()), [=](i64 first, i64 last) {
    for (i64 i = first; i < last; ++i) {
      out.values[i] = out.signed_by(signed_entries[i] % 2);
      signed_entries[i] /= 2;
    }
  });
}

/// A nonzero's key rises with its place and then its line, is spread evenly, and ends in its sign. So
/// ordering the keys transposes the lines.
struct SketchKeys {
  u64* keys;
  u64 place_step, line_step;

  KYBOS_INLINE u64 operator()(i64 i) const { return keys[i]; }

  template <class T, class IndexOf>
  KYBOS_FUNCTION void settle(T* items, i64 count, const IndexOf& index_of) const {
    sort_few(items, count, [&](T a, T b) { return keys[index_of(a)] < keys[index_of(b)]; });
  }
};

template <class G>
struct DrawSketchKeys {
  G rng;
  SketchShape shape;
  SketchKeys out;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    draw_lines(rng, shape, first, last, out.keys, [&](i64 line, i64 index, u64 negative) {
      out.keys[index] = out.keys[index] * out.place_step + static_cast<u64>(line) * out.line_step + negative;
    });
  }
};

template <class Out, class Order>
struct SketchColumns {
  SketchShape shape;
  SketchKeys keys;
  Order order;
  Out out;

  /// The first indices are the nonzeros', and the rest the offsets'.
  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (; first < smaller(last, shape.size()); ++first) {
      const auto index = static_cast<i64>(order[first]);
      out.entries[first] = static_cast<ElementOf<decltype(out.entries)>>(index / shape.k);
      out.values[first] = out.signed_by(keys(index) & 1);
    }
    for (i64 row = first - shape.size(); row < last - shape.size(); ++row) {
      const u64 least = static_cast<u64>(row) * keys.place_step;
      out.offsets[row] = static_cast<ElementOf<decltype(out.offsets)>>(
          first_where(0, shape.size(), [&](i64 j) { return keys(static_cast<i64>(order[j])) >= least; }));
    }
  }
};

template <class Exec, class G, class Out>
void transpose_by_keys(Crew<Exec>& crew, const G& rng, const SketchShape& shape, const Out& out) {
  const u64 place_step = ~u64{0} / static_cast<u64>(shape.places) / 2 * 2;
  const SketchKeys keys{crew.template take<u64>(shape.size()), place_step,
                        place_step / static_cast<u64>(larger<i64>(shape.lines, 1)) / 2 * 2};
  crew.for_runs(crew.runs(shape.lines, 1024), DrawSketchKeys<G>{rng, shape, keys});
  const auto order = whole_order(crew, keys, {shape.size()});
  crew.for_runs(crew.runs(shape.size() + shape.places + 1),
                SketchColumns<Out, std::remove_const_t<decltype(order)>>{shape, keys, order, out});
}

template <class Exec, class G, class Out>
void write_columns(Crew<Exec>& crew, const G& rng, const SketchShape& shape, const Out& out) {
  if constexpr (Crew<Exec>::host_shaped) {
    KOKKOS_IF_ON_HOST((transpose_by_counting(crew, rng, shape, out);))
  } else {
    transpose_by_keys(crew, rng, shape, out);
  }
}

}  // namespace kybos::detail
