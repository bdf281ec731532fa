// The usual ways to shuffle and resample over ranks. Their results depend on the number of ranks.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

namespace bench {

/// Memory that is not initialised. It grows if it must.
template <class T>
class Room {
 public:
  T* hold(std::size_t count) {
    if (count > capacity_) data_ = std::make_unique_for_overwrite<T[]>(capacity_ = count + count / 64);
    return data_.get();
  }

 private:
  std::unique_ptr<T[]> data_;
  std::size_t capacity_ = 0;
};

/// Sends counts[r] items to each rank r.
template <class T>
std::span<T> all_to_all(const T* items, std::vector<int> counts, Room<T>& room) {
  for (int& count : counts) count *= sizeof(T);
  std::vector<int> starts(counts.size());
  std::vector<int> counts_in(counts.size());
  std::vector<int> starts_in(counts.size());
  MPI_Alltoall(counts.data(), 1, MPI_INT, counts_in.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  std::exclusive_scan(counts_in.begin(), counts_in.end(), starts_in.begin(), 0);
  const std::size_t size = static_cast<std::size_t>(starts_in.back() + counts_in.back()) / sizeof(T);
  T* const received = room.hold(size);
  MPI_Alltoallv(items, counts.data(), starts.data(), MPI_BYTE, received, counts_in.data(), starts_in.data(),
                MPI_BYTE, MPI_COMM_WORLD);
  return {received, size};
}

/// A random destination for each item, MPI_Alltoallv, and std::shuffle. The pieces' sizes change.
template <class T>
struct UsualShuffle {
  Room<std::uint16_t> destinations;
  Room<T> sent, received;

  /// A destination takes only 16 random bits, which is enough for a few ranks.
  template <class Engine>
  std::span<T> operator()(std::span<const T> items, int ranks, Engine& engine) {
    constexpr std::size_t per_word = Engine::word_size / 16;
    std::uint16_t* const to = destinations.hold(items.size() + per_word);
    std::vector<int> counts(ranks);
    for (std::size_t i = 0; i < items.size(); i += per_word) {
      auto word = engine();
      for (std::size_t j = 0; j < per_word; ++j, word >>= 16) to[i + j] = (word & 0xFFFF) * ranks >> 16;
    }
    for (std::size_t i = 0; i < items.size(); ++i) ++counts[to[i]];
    std::vector<int> next(ranks);
    std::exclusive_scan(counts.begin(), counts.end(), next.begin(), 0);
    T* const packed = sent.hold(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) packed[next[to[i]]++] = items[i];
    const std::span<T> result = all_to_all(packed, counts, received);
    std::shuffle(result.begin(), result.end(), engine);
    return result;
  }
};

/// A comb over floating-point sums, and then MPI_Alltoallv to even shares of as many offspring as parents.
template <class T>
struct UsualResampling {
  Room<T> sent, received;

  std::span<T> operator()(std::span<const T> items, const double* weights, int ranks, double u) {
    const double own = std::reduce(weights, weights + items.size());
    double sum = 0;
    double total = 0;
    MPI_Exscan(&own, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    const auto share = static_cast<std::int64_t>(items.size());
    const double scale = static_cast<double>(share * ranks) / total;
    const auto teeth_below = [=](double x) { return static_cast<std::int64_t>(x * scale + u); };
    const std::int64_t first = teeth_below(sum);
    T* const offspring = sent.hold(static_cast<std::size_t>(teeth_below(sum + own) - first + 2));
    std::int64_t made = first;
    for (std::size_t i = 0; i < items.size(); ++i) {
      for (const std::int64_t end = teeth_below(sum += weights[i]); made < end; ++made)
        offspring[made - first] = items[i];
    }
    std::vector<int> counts(ranks);
    for (int r = 0; r < ranks; ++r)
      counts[r] =
          static_cast<int>(std::clamp((r + 1) * share, first, made) - std::clamp(r * share, first, made));
    return all_to_all(offspring, counts, received);
  }
};

}  // namespace bench
