// The categorical distribution: index i has the chance weights[i] / sum(weights).
//
// It holds the running sums that a WeightTable of the same weights would, and so draws the same indices.
#pragma once

#include <kybos/sampling/detail/weight_functions.hpp>
#include <kybos/sampling/detail/weight_search.hpp>

#include <array>

namespace kybos {
namespace detail {

/// The running sums of up to N weights, cut as a WeightSearch cuts them. The places to spare hold the total.
template <int N>
struct FewSums {
  Words<u64, N> sums{};
  i64 size;

  template <class W>
  KYBOS_INLINE explicit FewSums(const ScaledWeights<W>& weights) : size(weights.size()) {
    u128 exact = 0;
    KYBOS_UNROLL
    for (int i = 0; i < N; ++i) exact += sums[i] = i < size ? weights[i] : 0;
    const Total all(exact);
    exact = 0;
    KYBOS_UNROLL
    for (int i = 0; i < N; ++i)
      sums[i] = i + 1 < size ? static_cast<u64>((exact += sums[i]) >> (all.shift & 63)) : all.rounded;
  }

  KYBOS_INLINE u64 sum(i64 i) const { return sums.data()[i]; }
  KYBOS_INLINE u64 total() const { return sums[N - 1]; }

  /// The index for draw k. It has no branch, since none could be predicted.
  KYBOS_INLINE i64 operator()(u64 k) const {
    const u64 target = weighted_target(k, total());
    int index = 0;
    int left = N;
    KYBOS_UNROLL
    for (; left > 8; left -= left / 2) index += sums[index + left / 2 - 1] <= target ? left / 2 : 0;
    const int first = index;
    KYBOS_UNROLL
    for (int i = 0; i + 1 < left; ++i) index += sums[first + i] <= target ? 1 : 0;
    return index;
  }
};

/// The number of elements of an array whose type tells, else 0.
template <class A>
inline constexpr int fixed_length = 0;

template <class T, std::size_t N>
inline constexpr int fixed_length<T[N]> =
    static_cast<int>(sizeof(T[N]) / sizeof(std::remove_all_extents_t<T>));

template <class T, std::size_t N>
inline constexpr int fixed_length<Kokkos::Array<T, N>> = static_cast<int>(N);

template <class T, std::size_t N>
inline constexpr int fixed_length<std::array<T, N>> = static_cast<int>(N);

template <class Values>
inline constexpr int fixed_length<LogWeights<Values>> = fixed_length<std::remove_cvref_t<Values>>;

}  // namespace detail

/// A distribution over the indices of up to N weights. It owns its data, takes no memory but its own 8 N
/// bytes, and is cheap to make in a kernel. N is deduced from a braced list or an array.
template <int N, detail::Integer Index = std::int64_t>
class Categorical : public detail::WeightFunctions<Categorical<N, Index>, Index> {
  static_assert(
      N >= 1 && N <= 256,
      "kybos::Categorical: N must be from 1 to 256. For a View or a container, write "
      "Categorical<N>(weights) with the most that it may hold; for more weights, use a WeightTable");
  static_assert(detail::fits<Index>(N - 1), "kybos::Categorical: the index type cannot count the weights");

 public:
  using result_type = Index;
  using Vectorised = Categorical;

  /// It reads the weights in the calling thread.
  KYBOS_ALLOW_HOST_TYPES
  template <detail::AnyWeights Given>
  KYBOS_INLINE explicit Categorical(const Given& weights)
      : sums_(summed(detail::WeightArgument<Given>(weights).checked(name()))) {}

  /// From a braced list.
  template <std::size_t Length>
  KYBOS_INLINE explicit Categorical(const double (&weights)[Length])
      : sums_(summed(detail::WeightArgument<double[Length]>(weights).checked(name()))) {}

  KYBOS_INLINE std::int64_t size() const { return sums_.size; }
  KYBOS_INLINE static constexpr int bits() { return detail::weighted_bits; }

  template <class Source>
  KYBOS_INLINE Index sample(Source& source) const {
    return static_cast<Index>(sums_(source.take(bits())));
  }

  void from_window(const detail::Transform<detail::Recipes>& transforms, detail::BitWindow window, int count,
                   Index* out) const {
    if constexpr (N > most_compared) {
      if (size() > most_compared) {
        // WeightSearch::words of the largest, with 8 cells a weight.
        detail::u32 words[std::size_t{10} * N + detail::WeightSearch::window + 1];
        const auto search = detail::WeightSearch::at(words, size(), 8 * size());
        for (int i = 0; i < size(); ++i) search.set_sum(i, sums_.sum(i));
        detail::guide_writer(search)(0, search.cells + 1);
        search.for_each(transforms, window, count,
                        [out](int j, std::int64_t i) { out[j] = static_cast<Index>(i); });
        return;
      }
    }
    detail::u64 first_draws[most_compared];
    const detail::CategoryRecipe recipe{first_draws, static_cast<int>(size()) - 1};
    for (int i = 0; i < recipe.count; ++i) first_draws[i] = detail::draws_below(sums_.sum(i), sums_.total());
    detail::Retries none;  // NOLINT(*-member-init)
    if constexpr (sizeof(Index) == 8) {
      detail::transform(transforms, recipe, window, count, out, none);
    } else {
      alignas(64) detail::u64 indices[detail::chunk_bits / detail::weighted_bits];
      detail::transform(transforms, recipe, window, count, indices, none);
      for (int j = 0; j < count; ++j) out[j] = static_cast<Index>(indices[j]);
    }
  }

 private:
  friend detail::WeightFunctions<Categorical, Index>;

  /// Up to here, comparing vectors of draws with every sum beats making a guide table.
  static constexpr int most_compared = 20;

  KYBOS_INLINE static constexpr const char* name() { return "Categorical"; }
  KYBOS_INLINE const detail::FewSums<N>& table() const { return sums_; }

  template <class W>
  KYBOS_INLINE static detail::FewSums<N> summed(const W& weights) {
    detail::require(weights.size() <= N, name(), "the number of weights", weights.size(),
                    "it must be at most the N of Categorical<N>");
    return detail::FewSums<N>(detail::checked_and_scaled(name(), weights));
  }

  detail::FewSums<N> sums_;
};

template <detail::AnyWeights Given>
Categorical(const Given&) -> Categorical<detail::fixed_length<Given>>;

template <std::size_t Length>
Categorical(const double (&)[Length]) -> Categorical<static_cast<int>(Length)>;

}  // namespace kybos
