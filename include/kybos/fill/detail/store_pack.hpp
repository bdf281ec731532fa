#pragma once

#include <kybos/core/detail/aligned.hpp>
#include <kybos/core/detail/integers.hpp>
#include <kybos/core/words.hpp>

#include <cstring>

namespace kybos::detail {

/// Neighbouring elements that a device thread gathers in registers, and stores as 16 bytes at once.
template <class T>
class StorePack {
 public:
  static constexpr bool holds_type = std::is_trivially_copyable_v<T> && 16 % sizeof(T) == 0;
  static constexpr int length = holds_type ? 16 / sizeof(T) : 1;

  /// Whether packs can be stored among the elements that follow this one in memory.
  KYBOS_INLINE static bool suits(const T* data) { return holds_type && address(data) % sizeof(T) == 0; }

  /// How many elements of its pack lie before this one.
  KYBOS_INLINE static int before(const T* data) { return static_cast<int>(address(data) % 16 / sizeof(T)); }

  /// The elements move, since an index would put them in local memory.
  KYBOS_INLINE void push(const T& value) {
    Unsigned<T> bits;
    std::memcpy(&bits, &value, sizeof bits);
    bits_ = bits_ >> 1 >> (width<T> - 1) | u128{bits} << (128 - width<T>);
  }

  KYBOS_INLINE void store(T* to) const {
    store_aligned<16>(to, Words<u64, 2>{static_cast<u64>(bits_), static_cast<u64>(bits_ >> 64)});
  }

  /// Of next(k) for each element k. `Light` work is copied for each, so that its shifts are constants.
  template <bool Light, class Next>
  KYBOS_INLINE static StorePack of(const Next& next) {
    StorePack pack;
    if constexpr (Light) {
      KYBOS_UNROLL
      for (int k = 0; k < length; ++k) pack.push(next(k));
    } else {
      for (int k = 0; k < length; ++k) pack.push(next(k));
    }
    return pack;
  }

 private:
  KYBOS_INLINE static std::uintptr_t address(const T* data) { return reinterpret_cast<std::uintptr_t>(data); }

  u128 bits_ = 0;
};

}  // namespace kybos::detail
