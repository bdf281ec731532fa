// ChaCha: Bernstein, "ChaCha, a variant of Salsa20", 2008. The last four words of the state are the counter.
#pragma once

#include <kybos/core/detail/lanes.hpp>
#include <kybos/core/words.hpp>

namespace kybos::detail {

template <int Rounds>
struct ChaCha {
  using Word = u32;
  static constexpr int family = 3;
  static constexpr int key_words = 8;
  static constexpr int counter_words = 4;
  static constexpr int output_words = 16;
  static constexpr int rounds = Rounds;

  template <class W>
  KYBOS_INLINE static Words<W, 16> apply(const Words<W, 8>& key, const Words<W, 4>& counter) {
    const Words<W, 16> start{W(0x61707865U), W(0x3320646EU), W(0x79622D32U), W(0x6B206574U),  //
                             key[0],         key[1],         key[2],         key[3],          //
                             key[4],         key[5],         key[6],         key[7],          //
                             counter[0],     counter[1],     counter[2],     counter[3]};
    Words<W, 16> x = start;
    for (int round = 0; round < Rounds; round += 2) {
      quarter(x[0], x[4], x[8], x[12]);
      quarter(x[1], x[5], x[9], x[13]);
      quarter(x[2], x[6], x[10], x[14]);
      quarter(x[3], x[7], x[11], x[15]);
      quarter(x[0], x[5], x[10], x[15]);
      quarter(x[1], x[6], x[11], x[12]);
      quarter(x[2], x[7], x[8], x[13]);
      quarter(x[3], x[4], x[9], x[14]);
    }
    KYBOS_UNROLL
    for (int i = 0; i < 16; ++i) x[i] = x[i] + start[i];
    return x;
  }

 private:
  template <int By, class W>
  KYBOS_INLINE static void step(W& total, const W& addend, W& mixed) {
    total = total + addend;
    mixed = rotate_left<By>(mixed ^ total);
  }

  template <class W>
  KYBOS_INLINE static void quarter(W& a, W& b, W& c, W& d) {
    step<16>(a, b, d);
    step<12>(c, d, b);
    step<8>(a, b, d);
    step<7>(c, d, b);
  }
};

}  // namespace kybos::detail
