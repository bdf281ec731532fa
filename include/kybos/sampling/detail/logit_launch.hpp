// Runs the steps of a Gumbel call on a crew, with noise from a generator.
#pragma once

#include <kybos/distribution/uniform_open.hpp>
#include <kybos/generator/draw.hpp>
#include <kybos/sampling/detail/logit_arguments.hpp>
#include <kybos/sampling/detail/logit_steps.hpp>
#include <kybos/sampling/detail/logit_tile_launch.hpp>

namespace kybos::detail {

template <class G, Real T>
struct RunStep {
  Step step;
  LogitJob<T> job;
  StreamNoise<G, T> noise;

  KYBOS_FUNCTION void operator()(i64 first, i64 last) const {
    if constexpr (always_device_shaped) {
      in_registers(first, last);
    } else {
      KOKKOS_IF_ON_HOST((in_chunks(first, last);))
      KOKKOS_IF_ON_DEVICE((in_registers(first, last);))
    }
  }

 private:
  KYBOS_OUT_OF_LINE void in_registers(i64 first, i64 last) const {
    ScalarWorker worker(job, noise);
    LogitSteps(job, worker).run(step, first, last);
  }

  void in_chunks(i64 first, i64 last) const {
    const auto write = [this](i64 from, int count, T* out) { fill_stretch(noise.draws(), from, count, out); };
    const auto write_uniforms = [this](i64 from, int count, T* out) {
      fill_stretch(Draws<G, UniformOpen<T>>{noise.rng, {}}, from, count, out);
    };
    const auto tie_key = [this](i64 draw) { return noise.tie_key(draw); };
    run_on_host(step, job, HostNoise<T>{write, write_uniforms, tie_key}, first, last);
  }
};

template <class Exec, class G, Real T>
class LogitLaunch {
 public:
  KYBOS_FUNCTION LogitLaunch(Crew<Exec>& crew, const G& rng, const LogitJob<T>& job)
      : crew_(crew), rng_(rng), job_(job) {}

  KYBOS_FUNCTION void run() {
    if (job_.logits.rows == 0 || (job_.goal == Goal::indices && job_.k() == 0)) return;
    if (job_.goal == Goal::indices && job_.k() > 1) return select();
    const bool softened = job_.is_softened();
    if (!job_.has_short_rows()) job_.partials = crew_.template take<Partial<T>>(job_.pieces());
    on_pieces(softened ? Step::weigh : Step::lead);
    if (job_.has_short_rows()) return;
    on_rows(softened ? Step::combine : Step::crown, job_.pieces_per_row);
    if (softened) on_pieces(Step::scale);
    if (job_.goal != Goal::gradient) return;
    on_rows(Step::total, job_.pieces_per_row);
    on_pieces(Step::pull_back);
  }

 private:
  /// Rows are cut into parts only to occupy threads, since each part fills a list of its own.
  KYBOS_FUNCTION void select() {
    const Matrix<const T>& logits = job_.logits;
    const i64 most_parts = logits.columns / larger<i64>(4 * piece_columns, 16 * job_.k());
    job_.parts = larger<i64>(smaller(crew_.workers() / logits.rows, most_parts), 1);
    const Runs tasks = job_.parts > 1 ? Runs{logits.rows * job_.parts, 1}
                                      : runs_of_width(crew_, logits.rows, logits.columns);
    job_.tasks_per_list = tasks.length;
    job_.lists = crew_.template take<Entry<T>>(tasks.count() * job_.k());
    launch(Step::select, tasks);
    if (job_.parts > 1) on_rows(Step::merge, job_.parts * job_.k());
  }

  KYBOS_FUNCTION void on_pieces(Step step) const {
    launch(step, runs_of_width(crew_, job_.pieces(), job_.piece(0).count));
  }

  KYBOS_FUNCTION void on_rows(Step step, i64 work) const {
    launch(step, runs_of_width(crew_, job_.logits.rows, work));
  }

  KYBOS_FUNCTION void launch(Step step, const Runs& runs) const {
    crew_.for_runs(runs, RunStep<G, T>{step, job_, {rng_}});
  }

  Crew<Exec>& crew_;
  G rng_;
  LogitJob<T> job_;
};

/// Checks the logits and the stream, does a job whose other arguments are checked, and returns the next
/// generator. A job that writes a single i64 copies it to `drawn` if that costs no launch.
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, Real T>
KYBOS_FUNCTION G run_logit_job(Crew<Exec>& crew, const G& rng, const LogitJob<T>& job,
                               [[maybe_unused]] i64* drawn = nullptr) {
  const G next = after_draws(crew.call(), rng, Gumbel<T>(), "the number of logits", job.logits.size());
  if constexpr (Tiled<Exec>) {
    run_in_tiles(crew, rng, job, drawn);
  } else {
    check_logits(crew, job.logits, job.needed());
    LogitLaunch<Exec, G, T>(crew, rng, job).run();
  }
  return next;
}

}  // namespace kybos::detail
