# Each example ends with status 1 if it is far from its known answer. The patterns pin the exact result too.

# A test with a pattern ignores the status, so this also looks for the example's and the launcher's reports.
function(expect_of_example test pattern)
  set_tests_properties(${test} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}"
                                          FAIL_REGULAR_EXPRESSION "too far|kybos::|exit|EXIT|ABORT|signal")
endfunction()

# test_on_threads(PROGRAM PATTERN ARGUMENT...)
function(test_on_threads program pattern)
  foreach(threads 1 3)
    set(test example.${program}.${threads}_threads)
    add_test(NAME ${test} COMMAND ${program} ${ARGN})
    set_tests_properties(${test} PROPERTIES ENVIRONMENT
                         "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive;OMP_NUM_THREADS=${threads}")
    expect_of_example(${test} "${pattern}")
  endforeach()
  kybos_mark_device_test(example.${program}.1_threads ${program})
endfunction()

function(test_on_ranks program ranks pattern)
  kybos_add_mpi_test(example.${program}.${ranks}_ranks ${ranks} ${program} ${ARGN})
  expect_of_example(example.${program}.${ranks}_ranks "ranks ${ranks} .*${pattern}")
endfunction()

test_on_threads(albedo "reflected 0.41[3-6].*digest 102e763c1006718e" --particles 1000000)
test_on_threads(collisions "v.4 1.5[0-9]* .*digest f029d90a39acc4da" --cells 10000)
test_on_threads(pool_port "after +variance .*digest 15069973440119fb" --particles 100000)
if(Kybos_ENABLE_KERNELS)
  test_on_threads(linear_solver "residual 0.0121 +relative error 0.0124" --unknowns 500)
endif()

add_test(NAME example.options COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:albedo>
                                      -P ${CMAKE_CURRENT_SOURCE_DIR}/support/test.cmake)

if(Kybos_ENABLE_BOOST)  # without which a gamma has no cdf
  add_test(NAME example.plot_distribution
           COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:plot_distribution>
                   -DPICTURE=${Kybos_SOURCE_DIR}/docs/gamma.svg -P ${CMAKE_CURRENT_SOURCE_DIR}/plot/test.cmake)
endif()

if(Kybos_ENABLE_MPI)
  foreach(ranks 1 3)
    test_on_ranks(distributed_shuffle ${ranks} "digest e02809f3a700ab66" --rows 100000)
    test_on_ranks(particle_filter ${ranks} "digest cdcdb3fb15ec95e7" --particles 50000 --steps 20)
  endforeach()
  test_on_ranks(team_streams 1 "zero 0.177309" --teams 500 --rounds 2)
  test_on_ranks(team_streams 3 "zero 0.176829" --teams 500 --rounds 2)
  foreach(case same resume errors)
    add_test(NAME example.transport.${case}
             COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:transport> -DCASE=${case}
                     "-DLAUNCHER=${MPIEXEC_EXECUTABLE};${MPIEXEC_NUMPROC_FLAG}" "-DPREFLAGS=${MPIEXEC_PREFLAGS}"
                     "-DPOSTFLAGS=${MPIEXEC_POSTFLAGS}" -P ${CMAKE_CURRENT_SOURCE_DIR}/transport/test.cmake)
    set_tests_properties(example.transport.${case} PROPERTIES
                         ENVIRONMENT "${KYBOS_MPI_TEST_ENVIRONMENT}" PROCESSORS 3 TIMEOUT 300)
  endforeach()
endif()
