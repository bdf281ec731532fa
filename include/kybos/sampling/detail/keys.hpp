// What is ordered: 64-bit keys that are spread about evenly. Keys are a type with these members:
//
//   u64 operator()(i64 i) const;                    the key of element i
//   void write(i64 first, int count, u64* keys);    optional: the same for many
//   void settle(T* items, i64 count, index_of);     puts items, whose keys may tie, in their final order
//   bool precedes(i64 a, i64 b) const;              optional: that order as a comparison, for long ties
//   bool reports_repeat(i64 a, i64 b) const;        optional: whether two that tie make the call fail
//   static constexpr bool roughly_even;             optional: they may crowd in places
#pragma once

#include <kybos/core/detail/integers.hpp>

namespace kybos::detail {

template <class Keys>
KYBOS_INLINE void write_keys(const Keys& keys, i64 first, int count, u64* out) {
  if constexpr (requires { keys.write(first, count, out); }) {
    keys.write(first, count, out);
  } else {
    for (int i = 0; i < count; ++i) out[i] = keys(first + i);
  }
}

}  // namespace kybos::detail
