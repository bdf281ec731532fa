# A project of its own, to copy as the start of yours. It is built outside Kybos's tree, against an installed Kybos.
cmake_minimum_required(VERSION 3.22)
project(QuickStart LANGUAGES CXX)
option(WITH_MPI "Also build the program that runs on ranks" OFF)
set(CMAKE_CXX_EXTENSIONS OFF) # as Kokkos asks
enable_testing()

if(NOT TARGET Kybos::kybos)
  find_package(Kybos 0.1 REQUIRED)
endif()

add_executable(quick_start quick_start.cpp)
target_link_libraries(quick_start PRIVATE Kybos::kybos)
add_test(NAME quick_start COMMAND quick_start)

if(WITH_MPI)
  add_executable(quick_start_mpi quick_start_mpi.cpp)
  target_link_libraries(quick_start_mpi PRIVATE Kybos::mpi)
  add_test(NAME quick_start_mpi COMMAND quick_start_mpi)
endif()
