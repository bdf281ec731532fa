// Checks the arguments of a sample, and chooses its kind.
#pragma once

#include <kybos/sampling/detail/samples.hpp>
#include <kybos/sampling/weight_table.hpp>

namespace kybos {

/// Whether an element may be drawn more than once.
enum class Replace : bool { no, yes };

namespace detail {

/// Stands for Replace::yes where a call leaves it out, so that the code for Replace::no is not compiled.
struct AlwaysReplace {};

struct Unweighted {
  using memory_space = Kokkos::AnonymousSpace;
};

template <class T>
inline constexpr bool is_table = false;

template <class Space, class Index>
inline constexpr bool is_table<WeightTable<Space, Index>> = true;

/// Weights, log-weights or a table.
template <class T>
concept Weighting = AnyWeights<T> || is_table<T>;

/// A call's weighting, in a form with a memory_space.
template <class Given>
using WeightingArgument = std::conditional_t<AnyWeights<Given>, WeightArgument<Given>, const Given&>;

/// The generator after `count` of n elements, with a weighting of this type.
template <class Given, class G>
KYBOS_FUNCTION G after_sample(const char* call, const G& rng, u128 n, i64 count, bool distinct) {
  constexpr bool unweighted = std::is_same_v<Given, Unweighted>;
  if (n == 0 && count > 0) fail(call, "the population is empty");
  if (!distinct) {
    const int bits = unweighted && n > 0 ? Offsets<u128>{n - 1}.bits() : weighted_bits;
    return advanced(call, rng, bit_count(static_cast<u64>(count), bits));
  }
  if (!unweighted && !AnyWeights<Given>)
    fail(call, "a table draws with replacement: for Replace::no, pass the weights");
  const G next = after_keys(call, rng, n, unweighted ? 64 : Format<double>::fraction_bits);
  require(static_cast<u128>(count) <= n, call, "the sample's size", count,
          "without replacement it must not pass the population's");
  return next;
}

template <class Exec, class G, class Items, class Given, class How>
class SamplePlan {
  static constexpr bool has_weights = AnyWeights<Given>;
  static constexpr bool may_be_distinct = std::is_same_v<std::remove_const_t<How>, Replace>;

 public:
  /// Checks all that does not need the destination, or the weights' values.
  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION SamplePlan(Crew<Exec>& crew, const G& rng, const Items& items, const Given& weighting,
                            How how, i64 count)
      : crew_(crew), rng_(rng), next_(rng), items_(items), weighting_(weighting) {
    const char* const call = crew.call();
    const auto n = static_cast<u128>(items.size());
    if constexpr (may_be_distinct) distinct_ = how == Replace::no;
    check_input(crew, items);
    if constexpr (!std::is_same_v<Given, Unweighted>) {
      const i64 weights = weight_count();
      require(static_cast<u128>(weights) == n, call, "the number of weights", weights,
              "there must be one for each element of the population");
    }
    next_ = after_sample<Given>(call, rng, n, count, distinct_);
  }

  /// Returns the generator after the sample.
  KYBOS_ALLOW_HOST_TYPES
  template <class Out>
  KYBOS_FUNCTION G write(const Out& destination) const {
    const auto& out = destination.elements();
    check_output(crew_, destination);
    check_apart(crew_.call(), items_, destination, "the destination overlaps the population");
    if constexpr (is_table<Given>) {
      if (weighting_.search().overlaps(out))
        fail(crew_.call(), "the destination overlaps the table's storage");
      sample_by_table(crew_, rng_, items_, weighting_.search(), out);
    } else if constexpr (has_weights) {
      const auto weights = weighting_.checked(crew_);
      if constexpr (may_be_distinct) {
        if (distinct_) sample_weighted_distinct(crew_, rng_, items_, weights, out);
      }
      if (!distinct_) sample_weighted(crew_, rng_, items_, weights, out);
    } else {
      if constexpr (may_be_distinct) {
        if (distinct_) sample_distinct(crew_, rng_, items_, out);
      }
      if (!distinct_ && out.size() > 0)
        crew_.fill(Draws<G, decltype(pick_from(items_))>{rng_, pick_from(items_)}, out);
    }
    return next_;
  }

 private:
  KYBOS_FUNCTION i64 weight_count() const {
    if constexpr (has_weights) {
      return weighting_.values.size();
    } else {
      weighting_.check_drawable();
      check_input(crew_, weighting_);
      return weighting_.size();
    }
  }

  Crew<Exec>& crew_;
  G rng_, next_;
  const Items& items_;
  WeightingArgument<Given> weighting_;
  bool distinct_ = false;
};

}  // namespace detail
}  // namespace kybos
