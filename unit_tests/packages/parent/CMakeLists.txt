# A user's project that builds Kybos as a part of itself.
cmake_minimum_required(VERSION 3.22)
project(Parent LANGUAGES CXX)
enable_testing()

if(KYBOS_URL)
  include(FetchContent)
  FetchContent_Declare(Kybos GIT_REPOSITORY "${KYBOS_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Kybos)
else()
  find_package(Kokkos REQUIRED)
  add_subdirectory(kybos)
endif()
if(CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "Kybos set its parent's build type")
endif()

add_subdirectory(quick_start)
