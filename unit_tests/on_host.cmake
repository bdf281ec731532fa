# The runs of a build without CUDA: on many thread counts, and again with the algorithms that a device uses.

function(add_device_shaped_copy name)
  add_test_program(${name} -Og ${ARGN})
  target_compile_definitions(${name} PRIVATE KYBOS_SHAPE_FOR_DEVICE)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

add_unit_test(unit.1_thread kybos_tests 1 "-Slow.*")
add_unit_test(unit.3_threads kybos_tests 3 "-Slow.*:Accuracy.*")
add_unit_test(unit.8_threads kybos_tests 8 "*Fill*:InKernel.*:Layouts.*")
add_unit_test(unit.slow kybos_tests 2 "Slow.*")
add_unit_test(vectors.1_thread kybos_vector_tests 1 "*")
add_unit_test(vectors.3_threads kybos_vector_tests 3 "*")
add_unit_test(interop.1_thread kybos_interop_tests 1 "*")
add_unit_test(interop.3_threads kybos_interop_tests 3 "*")

set(threaded "-Slow.*:*Often*")
add_unit_test(sampling.1_thread kybos_sampling_tests 1 "-Slow.*")
add_unit_test(sampling.2_threads kybos_sampling_tests 2 "-*Often*")
foreach(threads RANGE 3 8)
  add_unit_test(sampling.${threads}_threads kybos_sampling_tests ${threads} ${threaded})
endforeach()

add_device_shaped_copy(kybos_device_shaped_tests sampling logits)
add_unit_test(sampling.device_shaped.1_thread kybos_device_shaped_tests 1 "-Slow.*:Lazy.*Often*")
add_unit_test(sampling.device_shaped.3_threads kybos_device_shaped_tests 3 "${threaded}:*ScratchIsWithin*")

add_device_shaped_copy(kybos_interop_device_shaped_tests interop)
add_unit_test(interop.device_shaped kybos_interop_device_shaped_tests 2 "Transitions.*:Sketch.*")

target_compile_definitions(kybos_tile_tests PRIVATE KYBOS_SHAPE_FOR_DEVICE)
add_unit_test(tiles.1_thread kybos_tile_tests 1 "*")
add_unit_test(tiles.2_threads kybos_tile_tests 2 "*")
add_unit_test(tiles.3_threads kybos_tile_tests 3 "*")

target_compile_definitions(kybos_parity_tests PRIVATE KYBOS_SHAPE_FOR_DEVICE)
add_unit_test(parity kybos_parity_tests 2 "*")

if(Kybos_ENABLE_MPI)
  foreach(ranks 1 2 3 4 7)
    kybos_add_mpi_test(mpi.${ranks}_ranks ${ranks} kybos_mpi_tests)
  endforeach()
  kybos_add_mpi_test(mpi.2_ranks.3_threads 2 kybos_mpi_tests --kokkos-num-threads=3)

  # It also stages the data through a second buffer.
  add_device_shaped_copy(kybos_mpi_device_shaped_tests mpi)
  kybos_add_mpi_test(mpi.device_shaped.3_ranks 3 kybos_mpi_device_shaped_tests)
  kybos_add_mpi_test(mpi.device_shaped.2_ranks.3_threads 2 kybos_mpi_device_shaped_tests --kokkos-num-threads=3)
endif()
