// Lists the elements whose keys are within a limit.
#pragma once

#include <kybos/sampling/detail/race.hpp>

namespace kybos::detail {

template <class Key>
struct Candidate {
  Key key;
  i64 index;

  KYBOS_INLINE bool operator<(const Candidate& other) const {
    return key == other.key ? index < other.index : key < other.key;
  }
};

/// What a pass over the keys found.
template <class Key>
struct Haul {
  i64 count = 0;
  Key lowest = Key() - Key(1), highest{};
  FirstBad<double> bad{};

  KYBOS_INLINE void join(const Haul& other) {
    count += other.count;
    lowest = smaller(lowest, other.lowest);
    highest = larger(highest, other.highest);
    bad.join(other.bad);
  }
};

/// They are in no fixed order. If the haul's count passes the capacity, some are missing.
template <class Key>
struct Candidates {
  Candidate<Key>* list;
  i64 capacity;
  Haul<Key> haul;
};

/// A key that candidates must not pass. One from a sample stays where it was found, which spares a device's
/// host a wait.
template <class Key>
struct Limit {
  Key most;
  const Candidate<Key>* sample = nullptr;
  const u64* chosen = nullptr;

  KYBOS_INLINE Key get() const { return sample != nullptr ? smaller(sample[*chosen].key, most) : most; }
};

/// An index in stretch j, scrambled so that no period of the data can hide from it.
KYBOS_INLINE i64 one_of_stretch(i64 j, i64 length) {
  const u64 scrambled = static_cast<u64>(j) * static_cast<u64>(j) * 0x9E3779B97F4A7C15;
  return j * length + static_cast<i64>(multiply_wide(scrambled, static_cast<u64>(length)).high);
}

template <class Exec, class Keys>
struct Collect {
  using Key = typename Keys::Key;

  Keys keys;
  Limit<Key> limit;
  /// If above 1, one element stands for each stretch this long.
  i64 stride;
  Candidates<Key> out;
  u64* length;

  /// One thread's finds, which it adds to the list a batch at a time.
  struct Basket {
    static constexpr int capacity = Crew<Exec>::host_shaped ? 256 : 1;
    const Collect& job;
    Key limit = job.limit.get();
    Haul<Key> haul;
    int count = 0;
    Candidate<Key> held[unsigned{capacity}];

    KYBOS_INLINE explicit Basket(const Collect& owner) : job(owner) {}

    KYBOS_INLINE void consider(i64 i, u64 field) {
      const Key key = job.keys.key(i, field, haul.bad);
      if (limit < key) return;
      haul.join({1, key, key, {}});
      held[count++] = {key, i};
      if (count == capacity) empty();
    }

    KYBOS_FUNCTION void empty() {
      if (count == 0) return;
      const auto first = static_cast<i64>(Crew<Exec>::add(job.length, static_cast<u64>(count)));
      for (int j = 0; j < count && first + j < job.out.capacity; ++j) job.out.list[first + j] = held[j];
      count = 0;
    }
  };

  KYBOS_FUNCTION Haul<Key> operator()(i64 first, i64 last) const {
    Basket basket(*this);
    if (stride > 1) {
      for (i64 j = first; j < last; ++j) {
        const i64 i = one_of_stretch(j, stride);
        basket.consider(i, field_at(keys.rng, i, Keys::bits));
      }
    } else {
      if constexpr (Crew<Exec>::host_shaped) {
        KOKKOS_IF_ON_HOST((first = sift(first, last, basket);))
      }
      BitReader reader(start_of(first));
      for (i64 i = first; i < last; ++i) basket.consider(i, reader.take(Keys::bits));
    }
    basket.empty();
    return basket.haul;
  }

 private:
  KYBOS_INLINE auto start_of(i64 i) const {
    return Access::forward(keys.rng, bit_count(static_cast<u64>(i), Keys::bits));
  }

  /// Lets a vector kernel rule out most elements. Returns the first that it leaves.
  i64 sift(i64 first, i64 last, Basket& basket) const {
    const SamplingKernels* kernels = sampling_kernels();
    ChunkBuffer buffer;
    while (last - first > 8) {
      const auto start = start_of(first);
      const int most =
          (chunk_bits - Access::block_offset(start)) / Keys::bits / sampling_group * sampling_group;
      const int count = static_cast<int>(smaller<i64>(last - first, most));
      const BitWindow window = buffer.write(start, count * Keys::bits, keys.traffic(first, count));
      Retries marked;  // NOLINT(*-member-init)
      const int done = kernels != nullptr ? count / sampling_group * sampling_group : 0;
      if (done > 0) keys.mark(*kernels, window, first, done, basket.limit, marked);
      for_each_listed(marked, done, count, [&](int j) {
        basket.consider(first + j, BitWindow{window.base, window.left - j * Keys::bits}.take(Keys::bits));
      });
      first += count;
    }
    return first;
  }
};

template <class Exec, class Keys, class Key = typename Keys::Key>
KYBOS_FUNCTION Candidates<Key> collect(Crew<Exec>& crew, const Keys& keys, i64 size, const Limit<Key>& limit,
                                       i64 capacity, i64 stride = 1) {
  Candidates<Key> found{crew.template take<Candidate<Key>>(capacity), capacity, {}};
  found.haul =
      crew.template reduce<Haul<Key>>(crew.long_runs(size / stride, stride > 1 ? 512 : 4096),
                                      Collect<Exec, Keys>{keys, limit, stride, found, crew.take_counters(1)});
  return found;
}

}  // namespace kybos::detail
