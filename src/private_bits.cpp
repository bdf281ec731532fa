// A host thread's reads of private streams.
#include <kybos/generator/detail/private_reader.hpp>

namespace kybos::detail {
namespace {

/// The draws of a stream share their private key, so a thread keeps the last one that it has derived.
template <class Core>
struct LastKey {
  StreamId<Core> parent;
  Words<u64, 2> upper_position{0, ~u64{0}};  // at first, of no draw
  typename Core::Key key{};

  typename Core::Key of(const StreamId<Core>& id, const Words<u64, 3>& position) {
    const Words<u64, 2> upper{position[1], position[2]};
    if (!(id.key == parent.key && id.number == parent.number && upper == upper_position))
      *this = {id, upper, id.private_key(position)};
    return key;
  }
};

}  // namespace

template <class Core>
u64 private_bits(PrivateReader<Core>& reader, u64 offset, int count) noexcept {
  return reader.take(offset, count, offset == 0, [](const auto& id, const Words<u64, 3>& position) {
    static thread_local LastKey<Core> last;
    return last.of(id, position);
  });
}

#define KYBOS_INSTANTIATE(name, ...) template u64 private_bits(PrivateReader<name##Core>&, u64, int) noexcept;
KYBOS_FOR_EACH_GENERATOR(KYBOS_INSTANTIATE)

}  // namespace kybos::detail
