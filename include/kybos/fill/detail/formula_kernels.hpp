// The front of the vector kernels for the formulas of distribution/detail/formulas/. Nothing here uses Kokkos
// or Highway.
#pragma once

#include <kybos/core/detail/function_ref.hpp>
#include <kybos/distribution/detail/formulas/list.hpp>
#include <kybos/fill/detail/kernels.hpp>

namespace kybos::detail {

/// The inputs of a batch of attempts, a column for each field.
struct alignas(64) Columns {
  static constexpr int batch = 128;
  static constexpr int most_fields = 6;
  static constexpr int most_normals = 2;     // of fields 0 and 2
  static constexpr int length = batch + 64;  // kernels work in whole groups, and read one ahead

  u64 fields[most_fields][length];
  double normals[most_normals][length];
  bool screening = false;
};

/// Bit i is set if attempt i of a batch was rejected.
using Rejections = Words<u64, Columns::batch / 64>;

/// Writes the values of `count` attempts, and of those up to the next multiple of 32, as doubles or counts. A
/// vector's parts lie together.
template <class Formula>
struct AttemptKernel {
  Rejections (*run)(const Formula& formula, const Columns& in, int count, void* out);
};

template <class... Formula>
struct AttemptKernel<List<Formula...>> : AttemptKernel<Formula>... {};

struct FormulaKernels : Transform<FieldFormulas>, AttemptKernel<AttemptFormulas> {
  /// Sets the first `fields` columns from a window that holds an attempt every `stride` bits. It reads whole
  /// groups of 8 attempts, and fields in pairs.
  void (*cut)(BitWindow window, int stride, int fields, int count, Columns& columns);
  /// The same for screened attempts, a whole number of words apart.
  void (*cut_screened)(BitWindow window, int stride, int fields, int count, Columns& columns);
  /// Completes columns whose fields are set: pads them, and works out the normals.
  void (*prepare)(Columns& columns, int fields, unsigned normals, int count);
  void (*narrow)(const double* values, int count, float* out);
};

/// Those of the same instruction set.
const FormulaKernels& formula_kernels(const Transform<Recipes>& transforms) noexcept;

/// The private streams of a chunk's draws.
struct PrivateBlocks {
  int block_limbs = 0;  // or 0 if they cannot be made together
  /// Writes block `index` for each of up to across_group draws, as write_across does.
  FunctionRef<void(u64 index, const std::uint16_t* draws, int count, u64* top)> write;
};

/// A chunk of draws by one formula.
struct AttemptJob {
  FunctionRef<Rejections(const Columns& in, int count, void* out)> kernel;
  int fields;
  unsigned normals;
  bool screened;
  int parts;    // of a draw's value: at most 3
  bool floats;  // whether the doubles are to be rounded
  PrivateBlocks private_blocks;
};

/// Makes the first attempt of each draw, and then further ones of the rejected draws together. The last few
/// are left as retries.
void run_attempts(const FormulaKernels& kernels, const AttemptJob& job, BitWindow window, int count,
                  void* out, Retries& retries) noexcept;

}  // namespace kybos::detail
