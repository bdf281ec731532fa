// A host thread's part of the Gumbel calls: by the vector kernels, or else in scalar code.
#include <kybos/math/detail/with_fma.hpp>

#include "kernel_table.hpp"
#include "logit_chunks.hpp"

namespace kybos::detail {

template <Real T>
Findings survey_on_host(const T* logits, i64 count) noexcept {
  if (const LogitKernels<T>* kernels = current_kernels()) return kernels->survey(logits, count);
  Findings seen;
  for (i64 i = 0; i < count; ++i) {
    if (!is_finite(logits[i])) seen.join(Findings::of(logits[i]));
  }
  return seen;
}

template <Real T>
void run_on_host(Step step, const LogitJob<T>& job, const HostNoise<T>& noise, i64 first, i64 last) noexcept {
  if (const LogitKernels<T>* kernels = current_kernels()) {
    if (const StepKernel<T> kernel = kernels->for_step(step, job.logits.columns))
      return kernel(job, noise, first, last);
  }
  with_fma([&] {
    LogitChunks<T> chunks(job, noise, step, last);
    ScalarWorker worker(job, chunks);
    LogitSteps(job, worker).run(step, first, last);
  });
}

template Findings survey_on_host(const float*, i64) noexcept;
template Findings survey_on_host(const double*, i64) noexcept;
template void run_on_host(Step, const LogitJob<float>&, const HostNoise<float>&, i64, i64) noexcept;
template void run_on_host(Step, const LogitJob<double>&, const HostNoise<double>&, i64, i64) noexcept;

}  // namespace kybos::detail
