#pragma once

#include <kybos/generator/detail/private_reader.hpp>
#include <kybos/generator/generator.hpp>

namespace kybos::detail {

/// Lets a distribution that may be made, but not drawn from, refuse before anything has changed.
template <class D>
KYBOS_INLINE void check_drawable(const D& distribution) {
  if constexpr (requires { distribution.check_drawable(); }) distribution.check_drawable();
}

/// What a distribution's `sample` reads: first the draw's fixed part of the stream, then its private stream.
/// However much or little is read, the generator moves on by exactly the fixed part.
///
/// `origin(used)` gives the generator at the start of the draw, once `used` bits of it are behind.
template <class Reader, class Origin, class Core>
class Source {
 public:
  KYBOS_INLINE Source(Reader& reader, int bits, const Origin& origin, PrivateReader<Core>& private_reader)
      : reader_(reader), origin_(origin), private_reader_(private_reader), end_(bits) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  KYBOS_INLINE ~Source() { finish(); }

  /// The next 1 to 64 bits. A read that does not fit in the rest of the fixed part is wholly private, and so
  /// are all after it.
  KYBOS_INLINE std::uint64_t take(int count) {
    require(count >= 1 && count <= 64, "take", "count", count, "it must be from 1 to 64");
    if (count <= end_ - used_) {
      used_ += count;
      return reader_.take(count);
    }
    finish();
    const u64 offset = private_used_;
    private_used_ += static_cast<u64>(count);
    KOKKOS_IF_ON_HOST(
        (if (offset == 0) start_private_reader(); return private_bits(private_reader_, offset, count);))
    KOKKOS_IF_ON_DEVICE((const auto rng = origin_(used_);
                         return private_bits(Access::id(rng), Access::room(rng), offset, count);))
  }

  /// One draw of another distribution, as a part of this one. It gets its own fixed bits if that many are
  /// left.
  template <class D>
  KYBOS_INLINE typename D::result_type operator()(const D& part) {
    check_drawable(part);
    const int end = end_;
    if (part.bits() <= end_ - used_) {
      end_ = used_ + part.bits();
    } else {
      finish();
    }
    typename D::result_type value = part.sample(*this);
    finish();
    end_ = end;
    return value;
  }

 private:
  KYBOS_INLINE void start_private_reader() {
    const auto rng = origin_(used_);
    private_reader_.start(Access::id(rng), Access::room(rng));
  }

  KYBOS_INLINE void finish() {
    if (used_ < end_) reader_.skip(end_ - used_);
    used_ = end_;
  }

  Reader& reader_;
  const Origin& origin_;
  PrivateReader<Core>& private_reader_;  // kept apart, so that the rest of this stays in registers
  int end_;
  int used_ = 0;
  u64 private_used_ = 0;
};

/// The most that one draw may consume.
inline constexpr int max_draw_bits = 1 << 30;

/// A distribution's bits(), checked: a draw of no bits would replay its private stream.
template <class D>
KYBOS_INLINE int draw_bits(const char* call, const D& distribution) {
  const auto bits = distribution.bits();
  require(bits >= 1 && bits <= max_draw_bits, call, "the distribution's bits()", bits,
          "it must be from 1 to 2^30");
  return static_cast<int>(bits);
}

/// One draw, whose fixed part is the reader's next `bits`.
template <class D, class Reader, class Origin>
KYBOS_INLINE typename D::result_type draw_one(const D& distribution, int bits, Reader& reader,
                                              const Origin& origin) {
  using Core = typename decltype(origin(0))::Core;
  PrivateReader<Core> private_reader;  // NOLINT(*-member-init)
  Source<Reader, Origin, Core> source(reader, bits, origin, private_reader);
  return distribution.sample(source);
}

}  // namespace kybos::detail
