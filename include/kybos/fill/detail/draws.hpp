#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/fill/detail/runs.hpp>
#include <kybos/generator/detail/bit_reader.hpp>
#include <kybos/generator/detail/source.hpp>

namespace kybos::detail {

/// A distribution's bits() where its type fixes that, else 0.
template <class D>
inline constexpr int static_bits = 0;

template <class D>
  requires requires { typename std::integral_constant<int, static_cast<int>(D::bits())>; }
inline constexpr int static_bits<D> = static_cast<int>(D::bits());

/// The draws of one fill, by number. The stream is known to hold them all. G is a generator or an Excerpt.
template <class G, class D>
struct Draws {
  using Core = typename G::Core;
  using T = typename D::result_type;

  G rng;
  D distribution;

  KYBOS_INLINE int bits() const { return static_cast<int>(distribution.bits()); }

  KYBOS_INLINE const Generator<Core>& start() const {
    if constexpr (is_excerpt<G>) {
      return rng.start;
    } else {
      return rng;
    }
  }

  /// Draw i and those before `last` that follow it in the stream.
  KYBOS_INLINE DrawRun run(i64 i, i64 last) const {
    if constexpr (is_excerpt<G>) {
      const DrawRun whole = rng.map.at(i);
      return {whole.first, smaller(whole.length, last - i)};
    } else {
      return {static_cast<u64>(i), last - i};
    }
  }

  /// How many draws the stream has before draw i.
  KYBOS_INLINE u64 index(i64 i) const { return run(i, i).first; }

  KYBOS_INLINE Generator<Core> after(u64 count) const {
    return Access::forward(start(), bit_count(count, bits()));
  }

  /// The generator at the start of draw i.
  KYBOS_INLINE Generator<Core> at(i64 i) const { return after(index(i)); }

  /// Calls body(reader, from, to) for each run among draws `first` to `last - 1`.
  KYBOS_ALLOW_HOST_TYPES
  template <class Body>
  KYBOS_INLINE void read_runs(i64 first, i64 last, const Body& body) const {
    do {
      const DrawRun next = run(first, last);
      body(BitReader<Core>(after(next.first)), first, first + next.length);
      first += next.length;
    } while (is_excerpt<G> && first < last);
  }

  /// Draw i, from a reader that stands at it.
  KYBOS_ALLOW_HOST_TYPES
  template <class Reader>
  KYBOS_INLINE T read(Reader& reader, i64 i) const {
    return read_as(distribution, bits(), reader, i);
  }

  /// Another sampler's value from that many fixed bits, and draw i's private stream.
  KYBOS_ALLOW_HOST_TYPES
  template <class Sampler, class Reader>
  KYBOS_INLINE typename Sampler::result_type read_as(const Sampler& sampler, int count, Reader& reader,
                                                     i64 i) const {
    return draw_one(sampler, count, reader, [&](int /*used*/) { return at(i); });
  }

  /// Writes draws `first` to `last - 1` to the same indices of `out`, from a reader that stands at the first.
  KYBOS_ALLOW_HOST_TYPES
  template <class Reader, class Out>
  KYBOS_INLINE void write(Reader reader, i64 first, i64 last, const Out& out) const {
    for (i64 i = first; i < last; ++i) out[i] = read(reader, i);
  }

  /// The loop for a device thread, and for short stretches.
  template <class Out>
  KYBOS_FUNCTION void write_from_registers(i64 first, i64 last, const Out& out) const {
    read_runs(first, last, [&](const BitReader<Core>& reader, i64 from, i64 to) KYBOS_INLINE_LAMBDA {
      write(reader, from, to, out);
    });
  }
};

}  // namespace kybos::detail
