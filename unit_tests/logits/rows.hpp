// Matrices of any layout under one type, and a plain model of the Gumbel calls.
#pragma once

#include <kybos/sampling/gumbel_max.hpp>
#include <kybos/sampling/gumbel_softmax.hpp>

#include <algorithm>
#include <numeric>

#include "support.hpp"

namespace kybos::test {

template <class T>
inline constexpr T masked = -std::numeric_limits<T>::infinity();

enum class Layout : unsigned char { right, left, gaps };

template <class T>
using Strided = Kokkos::View<T**, Kokkos::LayoutStride, Exec>;

/// A matrix in the execution space's memory, which is set and read by rows.
template <class T>
class Rows {
 public:
  Rows(std::size_t rows, std::size_t columns, Layout layout = Layout::right,
       const std::vector<T>& values = {})
      : row_stride_(layout == Layout::right  ? columns
                    : layout == Layout::left ? 1
                                             : 2 * columns + 3),
        column_stride_(layout == Layout::right  ? 1
                       : layout == Layout::left ? rows
                                                : 2) {
    std::vector<T> memory(rows * row_stride_ + columns * column_stride_, unwritten);
    for (std::size_t i = 0; i < values.size(); ++i) memory[offset(i, columns)] = values[i];
    memory_ = to_array(memory);
    view = Strided<T>(memory_.data(), Kokkos::LayoutStride(rows, row_stride_, columns, column_stride_));
  }

  /// It also expects that nothing between or after the elements was written.
  std::vector<T> values() const {
    std::vector<T> memory = to_vector(memory_);
    std::vector<T> found(view.size());
    for (std::size_t i = 0; i < found.size(); ++i)
      found[i] = std::exchange(memory[offset(i, view.extent(1))], unwritten);
    EXPECT_EQ(std::ranges::count(memory, unwritten), std::ssize(memory));
    return found;
  }

  static constexpr T unwritten = 77;
  Strided<T> view;

 private:
  std::size_t offset(std::size_t i, std::size_t columns) const {
    return i / columns * row_stride_ + i % columns * column_stride_;
  }

  std::size_t row_stride_, column_stride_;
  Array<T> memory_;
};

/// The calls on one matrix, with their results by rows.
template <class T>
struct Calls {
  std::size_t rows, columns;
  std::vector<T> logits;
  Layout layout = Layout::right;
  Philox4x32 rng = rand_skip(Philox4x32(42), Bits<bool>(), 5);

  Rows<T> given() const { return {rows, columns, layout, logits}; }
  Philox4x32 after() const { return rand_skip(rng, Gumbel<T>(), rows * columns); }

  std::vector<int> max() const {
    const Rows<int> out(rows, 1, layout);
    EXPECT_EQ(gumbel_max_fill(Exec(), rng, given().view, out.view), after());
    return out.values();
  }

  std::vector<int> top(std::size_t k) const {
    const Rows<int> out(rows, k, layout);
    EXPECT_EQ(gumbel_top_k_fill(Exec(), rng, given().view, out.view), after());
    return out.values();
  }

  std::vector<T> softmax(double temperature, Softmax form = Softmax::relaxed) const {
    const Rows<T> out(rows, columns, layout);
    EXPECT_EQ(gumbel_softmax_fill(Exec(), rng, given().view, temperature, out.view, form), after());
    return out.values();
  }

  std::vector<T> gradient(double temperature, const std::vector<T>& upstream) const {
    const Rows<T> out(rows, columns, layout);
    gumbel_softmax_gradient(Exec(), rng, given().view, temperature,
                            Rows<T>(rows, columns, layout, upstream).view, out.view);
    return out.values();
  }
};

/// The stream law's key for a tie.
template <class T>
struct KeyAfterNoise {
  using result_type = uint64_t;
  KOKKOS_FUNCTION static int bits() { return Gumbel<T>::bits(); }

  template <class Source>
  KOKKOS_FUNCTION uint64_t sample(Source& source) const {
    static_cast<void>(source(Gumbel<T>()));
    return source.take(64);
  }
};

/// Stores the noise, sorts, and uses libm at a higher precision.
template <class T>
class Model {
 public:
  explicit Model(const Calls<T>& calls) : calls_(calls) {
    const std::vector<T> noise = filled(calls.rng, Gumbel<T>(), std::ssize(calls.logits));
    for (std::size_t i = 0; i < noise.size(); ++i)
      scores_.push_back(static_cast<long double>(calls.logits[i]) + static_cast<long double>(noise[i]));
  }

  std::vector<int> top(std::size_t k) const {
    std::vector<int> found;
    std::vector<std::size_t> order(calls_.columns);
    for (std::size_t first = 0; first < scores_.size(); first += order.size()) {
      std::iota(order.begin(), order.end(), first);
      std::partial_sort(order.begin(), order.begin() + static_cast<int>(k), order.end(), [&](auto a, auto b) {
        return scores_[a] != scores_[b] ? scores_[a] > scores_[b]
                                        : std::isfinite(scores_[a]) && key(a) > key(b);
      });
      for (std::size_t j = 0; j < k; ++j) found.push_back(static_cast<int>(order[j] - first));
    }
    return found;
  }

  std::vector<double> softmax(double temperature) const {
    std::vector<double> shares;
    for (auto row = scores_.begin(); row != scores_.end(); row += static_cast<int>(calls_.columns)) {
      std::vector<long double> weights(row, row + static_cast<int>(calls_.columns));
      const long double top = std::ranges::max(weights);
      for (long double& w : weights) w = std::exp((w - top) / static_cast<long double>(temperature));
      const long double sum = std::accumulate(weights.begin(), weights.end(), 0.0L);
      for (const long double w : weights) shares.push_back(static_cast<double>(w / sum));
    }
    return shares;
  }

 private:
  uint64_t key(std::size_t i) const { return rand_at(calls_.rng, KeyAfterNoise<T>(), i); }

  Calls<T> calls_;
  std::vector<long double> scores_;
};

/// If `holes`, the middle third of each row is masked.
template <class T>
Calls<T> random_logits(std::size_t rows, std::size_t columns, bool holes = false) {
  Calls<T> calls{rows, columns, filled(Philox4x32(1), Gumbel<T>(0, 2), static_cast<int64_t>(rows * columns))};
  for (std::size_t i = 0; holes && i < calls.logits.size(); ++i) {
    if (i % columns * 3 / columns == 1) calls.logits[i] = masked<T>;
  }
  return calls;
}

}  // namespace kybos::test
