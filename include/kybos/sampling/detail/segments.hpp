// Consecutive stretches of an array. Nothing here uses Kokkos.
#pragma once

#include <kybos/core/detail/aligned.hpp>
#include <kybos/core/detail/shape.hpp>

namespace kybos::detail {

/// The first index from `low` to `high` for which `holds` is true. It must stay true from there on, and is
/// not tried at `high`.
template <class Predicate>
KYBOS_INLINE i64 first_where(i64 low, i64 high, const Predicate& holds) {
  while (low < high) {
    const i64 middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// Integers that are not negative, of a type that is known only at run time.
class Naturals {
 public:
  Naturals() = default;

  template <class T>
  KYBOS_INLINE explicit Naturals(const Elements<T, 1>& elements)
      : data_(reinterpret_cast<const char*>(elements.data)),
        stride_(elements.shape.strides[0] * i64{sizeof(T)}),
        size_(sizeof(T)) {}

  KYBOS_INLINE bool exists() const { return data_ != nullptr; }

  KYBOS_INLINE i64 operator[](i64 i) const {
    if (size_ >= 8) return load<i64>(i);
    return size_ == 4 ? load<u32>(i) : size_ == 2 ? load<std::uint16_t>(i) : load<std::uint8_t>(i);
  }

 private:
  template <class T>
  KYBOS_INLINE T load(i64 i) const {
    return load_aligned<T>(data_ + i * stride_);
  }

  const char* data_ = nullptr;
  i64 stride_ = 0;
  int size_ = 0;
};

/// Segment s holds the indices from start(s) to start(s + 1) - 1. Without offsets there is just one.
struct Segments {
  i64 size;
  i64 longest = size;
  i64 count = 1;
  Naturals offsets{};  // NOLINT(*-redundant-member-init): it lets a list leave this out

  KYBOS_INLINE i64 start(i64 s) const { return offsets.exists() ? offsets[s] : s * size; }

  /// The segment of index i, which is not before segment `low`.
  KYBOS_INLINE i64 holding(i64 i, i64 low = 0) const {
    return first_where(low, count - 1, [&](i64 s) { return start(s + 1) > i; });
  }

  /// The first segment from `low` on that starts at index i or later, or else their number.
  KYBOS_INLINE i64 first_from(i64 i, i64 low = 0) const {
    return first_where(low, count, [&](i64 s) { return start(s) >= i; });
  }
};

}  // namespace kybos::detail
