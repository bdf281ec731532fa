// The kernels of one instruction set.
#pragma once

#include <kybos/fill/detail/kernels.hpp>
#include <kybos/sampling/detail/kernels.hpp>
#include <kybos/sampling/detail/logit_job.hpp>

#include <atomic>
#include <vector>

#include "order/network.hpp"

namespace kybos::detail {

/// Serve refill, write_blocks and write_across, where the counter's low word does not wrap on the way.
template <class Core>
struct BlockKernel {
  void (*batch)(const StreamId<Core>& id, typename Core::Index first, u64* top) noexcept;
  void (*blocks)(const StreamId<Core>& id, typename Core::Index first, int count, u64* top,
                 const Traffic& traffic) noexcept;
  void (*across)(const typename Core::Key& key, typename Core::Index index, const u64* numbers, int count,
                 u64* top) noexcept;
  /// Serves join_runs: the blocks at any indices below 2^64. It reads whole groups, as `across` does.
  void (*listed)(const StreamId<Core>& id, const u64* indices, int count, u64* top,
                 const Traffic& traffic) noexcept;
};

/// A rectangle of elements on its way from a row-major buffer to an array's layout. Lengths count elements.
struct Tile {
  const void* source;
  int pitch;  // between the source's rows; a kernel may load up to a vector past the end of one
  int rows, columns;
  void* destination;
  i64 row_stride;
  const i64* column_offsets;
  i64 column_stride;  // if the offsets are evenly spaced, else 0
  int period;  // columns this far apart are closer in memory than neighbours are; or the number of columns
};

struct FormulaKernels;

template <Real T>
using StepKernel = void (*)(const LogitJob<T>& job, const HostNoise<T>& noise, i64 first, i64 last);

/// Serve survey_on_host and run_on_host.
template <Real T>
struct LogitKernels {
  Findings (*survey)(const T* logits, i64 count) noexcept;
  StepKernel<T> (*for_step)(Step step, i64 columns) noexcept;  // null if the step has none
};

#define KYBOS_BLOCK_KERNEL(name, ...) BlockKernel<name##Core>,
struct KernelTable : KYBOS_FOR_EACH_GENERATOR(KYBOS_BLOCK_KERNEL) Transform<Recipes>,
                     SamplingKernels,
                     LogitKernels<float>,
                     LogitKernels<double> {
  const char* name;
  const FormulaKernels* formulas;
  /// For elements of 4 and 8 bytes. They copy what vectors can, and return the rest of the tile.
  Tile (*copy_32)(const Tile& tile);
  Tile (*copy_64)(const Tile& tile);
  void (*find_bins)(const Slots& slots, const u64* keys, u64* out) noexcept;
  i64 (*sort_bins)(const BinMatrix& matrix, u32* out, Unfinished* unfinished) noexcept;
};
#undef KYBOS_BLOCK_KERNEL

/// Those that this processor can run, fastest first. A build without Highway has none.
std::vector<const KernelTable*> supported_kernels();

/// The one in use, or null for scalar code. It is null too until the program's static objects are made, which
/// changes no bits.
extern std::atomic<const KernelTable*> chosen_kernels;

inline const KernelTable* current_kernels() noexcept {
  return chosen_kernels.load(std::memory_order_acquire);
}

}  // namespace kybos::detail
