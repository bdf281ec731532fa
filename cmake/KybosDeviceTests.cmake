# In a CUDA build, the tests that scripts/gpu-report runs have the label `device`, and this target builds them.
if(Kokkos_ENABLE_CUDA)
  add_custom_target(kybos_device_tests)
endif()

function(kybos_mark_device_test test program)
  if(Kokkos_ENABLE_CUDA)
    add_dependencies(kybos_device_tests ${program})
    set_property(TEST ${test} APPEND PROPERTY LABELS device)
  endif()
endfunction()
