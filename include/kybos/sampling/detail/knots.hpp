// Checks a tabulated density, and builds its knots and its table of the pieces' areas.
#pragma once

#include <kybos/distribution/detail/formulas/piece.hpp>
#include <kybos/math/interval.hpp>
#include <kybos/sampling/detail/weight_search.hpp>

namespace kybos::detail {

template <bool Linear>
KYBOS_INLINE Normalised piece_area(const Knot& left, const Knot& right) {
  const double other = Linear ? right.density : left.density;
  const double twice = (right.x - left.x) * (left.density + other);
  if (is_normal(twice)) [[likely]] {
    return normalised(twice, -1);
  }
  return distance(left.x, right.x) * (normalised(left.density, -1) + normalised(other, -1));
}

/// The ends of a tabulated density's support, and the exponent of its largest piece's area.
struct Support {
  double low = Format<double>::infinity, high = -Format<double>::infinity;
  int unit = Normalised().exponent;
};

struct KnotSurvey {
  Support support;
  FirstBad<double> not_finite, falling, density;

  KYBOS_INLINE void join(const Support& other) {
    support = {smaller(support.low, other.low), larger(support.high, other.high),
               larger(support.unit, other.unit)};
  }

  KYBOS_INLINE void join(const KnotSurvey& other) {
    join(other.support);
    not_finite.join(other.not_finite);
    falling.join(other.falling);
    density.join(other.density);
  }

  template <Real T>
  Support checked(const char* call) const {
    const bool falls = falling.index < not_finite.index;
    const FirstBad<double>& edge = falls ? falling : not_finite;
    if (edge.found() && edge.index <= density.index) {
      fail_at(call, "edges", edge.index, static_cast<T>(edge.value),
              falls ? "it must not be below the one before" : "it must be finite");
    }
    if (density.found()) {
      constexpr const char* need = "it must be finite and not negative";
      const auto narrow = static_cast<T>(density.value);
      if (static_cast<double>(narrow) == density.value)
        fail_at(call, "densities", density.index, narrow, need);
      fail_at(call, "densities", density.index, density.value, need);
    }
    if (support.low > support.high) fail(call, "no piece has both a positive width and a positive density");
    return support;
  }
};

/// Copies the edges and densities to the knots, and surveys them.
template <Real T, bool Linear, class Edges, class Densities>
struct CopyKnots {
  Edges edges;
  Densities densities;
  Knot* knots;

  KYBOS_FUNCTION KnotSurvey operator()(i64 first, i64 last) const {
    KnotSurvey survey;
    Knot left = given(larger<i64>(first - 1, 0));
    for (i64 i = first; i < last; ++i) {
      const Knot right = knots[i] = given(i);
      if (!is_finite(right.x)) survey.not_finite.join({i, right.x});
      if (right.x < left.x) survey.falling.join({i, right.x});
      if (!Densities::is_valid(right.density)) survey.density.join({i, right.density});
      const Normalised area = piece_area<Linear>(left, right);
      if (area.mantissa != 0) survey.join(Support{left.x, right.x, area.exponent});
      left = right;
    }
    return survey;
  }

 private:
  KYBOS_INLINE Knot given(i64 i) const {
    return {0, static_cast<double>(settled(static_cast<T>(edges[i]))), 0,
            i < densities.size() ? densities[i] : 0};
  }
};

/// Writes the tilts and, in the place of the draws, the areas.
template <bool Linear>
struct WeighPieces {
  Knot* knots;
  int unit;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (i64 i = first; i < last; ++i) {
      Knot& left = knots[i];
      const Knot& right = knots[i + 1];
      left.draws = piece_area<Linear>(left, right).in_units_of(unit);
      if (Linear && left.density > 0) left.tilt = fraction_of(0, -left.density, right.density);
    }
  }
};

/// The parts of a tabulated density's memory, which it does not own.
struct Knots {
  double* area = nullptr;  // under the densities as given, in units of 2^support.unit
  Knot* knots = nullptr;
  WeightSearch search;
  Support support;

  /// The length of the memory that `at` takes.
  static i64 doubles(i64 pieces) {
    return 4 * (pieces + 2) + groups_of(WeightSearch::words(pieces, WeightSearch::cells_for(pieces)), 2);
  }

  static Knots at(double* memory, i64 pieces) {
    auto* const words = reinterpret_cast<u32*>(memory + 4 * (pieces + 2));
    return {memory,
            reinterpret_cast<Knot*>(memory + 4),
            WeightSearch::at(words, pieces, WeightSearch::cells_for(pieces)),
            {}};
  }

  template <bool Linear>
  KYBOS_INLINE DensityPiece<Linear, double> piece(i64 i) const {
    return {knots[i].draws, knots[i + 1].draws, knots[i].x, knots[i + 1].x, knots[i].tilt};
  }
};

struct CountDraws {
  Knots table;
  RunSums sums;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    const WeightSearch& search = table.search;
    for (i64 i = first; i < last; ++i)
      table.knots[i].draws = i == 0 ? 0 : to_real(draws_below(search.sum(i - 1), search.total()));
    if (first == 0) {
      const u128 total = sums.total();
      *table.area = add_exact_product(to_real(static_cast<u64>(total >> 53)), 0x1p-9,
                                      settled(to_real(static_cast<u64>(total) & low_mask(53)) * 0x1p-62));
    }
  }
};

/// Finishes knots that are copied and checked.
template <bool Linear, class Exec>
void build_knots(Crew<Exec>& crew, const Knots& table) {
  const i64 pieces = table.search.size;
  crew.for_runs(crew.runs(pieces), WeighPieces<Linear>{table.knots, table.support.unit});
  Weights<double, 1, false> areas{{&table.knots->draws, {}}};
  areas.elements.shape.append(pieces, sizeof(Knot) / sizeof(double));
  const RunSums sums = build_search(crew, ScaledWeights(areas, 1.0), table.search);
  crew.for_runs(crew.runs(pieces + 1), CountDraws{table, sums});
}

}  // namespace kybos::detail
