#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/generator/detail/bit_reader.hpp>
#include <kybos/generator/detail/source.hpp>

namespace kybos::detail {

/// The draws of one fill, by number. The stream is known to hold them all.
template <class G, class D>
struct Draws {
  using Core = typename G::Core;
  using T = typename D::result_type;

  G rng;
  D distribution;

  KYBOS_INLINE int bits() const { return static_cast<int>(distribution.bits()); }

  /// The generator at the start of draw i.
  KYBOS_INLINE G at(i64 i) const { return Access::forward(rng, bit_count(static_cast<u64>(i), bits())); }

  /// Writes draws `first` to `last - 1` to the same indices of `out`, from a reader that stands at the first.
  KYBOS_ALLOW_HOST_TYPES
  template <class Reader, class Out>
  KYBOS_INLINE void write(Reader reader, i64 first, i64 last, const Out& out) const {
    for (i64 i = first; i < last; ++i) {
      out[i] = draw_one(distribution, bits(), reader, [&](int /*used*/) { return at(i); });
    }
  }

  /// The loop for a device thread, and for short stretches.
  template <class Out>
  KYBOS_FUNCTION void write_from_registers(i64 first, i64 last, const Out& out) const {
    write(BitReader<Core>(at(first)), first, last, out);
  }
};

}  // namespace kybos::detail
