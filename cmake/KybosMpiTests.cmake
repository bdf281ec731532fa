file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/one-machine.env" KYBOS_MPI_TEST_ENVIRONMENT REGEX "^[A-Z]")
list(APPEND KYBOS_MPI_TEST_ENVIRONMENT OMP_WAIT_POLICY=passive)

# A fault in collective code is often a deadlock, hence the time-out.
function(kybos_add_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                $<TARGET_FILE:${target}> ${MPIEXEC_POSTFLAGS} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${KYBOS_MPI_TEST_ENVIRONMENT}" RUN_SERIAL ON TIMEOUT 180)
endfunction()
