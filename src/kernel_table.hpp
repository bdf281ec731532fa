// The kernels of one instruction set.
#pragma once

#include <kybos/fill/detail/kernels.hpp>

#include <vector>

namespace kybos::detail {

/// Writes blocks as write_blocks does, from a first counter whose low word does not wrap on the way.
template <class Core>
struct BlockKernel {
  void (*run)(const typename Core::Key& key, const typename Core::Counter& first, int count, u64* top);
};

/// A rectangle of elements on its way from a row-major buffer to an array's layout. Lengths count elements.
struct Tile {
  const void* source;
  int pitch;  // between the source's rows; a vector may load up to 16 bytes past the end of one
  int rows, columns;
  void* destination;
  i64 row_stride;
  const i64* column_offsets;
};

#define KYBOS_BLOCK_KERNEL(name, ...) BlockKernel<name##Core>,
struct KernelTable : KYBOS_FOR_EACH_GENERATOR(KYBOS_BLOCK_KERNEL) Transform<Recipes> {
  const char* name;
  /// For a row stride of 1. They copy whole vectors of rows, and return how many rows that was.
  int (*transpose_32)(const Tile& tile);
  int (*transpose_64)(const Tile& tile);
};
#undef KYBOS_BLOCK_KERNEL

/// Those that this processor can run, fastest first. A build without Highway has none.
std::vector<const KernelTable*> supported_kernels();

/// The one in use, or null for scalar code.
const KernelTable* current_kernels() noexcept;

}  // namespace kybos::detail
