#pragma once

#include <kybos/core/detail/wide.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kybos::detail {

/// A pool of any type.
struct PoolCheckpoint {
  Words<u64, 4> key{};
  u64 first = 0;
  std::vector<u64> positions;
};

std::string write_pool(std::string_view type, int key_bits, const Words<u64, 4>& key, u64 first,
                       std::span<const u64> positions);
PoolCheckpoint read_pool(std::string_view type, int key_bits, std::string_view text);

}  // namespace kybos::detail
