// Threefry: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", SC11.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/core/words.hpp>

#include <utility>

namespace kybos::detail {

template <class WordType, int N, int Rounds>
struct Threefry {
  using Word = WordType;
  static constexpr int family = 2;
  static constexpr int key_words = N;
  static constexpr int counter_words = N;
  static constexpr int output_words = N;
  static constexpr int rounds = Rounds;

  template <class W>
  KYBOS_INLINE static Words<W, N> apply(const Words<W, N>& key, Words<W, N> x) {
    Words<W, N + 1> schedule;
    schedule[N] = W(static_cast<Word>(0x1BD11BDAA9FC1A22 >> (64 - width<Word>)));
    KYBOS_UNROLL
    for (int i = 0; i < N; ++i) {
      schedule[i] = key[i];
      schedule[N] = schedule[N] ^ key[i];
    }
    inject<0>(schedule, x);
    run(schedule, x, std::make_integer_sequence<int, Rounds>{});
    return x;
  }

 private:
  KYBOS_HOST_DEVICE static constexpr int rotation(int round, int pair) {
    constexpr int two_32[] = {13, 15, 26, 6, 17, 29, 16, 24};
    constexpr int two_64[] = {16, 42, 12, 31, 16, 32, 24, 21};
    constexpr int four_32[][8] = {{10, 11, 13, 23, 6, 17, 25, 18}, {26, 21, 27, 5, 20, 11, 10, 20}};
    constexpr int four_64[][8] = {{14, 52, 23, 5, 25, 46, 58, 32}, {16, 57, 40, 37, 33, 12, 22, 32}};
    if (N == 2) return (width<Word> == 32 ? two_32 : two_64)[round % 8];
    return (width<Word> == 32 ? four_32 : four_64)[pair][round % 8];
  }

  template <int Count, class W>
  KYBOS_INLINE static void inject(const Words<W, N + 1>& schedule, Words<W, N>& x) {
    KYBOS_UNROLL
    for (int i = 0; i < N; ++i) x[i] = x[i] + (schedule[(Count + i) % (N + 1)] + W(i == N - 1 ? Count : 0));
  }

  template <int By, class W>
  KYBOS_INLINE static void mix(W& a, W& b) {
    a = a + b;
    b = rotate_left<By>(b) ^ a;
  }

  template <class W, int... Round>
  KYBOS_INLINE static void run(const Words<W, N + 1>& schedule, Words<W, N>& x,
                               std::integer_sequence<int, Round...> /*rounds*/) {
    (round<Round>(schedule, x), ...);
  }

  template <int Round, class W>
  KYBOS_INLINE static void round(const Words<W, N + 1>& schedule, Words<W, N>& x) {
    constexpr bool crossed = N == 4 && Round % 2 == 1;
    mix<rotation(Round, 0)>(x[0], x[crossed ? 3 : 1]);
    if constexpr (N == 4) mix<rotation(Round, 1)>(x[2], x[crossed ? 1 : 3]);
    if constexpr (Round % 4 == 3) inject<Round / 4 + 1>(schedule, x);
  }
};

}  // namespace kybos::detail
