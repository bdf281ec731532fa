#include "checkpoint_words.hpp"

#include <kybos/core/detail/throw.hpp>

#include <algorithm>
#include <array>

#include "text.hpp"

namespace kybos::detail {
namespace {

constexpr std::string_view version = "v1";
constexpr std::string_view digits = "0123456789abcdef";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr std::array<u32, 256> crc_of_byte = [] {
  std::array<u32, 256> table{};
  for (u32 byte = 0; byte < table.size(); ++byte) {
    u32 crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xEDB88320 : 0);
    table[byte] = crc;
  }
  return table;
}();

/// As in zlib and Ethernet.
u32 crc32(std::string_view text) {
  u32 crc = ~0U;
  for (const char byte : text) crc = crc >> 8 ^ crc_of_byte[(crc ^ static_cast<unsigned char>(byte)) & 0xFF];
  return ~crc;
}

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

}  // namespace

std::string heading(std::string_view signature, std::string_view type) {
  return std::string(signature).append(" ").append(version).append(" ").append(type);
}

std::string hexadecimal(const Words<u64, 4>& limbs, int bits) {
  std::string text;
  for (int bit = bits - 4; bit >= 0; bit -= 4) text += digits[limbs[bit / 64] >> (bit % 64) & 15];
  return text;
}

std::string with_checksum(std::string text) {
  text.append(" crc=" + hexadecimal({crc32(text)}, 32));
  return text;
}

void refuse(const std::string& cause) { throw_bad_call("from_string", cause.c_str()); }

Tokens::Tokens(std::string_view text) : rest_(text) {
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
}

std::string_view Tokens::next() {
  while (!rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
  std::size_t length = 0;
  while (length < rest_.size() && rest_[length] != '=' && !is_space(rest_[length])) ++length;
  const std::string_view token = rest_.substr(0, std::max<std::size_t>(length, 1));
  rest_.remove_prefix(token.size());
  return token;
}

bool Tokens::accept(std::string_view word) {
  Tokens ahead = *this;
  if (!same_letters(ahead.next(), word)) return false;
  *this = ahead;
  return true;
}

void Tokens::expect_heading(std::string_view signature, std::string_view type) {
  if (!accept(signature))
    refuse("a checkpoint is ASCII text that starts with " + quoted(signature) + ", but " + found());
  if (!accept(version))
    refuse("this Kybos reads the checkpoint format " + quoted(version) + ", but " + found());
  if (!accept(type)) refuse("expected a checkpoint of the type " + quoted(type) + ", but " + found());
}

void Tokens::expect_name(std::string_view name) {
  if (!accept(name) || !accept("="))
    refuse("expected " + quoted(std::string(name) + "=") + ", but " + found());
}

Words<u64, 4> Tokens::field(std::string_view name, unsigned base, int bits) {
  expect_name(name);
  const std::string_view text = next();
  Wide<5> value;
  const auto is_next_digit = [&](char letter) {
    const std::size_t digit = digits.find(lower_case(letter));
    value = Wide<5>(multiply_add(value, Wide<1>(base), Wide<5>(digit)));
    return digit < base && value < Wide<5>::power_of_two(bits);
  };
  if (text.empty() || !std::all_of(text.begin(), text.end(), is_next_digit)) {
    refuse(std::string(name) + " = " + quoted(text) + ", but it must be a " +
           (base == 16 ? "hexadecimal" : "decimal") + " number of at most " + std::to_string(bits) + " bits");
  }
  return Wide<4>(value).limbs;
}

void Tokens::expect_checksum(std::string_view clean) {
  if (field("crc", 16, 32)[0] != crc32(clean))
    refuse("the checkpoint is damaged: its checksum does not match");
  if (!accept("")) refuse("expected nothing after the checksum, but " + found());
}

std::string Tokens::found() {
  const std::string_view token = next();
  return token.empty() ? "the text ends there" : "found " + quoted(token);
}

}  // namespace kybos::detail
