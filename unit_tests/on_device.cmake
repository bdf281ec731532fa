# The runs of a CUDA build. The number of host threads means little there, so each test runs once.

function(add_device_test name program filter)
  add_unit_test(${name} ${program} 4 ${filter})
  kybos_mark_device_test(${name} ${program})
endfunction()

add_device_test(unit kybos_tests "-Slow.*")
add_device_test(unit.slow kybos_tests "Slow.*")
add_device_test(vectors kybos_vector_tests "*")
add_device_test(sampling kybos_sampling_tests "-Slow.*:*Often*")
add_device_test(sampling.slow kybos_sampling_tests "Slow.*:*Often*")
add_device_test(interop kybos_interop_tests "*")
add_device_test(tiles kybos_tile_tests "*")
add_device_test(parity kybos_parity_tests "*")

if(Kybos_ENABLE_MPI)
  foreach(ranks 1 2 3)
    kybos_add_mpi_test(mpi.${ranks}_ranks ${ranks} kybos_mpi_tests)
  endforeach()
  kybos_mark_device_test(mpi.2_ranks kybos_mpi_tests)
endif()
