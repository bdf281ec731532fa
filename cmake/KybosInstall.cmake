# The package that find_package(Kybos) reads.
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Kybos")

install(TARGETS kybos kybos_compiled EXPORT KybosTargets)
if(Kybos_ENABLE_MPI)
  install(TARGETS kybos_mpi kybos_mpi_compiled EXPORT KybosTargets)
endif()
install(DIRECTORY include/kybos TYPE INCLUDE)
install(EXPORT KybosTargets NAMESPACE Kybos:: DESTINATION "${package_dir}")

configure_package_config_file(cmake/KybosConfig.cmake.in KybosConfig.cmake INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(KybosConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/KybosConfig.cmake" "${PROJECT_BINARY_DIR}/KybosConfigVersion.cmake"
        DESTINATION "${package_dir}")
