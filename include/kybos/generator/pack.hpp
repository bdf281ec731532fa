// Generators as plain 64-bit words, for particles that migrate or are saved. The layout is permanent:
//
//   the key, low bits first (1, 2 or 4 words), the stream number (1), the position, low bits first (2; 3 for
//   4x64)
//
// The top 16 bits of the last word name the type. An unseeded generator is all zeros.
#pragma once

#include <kybos/generator/detail/advance.hpp>

namespace kybos {
namespace detail {

template <class Core>
struct PackedLayout {
  static constexpr int key_limbs = (Core::key_bits + 63) / 64;
  static constexpr int position_limbs = Core::capacity_log2 < 128 ? 2 : 3;
  static constexpr int size = key_limbs + 1 + position_limbs;
  static constexpr u64 tag =
      Core::family << 12 | Core::counter_words << 9 | Core::word_bits / 64 << 8 | Core::rounds;
};

}  // namespace detail

/// The words of a packed G: four for Philox4x32.
template <class G>
using Packed = Words<std::uint64_t, detail::PackedLayout<typename G::Core>::size>;

template <detail::AnyRng R>
[[nodiscard]] KYBOS_FUNCTION auto pack(const R& rng) {
  const auto state = detail::current(rng);
  using G = std::remove_const_t<decltype(state)>;
  using Layout = detail::PackedLayout<typename G::Core>;
  Packed<G> words{};
  if (!state.is_seeded()) return words;
  const auto key = detail::join_words(state.key());
  const auto position = state.position().words();
  for (int i = 0; i < Layout::key_limbs; ++i) words[i] = key[i];
  words[Layout::key_limbs] = state.stream_number().value();
  for (int i = 0; i < Layout::position_limbs; ++i) words[Layout::key_limbs + 1 + i] = position[i];
  words[Layout::size - 1] |= Layout::tag << 48;
  return words;
}

/// Refuses words that pack did not make from a G.
template <class G>
  requires detail::is_generator<G>
KYBOS_FUNCTION G unpack(Packed<G> words) {
  using Core = typename G::Core;
  using Layout = detail::PackedLayout<Core>;
  if (words == Packed<G>{}) return G();
  const std::uint64_t tag = words[Layout::size - 1] >> 48;
  detail::require(tag == Layout::tag, "unpack", "the type tag", tag, "that is not this generator type's");
  detail::require(Core::key_bits > 32 || words[0] >> 32 == 0, "unpack", "the key", words[0],
                  "it must fit the 32-bit key");
  words[Layout::size - 1] &= detail::low_mask(48);
  Words<std::uint64_t, 3> position{};
  for (int i = 0; i < Layout::position_limbs; ++i) position[i] = words[Layout::key_limbs + 1 + i];
  return G(detail::split_limbs<typename Core::Word, Core::key_words>(words), Position(position),
           StreamNumber(words[Layout::key_limbs]));
}

template <class Stateful>
  requires detail::is_stateful<Stateful>
[[nodiscard]] KYBOS_FUNCTION Stateful unpack(Packed<typename Stateful::generator_type> words) {
  return Stateful(unpack<typename Stateful::generator_type>(words));
}

}  // namespace kybos
