kybos_add_library(kybos_mpi_compiled mpi/ballot.cpp mpi/collectives.cpp mpi/communicator.cpp mpi/cuts.cpp mpi/entropy.cpp
                  mpi/exchange.cpp mpi/shuffle_plan.cpp mpi/split.cpp)
target_link_libraries(kybos_mpi_compiled PUBLIC kybos_compiled MPI::MPI_CXX)
set_target_properties(kybos_mpi_compiled PROPERTIES OUTPUT_NAME kybos_mpi EXPORT_NAME mpi_compiled)
