add_custom_target(kybos_benchmarks)

if(Kokkos_ENABLE_CUDA)
  add_subdirectory(gpu)
endif()

if(Kybos_ENABLE_MPI)
  add_executable(kybos_bench_mpi EXCLUDE_FROM_ALL mpi/main.cpp mpi/distributed.cpp mpi/traffic.cpp harness.cpp)
  target_compile_options(kybos_bench_mpi PRIVATE -march=native)
  target_include_directories(kybos_bench_mpi PRIVATE .)
  target_link_libraries(kybos_bench_mpi PRIVATE Kybos::mpi)
  add_dependencies(kybos_benchmarks kybos_bench_mpi)
endif()

find_path(RANDOM123_INCLUDE_DIR Random123/philox.h)
if(NOT RANDOM123_INCLUDE_DIR)
  message(STATUS "Kybos: Random123 was not found, so kybos_bench and kybos_bench_generic are left out.")
  return()
endif()

# Kybos picks its vector kernels at run time, so the peers get -march=native to be at their best too. The second
# program times in-kernel draws without that flag.
add_executable(kybos_bench EXCLUDE_FROM_ALL main.cpp harness.cpp fills.cpp shapes.cpp generators.cpp kernels.cpp mkl.cpp
                                            permutations.cpp samples.cpp vectors.cpp distributions.cpp logits.cpp
                                            adapters.cpp)
target_compile_options(kybos_bench PRIVATE -march=native)

add_executable(kybos_bench_generic EXCLUDE_FROM_ALL main.cpp harness.cpp kernels.cpp)
target_compile_definitions(kybos_bench_generic PRIVATE KYBOS_BENCH_KERNELS_ONLY)

foreach(program kybos_bench kybos_bench_generic)
  target_link_libraries(${program} PRIVATE Kybos::kybos)
  target_include_directories(${program} SYSTEM PRIVATE "${RANDOM123_INCLUDE_DIR}")
  add_dependencies(kybos_benchmarks ${program})
endforeach()

find_path(MKL_INCLUDE_DIR mkl_vsl.h HINTS "$ENV{KYBOS_MKL_ROOT}/include")
find_library(MKL_LIBRARY mkl_rt HINTS "$ENV{KYBOS_MKL_ROOT}/lib")
if(MKL_INCLUDE_DIR AND MKL_LIBRARY)
  target_compile_definitions(kybos_bench PRIVATE KYBOS_BENCH_MKL)
  target_include_directories(kybos_bench SYSTEM PRIVATE "${MKL_INCLUDE_DIR}")
  target_link_libraries(kybos_bench PRIVATE "${MKL_LIBRARY}")
endif()

if(Kybos_ENABLE_KERNELS)
  target_compile_definitions(kybos_bench PRIVATE KYBOS_BENCH_SPARSE)
  target_link_libraries(kybos_bench PRIVATE Kybos::kernels)
endif()

find_package(GSL QUIET)
if(GSL_FOUND)
  target_compile_definitions(kybos_bench PRIVATE KYBOS_BENCH_GSL)
  target_link_libraries(kybos_bench PRIVATE GSL::gsl)
endif()
