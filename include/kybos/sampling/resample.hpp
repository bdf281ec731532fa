// Resampling, for particle filters and population control.
#pragma once

#include <kybos/generator/draw.hpp>
#include <kybos/sampling/detail/options.hpp>
#include <kybos/sampling/detail/other_forms.hpp>
#include <kybos/sampling/detail/owners.hpp>
#include <kybos/sampling/detail/stream_keys.hpp>
#include <kybos/sampling/detail/teeth.hpp>
#include <kybos/sampling/detail/with_weights.hpp>

namespace kybos {

/// Of N offspring, number j goes to the first element whose running sum of weights exceeds (j + u) / N of the
/// total, for a 53-bit uniform u.
enum class Resampling : unsigned char {
  /// All share one u. Each element gets its exact share of N, rounded down or up.
  systematic,
  /// Each has its own u.
  stratified
};

namespace detail {

/// The plain 53 bits of a draw.
struct Fields {
  using result_type = u64;
  using Vectorised = Fields;

  KYBOS_INLINE static constexpr int bits() { return FieldRecipe::field_bits; }

  template <class Source>
  KYBOS_INLINE u64 sample(Source& source) const {
    return source.take(bits());
  }

  template <class Run>
  bool with_recipe(Run run) const {
    return run(FieldRecipe{});
  }
};

template <class G, Integer Count>
KYBOS_FUNCTION G after_resampling(const char* call, const G& rng, Count count, Resampling scheme) {
  require(count_parameter(call, "count", count) <= u64{max_population}, call, "count", count,
          "it must be at most 2^40");
  const auto offspring = static_cast<u64>(count);
  return after_draws(call, rng, Fields{}, "count",
                     scheme == Resampling::systematic ? smaller<u64>(offspring, 1) : offspring);
}

/// For with_weights. It calls write(crew, ends, the number of weights), where ends[i] is the number of
/// offspring up to and including element i's.
template <class G, class Write>
struct Resample {
  G rng;
  i64 count;
  Resampling scheme;
  Write write;

  template <class Exec, class W>
  KYBOS_FUNCTION void operator()(Crew<Exec>& crew, const ScaledWeights<W>& weights) const {
    u64* const ends = crew.template take<u64>(weights.size());
    const RunSums sums = sum_runs(crew, weights, crew.long_runs(weights.size()), ends);
    if (scheme == Resampling::systematic || count == 0) {
      count_teeth(crew, sums, EvenComb{count, count > 0 ? field_at(rng, 0, Fields::bits()) : 0}, ends);
    } else {
      u64* const ks = crew.template take<u64>(count);
      crew.fill(Draws<G, Fields>{rng, {}}, elements_of(ks, count));
      count_teeth(crew, sums, JitteredComb{count, ks}, ends);
    }
    write(crew, ends, weights.size());
  }
};

template <class Out>
struct ToParents {
  Out out;

  template <class Exec>
  KYBOS_FUNCTION void operator()(const Crew<Exec>& crew, const u64* ends, i64 size) const {
    crew.for_runs(crew.runs(out.size()), WriteOwners<const u64*, Out>{ends, size, out});
  }
};

template <class Out>
struct WriteCounts {
  const u64* ends;
  u64 start;
  Out out;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    for (i64 i = first; i < last; ++i)
      out[i] = static_cast<ElementOf<Out>>(ends[i] - (i > 0 ? ends[i - 1] : start));
  }
};

template <class Exec, class Out, Integer Count>
KYBOS_FUNCTION void check_counts(const Crew<Exec>& crew, const Out& out, i64 weights, Count count) {
  check_output(crew, out);
  require(out.size() == weights, crew.call(), "the destination's size", out.size(),
          "it must be the number of weights");
  require(fits<typename Out::Item>(count), crew.call(), "count", count,
          "the destination's element type cannot hold it");
}

/// The first element's offspring are those from `start` on.
template <class Exec, class Out>
KYBOS_FUNCTION void write_counts(const Crew<Exec>& crew, const u64* ends, u64 start, const Out& out) {
  crew.for_runs(crew.runs(out.size()), WriteCounts<ElementsIn<Out>>{ends, start, out.elements()});
}

template <class Out>
struct ToCounts {
  Out out;

