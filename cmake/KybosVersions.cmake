# The oldest supported dependencies. scripts/setup reads these lines as well, and the Spack recipe repeats them.
set(KYBOS_MIN_KOKKOS 4.6)
set(KYBOS_MIN_HIGHWAY 1.2)
set(KYBOS_MIN_BOOST 1.74)
set(KYBOS_MIN_MPI 3.0)
