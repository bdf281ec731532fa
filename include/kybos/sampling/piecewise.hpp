// Tabulated densities: constant or linear between edges, 0 outside them, and scaled so that their area is 1.
//
// A draw inverts the distribution function at 53 bits, in float too. They pick a piece as a WeightTable of
// the pieces' areas would, and their place among that piece's draws gives the point in it.
#pragma once

#include <kybos/sampling/detail/knots.hpp>
#include <kybos/sampling/weight_table.hpp>

namespace kybos {
namespace detail {

template <class T, class Space, bool Linear>
class Piecewise {
  static_assert(Real<T>, "kybos::PiecewiseConstant and PiecewiseLinear: T must be float or double");

 public:
  using result_type = T;
  using memory_space = Space;

  /// Of no pieces: a draw is an error.
  Piecewise() = default;

  /// Built by an instance, in its memory space, or by the calling thread.
  template <Allocator Exec, AnyArray Edges, AnyArray Densities>
  Piecewise(const Exec& exec, const Edges& edges, const Densities& densities, const Scratch& scratch = {}) {
    KYBOS_CHECK_REACH("PiecewiseConstant and PiecewiseLinear", Exec, ArrayOf<const Edges>, "the edges");
    KYBOS_CHECK_REACH("PiecewiseConstant and PiecewiseLinear", Exec, ArrayOf<const Densities>,
                      "the densities");
    static_assert(
        std::is_same_v<Space, MemoryOf<Exec>>,
        "kybos::PiecewiseConstant and PiecewiseLinear: the table's memory space must be that of the "
        "execution space");
    Crew crew(name(), exec, scratch);
    const auto xs = array_of(edges);
    const WeightArgument argument(densities);
    check_input(crew, xs);
    const auto ys = argument.checked(crew);
    const i64 pieces = xs.size() - 1;
    require(pieces >= 1, name(), "the number of edges", xs.size(), "it must be at least 2");
    require(ys.size() == (Linear ? xs.size() : pieces), name(), "the number of densities", ys.size(),
            Linear ? "it must be the number of edges" : "it must be one less than the number of edges");
    WeightSearch::check_size(name(), "the number of pieces", pieces);

    storage_ = allocate<double>(name(), exec, Knots::doubles(pieces));
    table_ = Knots::at(storage_.data(), pieces);
    using Copy = CopyKnots<T, Linear, ElementsIn<decltype(xs)>, std::remove_const_t<decltype(ys)>>;
    table_.support = crew.template reduce<KnotSurvey>(crew.runs(xs.size()), Copy{xs, ys, table_.knots})
                         .template checked<T>(name());
    build_knots<Linear>(crew, table_);
  }

  /// Built where the data is, with the fences of rand_fill.
  template <AnyArray Edges, AnyArray Densities>
  Piecewise(const Edges& edges, const Densities& densities, const Scratch& scratch = {})
      : Piecewise(FencedFor<Densities>().exec, edges, densities, scratch) {}

  KYBOS_INLINE std::int64_t pieces() const { return table_.search.size; }

  /// At a jump, it is the density on the right; at the last edge, the one on the left.
  KYBOS_FUNCTION T pdf(T x) const {
    if (Kokkos::isnan(x)) return x;
    const Normalised value = density(static_cast<double>(x));
    return static_cast<T>(::ldexp(value.mantissa, value.exponent));
  }

  KYBOS_FUNCTION T logpdf(T x) const {
    if (Kokkos::isnan(x)) return x;
    const Normalised value = density(static_cast<double>(x));
    const int near = clamp(value.exponent, -1, 1);  // so that nothing cancels near a density of 1
    return static_cast<T>(Kokkos::log(value.mantissa * power_of_two<double>(near)) +
                          (value.exponent - near) * 0.693147180559945309417);
  }

  KYBOS_FUNCTION T cdf(T x) const {
    check_readable();
    if (Kokkos::isnan(x)) return x;
    if (static_cast<double>(x) <= table_.support.low) return 0;
    if (static_cast<double>(x) >= table_.support.high) return 1;
    const auto piece = table_.piece<Linear>(piece_at(static_cast<double>(x)));
    double share =
        (distance(piece.low, static_cast<double>(x)) / distance(piece.low, piece.high)).in_units_of(0);
    if constexpr (Linear) share *= piece.tilt * (2 - share) + (1 - piece.tilt) * share;
    return static_cast<T>(smaller(piece.first + share * (piece.last - piece.first), piece.last) * 0x1p-53);
  }

  /// Where the distribution function is flat, it is the stretch's left end.
  KYBOS_FUNCTION T quantile(T u) const {
    probability_parameter(name(), "u", u);
    check_readable();
    if (u == 0 || u == 1) return static_cast<T>(u == 0 ? table_.support.low : table_.support.high);
    const auto piece = table_.piece<Linear>(table_.search(last_draw_below(static_cast<double>(u))));
    const double draws = static_cast<double>(u) * 0x1p53;
    if (draws == piece.last) return static_cast<T>(piece.high);
    const double scale = is_huge(piece.low, piece.high) ? 4 : 1;
    const double width = piece.high / scale - piece.low / scale;
    const double x = scale * (piece.low / scale + piece.fraction_below(draws) * width);
    return static_cast<T>(clamp(x, piece.low, piece.high));
  }

