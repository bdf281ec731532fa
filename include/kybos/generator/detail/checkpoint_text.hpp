#pragma once

#include <kybos/core/detail/wide.hpp>

#include <string>
#include <string_view>

namespace kybos::detail {

/// A generator of any type.
struct Checkpoint {
  bool seeded = false;
  Words<u64, 4> key{};
  u64 stream = 0;
  Wide<3> position;
};

std::string write_checkpoint(std::string_view type, int key_bits, const Checkpoint& state);
Checkpoint read_checkpoint(std::string_view type, int key_bits, std::string_view text);

}  // namespace kybos::detail
