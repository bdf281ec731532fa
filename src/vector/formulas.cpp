// Compiles the kernels of the distributions' formulas once for each of Highway's targets.
#include <kybos/fill/detail/formula_kernels.hpp>

#include <utility>

#include "vector/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vector/formulas.cpp"
#include <hwy/foreach_target.h>  // includes this file again for each target
// Must follow foreach_target.h.
#include <hwy/highway.h>

#if HWY_TARGET & KYBOS_TARGETS

HWY_BEFORE_NAMESPACE();
namespace kybos::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// clang-format off
#include "vector/pack-inl.hpp"
#include "vector/fields-inl.hpp"
#include "vector/reals-inl.hpp"
#include "vector/normals-inl.hpp"
#include "vector/vectors-inl.hpp"
#include "vector/compositions-inl.hpp"
#include "vector/install-inl.hpp"
#include "vector/attempts-inl.hpp"
// clang-format on

FormulaKernels make_table() {
  FormulaKernels table{};
  install(static_cast<Transform<FieldFormulas>&>(table));
  install(static_cast<AttemptKernel<AttemptFormulas>&>(table));
  table.cut = cut_columns;
  table.cut_screened = cut_screened;
  table.prepare = prepare_columns;
  table.narrow = narrow;
  return table;
}

}  // namespace

const FormulaKernels* formula_table() {  // NOLINT(*-use-internal-linkage): kernels.cpp declares it
  static const FormulaKernels table = make_table();
  return &table;
}

}  // namespace kybos::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
