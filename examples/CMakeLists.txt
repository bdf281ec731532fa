add_library(example_support STATIC support/command_line.cpp)
target_compile_features(example_support PUBLIC cxx_std_20)
kybos_warn_strictly(example_support)

function(add_example name library)
  add_executable(${name} ${name}.cpp ${ARGN})
  target_link_libraries(${name} PRIVATE ${library} example_support)
  kybos_warn_strictly(${name})
endfunction()

foreach(example albedo collisions fill_rates pool_port shuffle_rates)
  add_example(${example} Kybos::kybos)
endforeach()

add_example(plot_distribution Kybos::kybos plot/axis.cpp plot/catalogue.cpp plot/figure.cpp plot/svg.cpp plot/window.cpp)
# It runs for milliseconds, and optimising its 32 distributions would take far longer.
kybos_optimise_host(plot_distribution -O0)

if(Kybos_ENABLE_MPI)
  foreach(example distributed_shuffle particle_filter team_streams)
    add_example(${example} Kybos::mpi)
  endforeach()
  add_example(transport Kybos::mpi transport/checkpoint.cpp transport/simulation.cpp transport/snapshot.cpp)
  # It only tells clang-tidy the flags of that project.
  add_library(quick_start_sources OBJECT EXCLUDE_FROM_ALL quick_start/quick_start.cpp quick_start/quick_start_mpi.cpp)
  target_link_libraries(quick_start_sources PRIVATE Kybos::mpi)
endif()

if(Kybos_ENABLE_KERNELS)
  add_example(linear_solver Kybos::kernels)
endif()

# Kybos picks its instructions at run time, but its peers need this flag to be at their best.
if(NOT CMAKE_CROSSCOMPILING)
  target_compile_options(fill_rates PRIVATE -march=native)
  target_compile_options(shuffle_rates PRIVATE -march=native)
endif()

if(Kybos_ENABLE_TESTS)
  include(tests.cmake)
endif()
