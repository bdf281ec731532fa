#pragma once

#include <kybos/generator/detail/advance.hpp>
#include <kybos/generator/detail/checkpoint_text.hpp>

#include <string>
#include <string_view>

namespace kybos {

/// One line that holds the whole state, with a format version, the type's name and a checksum.
template <class Core>
[[nodiscard]] std::string to_string(const Generator<Core>& rng) {
  detail::Checkpoint state{rng.is_seeded(),
                           detail::split_limbs<std::uint64_t, 4>(detail::join_words(rng.key())),
                           rng.stream_number().value(),
                           {}};
  state.position.limbs = rng.position().words();
  return detail::write_checkpoint(Core::name, Core::key_bits, state);
}

template <class G>
[[nodiscard]] std::string to_string(const StatefulRNG<G>& rng) {
  return to_string(rng.generator());
}

/// Reads what to_string wrote, into a generator or a StatefulRNG. Letter case and white space are free. A
/// text of another type, or a damaged one, throws std::invalid_argument.
template <detail::AnyRng R>
[[nodiscard]] R from_string(std::string_view text) {
  if constexpr (detail::is_stateful<R>) {
    return R(from_string<typename R::generator_type>(text));
  } else {
    using Core = typename R::Core;
    const detail::Checkpoint state = detail::read_checkpoint(Core::name, Core::key_bits, text);
    if (!state.seeded) return R();
    return R(detail::split_limbs<typename Core::Word, Core::key_words>(state.key),
             Position(state.position.limbs), StreamNumber(state.stream));
  }
}

}  // namespace kybos
