#pragma once

#include <kybos/core/errors.hpp>
#include <kybos/generator/detail/stream_id.hpp>
#include <kybos/generator/position.hpp>

namespace kybos {

namespace detail {
struct Access;
}

/// An immutable, trivially copyable place in a stream of random bits: a key, a stream number and a position.
/// Use it through the names below, such as Philox4x32.
template <class CoreType>
class [[nodiscard]] Generator {
 public:
  using Core = CoreType;
  using Key = typename Core::Key;

  /// Unseeded and exhausted: any draw or child from it is an error. So is one made of zero bytes.
  Generator() = default;

  /// The seed becomes the key's words, low word first.
  template <detail::Integer Seed>
  KYBOS_INLINE explicit Generator(Seed seed, const Position& position = {})
      : Generator(key_from(seed), position) {}

  KYBOS_INLINE explicit Generator(const Key& key, const Position& position = {}, StreamNumber number = {})
      : id_{key, number.value()} {
    detail::Wide<3> bits;
    bits.limbs = position.words();
    if (capacity() < position)
      detail::fail(Core::name, "position", false, bits, "the stream is not that long");
    detail::require(Core::has_streams || number.value() == 0, Core::name, "stream number", number.value(),
                    "a 2x32 counter has no room for one");
    room_ = Core::full_room() - Count(bits);
  }

  template <detail::Integer Seed, detail::Integer Id>
  Generator(Seed, Id) = delete;  // for a rank's or a team's stream, write subrng(rng, id)

  template <class D>
  KYBOS_FUNCTION auto operator()(const D& /*distribution*/) const {
    static_assert(!std::is_same_v<D, D>,
                  "kybos: a generator cannot advance. Make `StatefulRNG g(rng)`, or call rand_next(rng, "
                  "distribution).");
  }

  KYBOS_INLINE Key key() const { return id_.key; }
  KYBOS_INLINE StreamNumber stream_number() const { return StreamNumber(id_.number); }

  KYBOS_INLINE Position position() const {
    return is_seeded() ? Position(detail::Wide<3>(Core::full_room() - room_).limbs) : capacity();
  }

  KYBOS_INLINE bool is_seeded() const { return !(room_ == Count()); }

  /// The length of a stream.
  KYBOS_INLINE static Position capacity() {
    return Position(detail::Wide<3>::power_of_two(Core::capacity_log2).limbs);
  }

  /// The name of the type, such as "Philox4x32".
  KYBOS_INLINE static constexpr const char* name() { return Core::name; }

  KYBOS_FUNCTION bool operator==(const Generator& other) const {
    return id_.key == other.id_.key && id_.number == other.id_.number && room_ == other.room_;
  }

 private:
  friend struct detail::Access;
  using Count = typename Core::Count;

  template <detail::Integer Seed>
  KYBOS_INLINE static Key key_from(Seed seed) {
    const auto value = detail::count_parameter(Core::name, "seed", seed);
    if constexpr (Core::key_bits < detail::width<Seed>) {
      detail::require(value >> Core::key_bits == 0, Core::name, "seed", seed,
                      Core::key_bits == 32 ? "it must fit the 32-bit key" : "it must fit the 64-bit key");
    }
    return detail::split_limbs<typename Core::Word, Core::key_words>(detail::Wide<2>(value).limbs);
  }

  detail::StreamId<Core> id_;
  Count room_;
};

#define KYBOS_ALIAS(name, ...) using name = Generator<detail::name##Core>;
KYBOS_FOR_EACH_GENERATOR(KYBOS_ALIAS)
#undef KYBOS_ALIAS

/// What the `_next` verbs return: the result, and the generator to go on with.
template <class T, class G>
struct [[nodiscard]] Next {
  T value;
  G rng;
};

namespace detail {

template <class T>
inline constexpr bool is_generator = false;

template <class Core>
inline constexpr bool is_generator<Generator<Core>> = true;

/// The library's own way into a generator.
struct Access {
  /// A StatefulRNG's draw, whose errors name another call.
  KYBOS_ALLOW_HOST_TYPES
  template <class Stateful, class D>
  KYBOS_INLINE static typename D::result_type draw(Stateful& rng, const char* call, const D& distribution) {
    return rng.next(call, distribution);
  }

  /// Position 0 of a stream.
  template <class Core>
  KYBOS_INLINE static Generator<Core> start(const StreamId<Core>& id) {
    return with_room(id, Core::full_room());
  }

  template <class Core>
  KYBOS_INLINE static Generator<Core> with_room(const StreamId<Core>& id, const typename Core::Count& room) {
    Generator<Core> rng;
    rng.id_ = id;
    rng.room_ = room;
    return rng;
  }

  template <class Core>
  KYBOS_INLINE static const typename Core::Count& room(const Generator<Core>& rng) {
    return rng.room_;
  }

  template <class Core>
  KYBOS_INLINE static const StreamId<Core>& id(const Generator<Core>& rng) {
    return rng.id_;
  }

  template <class Core>
  KYBOS_INLINE static typename Core::Index block_index(const Generator<Core>& rng) {
    return Core::block_index(rng.room_);
  }

  template <class Core>
  KYBOS_INLINE static int block_offset(const Generator<Core>& rng) {
    return Core::block_offset(rng.room_);
  }

  template <class Core, int N>
  KYBOS_INLINE static bool has_room(const Generator<Core>& rng, const Wide<N>& bits) {
    using Common = Wide<larger(N, Core::capacity_log2 / 64 + 1)>;
    return Common(bits) < Common(rng.room_);
  }

  /// Unchecked.
  template <class Core, int N>
  KYBOS_INLINE static Generator<Core> forward(Generator<Core> rng, const Wide<N>& bits) {
    rng.room_ = rng.room_ - typename Core::Count(bits);
    return rng;
  }

  /// Unchecked.
  template <class Core>
  KYBOS_INLINE static Generator<Core> back(Generator<Core> rng, i64 bits) {
    rng.room_ = rng.room_ + typename Core::Count(bits);
    return rng;
  }
};

KYBOS_INLINE Wide<1> bit_count(int bits) { return Wide<1>(bits); }

/// The length of `count` draws of `bits` each.
template <OneOf<u64, u128> T>
KYBOS_INLINE auto bit_count(T count, int bits) {
  return multiply_add(Wide<sizeof(T) / 8>(count), bit_count(bits));
}

/// The generator that many bits on, which must not pass the end of the stream.
template <class G, int N>
KYBOS_INLINE G advanced(const char* call, const G& rng, const Wide<N>& bits) {
  if (!Access::has_room(rng, bits)) fail_exhausted(call, rng.is_seeded());
  return Access::forward(rng, bits);
}

}  // namespace detail
}  // namespace kybos
