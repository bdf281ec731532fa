find_package(CUDAToolkit REQUIRED)

add_executable(
  kybos_bench_gpu EXCLUDE_FROM_ALL
  cuda/curand_fills.cpp cuda/curand_kernels.cpp cuda/device.cpp cuda/searches.cpp cuda/shuffles.cpp cuda/sorts.cpp
  main.cpp ../harness.cpp fills.cpp generators.cpp kernels.cpp latencies.cpp logits.cpp permutations.cpp samples.cpp
  segments.cpp shapes.cpp)
target_link_libraries(kybos_bench_gpu PRIVATE Kybos::kybos CUDA::curand)
add_dependencies(kybos_benchmarks kybos_bench_gpu)
