// What the texts of checkpoints share: a heading, named numbers, and a checksum.
#pragma once

#include <kybos/core/detail/wide.hpp>

#include <string>
#include <string_view>

namespace kybos::detail {

/// The signature, the format's version and the type.
std::string heading(std::string_view signature, std::string_view type);

std::string hexadecimal(const Words<u64, 4>& limbs, int bits);

/// Appends " crc=" and the CRC-32 of the text.
std::string with_checksum(std::string text);

/// Throws for from_string.
[[noreturn]] void refuse(const std::string& cause);

/// Cuts a text into words and equals signs. It ignores letter case, and a byte order mark.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  bool accept(std::string_view word);
  void expect_heading(std::string_view signature, std::string_view type);
  void expect_name(std::string_view name);

  /// Reads "name = number", where the number has at most that many bits.
  Words<u64, 4> field(std::string_view name, unsigned base, int bits);

  /// The rest must be the checksum of this text, which is what was read as it would be written.
  void expect_checksum(std::string_view clean);

  /// Empty at the end.
  std::string_view next();

 private:
  /// Describes what comes next, for a message.
  std::string found();

  std::string_view rest_;
};

}  // namespace kybos::detail
