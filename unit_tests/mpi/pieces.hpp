// Every rank makes the whole input and the one-process result, and then compares its own piece.
// Between collectives a test must not return early, so there is no ASSERT here.
#pragma once

#include <kybos/mpi.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>

#include "support.hpp"

namespace kybos::test {

using Rng = Philox4x32;
using Ids = std::vector<int64_t>;
using Reals = std::vector<double>;
using Matrix = Kokkos::View<double**, Kokkos::LayoutRight, Exec>;
using LeftMatrix = Kokkos::View<double**, Kokkos::LayoutLeft, Exec>;
using Vectors = Kokkos::View<double* [3], Exec>;

struct Group {
  MPI_Comm comm;
  int rank = 0, ranks = 0;

  explicit Group(MPI_Comm given = MPI_COMM_WORLD) : comm(given) {
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
  }
};

struct Split {
  Ids starts;  // of each rank's piece, and then the total
  int64_t first, size, total;
  bool bare = false;  // this rank's piece is empty, and its Views are default-constructed

  Split(const Group& group, Ids given)
      : starts(std::move(given)),
        first(starts[group.rank]),
        size(starts[group.rank + 1] - first),
        total(starts.back()) {}

  int owner(int64_t index) const {
    return static_cast<int>(std::upper_bound(starts.begin(), starts.end(), index) - starts.begin()) - 1;
  }
};

inline Split even_split(const Group& group, int64_t total) {
  Ids starts{0};
  for (int r = 0; r < group.ranks; ++r)
    starts.push_back(starts.back() + total / group.ranks + (r < total % group.ranks ? 1 : 0));
  return {group, starts};
}

/// The test's own random choices, which all ranks make alike.
struct Dice {
  uint64_t state;

  int64_t below(int64_t bound) {
    uint64_t z = state += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return static_cast<int64_t>((z ^ z >> 31) % static_cast<uint64_t>(bound));
  }

  double unit() { return static_cast<double>(1 + below(int64_t{1} << 53)) * 0x1p-53; }
};

enum class Cut : unsigned char { uneven, with_gaps, on_one_rank, even };

/// n elements split over the ranks, and a generator in the middle of a word.
struct Case : Group {
  Exec exec;
  int64_t n;
  Dice dice;
  Rng rng;
  Split split;

  explicit Case(int64_t size, Cut how = Cut::uneven, uint64_t seed = 0, MPI_Comm given = MPI_COMM_WORLD)
      : Group(given),
        n(size),
        dice{seed << 32 ^ static_cast<uint64_t>(size)},
        rng(seed + 42, Position(static_cast<uint64_t>(2 * dice.below(5000) + 1))),
        split(cut(size, how)) {}

  Split cut(int64_t total, Cut how) {
    Ids starts = even_split(*this, total).starts;
    const int64_t chosen = dice.below(ranks);
    for (int r = 1; r < ranks && how != Cut::even; ++r) {
      starts[r] = dice.below(total + 1);
      if (how == Cut::with_gaps && dice.below(3) > 0) starts[r] = dice.below(4) > 0 ? starts[r - 1] : total;
      if (how == Cut::on_one_rank) starts[r] = r <= chosen ? 0 : total;
    }
    std::sort(starts.begin(), starts.end());
    Split result(*this, starts);
    result.bare = (dice.below(2) + rank) % 2 == 0 && result.size == 0;
    return result;
  }

  Split any_split(int64_t total) { return cut(total, static_cast<Cut>(dice.below(7) % 4)); }
  Split even(int64_t total) const { return even_split(*this, total); }
};

/// Each size, cut in each way.
inline void for_cases(const Ids& sizes, const std::function<void(Case&)>& body) {
  uint64_t seed = 0;
  for (const int64_t n : sizes) {
    for (const Cut how : {Cut::uneven, Cut::with_gaps, Cut::on_one_rank, Cut::even}) {
      Case c(n, how, ++seed);
      SCOPED_TRACE("the pieces start at " + testing::PrintToString(c.split.starts));
      body(c);
    }
  }
}

// Data

inline Ids indices(int64_t n) {
  Ids values(n);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// Distinct values that are not their indices, and use both halves of a word.
inline Ids some_ids(int64_t n) {
  Ids values(n);
  for (int64_t i = 0; i < n; ++i) values[i] = 0x100000003 * i + 7;
  return values;
}

inline Reals some_reals(int64_t n) {
  Reals values(n);
  for (int64_t i = 0; i < n; ++i) values[i] = 0.1 + static_cast<double>(i) / 3;
  return values;
}

template <class To, class From>
std::vector<To> converted(const std::vector<From>& values) {
  std::vector<To> result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) result[i] = static_cast<To>(values[i]);
  return result;
}

template <class T>
std::vector<T> rows_at(const std::vector<T>& values, const Ids& rows, int64_t width = 1) {
  std::vector<T> result(rows.size() * width);
  T* out = result.data();
  for (const int64_t row : rows)
    for (int64_t j = 0; j < width; ++j) *out++ = values[row * width + j];
  return result;
}

template <class T>
std::vector<T> part(const std::vector<T>& whole, const Split& split, int64_t width = 1) {
  return {whole.data() + split.first * width, whole.data() + (split.first + split.size) * width};
}

template <class T>
Array<T> piece(const std::vector<T>& whole, const Split& split) {
  return split.bare ? Array<T>() : to_array(part(whole, split));
}

template <class T = int64_t>
Array<T> room_for(const Split& split) {
  return split.bare ? Array<T>() : Array<T>("room", split.size);
}

template <class V>
V room_for_rows(const Split& split, int64_t width) {
  if (split.bare) return V();
  if constexpr (V::rank_dynamic() == 1) {
    return V("rows", split.size);
  } else {
    return V("rows", split.size, width);
  }
}

template <class V>
V piece_of_rows(const Reals& whole, const Split& split, int64_t width) {
  const V view = room_for_rows<V>(split, width);
  const auto host = Kokkos::create_mirror_view(view);
  for (int64_t i = 0; i < split.size; ++i)
    for (int64_t j = 0; j < width; ++j) host(i, j) = whole[(split.first + i) * width + j];
  Kokkos::deep_copy(view, host);
  return view;
}

/// In logical order.
template <class V>
auto values_of(const V& array) {
  if constexpr (!Kokkos::is_view_v<V>) {
    return array;
  } else if constexpr (V::rank() == 1) {
    return to_vector(array);
  } else {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), array);
    std::vector<typename V::non_const_value_type> values;
    for (std::size_t i = 0; i < host.extent(0); ++i)
      for (std::size_t j = 0; j < host.extent(1); ++j) values.push_back(host(i, j));
    return values;
  }
}

