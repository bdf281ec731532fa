#pragma once

#include <kybos/sampling/detail/weight_sums.hpp>

namespace kybos {

/// A distribution over the indices of some weights that needs no table and no memory, and draws what a
/// WeightTable of them would. Making it reads the weights twice, and each draw once more, in the calling
/// thread: it is for a few weights that change from draw to draw, such as a collision's cross sections.
///
/// It shares a View, and refers to any other array, which must outlive it. The weights must not change while
/// it is in use. Write WeightedPick(weights), and leave the type to be deduced.
template <class Given>
class WeightedPick {
  using Argument = detail::WeightArgument<Given>;
  using Plain = typename Argument::Plain;
  using Values = std::remove_cvref_t<decltype(detail::values_of(std::declval<const Given&>()))>;
  static_assert(!detail::HostContainer<Values> || std::ranges::contiguous_range<Values>,
                "kybos::WeightedPick: the weights must be a View, an array or a contiguous container");

  /// Whether a temporary would take the weights with it.
  static constexpr bool owns_values =
      !detail::AnyView<Values> && !std::ranges::borrowed_range<Values> &&
      (!detail::is_log_weights<Given> || std::is_same_v<Given, LogWeights<Values>>);

 public:
  using result_type = std::int64_t;
  using memory_space = typename Argument::memory_space;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION explicit WeightedPick(const Given& weights)
      : owner_(detail::values_of(weights)),
        weights_(detail::checked_and_scaled("WeightedPick", Argument(weights).checked("WeightedPick"))),
        total_(weights_.sum(0, size())) {}

  /// The weights would be gone before the first draw.
  explicit WeightedPick(const Given&& weights)
    requires owns_values
  = delete;

  KYBOS_INLINE std::int64_t size() const { return weights_.size(); }
  KYBOS_INLINE static constexpr int bits() { return detail::weighted_bits; }

  template <class Source>
  KYBOS_INLINE std::int64_t sample(Source& source) const {
    return weights_.find(0, total_.exact_target(source.take(bits())));
  }

  /// What a fill must not write to.
  KYBOS_INLINE const detail::ScaledWeights<Plain>& items() const { return weights_; }

 private:
  struct NoOwner {
    KYBOS_INLINE explicit NoOwner(const Values& /*values*/) {}
  };

  std::conditional_t<detail::AnyView<Values>, Values, NoOwner> owner_;
  detail::ScaledWeights<Plain> weights_;
  detail::Total total_;
};

}  // namespace kybos
