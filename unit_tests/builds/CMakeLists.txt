# Tests of how Kybos builds: flags, headers, and mistakes that must not compile.

function(add_digest_object name level)
  add_library(${name} OBJECT digest.cpp)
  target_include_directories(${name} PRIVATE .. "${Kybos_SOURCE_DIR}/include")
  target_link_libraries(${name} PUBLIC Kokkos::kokkos)
  target_compile_features(${name} PRIVATE cxx_std_20)
  kybos_optimise_host(${name} ${level})
  target_compile_options(${name} PRIVATE ${ARGN})
endfunction()

function(add_digest_test name object library)
  add_executable(digest_${name})
  target_link_libraries(digest_${name} PRIVATE ${object} ${library})
  add_test(NAME digest.${name}
           COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:digest_${name}>
                   -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/digest.txt -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_output.cmake)
  set_tests_properties(digest.${name} PROPERTIES ENVIRONMENT "${test_environment}")
endfunction()

add_digest_object(plain_digest -O0)
# Templates show their warnings only where they are used, and the digest uses most of them.
kybos_warn_strictly(plain_digest)
add_digest_test(unoptimised plain_digest kybos_compiled)

# These differ only in the host's code.
if(NOT Kokkos_ENABLE_CUDA)
  kybos_add_compiled_library(kybos_without_highway no_vector.cpp no_boost.cpp)
  add_digest_test(without_highway plain_digest kybos_without_highway)
  add_digest_object(fused_digest -O3 -march=native -ffp-contract=fast)
  add_digest_test(native_fused fused_digest kybos_compiled)
  # Their sources are linted under other targets.
  set_target_properties(kybos_without_highway fused_digest PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  add_executable(without_boost without_boost.cpp)
  target_link_libraries(without_boost PRIVATE kybos_without_highway Kokkos::kokkos)
  target_compile_options(without_boost PRIVATE -O0)
  add_test(NAME without_boost COMMAND without_boost)
  set_tests_properties(without_boost PROPERTIES PASS_REGULAR_EXPRESSION
                       "pdf 0.276738, draw 1.kybos::Gamma: its cdf and quantile need Boost.Math")

  add_executable(no_heap no_heap.cpp)
  target_link_libraries(no_heap PRIVATE Kybos::kybos)
  add_test(NAME no_heap COMMAND no_heap)
  set_tests_properties(no_heap PROPERTIES ENVIRONMENT "${test_environment}")
endif()

# Many small files follow, which would each spend their time parsing Kokkos.
if(Kokkos_ENABLE_CUDA)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON) # nvcc has none
endif()
add_library(parsed_kokkos OBJECT misuse.cpp)
set(all_of_kybos Kybos::kybos $<TARGET_NAME_IF_EXISTS:Kybos::mpi> $<TARGET_NAME_IF_EXISTS:Kybos::kernels>)
target_link_libraries(parsed_kokkos PRIVATE ${all_of_kybos})
target_compile_options(parsed_kokkos PRIVATE -O0 -Wpedantic)
target_precompile_headers(parsed_kokkos PRIVATE <Kokkos_Core.hpp>)
set_target_properties(parsed_kokkos PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(add_small_files name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE ${all_of_kybos})
  target_compile_options(${name} PRIVATE -O0 -Wpedantic)
  target_precompile_headers(${name} REUSE_FROM parsed_kokkos)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

function(add_misuse_test name message)
  add_small_files(misuse_${name} EXCLUDE_FROM_ALL misuse.cpp)
  target_compile_options(misuse_${name} PRIVATE -D${name} ${ARGN})
  add_test(NAME misuse.${name} COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target misuse_${name})
  set_tests_properties(misuse.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error.*${message}" RESOURCE_LOCK build
                                                 LABELS no_gpu)
endfunction()

add_misuse_test(WRONG_ELEMENT "kybos::rand_fill: the destination's element type must be exactly")
add_misuse_test(CONST_DESTINATION "kybos::rand_fill: the destination's elements must not be const")
add_misuse_test(STREAMS_OF_2X32 "streams and spawn need a counter with room")
add_misuse_test(INTEGER_UNIFORM "for integers use Range")
add_misuse_test(CONTAINER_WITHOUT_SERIAL "pass kybos::serial first")
add_misuse_test(CONST_STATEFUL "a const StatefulRNG cannot advance")
add_misuse_test(DRAW_MISTAKES "captured one cannot advance.*pass a Kybos distribution.*pass an integer id.*a generator cannot")
add_misuse_test(REAL_ID "kybos::subrng: each id must be")
add_misuse_test(REAL_INDICES "kybos::randperm_fill: the destination's elements must be integers")
add_misuse_test(WRONG_SAMPLE_ELEMENT "kybos::randsample_fill: the destination's element type must be exactly")
add_misuse_test(CONST_ROWS "kybos::shuffle_rows_inplace: each array must be a View that is not const")
add_misuse_test(REAL_OFFSETS "kybos::segmented_shuffle_inplace: the offsets must be integers")
add_misuse_test(COUNT_AFTER_REPLACE "kybos::randsample_next: the arguments are")
add_misuse_test(TEMPORARY_WEIGHTS "deleted")
add_misuse_test(UNSIGNED_CDF "kybos::FromCdf: the function's parameter must be")
add_misuse_test(FEW_WEIGHTS "deleted")
add_misuse_test(INTEGER_GAMMA "write 2.0, not 2")
add_misuse_test(STATE_WITHOUT_INDEX "Write `pool.get_state.i.`" -DWITH_POOL)
add_misuse_test(POOL_WITHOUT_COUNT "Write `Pool.seed, n, first.`" -DWITH_POOL)
if(Kybos_ENABLE_MPI)
  add_misuse_test(STRINGS_BETWEEN_RANKS "elements that travel between ranks must be trivially copyable" -DWITH_MPI)
  add_misuse_test(OTHER_ROW_ELEMENTS "kybos::mpi::shuffle_rows_fill: each source needs a destination" -DWITH_MPI)
  add_misuse_test(CONST_BANK "kybos::mpi::resample_rows_inplace: to be replaced, each array must be" -DWITH_MPI)
endif()
if(NOT Kokkos_ENABLE_CUDA) # nvcc has other flags for these
  add_misuse_test(DROPPED_GENERATOR "nodiscard" -Werror)
  add_misuse_test(FAST_MATH "remove -ffast-math" -ffast-math)
  set_target_properties(misuse_FAST_MATH PROPERTIES DISABLE_PRECOMPILE_HEADERS ON) # which Clang would refuse first
endif()

add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DINCLUDE=${Kybos_SOURCE_DIR}/include/kybos
                             -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)
set_tests_properties(layers PROPERTIES LABELS no_gpu)

include(doc_samples.cmake)

# Each public header compiles with nothing but Kokkos before it.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${Kybos_SOURCE_DIR}/include" "${Kybos_SOURCE_DIR}/include/kybos/*/*.hpp")
add_small_files(headers_alone)
if(NOT Kybos_ENABLE_MPI)
  list(FILTER headers EXCLUDE REGEX "/mpi/")
endif()
if(NOT Kybos_ENABLE_KERNELS)
  list(FILTER headers EXCLUDE REGEX "/(transitions|sparse_sketch).hpp")
endif()
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT "alone/${header}.cpp" CONTENT "#include <${header}>\n")
  target_sources(headers_alone PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp")
endforeach()
kybos_warn_strictly(headers_alone)
if(Kokkos_ENABLE_CUDA) # without a precompiled header it takes a quarter of an hour
  set_target_properties(headers_alone PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(Kybos_ENABLE_KERNELS)
  add_library(strict_adapters OBJECT strict_adapters.cpp)
  target_link_libraries(strict_adapters PRIVATE Kybos::kernels)
  kybos_optimise_host(strict_adapters -O0)
  kybos_warn_strictly(strict_adapters)
endif()
