# The package that find_package(Kybos) reads, and the archive of it that cpack makes.
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Kybos")

install(TARGETS kybos kybos_compiled EXPORT KybosTargets)
install(EXPORT KybosTargets NAMESPACE Kybos:: DESTINATION "${package_dir}")
# The components are apart, so that a project which does not use one does not need its dependency.
if(Kybos_ENABLE_MPI)
  install(TARGETS kybos_mpi kybos_mpi_compiled EXPORT Kybos_mpi)
  install(EXPORT Kybos_mpi NAMESPACE Kybos:: DESTINATION "${package_dir}")
endif()
if(Kybos_ENABLE_KERNELS)
  install(TARGETS kybos_kernels EXPORT Kybos_kernels)
  install(EXPORT Kybos_kernels NAMESPACE Kybos:: DESTINATION "${package_dir}")
endif()
install(FILES LICENSE README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/Kybos")
install(DIRECTORY include/kybos TYPE INCLUDE)

configure_package_config_file(cmake/KybosConfig.cmake.in KybosConfig.cmake INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(KybosConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/KybosConfig.cmake" "${PROJECT_BINARY_DIR}/KybosConfigVersion.cmake"
        DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/([.]git/|[.]deps/|build[^/]*/)")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
