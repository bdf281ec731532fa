// What the peers share. Only nvcc compiles this folder.
#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "../peers.hpp"

namespace bench::gpu {

cudaStream_t stream();
int multiprocessors();

/// Throws unless the call succeeded.
void check(cudaError_t status);

std::shared_ptr<void> device_bytes(std::size_t bytes);

template <class T>
std::shared_ptr<T> device_array(int64_t n) {
  return std::static_pointer_cast<T>(device_bytes(sizeof(T) * n));
}

template <class T>
std::shared_ptr<T> device_copy(const std::vector<T>& values) {
  const auto copy = device_array<T>(std::ssize(values));
  check(cudaMemcpy(copy.get(), values.data(), sizeof(T) * values.size(), cudaMemcpyHostToDevice));
  check(cudaDeviceSynchronize());
  return copy;
}

/// call(temporary, bytes) is one of CUB's, which only sets the bytes if the temporary is null.
template <class Call>
Work with_temporary(const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  return [call, bytes, temporary = device_bytes(bytes)]() mutable { check(call(temporary.get(), bytes)); };
}

}  // namespace bench::gpu
