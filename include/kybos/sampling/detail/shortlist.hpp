// The start of an order, from a shortlist: the elements whose keys are within a limit that a few more than
// the wanted number should meet. A guess that proves wrong costs another pass, and never changes the result.
#pragma once

#include <kybos/sampling/detail/evened_keys.hpp>

namespace kybos::detail {

/// The first elements of an order.
template <class Key>
struct Winners {
  const Candidate<Key>* list = nullptr;
  const u64* order = nullptr;

  KYBOS_INLINE i64 operator[](i64 place) const { return list[order[place]].index; }
};

/// Whether a shortlist is quicker than ordering everything.
KYBOS_INLINE bool is_far_smaller(i64 wanted, i64 size) { return size >= 512 && wanted <= size / 16; }

/// Guesses limits. Plain keys are uniform; those of a race are judged by a sample of them.
template <class Exec, class Keys>
class Limits {
  using Key = typename Keys::Key;

 public:
  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION Limits([[maybe_unused]] Crew<Exec>& crew, [[maybe_unused]] const Keys& keys, i64 size,
                        i64 wanted)
      : size_(size) {
    if (!is_far_smaller(wanted, size)) return;
    if constexpr (Keys::weighted && Tiled<Exec>) {  // a larger sample, with no wait for it
      stride_ = larger<i64>(wanted / 64, 64);
      sampled_ = smaller<i64>(size / stride_, 1024);
      auto* const list = crew.template take<Candidate<Key>>(sampled_);
      crew.for_teams(sampled_, LeastOfGroups<Keys>{keys, size / stride_, stride_, list});
      sample_ = {list, rank_candidates(crew, list, sampled_)};
    } else if constexpr (Keys::weighted) {
      stride_ = i64{1} << (bit_length(static_cast<u64>(size)) / 2 - 1);
      const auto sample = collect(crew, keys, size, Limit<Key>{Keys::last_key()}, size / stride_, stride_);
      sampled_ = sample.haul.count;
      sample_ = {sample.list, order_candidates(crew, keys, sample, sampled_)};
    }
  }

  /// How far from `count` the number of keys within limit(count) may be, nearly always.
  KYBOS_FUNCTION i64 margin(i64 count) const {
    return 4 * (stride_ + (i64{1} << (bit_length(static_cast<u64>(count * stride_)) + 1) / 2));
  }

  /// A key that about this many are within.
  KYBOS_FUNCTION Limit<Key> limit(i64 count) const {
    if constexpr (Keys::weighted) {
      if (count / stride_ >= sampled_) return {Keys::last_key()};
      return {Keys::last_key(), sample_.list, sample_.order + count / stride_};
    } else {
      return {count >= size_ ? Keys::last_key()
                             : Key(~u64{0} / static_cast<u64>(size_) * static_cast<u64>(count))};
    }
  }

 private:
  i64 size_, stride_ = 1, sampled_ = 0;
  Winners<Key> sample_;
};

/// The start of an order, which is shorter than was wanted only if a race has no more positive weights.
template <class Key>
struct Shortlist : Winners<Key> {
  i64 count = 0;
  /// A race checks its weights on the way.
  FirstBad<double> bad{};
};

/// The first `wanted` of `size` elements, and at least one, in scratch.
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class Keys>
KYBOS_FUNCTION Shortlist<typename Keys::Key> shortlist(Crew<Exec>& crew, const Keys& keys, i64 size,
                                                       i64 wanted) {
  const i64 needed = larger<i64>(wanted, 1);
  const Limits<Exec, Keys> limits(crew, keys, size, needed);
  i64 expected = is_far_smaller(needed, size) ? needed + limits.margin(needed) : size;
  const auto mark = crew.mark();
  for (i64 capacity = 0;; crew.rewind(mark)) {
    capacity = smaller(larger(capacity, expected + limits.margin(expected)), size);
    const auto limit = limits.limit(expected);
    Candidates<typename Keys::Key> found;
    if constexpr (Tiled<Exec>) {
      found = collect_in_tiles(crew, keys, size, limit, capacity);
    } else {
      found = collect(crew, keys, size, limit, capacity);
    }
    const i64 count = found.haul.count;
    if (found.haul.bad.found()) return {{}, 0, found.haul.bad};
    if (count < needed && (limit.sample != nullptr || limit.most < Keys::last_key())) {
      expected *= 4;
    } else if (count > capacity) {
      capacity = count;
    } else {
      const i64 listed = smaller(count, needed);
      return {{found.list, order_candidates(crew, keys, found, listed)}, listed, {}};
    }
  }
}

/// Whether a race has enough positive weights.
template <class W>
KYBOS_FUNCTION void check_finishers(const char* call, i64 count, i64 wanted) {
  if (count == 0) W::fail_without_positive(call);
  require(count >= wanted, call, "the number of positive weights", count,
          "a sample without replacement needs one for each of its elements");
}

}  // namespace kybos::detail
