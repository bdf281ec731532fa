// Every rank makes the whole input and the one-process result, and then compares its own piece.
// Between collectives a test must not return early, so there is no ASSERT here.
#pragma once

#include "inputs.hpp"

namespace kybos::test {

// What one process computes

using Want = Next<Ids, Rng>;

inline Want one_shuffle(const Rng& rng, Ids values) {
  const Rng next = shuffle_inplace(serial, rng, values);
  return {std::move(values), next};
}

inline Want one_sample(const Rng& rng, const Ids& population, int64_t count, Replace how) {
  Ids sample(count);
  const Rng next = randsample_fill(serial, rng, population, sample, how);
  return {std::move(sample), next};
}

template <class Weights>
Want one_sample(const Rng& rng, const Ids& population, const Weights& weights, int64_t count, Replace how) {
  Ids sample(count);
  const Rng next = randsample_fill(serial, rng, population, weights, sample, how);
  return {std::move(sample), next};
}

template <class Weights>
Want one_resample(const Rng& rng, const Weights& weights, int64_t count,
                  Resampling scheme = Resampling::systematic) {
  Ids parents(count);
  const Rng next = resample_fill(serial, rng, weights, parents, scheme);
  return {std::move(parents), next};
}

template <class G, class D>
auto one_fill(const G& rng, const D& distribution, int64_t count) {
  std::vector<typename D::result_type> values(count);
  const G next = rand_fill(serial, rng, distribution, values);
  return Next<decltype(values), G>{std::move(values), next};
}

// Comparisons

template <class V, class T>
testing::AssertionResult holds(const V& array, const std::vector<T>& whole, const Split& split,
                               int64_t width = 1) {
  return same_bits(values_of(array), part(whole, split, width));
}

/// Whether a call that returned `next` gave this rank its piece of what one process gets.
template <class G, class V, class T>
testing::AssertionResult gave(const G& next, const V& array, const Next<std::vector<T>, G>& want,
                              const Split& split, int64_t width = 1) {
  if (!(next == want.rng))
    return testing::AssertionFailure() << "positions " << next.position() << " and " << want.rng.position();
  return holds(array, want.value, split, width);
}

template <class G, class V, class T>
testing::AssertionResult gave(const Next<V, G>& got, const Next<std::vector<T>, G>& want, const Split& split,
                              int64_t width = 1) {
  return gave(got.rng, got.value, want, split, width);
}

inline bool same_on_all_ranks(const std::string& text, MPI_Comm comm = MPI_COMM_WORLD) {
  std::string first = text;
  auto size = static_cast<int>(text.size());
  MPI_Bcast(&size, 1, MPI_INT, 0, comm);
  first.resize(size);
  MPI_Bcast(first.data(), size, MPI_CHAR, 0, comm);
  return first == text;
}

// One call of each kind, against one process

inline void check_fill(Case& c) {
  const auto view = room_for<double>(c.split);
  const Rng next = mpi::rand_fill(c.comm, c.exec, c.rng, Normal<double>(), view);
  EXPECT_TRUE(gave(next, view, one_fill(c.rng, Normal<double>(), c.n), c.split));
}

inline void check_shuffle(Case& c) {
  const Ids ids = some_ids(c.n);
  Array<int64_t> view = piece(ids, c.split);
  const Rng next = mpi::shuffle_inplace(c.comm, c.exec, c.rng, view);
  EXPECT_TRUE(gave(next, view, one_shuffle(c.rng, ids), c.split));
}

inline void check_sample(Case& c, int64_t count, Replace how) {
  const Ids ids = some_ids(c.n);
  const Split to = c.any_split(count);
  const auto population = piece(ids, c.split);
  const auto sample = room_for(to);
  const Rng next = mpi::randsample_fill(c.comm, c.exec, c.rng, population, sample, how);
  EXPECT_TRUE(gave(next, sample, one_sample(c.rng, ids, count, how), to)) << "a sample of " << count;
}

inline void check_sample(Case& c, const Reals& weights, int64_t count, Replace how) {
  const Ids ids = some_ids(c.n);
  const Split to = c.any_split(count);
  const auto population = piece(ids, c.split);
  const auto sample = room_for(to);
  const Rng next =
      mpi::randsample_fill(c.comm, c.exec, c.rng, population, piece(weights, c.split), sample, how);
  EXPECT_TRUE(gave(next, sample, one_sample(c.rng, ids, weights, count, how), to)) << "a sample of " << count;
}

inline void check_resample(Case& c, const Reals& weights, int64_t count, Resampling scheme) {
  const Ids ids = some_ids(c.n);
  Array<int64_t> view = piece(ids, c.split);
  const Rng next =
      mpi::resample_rows_inplace(c.comm, c.exec, c.rng, piece(weights, c.split), count, view, scheme);
  const Want parents = one_resample(c.rng, weights, count, scheme);
  EXPECT_TRUE(gave(next, view, Want{rows_at(ids, parents.value), parents.rng}, c.even(count)))
      << count << " offspring";
}

inline void check_each_kind(Case c) {
  const Reals weights = some_weights(c);
  check_fill(c);
  check_shuffle(c);
  for (const Replace how : {Replace::yes, Replace::no}) {
    for (const int64_t count : {c.n / 50, c.n}) {
      check_sample(c, count, how);
      check_sample(c, weights, count, how);
    }
  }
  check_resample(c, weights, c.n + 3, Resampling::systematic);
  check_resample(c, weights, c.n + 3, Resampling::stratified);
}

/// Lowers the size of the largest message while it lives.
class MessageLimit {
 public:
  explicit MessageLimit(int64_t bytes) : old_(detail::max_message_bytes.exchange(bytes)) {}
  MessageLimit(const MessageLimit&) = delete;
  MessageLimit& operator=(const MessageLimit&) = delete;
  ~MessageLimit() { detail::max_message_bytes = old_; }

 private:
  int64_t old_;
};

}  // namespace kybos::test
