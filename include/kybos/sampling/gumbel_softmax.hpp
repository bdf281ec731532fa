// The Gumbel-softmax of each row of logits, also called the Concrete distribution, and its gradient.
#pragma once

#include <kybos/sampling/detail/logit_launch.hpp>
#include <kybos/sampling/detail/options.hpp>
#include <kybos/sampling/detail/other_forms.hpp>

namespace kybos {

enum class Softmax : unsigned char {
  /// softmax((logits + noise) / temperature).
  relaxed,
  /// 1 where that is largest, and 0 elsewhere.
  hard
};

namespace detail {

template <class T, class Other>
KYBOS_FUNCTION void check_same_shape(const char* call, const Matrix<T>& logits, const Matrix<Other>& other,
                                     const char* rows, const char* columns) {
  require(other.rows == logits.rows, call, rows, other.rows, "it must be the logits'");
  require(other.columns == logits.columns, call, columns, other.columns, "it must be the logits'");
}

/// A job with its destination checked, which may be the logits themselves.
template <class Exec, class In, class Out, class T = typename decltype(In::array)::Item>
KYBOS_FUNCTION LogitJob<T> softmax_job(const Crew<Exec>& crew, Goal goal, const In& in, double temperature,
                                       const Out& out) {
  const char* const call = crew.call();
  check_input(crew, in.array);
  check_output(crew, out.array);
  const auto& from = in.matrix;
  const Matrix<T>& to = out.matrix;
  check_same_shape(call, from, to, "the destination's number of rows", "the destination's number of columns");
  const bool in_place = to.data == from.data && (to.rows == 1 || to.row_stride == from.row_stride) &&
                        (to.columns == 1 || to.column_stride == from.column_stride);
  if (!in_place)
    check_apart(call, in.array, out.array, "the destination overlaps the logits, but is not them");
  constexpr auto least = static_cast<double>(Format<T>::least_normal);
  require(temperature >= least && temperature <= 1 / least, call, "temperature", temperature,
          "it must be positive, and it and its inverse must be normal numbers of the logits' type");
  return {.goal = goal,
          .logits = from.template as<const T>(),
          .out = to,
          .sharpness = static_cast<T>(1 / temperature)};
}

/// Returns the next generator.
KYBOS_ALLOW_HOST_TYPES
template <class Exec, class G, class Logits, class Out, class... Options>
KYBOS_FUNCTION G write_softmax(const char* call, const Exec& exec, const G& rng, const Logits& logits,
                               double temperature, Out& destination, Options&... options) {
  const MatrixArgument<const Logits> in(call, logits);
  const MatrixArgument<Out> out(call, destination);
  Crew crew(call, exec, scratch_among(options...));
  const bool hard = choice_among<Softmax>(Softmax::relaxed, options...) == Softmax::hard;
  return run_logit_job(crew, rng,
                       softmax_job(crew, hard ? Goal::one_hot : Goal::relaxed, in, temperature, out));
}

}  // namespace detail

/// Writes each row's Gumbel-softmax to an array of the logits' shape and type, which may be the logits. A
/// Softmax may follow, which is `relaxed` if left out, and then a Workspace or Scratch.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, detail::Rng R, detail::AnyArray Logits, detail::AnyArray Out,
          class... Options>
  requires detail::are_options<Softmax, Options...>
KYBOS_FUNCTION auto gumbel_softmax_fill(const Exec& exec, R&& rng, const Logits& logits, double temperature,
                                        Out&& destination, Options&&... options) {
  KYBOS_CHECK_LOGITS("gumbel_softmax_fill", Exec, Logits);
  KYBOS_CHECK_DESTINATION("gumbel_softmax_fill", Exec, Out);
  KYBOS_CHECK_LIKE_LOGITS("gumbel_softmax_fill", Exec, Out, Logits, "the destination");
  return detail::commit(rng, detail::write_softmax("gumbel_softmax_fill", exec, detail::current(rng), logits,
                                                   temperature, destination, options...));
}

/// The same in a new View, as {view, rng}.
template <detail::Allocator Exec, detail::Rng R, detail::AnyArray Logits, class... Options>
  requires detail::are_options<Softmax, Options...>
[[nodiscard]] auto gumbel_softmax_next(const Exec& exec, R&& rng, const Logits& logits, double temperature,
                                       Options&&... options) {
  KYBOS_CHECK_LOGITS("gumbel_softmax_next", Exec, Logits);
  const char* const call = "gumbel_softmax_next";
  const detail::MatrixArgument<const Logits> in(call, logits);
  const auto view = detail::allocate_rows<detail::ItemOf<const Logits>, Logits>(call, exec, in.matrix.rows,
                                                                                in.matrix.columns);
  return detail::commit(
      rng, detail::write_softmax(call, exec, detail::current(rng), logits, temperature, view, options...),
      view);
}

/// Given the gradient of a loss with respect to the Gumbel-softmax, writes that with respect to the logits.
/// For the hard form this is the straight-through estimate. It makes the noise again, so `rng` must be the
/// generator that the softmax started from.
KYBOS_ALLOW_HOST_TYPES
template <detail::Executor Exec, detail::AnyRng G, detail::AnyArray Logits, detail::AnyArray Upstream,
          detail::AnyArray Out, detail::ScratchArgument... Options>
KYBOS_FUNCTION void gumbel_softmax_gradient(const Exec& exec, const G& rng, const Logits& logits,
                                            double temperature, const Upstream& upstream, Out&& gradient,
                                            Options&&... options) {
  static_assert(
      !detail::is_stateful<G>,
      "kybos::gumbel_softmax_gradient: a StatefulRNG has moved on; pass its generator() from before the "
      "softmax");
  KYBOS_CHECK_LOGITS("gumbel_softmax_gradient", Exec, Logits);
  KYBOS_CHECK_LIKE_LOGITS("gumbel_softmax_gradient", Exec, const Upstream, Logits, "the upstream gradient");
  KYBOS_CHECK_DESTINATION("gumbel_softmax_gradient", Exec, Out);
  KYBOS_CHECK_LIKE_LOGITS("gumbel_softmax_gradient", Exec, Out, Logits, "the destination");
  const char* const call = "gumbel_softmax_gradient";
  const detail::MatrixArgument<const Logits> in(call, logits);
  const detail::MatrixArgument<const Upstream> pulls(call, upstream);
  const detail::MatrixArgument<std::remove_reference_t<Out>> out(call, gradient);
  detail::Crew crew(call, exec, detail::scratch_among(options...));
  auto job = detail::softmax_job(crew, detail::Goal::gradient, in, temperature, out);
  detail::check_input(crew, pulls.array);
  detail::check_same_shape(call, in.matrix, pulls.matrix, "the upstream gradient's number of rows",
                           "the upstream gradient's number of columns");
  detail::check_apart(call, pulls.array, out.array, "the destination overlaps the upstream gradient");
  job.upstream = pulls.matrix.template as<const detail::ItemOf<const Logits>>();
  static_cast<void>(detail::run_logit_job(crew, detail::current(rng), job));
}

KYBOS_OTHER_FORMS(gumbel_softmax_fill, "generator, logits, temperature, destination[, Softmax][, workspace]")
KYBOS_OTHER_FORMS(gumbel_softmax_next, "generator, logits, temperature[, Softmax][, workspace]",
                  [[nodiscard]])
KYBOS_OTHER_FORMS(gumbel_softmax_gradient, "generator, logits, temperature, upstream, gradient[, workspace]")

}  // namespace kybos
