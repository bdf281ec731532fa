#pragma once

#include <kybos/core/detail/wide.hpp>
#include <kybos/core/errors.hpp>

#include <ostream>
#include <string>

namespace kybos {

/// A place in a stream, counted in bits. It has 192 bits, because the longest streams hold 2^136.
class Position {
 public:
  Position() = default;

  template <detail::Integer T>
  KYBOS_INLINE explicit Position(T bits) : bits_(detail::count_parameter("Position", "bits", bits)) {}

  /// From 64-bit words, low word first.
  KYBOS_INLINE explicit Position(const Words<std::uint64_t, 3>& words) { bits_.limbs = words; }

  KYBOS_INLINE Words<std::uint64_t, 3> words() const { return bits_.limbs; }

  /// The number of bits, which must fit in T.
  template <detail::Integer T>
  KYBOS_FUNCTION explicit operator T() const {
    if (bits_.limbs[2] != 0 || !detail::fits<T>(bits_.low())) {
      detail::fail("Position", "bits", false, bits_, "the integer type cannot hold it");
    }
    return static_cast<T>(bits_.low());
  }

  KYBOS_INLINE bool operator==(const Position& other) const { return bits_ == other.bits_; }
  KYBOS_INLINE bool operator<(const Position& other) const { return bits_ < other.bits_; }
  KYBOS_INLINE bool operator>(const Position& other) const { return other < *this; }
  KYBOS_INLINE bool operator<=(const Position& other) const { return !(other < *this); }
  KYBOS_INLINE bool operator>=(const Position& other) const { return !(*this < other); }

  /// The number of bits, in decimal.
  friend std::string to_string(const Position& position);

 private:
  detail::Wide<3> bits_;
};

inline std::string to_string(const Position& position) { return detail::decimal(position.bits_); }

inline std::ostream& operator<<(std::ostream& out, const Position& position) {
  return out << to_string(position);
}

/// Which of a key's streams a generator reads: 0 unless it comes from Streams or a spawn.
class StreamNumber {
 public:
  StreamNumber() = default;

  template <detail::Integer T>
  KYBOS_INLINE explicit StreamNumber(T id) : value_(checked("StreamNumber", id)) {}

  KYBOS_INLINE std::uint64_t value() const { return value_; }
  KYBOS_INLINE bool operator==(const StreamNumber& other) const { return value_ == other.value_; }

  template <detail::Integer T>
  KYBOS_INLINE static std::uint64_t checked(const char* call, T id) {
    detail::require(!detail::is_negative(id) && detail::fits<std::int64_t>(id), call, "id", id,
                    "a stream number must be from 0 to 2^63 - 1");
    return static_cast<std::uint64_t>(detail::magnitude(id));
  }

 private:
  std::uint64_t value_ = 0;
};

}  // namespace kybos
