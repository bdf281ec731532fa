find_package(GTest REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

add_executable(
  kybos_tests
  main.cpp
  core/overlap_test.cpp
  core/wide_test.cpp
  generator/checkpoint_test.cpp
  generator/children_test.cpp
  generator/cores_test.cpp
  generator/generator_test.cpp
  generator/golden_test.cpp
  generator/source_test.cpp
  generator/stateful_rng_test.cpp
  math/accuracy_test.cpp
  distribution/bits_test.cpp
  distribution/normal_exponential_test.cpp
  distribution/pick_test.cpp
  distribution/range_test.cpp
  distribution/uniform_test.cpp
  fill/conventions_test.cpp
  fill/distributions_test.cpp
  fill/generators_test.cpp
  fill/in_kernel_test.cpp
  fill/layouts_test.cpp)
target_include_directories(kybos_tests PRIVATE .)
target_include_directories(kybos_tests SYSTEM PRIVATE "${RANDOM123_INCLUDE_DIR}")
target_link_libraries(kybos_tests PRIVATE Kybos::kybos GTest::gtest)

# The tests run more threads than there may be cores.
set(test_environment OMP_PROC_BIND=false OMP_WAIT_POLICY=passive KOKKOS_DISABLE_WARNINGS=1)

function(add_unit_test name threads filter)
  add_test(NAME ${name} COMMAND kybos_tests --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment};OMP_NUM_THREADS=${threads}")
endfunction()

add_unit_test(unit.1_thread 1 "-Slow.*")
add_unit_test(unit.3_threads 3 "-Slow.*:Accuracy.*")
add_unit_test(unit.8_threads 8 "*Fill*:InKernel.*:Layouts.*")
add_unit_test(unit.slow 2 "Slow.*")

add_subdirectory(builds)
