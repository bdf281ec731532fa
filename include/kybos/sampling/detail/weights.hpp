// Reads and checks the weights that users pass.
#pragma once

#include <kybos/sampling/detail/arrays.hpp>
#include <kybos/sampling/detail/kernels.hpp>
#include <kybos/sampling/detail/order.hpp>
#include <kybos/sampling/log_weights.hpp>

namespace kybos::detail {

/// The most weights that a kernel gets at once.
inline constexpr int weight_chunk = 512;

/// For what reads a table in the calling thread.
template <class Space>
KYBOS_INLINE void check_reach(const char* call) {
  if (!thread_reaches<Space>()) fail(call, "this thread cannot read its memory");
}

struct WeightSurvey {
  double largest = -Format<double>::infinity;
  FirstBad<double> bad;

  KYBOS_INLINE void join(const WeightSurvey& other) {
    largest = larger(largest, other.largest);
    bad.join(other.bad);
  }
};

/// Weights, or their logarithms, as kernels capture them.
template <class T, int Rank, bool Logarithmic>
struct Weights {
  using Item = std::remove_const_t<T>;
  static constexpr bool logarithmic = Logarithmic;
  /// The value that means "never".
  static constexpr double nothing = Logarithmic ? -Format<double>::infinity : 0;

  Elements<T, Rank> elements;

  KYBOS_INLINE i64 size() const { return elements.size(); }
  KYBOS_INLINE double operator[](i64 i) const { return static_cast<double>(elements[i]); }
  KYBOS_INLINE static bool is_valid(double value) { return value >= nothing && value <= Format<double>::max; }

  /// Some of them as contiguous doubles: where they are, or else in the buffer.
  const double* doubles(i64 first, int count, double* buffer) const {
    if constexpr (std::is_same_v<Item, double>) {
      if (elements.shape.is_contiguous()) return elements.data + first;
    }
    for (int j = 0; j < count; ++j) buffer[j] = (*this)[first + j];
    return buffer;
  }

  /// Calls work(kernels, first, count, doubles) on whole groups for as long as it returns true, where this is
  /// a host thread with vector kernels. Returns the first index that is left.
  template <class Work>
  KYBOS_INLINE i64 by_kernels(i64 first, i64 last, [[maybe_unused]] const Work& work) const {
    if (always_device_shaped || last - first < sampling_group) return first;
    KOKKOS_IF_ON_HOST((first = in_chunks(first, last, work);))
    return first;
  }

  /// Surveys a stretch.
  KYBOS_INLINE WeightSurvey operator()(i64 first, i64 last) const {
    double largest = nothing;
    first = by_kernels(first, last,
                       [&](const SamplingKernels& kernels, i64 /*at*/, int count, const double* values) {
                         const double top = kernels.largest(values, count, nothing);
                         largest = larger(largest, top);
                         return is_valid(top);
                       });
    for (i64 i = first; i < last; ++i) {
      const double value = (*this)[i];
      if (!is_valid(value)) return {0, {i, value}};
      largest = larger(largest, value);
    }
    return {largest, {}};
  }

  KYBOS_FUNCTION static void check(const char* call, const FirstBad<double>& bad) {
    if (!bad.found()) return;
    const auto value = static_cast<std::conditional_t<std::is_same_v<Item, float>, float, double>>(bad.value);
    fail_at(call, Logarithmic ? "log-weights" : "weights", bad.index, value,
            Logarithmic ? "it must be finite or minus infinity" : "it must be finite and not negative");
  }

  KYBOS_FUNCTION static void fail_without_positive(const char* call) {
    fail(call, Logarithmic ? "there is no log-weight above minus infinity" : "there is no positive weight");
  }

  /// Returns the largest weight, after checking that all are valid and that one is positive.
  KYBOS_INLINE static double checked_largest(const char* call, const WeightSurvey& survey) {
    check(call, survey.bad);
    if (survey.largest <= nothing) fail_without_positive(call);
    return survey.largest;
  }

 private:
  template <class Work>
  [[gnu::noinline]] i64 in_chunks(i64 first, i64 last, const Work& work) const {
    const SamplingKernels* kernels = sampling_kernels();
    alignas(64) double buffer[weight_chunk];
    while (kernels != nullptr && last - first >= sampling_group) {
      const int count =
          static_cast<int>(smaller<i64>(last - first, weight_chunk)) / sampling_group * sampling_group;
      if (!work(*kernels, first, count, doubles(first, count, buffer))) break;
      first += count;
    }
    return first;
  }
};

template <class Exec, class W>
KYBOS_FUNCTION double checked_largest(const Crew<Exec>& crew, const W& weights) {
  return W::checked_largest(crew.call(),
                            crew.template reduce<WeightSurvey>(crew.runs(weights.size()), weights));
}

template <class Given>
concept AnyWeights = AnyArray<const Given> || is_log_weights<std::remove_cvref_t<Given>>;

template <class Given>
KYBOS_INLINE const auto& values_of(const Given& given) {
  if constexpr (is_log_weights<Given>) {
    return given.values;
  } else {
    return given;
  }
}

/// The weights argument of a call.
template <class Given>
struct WeightArgument {
  using Values = ArrayOf<decltype(values_of(std::declval<const Given&>()))>;
  using memory_space = typename Values::memory_space;
  using Plain = Weights<typename Values::Element, Values::rank, is_log_weights<Given>>;
  static_assert(std::is_convertible_v<typename Values::Item, double> ||
                    OneOf<typename Values::Item, Kokkos::Experimental::half_t, Kokkos::Experimental::bhalf_t>,
                "kybos: weights must be real numbers");

  const Values values;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION explicit WeightArgument(const Given& given) : values(array_of(values_of(given))) {}

  /// It checks all but their values.
  template <class Exec>
  KYBOS_FUNCTION Plain checked(const Crew<Exec>& crew) const {
    check_input(crew, values);
    require(values.size() <= max_population, crew.call(), "the number of weights", values.size(),
            "it must be at most 2^40");
    return {values.elements()};
  }

  /// For a few weights, which the calling thread reads with no crew. It checks all but their values.
  KYBOS_INLINE Plain checked(const char* call) const {
    if (!thread_reaches<memory_space>()) fail(call, "this thread cannot read the weights");
    if (values.size() > 0 && values.data == nullptr) fail(call, "the View is not allocated");
    return {values.elements()};
  }
};

}  // namespace kybos::detail
