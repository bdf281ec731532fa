#pragma once

#include <thrust/system/cuda/execution_policy.h>

#include <algorithm>

#include "device.hpp"

namespace bench::gpu {

/// An allocator for Thrust's temporaries, which keeps them for the next call. The stream orders their uses.
class CachingAllocator {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    auto block =
        std::ranges::find_if(blocks_, [&](const Block& b) { return !b.is_lent && b.bytes == bytes; });
    if (block == blocks_.end()) block = blocks_.insert(block, {device_array<char>(bytes), bytes, false});
    block->is_lent = true;
    return block->data.get();
  }

  void deallocate(char* data, std::size_t /*bytes*/) {
    for (Block& block : blocks_) block.is_lent &= block.data.get() != data;
  }

 private:
  struct Block {
    std::shared_ptr<char> data;
    std::ptrdiff_t bytes;
    bool is_lent;
  };

  std::vector<Block> blocks_;
};

/// call(policy), with a policy that allocates only the first time, and waits only where Thrust must.
template <class Call>
Work with_thrust(const Call& call) {
  return [call, cache = std::make_shared<CachingAllocator>(), on = stream()] {
    call(thrust::cuda::par_nosync(*cache).on(on));
  };
}

}  // namespace bench::gpu
