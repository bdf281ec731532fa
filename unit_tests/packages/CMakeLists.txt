# Builds and runs examples/quick_start outside the checkout, with Kybos taken in each of three ways.
find_package(Git QUIET)

# What this build found, for those.
set(settings "")
foreach(name CMAKE_CXX_COMPILER CMAKE_MAKE_PROGRAM Kokkos_DIR KokkosKernels_DIR hwy_DIR MPI_CXX_COMPILER)
  if(${name})
    string(APPEND settings "set(${name} [[${${name}}]] CACHE FILEPATH \"\")\n")
  endif()
endforeach()
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/settings.cmake" "${settings}")

set(ways add_subdirectory)
if(Git_FOUND)
  list(APPEND ways fetch_content)
endif()
if(PROJECT_IS_TOP_LEVEL)
  list(APPEND ways archive)
endif()
foreach(way IN LISTS ways)
  add_test(NAME package.${way}
           COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DSOURCE=${Kybos_SOURCE_DIR} -DBUILD=${Kybos_BINARY_DIR}
                   -DGENERATOR=${CMAKE_GENERATOR} -DSETTINGS=${CMAKE_CURRENT_BINARY_DIR}/settings.cmake
                   -DGIT=${GIT_EXECUTABLE} -DWITH_MPI=${Kybos_ENABLE_MPI} -DWITH_KERNELS=${Kybos_ENABLE_KERNELS}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/test.cmake)
  set_tests_properties(package.${way} PROPERTIES ENVIRONMENT "${KYBOS_MPI_TEST_ENVIRONMENT}" COST 100)
endforeach()
