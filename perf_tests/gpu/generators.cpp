// The other generators' raw bits.
#include "work.hpp"

namespace bench::gpu {
namespace {

template <class... G>
void rows() {
  const Array<uint64_t> view("view", fill_size<uint64_t>());
  const Peer usual{"Philox4x32", report, {kybos_fill(Bits<uint64_t>(), view)}};
  (compare(G::name(), bytes_of(view), kybos_fill<G>(Bits<uint64_t>(), view), {usual}), ...);
}

}  // namespace

void generators() {
  section("Generators, 1 GiB of uint64 bits", Unit::terabytes_per_second);
  rows<Philox4x32R7, Philox2x32, Philox2x64, Philox4x64, Threefry2x32, Threefry4x32, Threefry2x64,
       Threefry4x64, ChaCha8, ChaCha20>();
}

}  // namespace bench::gpu
