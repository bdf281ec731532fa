// Checkpoint format 1 is one of these lines:
//
//   kybos-rng v1 Philox4x32 key=000000000000002a stream=0 position=128 crc=<8 hex digits>
//   kybos-rng v1 Philox4x32 unseeded crc=<8 hex digits>
//
// The key is one hexadecimal number, whose low digits are its first word. The checksum is the CRC-32 of all
// before " crc=", as written here. Reading ignores letter case and the amount of white space.
#include <kybos/core/detail/throw.hpp>
#include <kybos/generator/detail/checkpoint_text.hpp>

#include <algorithm>
#include <stdexcept>

#include "text.hpp"

namespace kybos::detail {
namespace {

constexpr std::string_view signature = "kybos-rng";
constexpr std::string_view version = "v1";
constexpr std::string_view digits = "0123456789abcdef";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t longest_text = 1 << 16;

/// As in zlib and Ethernet.
u32 crc32(std::string_view text) {
  u32 crc = ~0U;
  for (const char byte : text) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xEDB88320 : 0);
  }
  return ~crc;
}

std::string hexadecimal(const Words<u64, 4>& limbs, int bits) {
  std::string text;
  for (int bit = bits - 4; bit >= 0; bit -= 4) text += digits[limbs[bit / 64] >> (bit % 64) & 15];
  return text;
}

std::string without_checksum(std::string_view type, int key_bits, const Checkpoint& state) {
  std::string text = std::string(signature).append(" ").append(version).append(" ").append(type);
  if (!state.seeded) return text.append(" unseeded");
  text.append(" key=").append(hexadecimal(state.key, key_bits));
  text.append(" stream=").append(std::to_string(state.stream));
  return text.append(" position=").append(decimal(state.position));
}

[[noreturn]] void refuse(const std::string& cause) { throw_bad_call("from_string", cause.c_str()); }

/// Cuts a text into words and equals signs.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  /// Empty at the end.
  std::string_view next() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\v\f"), rest_.size()));
    const std::string_view token =
        rest_.substr(0, rest_.starts_with('=') ? 1 : rest_.find_first_of(" \t\r\n\v\f="));
    rest_.remove_prefix(token.size());
    return token;
  }

  bool accept(std::string_view word) {
    Tokens ahead = *this;
    if (!same_letters(ahead.next(), word)) return false;
    *this = ahead;
    return true;
  }

  /// Reads "name = number", where the number has at most that many bits.
  Words<u64, 4> field(std::string_view name, unsigned base, int bits) {
    if (!accept(name) || !accept("="))
      refuse("expected " + quoted(std::string(name) + "=") + ", but " + found());
    const std::string_view text = next();
    Wide<5> value;
    const auto is_next_digit = [&](char letter) {
      const std::size_t digit = digits.find(lower_case(letter));
      value = Wide<5>(multiply_add(value, Wide<1>(base), Wide<5>(digit)));
      return digit < base && value < Wide<5>::power_of_two(bits);
    };
    if (text.empty() || !std::all_of(text.begin(), text.end(), is_next_digit)) {
      refuse(std::string(name) + " = " + quoted(text) + ", but it must be a " +
             (base == 16 ? "hexadecimal" : "decimal") + " number of at most " + std::to_string(bits) +
             " bits");
    }
    return Wide<4>(value).limbs;
  }

  /// Describes what comes next, for a message.
  std::string found() {
    const std::string_view token = next();
    return token.empty() ? "the text ends there" : "found " + quoted(token);
  }

 private:
  std::string_view rest_;
};

}  // namespace

std::string write_checkpoint(std::string_view type, int key_bits, const Checkpoint& state) {
  const std::string text = without_checksum(type, key_bits, state);
  return text + " crc=" + hexadecimal({crc32(text)}, 32);
}

Checkpoint read_checkpoint(std::string_view type, int key_bits, std::string_view text) {
  if (text.size() > longest_text)
    refuse("the text has " + std::to_string(text.size()) + " bytes, but a checkpoint is one short line");
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  Tokens tokens(text);
  if (!tokens.accept(signature))
    refuse("a checkpoint is ASCII text that starts with " + quoted(signature) + ", but " + tokens.found());
  if (!tokens.accept(version))
    refuse("this Kybos reads the checkpoint format " + quoted(version) + ", but " + tokens.found());
  if (!tokens.accept(type))
    refuse("expected a checkpoint of the type " + quoted(type) + ", but " + tokens.found());

  Checkpoint state;
  state.seeded = !tokens.accept("unseeded");
  if (state.seeded) {
    state.key = tokens.field("key", 16, key_bits);
    state.stream = tokens.field("stream", 10, 63)[0];
    const Words<u64, 4> position = tokens.field("position", 10, 192);
    state.position.limbs = {position[0], position[1], position[2]};
  }
  if (tokens.field("crc", 16, 32)[0] != crc32(without_checksum(type, key_bits, state))) {
    refuse("the checkpoint is damaged: its checksum does not match");
  }
  if (!tokens.accept("")) refuse("expected nothing after the checksum, but " + tokens.found());
  return state;
}

}  // namespace kybos::detail