/// Every other element of an array that is twice as long.
template <class T>
struct Spaced {
  Array<T> storage;
  Kokkos::View<T*, Kokkos::LayoutStride, Exec> view;

  explicit Spaced(const std::vector<T>& values)
      : storage(to_array(with_gaps(values))), view(storage.data(), Kokkos::LayoutStride(values.size(), 2)) {}

  static std::vector<T> with_gaps(const std::vector<T>& values) {
    std::vector<T> all(2 * values.size(), T(-1));
    for (std::size_t i = 0; i < values.size(); ++i) all[2 * i] = values[i];
    return all;
  }

  testing::AssertionResult holds(const std::vector<T>& values) const {
    return same_bits(to_vector(storage), with_gaps(values));
  }
};

enum class Shape : unsigned char {
  random,
  flat,
  skewed,
  mostly_zero,
  single,
  on_one_rank,
  zero_on_some_ranks,
  scaled_by_rank,
  huge,
  subnormal,
  huge_and_subnormal
};
inline constexpr int weight_shapes = 11;

/// At least one is positive.
inline Reals some_weights(Case& c, Shape shape = Shape::random) {
  const int64_t sure = c.dice.below(c.n);
  const int home = c.split.owner(sure);
  const auto weight = [&](int64_t i, int owner) {
    const double u = c.dice.unit();
    const double tiny = 5e-324 * std::ceil(4 * u);
    switch (shape) {
      case Shape::random:
        return u;
      case Shape::flat:
        return 1.0;
      case Shape::skewed:
        return 1 / (u * u * u);
      case Shape::mostly_zero:
        return u < 0.03 || i == sure ? u : 0;
      case Shape::single:
        return i == sure ? u : 0;
      case Shape::on_one_rank:
        return owner == home ? u : 0;
      case Shape::zero_on_some_ranks:
        return (owner + home) % 2 == 0 ? u : -0.0;
      case Shape::scaled_by_rank:
        return std::ldexp(u, 5 * (owner % 3));
      case Shape::huge:
        return u < 0.5 ? 1e308 : 1.7e308 * u;
      case Shape::subnormal:
        return tiny;
      case Shape::huge_and_subnormal:
        return owner == home && u < 0.5 ? 1e308 : tiny;
    }
    return u;
  };
  Reals weights(c.n);
  for (int owner = 0; owner < c.ranks; ++owner)
    for (int64_t i = c.split.starts[owner]; i < c.split.starts[owner + 1]; ++i) weights[i] = weight(i, owner);
  return weights;
}

/// Each size with each shape of weights.
inline void for_weights(const Ids& sizes, const std::function<void(Case&, const Reals&)>& body) {
  uint64_t seed = 0;
  for (const int64_t n : sizes) {
    for (int shape = 0; shape < weight_shapes; ++shape) {
      ++seed;
      Case c(n, static_cast<Cut>(seed % 6 % 4), seed);
      SCOPED_TRACE("shape " + std::to_string(shape) + ", the pieces start at " +
                   testing::PrintToString(c.split.starts));
      body(c, some_weights(c, static_cast<Shape>(shape)));
    }
  }
}

/// Far from 0, by a different amount on each rank, and with some of minus infinity.
inline Reals some_logarithms(Case& c) {
  Reals values = some_weights(c);
  for (int64_t i = 0; i < c.n; ++i)
    values[i] = i % 5 == 4 ? -HUGE_VAL : 1e4 + 3 * values[i] + c.split.owner(i) % 3;
  return values;
}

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
