# Used by scripts/setup: writes the names of the dependencies that CMake finds to found.txt.
cmake_minimum_required(VERSION 3.22)
project(KybosProbe LANGUAGES CXX)
include(../KybosVersions.cmake)

find_package(Kokkos ${KYBOS_MIN_KOKKOS} QUIET)
find_package(KokkosKernels QUIET)
find_package(hwy ${KYBOS_MIN_HIGHWAY} CONFIG QUIET)
find_package(Boost ${KYBOS_MIN_BOOST} CONFIG QUIET)
find_package(GTest QUIET)
find_package(MPI QUIET COMPONENTS CXX)
find_path(Random123_FOUND Random123/philox.h)

file(WRITE "${CMAKE_BINARY_DIR}/found.txt" "")
foreach(name Kokkos KokkosKernels hwy Boost GTest MPI Random123)
  if(${name}_FOUND)
    file(APPEND "${CMAKE_BINARY_DIR}/found.txt" "${name}\n")
  endif()
endforeach()
