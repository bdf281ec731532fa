// Seeded splits of an array over the ranks.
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

}  // namespace kybos::test