  template <class Exec>
  KYBOS_FUNCTION void operator()(const Crew<Exec>& crew, const u64* ends, i64 /*size*/) const {
    write_counts(crew, ends, 0, out);
  }
};

template <class Exec, class G, class W, class Write>
KYBOS_FUNCTION void resample(Crew<Exec>& crew, const G& rng, const W& weights, i64 count, Resampling scheme,
                             const Write& write) {
  with_weights(crew, weights, count, Resample<G, Write>{rng, count, scheme, write});
}

template <class... Options>
KYBOS_INLINE Resampling scheme_among(const Options&... options) {
  return choice_among<Resampling>(Resampling::systematic, options...);
}

/// Returns the generator after the resampling.
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, class Given, class Out, class... Options>
KYBOS_FUNCTION G write_parents(const char* call, const Exec& exec, const G& rng, const Given& weights,
                               const Out& out, Options&... options) {
  const WeightArgument argument(weights);
  Crew crew(call, exec, scratch_among(options...));
  const auto plain = argument.checked(crew);
  const G next = after_resampling(call, rng, out.size(), scheme_among(options...));
  check_output(crew, out);
  check_index_type<typename Out::Item>(call, static_cast<u64>(plain.size()));
  resample(crew, rng, plain, out.size(), scheme_among(options...),
           ToParents<ElementsIn<Out>>{out.elements()});
  return next;
}

}  // namespace detail

/// Writes the parent of each offspring, in ascending order, to an array of any integer type. Its size is the
/// number of offspring. It may overlap the weights. A Resampling may follow, which is `systematic` if left
/// out, and then a Workspace or Scratch.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, detail::Rng R, detail::AnyWeights Given, detail::AnyArray Parents,
          class... Options>
  requires detail::are_options<Resampling, Options...>
KYBOS_FUNCTION auto resample_fill(const Exec& exec, R&& rng, const Given& weights, Parents&& parents,
                                  Options&&... options) {
  KYBOS_CHECK_REACH("resample_fill", Exec, detail::WeightArgument<Given>, "the weights");
  KYBOS_CHECK_INDICES("resample_fill", Exec, Parents);
  return detail::commit(rng, detail::write_parents("resample_fill", exec, detail::current(rng), weights,
                                                   detail::array_of(parents), options...));
}

/// The same resampling, as each element's number of offspring. These sum to `count` exactly.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, detail::Rng R, detail::AnyWeights Given, detail::Integer Count,
          detail::AnyArray Counts, class... Options>
  requires detail::are_options<Resampling, Options...>
KYBOS_FUNCTION auto resample_counts_fill(const Exec& exec, R&& rng, const Given& weights, Count count,
                                         Counts&& counts, Options&&... options) {
  KYBOS_CHECK_REACH("resample_counts_fill", Exec, detail::WeightArgument<Given>, "the weights");
  KYBOS_CHECK_INDICES("resample_counts_fill", Exec, Counts);
  using Out = detail::ArrayOf<Counts>;
  const detail::WeightArgument argument(weights);
  const Out out = detail::array_of(counts);
  const Resampling scheme = detail::scheme_among(options...);
  detail::Crew crew("resample_counts_fill", exec, detail::scratch_among(options...));
  const auto plain = argument.checked(crew);
  const auto start = detail::current(rng);
  const auto next = detail::after_resampling(crew.call(), start, count, scheme);
  detail::check_counts(crew, out, plain.size(), count);
  detail::resample(crew, start, plain, static_cast<detail::i64>(count), scheme, detail::ToCounts<Out>{out});
  return detail::commit(rng, next);
}

/// The parents of `count` offspring in a new View, as {view, rng}.
template <detail::Integer Index = std::int64_t, detail::Allocator Exec, detail::Rng R,
          detail::AnyWeights Given, detail::Integer Count, class... Options>
  requires detail::are_options<Resampling, Options...>
[[nodiscard]] auto resample_next(const Exec& exec, R&& rng, const Given& weights, Count count,
                                 Options&&... options) {
  KYBOS_CHECK_REACH("resample_next", Exec, detail::WeightArgument<Given>, "the weights");
  const char* const call = "resample_next";
  const auto start = detail::current(rng);
  static_cast<void>(detail::after_resampling(call, start, count, detail::scheme_among(options...)));
  const auto view = detail::allocate<Index>(call, exec, count);
  return detail::commit(
      rng, detail::write_parents(call, exec, start, weights, detail::array_of(view), options...), view);
}

template <detail::Integer Index = std::int64_t, detail::Rng R, detail::AnyWeights Given, class... Rest>
[[nodiscard]] auto resample_next(R&& rng, const Given& weights, Rest&&... rest) {
  return resample_next<Index>(detail::FencedFor<Given>().exec, rng, weights, rest...);
}

KYBOS_OTHER_FORMS(resample_fill, "generator, weights, parents[, Resampling][, workspace]")
KYBOS_OTHER_FORMS(resample_counts_fill, "generator, weights, count, counts[, Resampling][, workspace]")
KYBOS_EXPLAIN(resample_next, "generator, weights, count[, Resampling][, workspace]")

}  // namespace kybos
