// Format 1 of a pool's checkpoint:
//
//   kybos-pool v1 Philox4x32 key=000000000000002a first=100 states=3 positions=
//   53 0 106 crc=<8 hex digits>
//
// A line holds up to 16 positions. The rest is as in a generator's checkpoint.
#include <kybos/core/detail/throw.hpp>
#include <kybos/interop/detail/pool_text.hpp>

#include <charconv>

#include "checkpoint_words.hpp"
#include "text.hpp"

namespace kybos::detail {
namespace {

constexpr std::string_view signature = "kybos-pool";

std::string without_checksum(std::string_view type, int key_bits, const Words<u64, 4>& key, u64 first,
                             std::span<const u64> positions) {
  std::string text = heading(signature, type).append(" key=").append(hexadecimal(key, key_bits));
  text.append(" first=").append(std::to_string(first));
  text.append(" states=").append(std::to_string(positions.size())).append(" positions=");
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (positions[i] >> 63 != 0)
      throw_bad_call("to_string", ("the pool's state " + std::to_string(i) + " is in use").c_str());
    text.append(1, i % 16 == 0 ? '\n' : ' ').append(std::to_string(positions[i]));
  }
  return text;
}

}  // namespace

std::string write_pool(std::string_view type, int key_bits, const Words<u64, 4>& key, u64 first,
                       std::span<const u64> positions) {
  return with_checksum(without_checksum(type, key_bits, key, first, positions));
}

PoolCheckpoint read_pool(std::string_view type, int key_bits, std::string_view text) {
  Tokens tokens(text);
  tokens.expect_heading(signature, type);
  PoolCheckpoint pool;
  pool.key = tokens.field("key", 16, key_bits);
  pool.first = tokens.field("first", 10, 63)[0];
  const u64 states = tokens.field("states", 10, 63)[0];
  tokens.expect_name("positions");
  while (pool.positions.size() < states) {
    const std::string_view word = tokens.next();
    u64 position = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), position);
    if (word.empty() || same_letters(word, "crc"))
      refuse("the checkpoint ends after " + std::to_string(pool.positions.size()) + " of its " +
             std::to_string(states) + " positions");
    if (error != std::errc() || end != word.data() + word.size() || position >> 63 != 0)
      refuse(element_name("positions", std::ssize(pool.positions)) + " = " + quoted(word) +
             ", but it must be a decimal number of at most 63 bits");
    pool.positions.push_back(position);
  }
  tokens.expect_checksum(without_checksum(type, key_bits, pool.key, pool.first, pool.positions));
  return pool;
}

}  // namespace kybos::detail
