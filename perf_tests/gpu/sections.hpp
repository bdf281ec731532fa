#pragma once

#include <cstdint>

namespace bench::gpu {

/// A size, divided by what --shrink asks for, but not below 16.
std::int64_t scaled(std::int64_t size);

void fills();
void shapes();
void generators();
void kernels();
void permutations();
void segments();
void samples();
void logits();
void latencies();

}  // namespace bench::gpu
