# What differs where nvcc compiles the code that links Kokkos, through Kokkos's launcher or as nvcc_wrapper.

# The second name is that of a Kokkos in the same build tree.
if(Kokkos_ENABLE_CUDA AND "${Kokkos_CXX_COMPILER_ID};${KOKKOS_CXX_COMPILER_ID}" MATCHES NVIDIA)
  set(KYBOS_NVCC ON)
else()
  set(KYBOS_NVCC OFF)
endif()

# For a folder whose targets choose their own levels, since nvcc_wrapper warns of a second one.
function(kybos_drop_optimisation_level)
  if(KYBOS_NVCC)
    foreach(flags CMAKE_CXX_FLAGS CMAKE_CXX_FLAGS_RELEASE CMAKE_CXX_FLAGS_RELWITHDEBINFO CMAKE_CXX_FLAGS_MINSIZEREL)
      string(REGEX REPLACE "(^| )-O[0-3sg]?( |$)" " " rest "${${flags}}")
      set(${flags} "${rest}" PARENT_SCOPE)
    endforeach()
  endif()
endfunction()

# Sets the level of the host's code. Device code stays fully optimised.
function(kybos_optimise_host target level)
  if(KYBOS_NVCC)
    target_compile_options(${target} PRIVATE "SHELL:-Xcompiler ${level}")
  else()
    target_compile_options(${target} PRIVATE ${level})
  endif()
endfunction()

# The host code that nvcc writes would not pass the host compiler's strict warnings.
function(kybos_warn_strictly target)
  if(Kybos_ENABLE_WERROR AND KYBOS_NVCC)
    target_compile_options(${target} PRIVATE -Werror=cross-execution-space-call)
  elseif(Kybos_ENABLE_WERROR)
    target_compile_options(${target} PRIVATE ${KYBOS_STRICT_WARNINGS})
  endif()
endfunction()
