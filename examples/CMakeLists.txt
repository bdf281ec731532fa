set(examples albedo fill_rates plot_distribution shuffle_rates)
if(Kybos_ENABLE_MPI)
  list(APPEND examples distributed_shuffle transport)
endif()

foreach(example IN LISTS examples)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE Kybos::kybos)
  kybos_warn_strictly(${example})
endforeach()

target_sources(plot_distribution PRIVATE plot/axis.cpp plot/catalogue.cpp plot/figure.cpp plot/svg.cpp plot/window.cpp)
# It runs for milliseconds, and optimising its 32 distributions would take far longer.
target_compile_options(plot_distribution PRIVATE -O0)

if(Kybos_ENABLE_MPI)
  target_link_libraries(distributed_shuffle PRIVATE Kybos::mpi)
  target_link_libraries(transport PRIVATE Kybos::mpi)
  target_sources(transport PRIVATE transport/checkpoint.cpp transport/options.cpp transport/simulation.cpp
                                   transport/snapshot.cpp)
endif()

# Kybos picks its instructions at run time, but its peers need this flag to be at their best.
if(NOT CMAKE_CROSSCOMPILING)
  target_compile_options(fill_rates PRIVATE -march=native)
  target_compile_options(shuffle_rates PRIVATE -march=native)
endif()

if(Kybos_ENABLE_TESTS)
  foreach(threads 1 3)
    add_test(NAME example.albedo.${threads}_threads COMMAND albedo 1000000)
    set_tests_properties(example.albedo.${threads}_threads PROPERTIES
                         ENVIRONMENT "OMP_PROC_BIND=false;OMP_NUM_THREADS=${threads}"
                         PASS_REGULAR_EXPRESSION "reflected 0.41[3-6].*digest 102e763c1006718e")
  endforeach()
  kybos_mark_device_test(example.albedo.1_threads albedo)
  if(Kybos_ENABLE_BOOST)  # without which a gamma has no cdf
    add_test(NAME example.plot_distribution
             COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:plot_distribution>
                     -DPICTURE=${Kybos_SOURCE_DIR}/docs/gamma.svg -P ${CMAKE_CURRENT_SOURCE_DIR}/plot/test.cmake)
  endif()
endif()

if(Kybos_ENABLE_TESTS AND Kybos_ENABLE_MPI)
  foreach(ranks 1 3)
    kybos_add_mpi_test(example.distributed_shuffle.${ranks}_ranks ${ranks} distributed_shuffle 100000)
    set_tests_properties(example.distributed_shuffle.${ranks}_ranks PROPERTIES
                         PASS_REGULAR_EXPRESSION "ranks ${ranks} .*digest e02809f3a700ab66")
  endforeach()
  foreach(case same resume errors)
    add_test(NAME example.transport.${case}
             COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:transport> -DCASE=${case}
                     "-DLAUNCHER=${MPIEXEC_EXECUTABLE};${MPIEXEC_NUMPROC_FLAG}" "-DPREFLAGS=${MPIEXEC_PREFLAGS}"
                     "-DPOSTFLAGS=${MPIEXEC_POSTFLAGS}" -P ${CMAKE_CURRENT_SOURCE_DIR}/transport/test.cmake)
    set_tests_properties(example.transport.${case} PROPERTIES
                         ENVIRONMENT "${KYBOS_MPI_TEST_ENVIRONMENT}" PROCESSORS 3 TIMEOUT 300)
  endforeach()
endif()
