# The compiled code does not link Kokkos, so the host compiler builds it even in a CUDA build.
kybos_drop_optimisation_level()

set(KYBOS_STRICT_WARNINGS
    -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wdouble-promotion -Wold-style-cast
    -Wcast-qual -Wundef -Werror)
set(KYBOS_STRICT_WARNINGS ${KYBOS_STRICT_WARNINGS} PARENT_SCOPE)

function(kybos_add_library name)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  list(TRANSFORM ARGN PREPEND "${here}/" OUTPUT_VARIABLE sources)
  add_library(${name} ${sources})
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(
    ${name}
    PUBLIC "$<BUILD_INTERFACE:${Kybos_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
    PRIVATE "${here}")
  target_compile_definitions(${name} PRIVATE KYBOS_COMPILING_KERNELS)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION}
                                           SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  # A shared library finds its siblings wherever they are moved, and Highway and MPI where they were.
  set_property(TARGET ${name} APPEND PROPERTY INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
  set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  # The kernels are worth optimising in any build type: without inlining they are slower than scalar code.
  target_compile_options(${name} PRIVATE -O2 -ffp-contract=off -fno-math-errno -Wno-psabi
                                         $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
  # Loading two fields as one vector stalls if they were just stored apart.
  set_source_files_properties("${here}/blocks.cpp" "${here}/private_bits.cpp"
                              PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
  if(Kybos_ENABLE_WERROR)
    target_compile_options(${name} PRIVATE ${KYBOS_STRICT_WARNINGS})
  endif()
  if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${name} PRIVATE --host-only)
  endif()
endfunction()

function(kybos_add_compiled_library name)
  kybos_add_library(${name} attempts.cpp blocks.cpp checkpoint.cpp checkpoint_words.cpp dispatch.cpp errors.cpp
                    logits.cpp pages.cpp pool_checkpoint.cpp private_bits.cpp runs.cpp scatter.cpp order/buckets.cpp
                    order/leaf_sorter.cpp order/order.cpp ${ARGN})
endfunction()

if(Kybos_ENABLE_SIMD)
  kybos_add_compiled_library(kybos_compiled vector/kernels.cpp vector/formulas.cpp vector/logits.cpp)
  target_link_libraries(kybos_compiled PRIVATE hwy::hwy)
else()
  kybos_add_compiled_library(kybos_compiled no_vector.cpp)
endif()
if(Kybos_ENABLE_BOOST)
  target_sources(kybos_compiled PRIVATE boost_functions.cpp)
  target_link_libraries(kybos_compiled PRIVATE $<BUILD_INTERFACE:Boost::headers>)
else()
  target_sources(kybos_compiled PRIVATE no_boost.cpp)
endif()
set_target_properties(kybos_compiled PROPERTIES OUTPUT_NAME kybos EXPORT_NAME compiled)

if(Kybos_ENABLE_MPI)
  add_subdirectory(mpi)
endif()
