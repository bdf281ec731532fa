// Formulas that make a draw from several fields of 52 bits, in doubles whatever the result's type. One has
//
//   static constexpr int most_fields;
//   int fields() const;        // of one attempt
//   unsigned normals() const;  // bit j is set if in.normal(j) is used
//   auto operator()(const In& in) const;  // of in.level(j) and in.normal(j)
//
// It returns lanes of doubles or of 64-bit counts, a Words of such for a vector, or an Attempt. The first
// attempt reads a draw's fixed bits, and each later one as many from its private stream.
//
// A formula that seldom rejects may say that it `is_screened()`, if its odd fields serve only as tests that a
// lower level is likelier to pass. The fixed bits then hold just the first 12 bits of those. A draw stands if
// it passes with all their other bits set; there `in.screening` lets the formula reject whatever it doubts.
// If not, the first private attempt only lends those other bits, and the test is made again.
#pragma once

#include <kybos/math/interval.hpp>
#include <kybos/math/level.hpp>

namespace kybos::detail {

inline constexpr int attempt_field_bits = 52;

inline constexpr int screened_bits = 64 - attempt_field_bits;
inline constexpr u64 unscreened_mask = low_mask(attempt_field_bits - screened_bits);

template <class Formula>
KYBOS_INLINE constexpr bool is_screened(const Formula& formula) {
  if constexpr (requires { formula.is_screened(); }) {
    return formula.is_screened();
  } else {
    return false;
  }
}

/// What a draw consumes. Screened, each two fields take a word, and so does one that is left over.
KYBOS_INLINE constexpr int fixed_bits(int fields, bool screened) {
  return screened ? 64 * ((fields + 1) / 2) : attempt_field_bits * fields;
}

/// Field j of a screened attempt from its word, where `rest` lends the bits that an odd field lacks.
template <class Bits>
KYBOS_INLINE Bits screened_field(Bits word, int j, Bits rest) {
  if (j % 2 == 0) return shift_right<screened_bits>(word);
  return shift_right<screened_bits>(shift_left(word, attempt_field_bits)) | (rest & Bits(unscreened_mask));
}

template <class Value, class Mask>
struct Attempt {
  Value value;
  Mask accepted;
};

template <class Value, class Mask>
KYBOS_INLINE Attempt<Value, Mask> attempt(const Value& value, const Mask& accepted) {
  return {value, accepted};
}

template <class Outcome>
concept MayBeRejected = requires(const Outcome& outcome) { outcome.accepted; };

template <class Formula>
concept ByAttempts = requires { Formula::most_fields; };

/// For a formula that always takes the same fields.
template <int Fields, unsigned Normals = 0>
struct Takes {
  static constexpr int most_fields = Fields;
  KYBOS_INLINE static constexpr int fields() { return Fields; }
  KYBOS_INLINE static constexpr unsigned normals() { return Normals; }
};

/// The inputs of one attempt, for scalar code.
template <int N>
struct ScalarInputs {
  using V = double;
  Words<u64, N> fields;
  bool screening;

  KYBOS_INLINE GridLevel<u64> level(int j) const { return GridLevel<u64>{fields[j]}; }
  KYBOS_INLINE double normal(int j) const { return level(j).normal(); }
};

}  // namespace kybos::detail
