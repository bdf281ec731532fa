// Formulas that make a draw from several fields of 52 bits, in doubles whatever the result's type. One has
//
//   static constexpr int most_fields;
//   int fields() const;        // of one attempt
//   unsigned normals() const;  // bit j is set if in.normal(j) is used
//   auto operator()(const In& in) const;  // of in.level(j) and in.normal(j)
//
// It returns lanes of doubles or of 64-bit counts, a Words of such for a vector, or an Attempt. The first
// attempt reads a draw's fixed bits, and each later one as many from its private stream.
#pragma once

#include <kybos/math/interval.hpp>
#include <kybos/math/level.hpp>

namespace kybos::detail {

inline constexpr int attempt_field_bits = 52;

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

  KYBOS_INLINE GridLevel<u64> level(int j) const { return {fields[j]}; }
  KYBOS_INLINE double normal(int j) const { return level(j).normal(); }
};

}  // namespace kybos::detail
