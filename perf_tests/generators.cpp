// Each generator's raw bits beside Random123's scalar code.
#include <Random123/philox.h>
#include <Random123/threefry.h>

#include <cstring>

#include "work.hpp"

namespace bench {
namespace {

using namespace kybos;

template <class Reference>
Work random123(const Array<std::uint64_t>& view) {
  return [=] {
    auto key = unknown(typename Reference::key_type{{42}});
    typename Reference::ctr_type counter{};
    constexpr std::size_t limbs = sizeof counter / 8;
    std::uint64_t* data = view.data();
    for (std::size_t i = 0; i < in_cache; i += limbs, ++counter[0]) {
      const auto block = Reference()(counter, key);
      std::memcpy(data + i, &block, sizeof block);
    }
    keep(data);
  };
}

template <class G, class Reference = void>
void row(double target = report) {
  const Array<std::uint64_t> view("view", in_cache);
  std::vector<Peer> peers;
  if constexpr (!std::is_void_v<Reference>)
    peers.push_back({"Random123", target, {random123<Reference>(view)}});
  compare(G::name(), in_cache, kybos_fill<G>(Bits<std::uint64_t>(), view), peers);
}

}  // namespace

void generators() {
  section("Generators, filling 2^15 uint64s");
  row<Philox2x32, r123::Philox2x32>(3);
  row<Philox4x32, r123::Philox4x32>(3);
  row<Philox4x32R7, r123::Philox4x32_R<7>>(3);
  // No vector instruction multiplies 64 bits by 64 into 128, so here the lanes allow less.
  row<Philox2x64, r123::Philox2x64>(1);
  row<Philox2x64R6, r123::Philox2x64_R<6>>(1);
  row<Philox4x64, r123::Philox4x64>(1);
  row<Philox4x64R7, r123::Philox4x64_R<7>>(1);
  row<Threefry2x32, r123::Threefry2x32>(3);
  row<Threefry4x32, r123::Threefry4x32>(3);
  row<Threefry4x32R12, r123::Threefry4x32_R<12>>(3);
  row<Threefry2x64, r123::Threefry2x64>(3);
  row<Threefry2x64R13, r123::Threefry2x64_R<13>>(3);
  row<Threefry4x64, r123::Threefry4x64>(3);
  row<Threefry4x64R13, r123::Threefry4x64_R<13>>(3);
  row<ChaCha8>();
  row<ChaCha12>();
  row<ChaCha20>();
}

}  // namespace bench
