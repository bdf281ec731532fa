// The Gumbel calls, beside scalar loops over libm.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "work.hpp"

namespace bench {
namespace {

using namespace kybos;
using std::int64_t;

template <class T, class Layout = Kokkos::LayoutRight>
using Rows = Kokkos::View<T**, Layout, Host>;

/// Calls work(r, score) for each row, where score(j) adds noise from Kokkos's fastest pool to a logit.
template <class V, class RowWork>
Work by_libm(const V& logits, const RowWork& row_work) {
  using T = typename V::value_type;
  return [=, work = row_work, pool = FastPool(1)]() mutable {
    auto state = pool.get_state();
    for (int r = 0; r < logits.extent_int(0); ++r) {
      work(r, [&](int j) {
        const T u =
            static_cast<T>(static_cast<int64_t>(state.urand64() >> (65 - std::numeric_limits<T>::digits)));
        return logits(r, j) - std::log(-std::log((u + T{0.5}) * std::numeric_limits<T>::epsilon()));
      });
    }
    pool.free_state(state);
  };
}

template <class Score>
int largest(int columns, const Score& score) {
  int best = 0;
  auto top = score(0);
  for (int j = 1; j < columns; ++j) {
    if (const auto x = score(j); x > top) {
      top = x;
      best = j;
    }
  }
  return best;
}

template <class V, class Score>
void softmax_row(const V& out, int r, const Score& score) {
  using T = typename V::value_type;
  const int columns = out.extent_int(1);
  T top = -std::numeric_limits<T>::infinity();
  for (int j = 0; j < columns; ++j) top = std::max(top, out(r, j) = score(j));
  T sum = 0;
  for (int j = 0; j < columns; ++j) sum += out(r, j) = std::exp((out(r, j) - top) * 2);
  for (int j = 0; j < columns; ++j) out(r, j) *= 1 / sum;
}

template <class T, class Layout = Kokkos::LayoutRight>
void calls(int rows, int columns, int k, const std::string& note = "") {
  const std::string shape = std::string(sizeof(T) == 4 ? ", float " : ", double ") + std::to_string(rows) +
                            " x " + std::to_string(columns) + note;
  const int64_t size = int64_t{rows} * columns;
  const Rows<T, Layout> logits("logits", rows, columns);
  const Rows<T, Layout> upstream("upstream", rows, columns);
  const Rows<T, Layout> out("out", rows, columns);
  const Rows<int> top("top", rows, k);
  const Array<int> drawn("drawn", rows);
  static_cast<void>(rand_fill(rand_fill(Philox4x32(1), Normal<T>(0, 2), logits), Normal<T>(), upstream));
  const Host exec;

  compare("max" + shape, size, advancing([=](auto& g) { gumbel_max_fill(exec, g, logits, drawn); }),
          {{"libm", 5, {by_libm(logits, [=](int r, const auto& score) {
              drawn(r) = largest(columns, score);
            })}}});

  const auto sort_top = [=, scores = std::vector<std::pair<T, int>>(logits.extent(1))](
                            int r, const auto& score) mutable {
    for (int j = 0; j < columns; ++j) scores.data()[j] = {-score(j), j};
    std::partial_sort(scores.begin(), scores.begin() + k, scores.end());
    for (int j = 0; j < k; ++j) top(r, j) = scores.data()[j].second;
  };
  compare("top " + std::to_string(k) + shape, size,
          advancing([=](auto& g) { gumbel_top_k_fill(exec, g, logits, top); }),
          {{"libm", report, {by_libm(logits, sort_top)}}});

  compare(
      "softmax" + shape, size, advancing([=](auto& g) { gumbel_softmax_fill(exec, g, logits, 0.5, out); }),
      {{"libm", report, {by_libm(logits, [=](int r, const auto& score) { softmax_row(out, r, score); })}}});

  const auto one_hot = [=](int r, const auto& score) {
    for (int j = 0; j < columns; ++j) out(r, j) = 0;
    out(r, largest(columns, score)) = 1;
  };
  compare("one-hot" + shape, size,
          advancing([=](auto& g) { gumbel_softmax_fill(exec, g, logits, 0.5, out, Softmax::hard); }),
          {{"libm", report, {by_libm(logits, one_hot)}}});

  const auto pull_back = [=](int r, const auto& score) {
    softmax_row(out, r, score);
    T mean = 0;
    for (int j = 0; j < columns; ++j) mean += out(r, j) * upstream(r, j);
    for (int j = 0; j < columns; ++j) out(r, j) *= (upstream(r, j) - mean) * 2;
  };
  compare("gradient" + shape, size,
          [=] { gumbel_softmax_gradient(exec, Philox4x32(42), logits, 0.5, upstream, out); },
          {{"libm", report, {by_libm(logits, pull_back)}}});
}

template <class T>
void shapes_of() {
  calls<T>(32768, 2, 2);
  calls<T>(16384, 4, 2);
  calls<T>(8192, 10, 3);
  calls<T>(1024, 100, 10);
  calls<T>(100, 1000, 10);
  calls<T>(4, 50257, 50);
  calls<T, Kokkos::LayoutLeft>(8192, 10, 3, ", LayoutLeft");
  calls<T, Kokkos::LayoutLeft>(100, 1000, 10, ", LayoutLeft");
}

}  // namespace

void logits() {
  section("Gumbel calls, for each logit");
  shapes_of<float>();
  shapes_of<double>();
}

}  // namespace bench
