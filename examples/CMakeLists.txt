foreach(example albedo fill_rates plot_distribution shuffle_rates)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE Kybos::kybos)
  if(Kybos_ENABLE_WERROR)
    target_compile_options(${example} PRIVATE ${KYBOS_STRICT_WARNINGS})
  endif()
endforeach()

target_sources(plot_distribution PRIVATE plot/axis.cpp plot/catalogue.cpp plot/figure.cpp plot/svg.cpp plot/window.cpp)
# It runs for milliseconds, and optimising its 32 distributions would take far longer.
target_compile_options(plot_distribution PRIVATE -O0)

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
  if(Kybos_ENABLE_BOOST)  # without which a gamma has no cdf
    add_test(NAME example.plot_distribution
             COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:plot_distribution>
                     -DPICTURE=${Kybos_SOURCE_DIR}/docs/gamma.svg -P ${CMAKE_CURRENT_SOURCE_DIR}/plot/test.cmake)
  endif()
endif()
