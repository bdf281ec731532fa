#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/generator/detail/cursor.hpp>
#include <kybos/generator/detail/fresh_key.hpp>
#include <kybos/generator/generator.hpp>

#include <new>
#include <utility>

namespace kybos {

template <class G>
class StatefulRNG;

/// 2^63 streams that share a key and cannot overlap. Capture it in a kernel, and give each particle, cell or
/// team its own id.
template <class G>
class [[nodiscard]] Streams {
 public:
  /// Unseeded: so is every stream from it.
  Streams() = default;

  KYBOS_INLINE explicit Streams(const typename G::Key& key) : first_(key) {
    static_assert(detail::FreshKey<typename G::Core>::bits() > 0);
  }

  /// The start of the stream with this number, from 0 to 2^63 - 1.
  template <detail::Integer Id>
  KYBOS_INLINE G generator(Id id) const {
    const std::uint64_t number = StreamNumber::checked("Streams", id);
    if (!first_.is_seeded()) detail::fail_exhausted("Streams", false);
    return detail::Access::start(detail::StreamId<typename G::Core>{first_.key(), number});
  }

  /// The same, ready to draw from.
  template <detail::Integer Id>
  [[nodiscard]] KYBOS_INLINE StatefulRNG<G> operator()(Id id) const {
    return StatefulRNG<G>(generator(id));
  }

  template <class Other>
    requires(!detail::Integer<Other>)
  KYBOS_FUNCTION auto operator()(const Other& /*other*/) const {
    static_assert(detail::Integer<Other>,
                  "kybos::Streams: pass an integer id, as in `auto r = streams(id)`, and then draw from r");
  }

  KYBOS_INLINE typename G::Key key() const { return first_.key(); }
  KYBOS_INLINE bool operator==(const Streams& other) const { return first_ == other.first_; }

 private:
  G first_;
};

/// A generator that advances in place. It cannot be copied, so its numbers cannot be replayed by accident. It
/// belongs to the thread that made it: to store or send its state, take generator().
///
/// It is also a standard UniformRandomBitGenerator.
template <class G>
class StatefulRNG {
  static_assert(detail::is_generator<G>,
                "kybos::StatefulRNG: it wraps a generator, as in `StatefulRNG g(Philox4x32(42))`");
  using Core = typename G::Core;

 public:
  using generator_type = G;
  using result_type = std::uint64_t;

  KYBOS_INLINE StatefulRNG() : StatefulRNG(G()) {}
  KYBOS_INLINE explicit StatefulRNG(const G& rng) { reset(rng); }

  StatefulRNG(const StatefulRNG&) = delete;  // pass it by reference; in a kernel, capture g.streams()
  StatefulRNG& operator=(const StatefulRNG&) = delete;
  ~StatefulRNG() = default;

  /// Leaves `other` unseeded.
  KYBOS_FUNCTION StatefulRNG(StatefulRNG&& other) noexcept : StatefulRNG(other.release()) {}

  KYBOS_FUNCTION StatefulRNG& operator=(StatefulRNG&& other) noexcept {
    reset(other.release());
    return *this;
  }

  /// Where it is now. Drawing from the result repeats what this object will draw next.
  KYBOS_INLINE G generator() const {
    KOKKOS_IF_ON_HOST((return cursor_.host.generator();))
    KOKKOS_IF_ON_DEVICE((return cursor_.device.generator();))
  }

  /// Goes on from another generator.
  KYBOS_INLINE void reset(const G& rng) {
    KOKKOS_IF_ON_HOST((new (&cursor_.host) detail::WindowCursor<Core>(rng);))
    KOKKOS_IF_ON_DEVICE((new (&cursor_.device) detail::RegisterCursor<Core>(rng);))
  }

  /// One draw.
  KYBOS_ALLOW_HOST_TYPES
  template <Distribution D>
  KYBOS_INLINE typename D::result_type operator()(const D& distribution) {
    return next("StatefulRNG", distribution);
  }

  /// This only explains calls that the one above does not take.
  template <class D>
  KYBOS_FUNCTION auto operator()(const D& distribution) const {
    static_assert(Distribution<D>,
                  "kybos::StatefulRNG: pass a Kybos distribution, as in g(Normal<double>()); a "
                  "standard one is called as d(g), and a View is filled by rand_fill");
    static_assert(!Distribution<D>,
                  "kybos::StatefulRNG: a const or captured one cannot advance. Capture `streams = "
                  "g.streams()`, and in the kernel write `auto r = streams(id)`.");
    if constexpr (Distribution<D>) return StatefulRNG()(distribution);
  }

  /// N draws, in order. The arguments of a function call are evaluated in no fixed order.
  template <std::size_t N, Distribution D>
  [[nodiscard]] KYBOS_INLINE Kokkos::Array<typename D::result_type, N> draw(const D& distribution) {
    const int bits = detail::draw_bits("draw", distribution);
    static_cast<void>(detail::advanced("draw", generator(), detail::bit_count(detail::u64{N}, bits)));
    Kokkos::Array<typename D::result_type, N> values;
    for (std::size_t i = 0; i < N; ++i) values[i] = next("draw", distribution);
    return values;
  }

  /// A new family of streams, different at each call.
  KYBOS_FUNCTION Streams<G> streams() { return Streams<G>(next("streams", detail::FreshKey<Core>{})); }

  /// A new stream, different at each call: for a secondary particle.
  KYBOS_FUNCTION G spawn() { return next("spawn", detail::FreshStream<Core>{}); }

  /// The next 64 bits.
  KYBOS_INLINE result_type operator()() { return next("StatefulRNG", Limb{}); }
  KYBOS_INLINE static constexpr result_type min() { return 0; }
  KYBOS_INLINE static constexpr result_type max() { return ~result_type{0}; }

 private:
  friend struct detail::Access;

  struct Limb {
    using result_type = std::uint64_t;
    KYBOS_INLINE static constexpr int bits() { return 64; }

    template <class Source>
    KYBOS_INLINE result_type sample(Source& source) const {
      return source.take(64);
    }
  };

  KYBOS_ALLOW_HOST_TYPES
  template <class D>
  KYBOS_INLINE typename D::result_type next(const char* call, const D& distribution) {
    KOKKOS_IF_ON_HOST((return cursor_.host.draw(call, distribution);))
    KOKKOS_IF_ON_DEVICE((return cursor_.device.draw(call, distribution);))
  }

  KYBOS_FUNCTION G release() {
    const G rng = generator();
    reset(G());
    return rng;
  }

  union Cursor {
    KYBOS_INLINE Cursor() {}  // NOLINT(*-equals-default): that would be deleted
    detail::WindowCursor<Core> host;
    detail::RegisterCursor<Core> device;
  } cursor_;
};

}  // namespace kybos