  KYBOS_INLINE static constexpr int bits() { return weighted_bits; }

  template <class Source>
  KYBOS_INLINE T sample(Source& source) const {
    check_readable();
    const u64 k = source.take(bits());
    return point(table_.piece<Linear>(table_.search(k)), k);
  }

  KYBOS_INLINE void check_drawable() const {
    if (pieces() == 0) fail(name(), "the table was never built");
  }

  void from_window(const Transform<Recipes>& transforms, BitWindow window, int count, T* out) const {
    using Recipe = PieceRecipe<T, Linear>;
    u32 found[chunk_bits / weighted_bits + Recipe::overshoot];
    table_.search.for_each(transforms, window, count, [&](int j, i64 i) { found[j] = static_cast<u32>(i); });
    if (is_huge(table_.support.low, table_.support.high)) {
      for (int j = 0; j < count; ++j) out[j] = point(table_.piece<Linear>(found[j]), window.take(bits()));
    } else {
      Retries none;  // NOLINT(*-member-init)
      for (int j = 0; j < Recipe::overshoot; ++j) found[count + j] = found[0];
      transform(transforms, Recipe{table_.knots, found}, window, count, out, none);
    }
  }

 private:
  KYBOS_INLINE static constexpr const char* name() {
    return Linear ? "PiecewiseLinear" : "PiecewiseConstant";
  }

  KYBOS_INLINE static bool is_huge(double low, double high) {
    return std::is_same_v<T, double> && high - low > Format<double>::max / 2;
  }

  KYBOS_INLINE static T point(const DensityPiece<Linear, double>& piece, u64 k) {
    const auto formula = [](const DensityPiece<Linear, double>* given, double draw) {
      if (!is_huge(given->low, given->high)) [[likely]]
        return given->template point<T>(draw);
      const DensityPiece<Linear, double> quarter{given->first, given->last, product(given->low, 0.25),
                                                 product(given->high, 0.25), given->tilt};
      return product(quarter.template point<T>(draw), 4.0);
    };
    return static_cast<T>(with_fma(formula, &piece, to_real(k)));
  }

  KYBOS_INLINE void check_readable() const {
    check_drawable();
    check_reach<Space>(name());
  }

  /// The piece of positive width that holds an x from the first edge to the last.
  KYBOS_FUNCTION i64 piece_at(double x) const {
    const double end = table_.knots[pieces()].x;
    return first_where(0, pieces() - 1, [&](i64 i) {
      const double high = table_.knots[i + 1].x;
      return high > x || high == end;
    });
  }

  KYBOS_FUNCTION Normalised density(double x) const {
    check_readable();
    if (x < table_.support.low || x > table_.support.high) return {};
    const Knot* const ends = table_.knots + piece_at(x);
    Normalised given = normalised(ends[0].density, 0);
    if constexpr (Linear) {
      given = (given * distance(x, ends[1].x) + normalised(ends[1].density, 0) * distance(ends[0].x, x)) /
              distance(ends[0].x, ends[1].x);
    }
    return given / normalised(*table_.area, table_.support.unit);
  }

  Kokkos::View<double*, Space> storage_;
  Knots table_;
};

}  // namespace detail

/// A density that is in proportion to densities[i] from edges[i] to below edges[i + 1]. It owns its data,
/// which its copies share, so kernels can capture it.
template <class T = double, class Space = Kokkos::DefaultExecutionSpace::memory_space>
struct PiecewiseConstant : detail::Piecewise<T, Space, false> {
  using Vectorised = PiecewiseConstant;
  using detail::Piecewise<T, Space, false>::Piecewise;
};

/// The same for one that is in proportion to densities[i] at edges[i], and linear in between. An edge that
/// stands twice makes a jump.
template <class T = double, class Space = Kokkos::DefaultExecutionSpace::memory_space>
struct PiecewiseLinear : detail::Piecewise<T, Space, true> {
  using Vectorised = PiecewiseLinear;
  using detail::Piecewise<T, Space, true>::Piecewise;
};

template <detail::Allocator Exec, detail::AnyArray Edges, detail::AnyArray Densities>
PiecewiseConstant(const Exec&, const Edges&, const Densities&, const Scratch& = {})
    -> PiecewiseConstant<detail::RealFor<Edges>, detail::MemoryOf<Exec>>;

template <detail::AnyArray Edges, detail::AnyArray Densities>
PiecewiseConstant(const Edges&, const Densities&, const Scratch& = {})
    -> PiecewiseConstant<detail::RealFor<Edges>, detail::MemoryBy<Densities>>;

template <detail::Allocator Exec, detail::AnyArray Edges, detail::AnyArray Densities>
PiecewiseLinear(const Exec&, const Edges&, const Densities&, const Scratch& = {})
    -> PiecewiseLinear<detail::RealFor<Edges>, detail::MemoryOf<Exec>>;

template <detail::AnyArray Edges, detail::AnyArray Densities>
PiecewiseLinear(const Edges&, const Densities&, const Scratch& = {})
    -> PiecewiseLinear<detail::RealFor<Edges>, detail::MemoryBy<Densities>>;

}  // namespace kybos
