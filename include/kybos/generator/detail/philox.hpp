// Philox: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", SC11.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/core/words.hpp>

#include <utility>

namespace kybos::detail {

template <class WordType, int N, int Rounds>
struct Philox {
  using Word = WordType;
  static constexpr int family = 1;
  static constexpr int key_words = N / 2;
  static constexpr int counter_words = N;
  static constexpr int output_words = N;
  static constexpr int rounds = Rounds;

  template <class W>
  KYBOS_INLINE static Words<W, N> apply(Words<W, N / 2> key, Words<W, N> x) {
    run(key, x, std::make_integer_sequence<int, Rounds>{});
    return x;
  }

 private:
  static constexpr bool narrow = width<Word> == 32;
  static constexpr auto multiplier0 = static_cast<Word>(N == 2 ? (narrow ? 0xD256D193 : 0xD2B74407B1CE6E93)
                                                               : (narrow ? 0xD2511F53 : 0xD2E7470EE14C6C93));
  static constexpr auto multiplier1 = static_cast<Word>(narrow ? 0xCD9E8D57 : 0xCA5A826395121157);
  static constexpr auto key_step0 = static_cast<Word>(0x9E3779B97F4A7C15 >> (64 - width<Word>));
  static constexpr auto key_step1 = static_cast<Word>(0xBB67AE8584CAA73B >> (64 - width<Word>));

  template <class W, int... Round>
  KYBOS_INLINE static void run(const Words<W, N / 2>& key, Words<W, N>& x,
                               std::integer_sequence<int, Round...> /*rounds*/) {
    (round<Round>(key, x), ...);
  }

  template <int Round, class W>
  KYBOS_INLINE static void round(const Words<W, N / 2>& key, Words<W, N>& x) {
    const HighLow<W> p0 = multiply_wide(x[0], W(multiplier0));
    const W k0 = key[0] + W(key_step0 * Round);
    if constexpr (N == 2) {
      x = {xor3(p0.high, k0, x[1]), p0.low};
    } else {
      const HighLow<W> p1 = multiply_wide(x[2], W(multiplier1));
      const W k1 = key[1] + W(key_step1 * Round);
      x = {xor3(p1.high, k0, x[1]), p1.low, xor3(p0.high, k1, x[3]), p0.low};
    }
  }
};

}  // namespace kybos::detail
