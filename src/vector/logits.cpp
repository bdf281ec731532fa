// Compiles the kernels of the Gumbel calls once for each of Highway's targets.
#include "kernel_table.hpp"
#include "logit_chunks.hpp"
#include "vector/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vector/logits.cpp"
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
#include "vector/rough_noise-inl.hpp"
#include "vector/logit_worker-inl.hpp"
#include "vector/logit_rows-inl.hpp"
#include "vector/logits-inl.hpp"
// clang-format on

}  // namespace

void install_logit_kernels(KernelTable& table) {  // NOLINT(*-use-internal-linkage): kernels.cpp declares it
  static_cast<LogitKernels<float>&>(table) = {survey_logits<float>, kernel_for_step<float>};
  static_cast<LogitKernels<double>&>(table) = {survey_logits<double>, kernel_for_step<double>};
}

}  // namespace kybos::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
