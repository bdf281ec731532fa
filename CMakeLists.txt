cmake_minimum_required(VERSION 3.22)
project(Kybos VERSION 0.1.0 DESCRIPTION "Reproducible random numbers and sampling for Kokkos" LANGUAGES CXX)

option(Kybos_ENABLE_SIMD "Build the vector kernels, if Highway is found" ON)
option(Kybos_ENABLE_TESTS "Build the tests" OFF)
option(Kybos_ENABLE_EXAMPLES "Build the examples" OFF)
option(Kybos_ENABLE_BENCHMARKS "Build the benchmarks" OFF)
option(Kybos_ENABLE_WERROR "Build the library with strict warnings, as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/KybosVersions.cmake)

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos ${KYBOS_MIN_KOKKOS} REQUIRED)
endif()
if(Kybos_ENABLE_SIMD AND NOT TARGET hwy::hwy)
  find_package(hwy ${KYBOS_MIN_HIGHWAY} CONFIG QUIET)
  if(NOT hwy_FOUND)
    message(WARNING "Kybos: Highway ${KYBOS_MIN_HIGHWAY} or later was not found, so host fills will be several "
                    "times slower. Install it, or set Kybos_ENABLE_SIMD=OFF.")
    set(Kybos_ENABLE_SIMD OFF)
  endif()
endif()

add_subdirectory(src)

add_library(kybos INTERFACE)
add_library(Kybos::kybos ALIAS kybos)
target_link_libraries(kybos INTERFACE kybos_compiled Kokkos::kokkos)

include(cmake/KybosInstall.cmake)

if(Kybos_ENABLE_TESTS)
  enable_testing()
  add_subdirectory(unit_tests)
endif()
if(Kybos_ENABLE_EXAMPLES)
  add_subdirectory(examples)
endif()
if(Kybos_ENABLE_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
