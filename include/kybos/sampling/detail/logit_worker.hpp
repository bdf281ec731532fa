// What a thread does to one piece of a row, an entry at a time. src/vector/logit_worker-inl.hpp does the same
// with vectors and the same formulas. Nothing here uses Kokkos.
#pragma once

#include <kybos/core/words.hpp>
#include <kybos/math/exp.hpp>
#include <kybos/sampling/detail/logit_order.hpp>

namespace kybos::detail {

/// exp((score - the leader's score) / temperature), or 0 near underflow. The logits are subtracted first, so
/// a common offset costs no digits.
template <class V>
KYBOS_INLINE V weight_of(V logit, V noise, V leaders_logit, V leaders_noise, Lane<V> sharpness) {
  const V x = product((logit - leaders_logit) + (noise - leaders_noise), V(sharpness));
  // If the leader is -infinity too, x is NaN, and fails the test.
  return where(x > V(sizeof(Lane<V>) == 4 ? -87 : -708), exp(smaller(x, V(0))), V(0));
}

template <Real T>
KYBOS_INLINE T weight_of(const Entry<T>& entry, const Entry<T>& leader, T sharpness) {
  return weight_of(entry.logit, entry.noise, leader.logit, leader.noise, sharpness);
}

/// The share of a row's leader, from pieces whose `factor` is their own leader's weight.
template <Real T>
KYBOS_INLINE T top_share(const Partial<T>* partials, i64 count) {
  double sum = 0;
  for (i64 i = 0; i < count; ++i)
    sum = fused(static_cast<double>(partials[i].factor), static_cast<double>(partials[i].sum), sum);
  return static_cast<T>(1 / sum);
}

template <Real T>
KYBOS_INLINE T total_of(const Partial<T>* partials, i64 count) {
  double sum = 0;
  for (i64 i = 0; i < count; ++i) sum += static_cast<double>(partials[i].sum);
  return static_cast<T>(sum);
}

/// The share of an entry other than the row's leader, whose share is `top`. It stays below that one even
/// where rounding would make them equal.
template <class V>
KYBOS_INLINE V share_of(V weight, V factor, V top) {
  using Bits = decltype(as_bits(top));
  return smaller(product(weight, factor), as_real(as_bits(top) - Bits(1)));
}

/// An entry's upstream gradient, less the leader's. Without that shift, a share near 1 would cancel all
/// digits. An entry without a share ignores its own, which may be infinite.
template <class V>
KYBOS_INLINE V pull_on(V share, V upstream, V leaders) {
  return where(share > V(0), upstream - leaders, V(0));
}

template <class V>
KYBOS_INLINE V gradient_of(V share, V pull, V mean_pull, Lane<V> sharpness) {
  return product(share * (pull - mean_pull), V(sharpness));
}

/// Adds the upper half of a sum's lanes to the lower until one is left. Those from `used` on are 0.
template <class V>
KYBOS_INLINE V sum_by_halves(V* sums, int used) {
  for (int half = sum_lanes<Lane<V>> / 2; half > 0; used = smaller(used, half), half /= 2) {
    for (int i = half; i < used; ++i) sums[i - half] = sums[i - half] + sums[i];
  }
  return sums[0];
}

/// Noise has `for_each(job, piece, visit)`, which calls visit(j, noise) for each entry, and `tie_key(draw)`.
template <Real T, class Noise>
class ScalarWorker {
 public:
  KYBOS_INLINE ScalarWorker(const LogitJob<T>& job, Noise& noise) : job_(job), noise_(noise) {}

  KYBOS_INLINE RowOrder<T, Noise> order(i64 row) const { return {noise_, job_.draw(row, 0)}; }

  KYBOS_FUNCTION Entry<T> leader(const Piece& piece) const {
    const auto ranking = order(piece.row);
    Entry<T> best = Entry<T>::none();
    for_each_entry(piece, [&](int /*j*/, const Entry<T>& entry) {
      if (ranking.beats(entry, best)) best = entry;
    });
    return best;
  }

  /// Writes the top k of a short row, if it has a quicker way than `offer`.
  KYBOS_INLINE static bool write_top(const Piece& /*piece*/) { return false; }

  KYBOS_FUNCTION void offer(const Piece& piece, BestEntries<T, Noise>& best) const {
    for_each_entry(piece, [&](int /*j*/, const Entry<T>& entry) { best.offer(entry); });
  }

  // The rest work on a piece's values: weights, then shares, then gradients. A worker may hold these apart
  // from the destination, from `clear`, `weigh` or `load` until `store`.

  KYBOS_INLINE static void load(const Piece& /*piece*/) {}
  KYBOS_INLINE static void store(const Piece& /*piece*/) {}

  KYBOS_FUNCTION void clear(const Piece& piece) const {
    for (int j = 0; j < piece.count; ++j) value(piece, j) = 0;
  }

  /// It follows `leader`, and returns the sum of the weights.
  KYBOS_FUNCTION T weigh(const Piece& piece, const Entry<T>& best) const {
    Sums sums{};
    for_each_entry(piece, [&](int j, const Entry<T>& entry) {
      value(piece, j) = weight_of(entry, best, job_.sharpness);
      sums[j % Sums::size()] += value(piece, j);
    });
    return sum_by_halves(sums.data(), Sums::size());
  }

  KYBOS_FUNCTION void scale(const Piece& piece, T factor, T top, i64 leaders_column) const {
    for (int j = 0; j < piece.count; ++j)
      value(piece, j) = piece.first + j == leaders_column ? top : share_of(value(piece, j), factor, top);
  }

  /// The sum of the shares times their pulls.
  KYBOS_FUNCTION T mean_pull(const Piece& piece, T leaders) const {
    Sums sums{};
    for (int j = 0; j < piece.count; ++j)
      sums[j % Sums::size()] = fused(value(piece, j), pull(piece, j, leaders), sums[j % Sums::size()]);
    return sum_by_halves(sums.data(), Sums::size());
  }

  KYBOS_FUNCTION void pull_back(const Piece& piece, T leaders, T mean) const {
    for (int j = 0; j < piece.count; ++j)
      value(piece, j) = gradient_of(value(piece, j), pull(piece, j, leaders), mean, job_.sharpness);
  }

 private:
  using Sums = Words<T, sum_lanes<T>>;

  template <class Visit>
  KYBOS_INLINE void for_each_entry(const Piece& piece, const Visit& visit) const {
    noise_.for_each(job_, piece, [&](int j, T noise) {
      visit(j, Entry<T>{job_.logits(piece.row, piece.first + j), noise, piece.first + j});
    });
  }

  KYBOS_INLINE T& value(const Piece& piece, int j) const { return job_.out(piece.row, piece.first + j); }

  KYBOS_INLINE T pull(const Piece& piece, int j, T leaders) const {
    return pull_on(value(piece, j), job_.upstream(piece.row, piece.first + j), leaders);
  }

  const LogitJob<T>& job_;
  Noise& noise_;
};

}  // namespace kybos::detail
