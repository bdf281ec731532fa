// Compiles the vector kernels once for each of Highway's targets, and lists those that this processor can
// run.
#include <bit>

#include "kernel_table.hpp"
#include "vector/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vector/kernels.cpp"
#include <hwy/foreach_target.h>  // includes this file again for each target
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kybos::detail::HWY_NAMESPACE {

namespace {

#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64

namespace hn = hwy::HWY_NAMESPACE;

// clang-format off
#include "vector/pack-inl.hpp"
#include "vector/blocks-inl.hpp"
#include "vector/fields-inl.hpp"
#include "vector/integers-inl.hpp"
#include "vector/reals-inl.hpp"
#include "vector/tiles-inl.hpp"
// clang-format on

template <class Recipe>
void install(Transform<Recipe>& slot) {
  slot.run = transform;
}

template <class... Recipe>
void install(Transform<List<Recipe...>>& slots) {
  (install(static_cast<Transform<Recipe>&>(slots)), ...);
}

KernelTable make_table() {
  KernelTable table{};
  table.name = HWY_TARGET == HWY_AVX3_DL ? "AVX-512-VBMI"
               : HWY_TARGET == HWY_AVX3  ? "AVX-512"
                                         : hwy::TargetName(HWY_TARGET);
#define KYBOS_INSTALL(name, ...) install(static_cast<BlockKernel<name##Core>&>(table));
  KYBOS_FOR_EACH_GENERATOR(KYBOS_INSTALL)
  install(static_cast<Transform<Recipes>&>(table));
  table.copy_32 = copy_tile<u32>;
  table.copy_64 = copy_tile<u64>;
  return table;
}

const KernelTable* kernel_table() {
  static const KernelTable table = make_table();
  return &table;
}

#else

const KernelTable* kernel_table() { return nullptr; }

#endif

}  // namespace
}  // namespace kybos::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kybos::detail {

HWY_EXPORT(kernel_table);

std::vector<const KernelTable*> supported_kernels() {
  std::vector<const KernelTable*> tables;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::ChosenTarget choice;  // our own, which leaves the choice of the program's other Highway code alone
    choice.Update(target);
    if (const KernelTable* table = HWY_DISPATCH_TABLE(kernel_table)[choice.GetIndex()]())
      tables.push_back(table);
  }
  return tables;
}

}  // namespace kybos::detail
#endif
