// Checkpoint format 1 is one of these lines:
//
//   kybos-rng v1 Philox4x32 key=000000000000002a stream=0 position=128 crc=<8 hex digits>
//   kybos-rng v1 Philox4x32 unseeded crc=<8 hex digits>
//
// The key is one hexadecimal number, whose low digits are its first word. The checksum is the CRC-32 of all
// before " crc=", as written here. Reading ignores letter case and the amount of white space.
#include <kybos/core/detail/throw.hpp>
#include <kybos/generator/detail/checkpoint_text.hpp>

#include "checkpoint_words.hpp"

namespace kybos::detail {
namespace {

constexpr std::string_view signature = "kybos-rng";
constexpr std::size_t longest_text = 1 << 16;

std::string without_checksum(std::string_view type, int key_bits, const Checkpoint& state) {
  std::string text = heading(signature, type);
  if (!state.seeded) return text.append(" unseeded");
  text.append(" key=").append(hexadecimal(state.key, key_bits));
  text.append(" stream=").append(std::to_string(state.stream));
  return text.append(" position=").append(decimal(state.position));
}

}  // namespace

std::string write_checkpoint(std::string_view type, int key_bits, const Checkpoint& state) {
  return with_checksum(without_checksum(type, key_bits, state));
}

Checkpoint read_checkpoint(std::string_view type, int key_bits, std::string_view text) {
  if (text.size() > longest_text)
    refuse("the text has " + std::to_string(text.size()) + " bytes, but a checkpoint is one short line");
  Tokens tokens(text);
  tokens.expect_heading(signature, type);

  Checkpoint state;
  state.seeded = !tokens.accept("unseeded");
  if (state.seeded) {
    state.key = tokens.field("key", 16, key_bits);
    state.stream = tokens.field("stream", 10, 63)[0];
    const Words<u64, 4> position = tokens.field("position", 10, 192);
    state.position.limbs = {position[0], position[1], position[2]};
  }
  tokens.expect_checksum(without_checksum(type, key_bits, state));
  return state;
}

}  // namespace kybos::detail
