find_package(GTest REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

# Parsing Kokkos and GoogleTest takes longer than most test files do, so each folder is one translation unit, for
# the compiler, clang-tidy and nvcc alike.
function(add_test_program name)
  if(ARGN STREQUAL mpi)
    add_executable(${name} mpi/main.cpp)
    target_link_libraries(${name} PRIVATE Kybos::mpi)
  else()
    add_executable(${name} main.cpp)
  endif()
  foreach(folder IN LISTS ARGN)
    file(GLOB tests CONFIGURE_DEPENDS "${folder}/*_test.cpp")
    list(TRANSFORM tests REPLACE "(.+)" "#include \"\\1\"  // NOLINT(*-suspicious-include)")
    list(JOIN tests "\n" text)
    file(CONFIGURE OUTPUT "units/${folder}.cpp" CONTENT "${text}\n" @ONLY)
    target_sources(${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/units/${folder}.cpp")
  endforeach()
  target_include_directories(${name} PRIVATE .)
  target_include_directories(${name} SYSTEM PRIVATE "${RANDOM123_INCLUDE_DIR}")
  target_link_libraries(${name} PRIVATE Kybos::kybos GTest::gtest)
endfunction()

add_test_program(kybos_tests fill generator distribution core math)
target_compile_options(kybos_tests PRIVATE -O1)
add_test_program(kybos_sampling_tests sampling logits)
target_compile_options(kybos_sampling_tests PRIVATE -O1)
add_test_program(kybos_vector_tests vectors)
target_compile_options(kybos_vector_tests PRIVATE -Og)

# The same tests, with the algorithms that a device uses.
add_test_program(kybos_device_shaped_tests sampling logits)
target_compile_options(kybos_device_shaped_tests PRIVATE -DKYBOS_SHAPE_FOR_DEVICE -Og)
set_target_properties(kybos_device_shaped_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# The tests run more threads than there may be cores.
set(test_environment OMP_PROC_BIND=false OMP_WAIT_POLICY=passive KOKKOS_DISABLE_WARNINGS=1)

function(add_unit_test name program threads filter)
  add_test(NAME ${name} COMMAND ${program} --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment};OMP_NUM_THREADS=${threads}")
endfunction()

add_unit_test(unit.1_thread kybos_tests 1 "-Slow.*")
add_unit_test(unit.3_threads kybos_tests 3 "-Slow.*:Accuracy.*")
add_unit_test(unit.8_threads kybos_tests 8 "*Fill*:InKernel.*:Layouts.*")
add_unit_test(unit.slow kybos_tests 2 "Slow.*")
add_unit_test(vectors.1_thread kybos_vector_tests 1 "*")
add_unit_test(vectors.3_threads kybos_vector_tests 3 "*")

if(Kybos_ENABLE_BOOST)  # without which some laws have no cdf
  add_test_program(kybos_law_tests laws)
  target_compile_options(kybos_law_tests PRIVATE -O1)
  add_unit_test(laws kybos_law_tests 2 "*")
  set_tests_properties(laws PROPERTIES TIMEOUT 300)  # a sampler or a search may fail by never ending
endif()

set(threaded "-Slow.*:*Often*")
add_unit_test(sampling.1_thread kybos_sampling_tests 1 "-Slow.*")
add_unit_test(sampling.2_threads kybos_sampling_tests 2 "-*Often*")
foreach(threads RANGE 3 8)
  add_unit_test(sampling.${threads}_threads kybos_sampling_tests ${threads} ${threaded})
endforeach()
add_unit_test(sampling.device_shaped.1_thread kybos_device_shaped_tests 1 "-Slow.*:Lazy.*Often*")
add_unit_test(sampling.device_shaped.3_threads kybos_device_shaped_tests 3 ${threaded})

if(Kybos_ENABLE_MPI)
  add_test_program(kybos_mpi_tests mpi)
  target_compile_options(kybos_mpi_tests PRIVATE -Og)

  # The device's algorithms, with the data staged through a second buffer.
  add_test_program(kybos_mpi_device_shaped_tests mpi)
  target_compile_options(kybos_mpi_device_shaped_tests PRIVATE -DKYBOS_SHAPE_FOR_DEVICE -Og)
  set_target_properties(kybos_mpi_device_shaped_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  foreach(ranks 1 2 3 4 7)
    kybos_add_mpi_test(mpi.${ranks}_ranks ${ranks} kybos_mpi_tests)
  endforeach()
  kybos_add_mpi_test(mpi.2_ranks.3_threads 2 kybos_mpi_tests --kokkos-num-threads=3)
  kybos_add_mpi_test(mpi.device_shaped.3_ranks 3 kybos_mpi_device_shaped_tests)
  kybos_add_mpi_test(mpi.device_shaped.2_ranks.3_threads 2 kybos_mpi_device_shaped_tests --kokkos-num-threads=3)
endif()

add_subdirectory(builds)
