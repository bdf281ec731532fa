// Compiles the vector kernels once for each of Highway's targets, and lists those that this processor can
// run.
#include <bit>

#include "kernel_table.hpp"
#include "vector/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vector/kernels.cpp"
#include <hwy/foreach_target.h>  // includes this file again for each target
// Must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#if HWY_TARGET & KYBOS_TARGETS

HWY_BEFORE_NAMESPACE();
namespace kybos::detail::HWY_NAMESPACE {

const FormulaKernels* formula_table();           // in formulas.cpp
void install_logit_kernels(KernelTable& table);  // in logits.cpp

namespace {

namespace hn = hwy::HWY_NAMESPACE;

// clang-format off
#include "vector/pack-inl.hpp"
#include "vector/blocks-inl.hpp"
#include "vector/fields-inl.hpp"
#include "vector/integers-inl.hpp"
#include "vector/reals-inl.hpp"
#include "vector/normals-inl.hpp"
#include "vector/tiles-inl.hpp"
#include "vector/bins-inl.hpp"
#include "vector/sampling-inl.hpp"
#include "vector/install-inl.hpp"
// clang-format on

KernelTable make_table(const char* set_name) {
  KernelTable table{};
  table.name = set_name;
  table.formulas = formula_table();
#define KYBOS_INSTALL(name, ...) install(static_cast<BlockKernel<name##Core>&>(table));
  KYBOS_FOR_EACH_GENERATOR(KYBOS_INSTALL)
  install(static_cast<Transform<Recipes>&>(table));
  install_logit_kernels(table);
  table.copy_32 = copy_tile<u32>;
  table.copy_64 = copy_tile<u64>;
  table.find_bins = find_bins;
  table.sort_bins = sort_bins;
  static_cast<SamplingKernels&>(table) = {permute<u32>, permute<u64>, keys_within,      ratios_within,
                                          logs_within,  largest,      scale_all<false>, scale_all<true>};
  return table;
}

const KernelTable* kernel_table(const char* set_name) {
  static const KernelTable table = make_table(set_name);
  return &table;
}

}  // namespace
}  // namespace kybos::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#if HWY_ONCE
namespace kybos::detail {

std::vector<const KernelTable*> supported_kernels() {
  std::vector<const KernelTable*> tables;
  const auto add = [&](std::int64_t target, const KernelTable* (*compiled)(const char*), const char* name) {
    if (compiled != nullptr && (hwy::SupportedTargets() & target) != 0) tables.push_back(compiled(name));
  };
#define KYBOS_ADD(target, name) add(HWY_##target, HWY_CHOOSE_##target(kernel_table), name);
  KYBOS_FOR_EACH_TARGET(KYBOS_ADD)
  return tables;
}

}  // namespace kybos::detail
#endif
