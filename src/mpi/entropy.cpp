#include <kybos/mpi/detail/group.hpp>

#include <random>

namespace kybos::detail {

void read_entropy(std::span<u64> words) {
  std::random_device device("/dev/urandom");  // by default it may be a processor's instruction instead
  for (u64& word : words) word = std::uniform_int_distribution<u64>()(device);
}

}  // namespace kybos::detail
