#pragma once

#if !__has_include(<KokkosSparse_CrsMatrix.hpp>)
#error \
    "This part of Kybos needs Kokkos Kernels: link Kybos::kernels, from a build with Kybos_ENABLE_KERNELS=ON"
#endif

#include <KokkosSparse_CrsMatrix.hpp>
