#include <kybos/generator/detail/bit_window.hpp>

#include "kernel_table.hpp"

namespace kybos::detail {

template <class Core>
void write_blocks(const StreamId<Core>& id, typename Core::Index first, int count, u64* top) noexcept {
  using Word = typename Core::Word;
  const BlockKernel<Core>* kernel = current_kernels();
  const typename Core::Counter counter = id.counter(first);
  const bool carries = static_cast<Word>(count - 1) > static_cast<Word>(~counter[0]);
  if (kernel != nullptr && kernel->run != nullptr && !carries) {
    kernel->run(id.key, counter, count, top);
    return;
  }
  const StreamId<Core> copy = id;  // which the stores below cannot alias
  for (int i = 0; i < count; ++i, top -= Core::block_limbs) write_block(copy, first++, top);
}

#define KYBOS_INSTANTIATE(name, ...) \
  template void write_blocks(const StreamId<name##Core>&, name##Core::Index, int, u64*) noexcept;
KYBOS_FOR_EACH_GENERATOR(KYBOS_INSTANTIATE)

}  // namespace kybos::detail
