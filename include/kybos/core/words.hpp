#pragma once

#include <kybos/core/detail/macros.hpp>

namespace kybos {

/// A plain array of N words, such as a key or a packed generator.
template <class T, int N>
struct Words {
  using value_type = T;
  T words[unsigned{N}];

  KYBOS_INLINE constexpr T& operator[](int i) { return words[i]; }
  KYBOS_INLINE constexpr const T& operator[](int i) const { return words[i]; }
  KYBOS_INLINE static constexpr int size() { return N; }
  KYBOS_INLINE constexpr T* data() { return words; }
  KYBOS_INLINE constexpr const T* data() const { return words; }
  KYBOS_INLINE constexpr T* begin() { return words; }
  KYBOS_INLINE constexpr T* end() { return words + N; }
  KYBOS_INLINE constexpr const T* begin() const { return words; }
  KYBOS_INLINE constexpr const T* end() const { return words + N; }

  KYBOS_FUNCTION constexpr bool operator==(const Words& other) const {
    bool same = true;
    for (int i = 0; i < N; ++i) same = same && words[i] == other.words[i];
    return same;
  }
};

}  // namespace kybos
