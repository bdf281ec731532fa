// Stands in for vector/ in a build without Highway.
#include "kernel_table.hpp"

namespace kybos::detail {

std::vector<const KernelTable*> supported_kernels() { return {}; }

}  // namespace kybos::detail
