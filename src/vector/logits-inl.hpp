// The kernels of the Gumbel calls.

template <Real T>
KYBOS_KERNEL Findings survey_logits(const T* logits, i64 count) noexcept {
  using P = Pack<T, 4>;
  const P infinity(Format<T>::infinity);
  auto valid = infinity == infinity;
  P least = infinity;
  i64 i = 0;
  for (; i + P::size <= count; i += P::size) {
    const P x = P::load(logits + i);
    valid = valid && x < infinity;
    least = smaller(least, x);
  }
  for (; i < count; i += lanes<T>) {
    const auto x = hn::LoadN(Tag<T>(), logits + i, static_cast<std::size_t>(count - i));
    valid.v[0] = hn::And(valid.v[0], hn::Lt(x, infinity.v[0]));
    least.v[0] = hn::Min(least.v[0], x);
  }
  return {any(least == -infinity), any(!valid)};
}

template <Real T, bool Narrow, Step Which>
KYBOS_KERNEL void run_step(const LogitJob<T>& given, const HostNoise<T>& noise, i64 first, i64 last) {
  constexpr bool rough = Which == Step::lead;
  LogitChunks<T> chunks(given, noise, Which, last, rough ? make_roughly<T> : LogitChunks<T>::exactly);
  LogitJob<T> job = given;  // no store can change a copy, so it stays in registers
  if (Narrow) job.pieces_per_row = job.parts = 1;
  VectorWorker<T, Narrow, rough> worker(job, chunks);
  constexpr bool leads = Which == Step::lead || Which == Step::weigh;
  constexpr i64 group = sum_lanes<T>;
  while (first < last) {
    const bool grouped = leads && job.logits.columns <= RowsInLanes<T>::most_columns && first + group <= last;
    const i64 end = grouped ? first + group : last;
    if (!grouped || !RowsInLanes<T>(job, first).template run<rough>(chunks))
      LogitSteps(job, worker).run(Which, first, end);
    first = end;
  }
}

/// The steps over rows are short, and have no kernel.
template <Real T>
StepKernel<T> kernel_for_step(Step step, i64 columns) noexcept {
  const bool narrow = columns <= sum_lanes<T>;
  switch (step) {
    case Step::lead:
      return narrow ? run_step<T, true, Step::lead> : run_step<T, false, Step::lead>;
    case Step::select:
      return narrow ? run_step<T, true, Step::select> : run_step<T, false, Step::select>;
    case Step::weigh:
      return narrow ? run_step<T, true, Step::weigh> : run_step<T, false, Step::weigh>;
    case Step::scale:
      return run_step<T, false, Step::scale>;
    case Step::pull_back:
      return run_step<T, false, Step::pull_back>;
    default:
      return nullptr;
  }
}
