// The 17 configurations, and the sizes that follow from a core.
#pragma once

#include <kybos/core/detail/wide.hpp>
#include <kybos/generator/detail/chacha.hpp>
#include <kybos/generator/detail/philox.hpp>
#include <kybos/generator/detail/threefry.hpp>

// Calls X(public name, core) for each one.
#define KYBOS_FOR_EACH_GENERATOR(X)        \
  X(Philox2x32, Philox<u32, 2, 10>)        \
  X(Philox4x32, Philox<u32, 4, 10>)        \
  X(Philox4x32R7, Philox<u32, 4, 7>)       \
  X(Philox2x64, Philox<u64, 2, 10>)        \
  X(Philox2x64R6, Philox<u64, 2, 6>)       \
  X(Philox4x64, Philox<u64, 4, 10>)        \
  X(Philox4x64R7, Philox<u64, 4, 7>)       \
  X(Threefry2x32, Threefry<u32, 2, 20>)    \
  X(Threefry4x32, Threefry<u32, 4, 20>)    \
  X(Threefry4x32R12, Threefry<u32, 4, 12>) \
  X(Threefry2x64, Threefry<u64, 2, 20>)    \
  X(Threefry2x64R13, Threefry<u64, 2, 13>) \
  X(Threefry4x64, Threefry<u64, 4, 20>)    \
  X(Threefry4x64R13, Threefry<u64, 4, 13>) \
  X(ChaCha8, ChaCha<8>)                    \
  X(ChaCha12, ChaCha<12>)                  \
  X(ChaCha20, ChaCha<20>)

namespace kybos::detail {

constexpr int log2_exact(int power) { return power == 1 ? 0 : 1 + log2_exact(power / 2); }

template <class Cipher>
struct Sizes : Cipher {
  using Word = typename Cipher::Word;
  using Key = Words<Word, Cipher::key_words>;
  using Counter = Words<Word, Cipher::counter_words>;
  using Output = Words<Word, Cipher::output_words>;

  static constexpr int word_bits = width<Word>;
  static constexpr int key_bits = word_bits * Cipher::key_words;
  static constexpr int counter_bits = word_bits * Cipher::counter_words;
  static constexpr int block_bits = word_bits * Cipher::output_words;
  static constexpr int block_limbs = block_bits / 64;
  static constexpr int block_shift = log2_exact(block_bits);

  /// Whether the counter has room for a stream number above the block index.
  static constexpr bool has_streams = counter_bits > 64;
  static constexpr int index_bits = has_streams ? counter_bits / 2 : 56;
  static constexpr int capacity_log2 = index_bits + block_shift;

  using Index = std::conditional_t<(index_bits > 64), u128, u64>;
  /// Holds any number of bits up to the capacity and one more.
  using Count = Wide<capacity_log2 / 64 + 1>;
  /// A block as 64-bit pieces of the stream, in order.
  using Block = Words<u64, block_limbs>;

  /// A position is kept as its room: one more than the bits that are left, so that 0 can mean unseeded.
  KYBOS_INLINE static constexpr Count full_room() { return Count::power_of_two(capacity_log2) + Count(1); }

  /// The block that holds the next bit.
  KYBOS_INLINE static Index block_index(const Count& room) {
    return static_cast<Index>(((full_room() - room) >> block_shift).low());
  }

  /// How many bits of that block are behind.
  KYBOS_INLINE static int block_offset(const Count& room) {
    return static_cast<int>((1 - room.limbs[0]) % block_bits);
  }
};

enum class CoreId : unsigned char {
#define KYBOS_ID(name, ...) name,
  KYBOS_FOR_EACH_GENERATOR(KYBOS_ID)
#undef KYBOS_ID
      count
};

#define KYBOS_CORE(public_name, ...)                  \
  struct public_name##Core : Sizes<__VA_ARGS__> {     \
    static constexpr CoreId id = CoreId::public_name; \
    static constexpr const char* name = #public_name; \
  };
KYBOS_FOR_EACH_GENERATOR(KYBOS_CORE)
#undef KYBOS_CORE

}  // namespace kybos::detail
