#include "device.hpp"

#include <curand.h>
#include <thrust/version.h>

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <stdexcept>

namespace bench::gpu {

cudaStream_t stream() { return Kokkos::Cuda().cuda_stream(); }

int multiprocessors() { return Kokkos::Cuda().cuda_device_prop().multiProcessorCount; }

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

std::shared_ptr<void> device_bytes(std::size_t bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, std::max<std::size_t>(bytes, 1)));
  return {data, cudaFree};
}

void print_card() {
  const cudaDeviceProp card = Kokkos::Cuda().cuda_device_prop();
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  std::printf("Card: %s, sm_%d%d, %d multiprocessors, %d MiB of L2, %zu GiB\n", card.name, card.major,
              card.minor, card.multiProcessorCount, card.l2CacheSize >> 20, card.totalGlobalMem >> 30);
  std::printf("CUDA %d.%d on a driver for %d.%d; cuRAND %d.%d.%d; Thrust and CUB %d.%d.%d; Kokkos %d.%d.%d\n",
              CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, driver / 1000, driver % 1000 / 10,
              CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH, THRUST_MAJOR_VERSION,
              THRUST_MINOR_VERSION, THRUST_SUBMINOR_VERSION, KOKKOS_VERSION_MAJOR, KOKKOS_VERSION_MINOR,
              KOKKOS_VERSION_PATCH);
}

void wait_for_device() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

Ways cuda_memset(void* data, int64_t bytes) {
  const auto with = [=, on = stream()](int byte) {
    return [=] { check(cudaMemsetAsync(data, byte, bytes, on)); };
  };
  return {with(0), with(0x5A)};
}

Ways cuda_memcpy(void* to, const void* from, int64_t bytes) {
  return {[=, on = stream()] { check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, on)); }};
}

}  // namespace bench::gpu
