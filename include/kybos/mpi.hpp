// All of Kybos, with its distributed calls. Link Kybos::mpi.
#pragma once

#if !__has_include(<mpi.h>)
#error "This part of Kybos needs MPI: link Kybos::mpi, from a build with Kybos_ENABLE_MPI=ON"
#endif

#include <kybos/kybos.hpp>
#include <kybos/mpi/error.hpp>
#include <kybos/mpi/pieces.hpp>
#include <kybos/mpi/rand_fill.hpp>
#include <kybos/mpi/randsample.hpp>
#include <kybos/mpi/resample.hpp>
#include <kybos/mpi/shuffle.hpp>
#include <kybos/mpi/streams.hpp>
#include <kybos/mpi/weight_table.hpp>
