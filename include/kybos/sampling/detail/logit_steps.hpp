// The steps of the Gumbel calls, for a scalar or a vector worker. Each does a run of pieces, tasks or rows. A
// row of one piece is finished in its call's first step. A longer one is shared among threads, and the later
// steps join what they found. Nothing here uses Kokkos.
#pragma once

#include <kybos/sampling/detail/logit_worker.hpp>

namespace kybos::detail {

template <Real T, class Worker>
class LogitSteps {
 public:
  KYBOS_INLINE LogitSteps(const LogitJob<T>& job, Worker& worker) : job_(job), worker_(worker) {}

  KYBOS_INLINE void run(Step step, i64 first, i64 last) const {
    switch (step) {
      case Step::lead:
        return for_pieces<&LogitSteps::lead>(first, last);
      case Step::crown:
        return for_each<&LogitSteps::crown>(first, last);
      case Step::select:
        return for_each<&LogitSteps::select>(first, last);
      case Step::merge:
        return for_each<&LogitSteps::merge>(first, last);
      case Step::weigh:
        return for_pieces<&LogitSteps::weigh>(first, last);
      case Step::combine:
        return for_each<&LogitSteps::combine>(first, last);
      case Step::scale:
        return for_pieces<&LogitSteps::scale>(first, last);
      case Step::total:
        return for_each<&LogitSteps::total>(first, last);
      case Step::pull_back:
        return for_pieces<&LogitSteps::pull_back>(first, last);
    }
  }

 private:
  template <auto Work>
  KYBOS_INLINE void for_each(i64 first, i64 last) const {
    for (i64 i = first; i < last; ++i) (this->*Work)(i);
  }

  template <auto Work>
  KYBOS_INLINE void for_pieces(i64 first, i64 last) const {
    for (Piece piece = job_.piece(first); piece.number < last; piece = job_.after(piece))
      (this->*Work)(piece);
  }

  // Gumbel-max, as an index or one-hot.

  KYBOS_INLINE void lead(const Piece& piece) const {
    const Entry<T> leader = worker_.leader(piece);
    if (job_.goal == Goal::one_hot) {
      worker_.clear(piece);
      worker_.store(piece);
    }
    if (job_.has_short_rows()) return job_.announce(piece.row, leader.column);
    job_.partials[piece.number].leader = leader;
  }

  KYBOS_INLINE void crown(i64 row) const { job_.announce(row, leader_of(row).column); }

  // The top k.

  KYBOS_INLINE void select(i64 task) const {
    Piece piece = job_.piece(job_.first_piece_of_task(task));
    if (job_.has_short_rows() && worker_.write_top(piece)) return;
    const i64 row = piece.row;
    BestEntries best(worker_.order(row), list_of(task), job_.k());
    best.clear();
    for (const i64 last = job_.first_piece_of_task(task + 1); piece.number < last; piece = job_.after(piece))
      worker_.offer(piece, best);
    if (job_.parts == 1) best.write(job_.indices, row);
  }

  KYBOS_INLINE void merge(i64 row) const {
    Entry<T>* const lists = list_of(row * job_.parts);
    BestEntries best(worker_.order(row), lists, job_.k());
    for (i64 i = job_.k(); i < job_.parts * job_.k(); ++i) best.offer(lists[i]);
    best.write(job_.indices, row);
  }

  KYBOS_INLINE Entry<T>* list_of(i64 task) const {
    return job_.lists + task / job_.tasks_per_list * job_.k();
  }

  // The softmax. Each piece is weighed against its own leader, so that the noise is made only once.

  KYBOS_INLINE void weigh(const Piece& piece) const {
    const Entry<T> leader = worker_.leader(piece);
    const T sum = worker_.weigh(piece, leader);
    if (job_.has_short_rows()) {
      worker_.scale(piece, 1 / sum, 1 / sum, leader.column);
      if (job_.goal == Goal::gradient) {
        const T leaders = job_.upstream(piece.row, leader.column);
        worker_.pull_back(piece, leaders, worker_.mean_pull(piece, leaders));
      }
    } else {
      job_.partials[piece.number] = {leader, sum, 0, 0};
    }
    worker_.store(piece);
  }

  KYBOS_INLINE void combine(i64 row) const {
    const Entry<T> leader = leader_of(row);
    Partial<T>* const partials = job_.partials_of(row);
    for (i64 i = 0; i < job_.pieces_per_row; ++i)
      partials[i].factor = weight_of(partials[i].leader, leader, job_.sharpness);
    const T top = top_share(partials, job_.pieces_per_row);
    for (i64 i = 0; i < job_.pieces_per_row; ++i) partials[i] = {leader, 0, partials[i].factor * top, top};
  }

  KYBOS_INLINE void scale(const Piece& piece) const {
    Partial<T>& partial = job_.partials[piece.number];
    worker_.load(piece);
    worker_.scale(piece, partial.factor, partial.top, partial.leader.column);
    if (job_.goal == Goal::gradient)
      partial.sum = worker_.mean_pull(piece, job_.upstream(piece.row, partial.leader.column));
    worker_.store(piece);
  }

  // Its gradient.

  KYBOS_INLINE void total(i64 row) const {
    Partial<T>* const partials = job_.partials_of(row);
    const T sum = total_of(partials, job_.pieces_per_row);
    for (i64 i = 0; i < job_.pieces_per_row; ++i) partials[i].sum = sum;
  }

  KYBOS_INLINE void pull_back(const Piece& piece) const {
    const Partial<T>& partial = job_.partials[piece.number];
    worker_.load(piece);
    worker_.pull_back(piece, job_.upstream(piece.row, partial.leader.column), partial.sum);
    worker_.store(piece);
  }

  KYBOS_INLINE Entry<T> leader_of(i64 row) const {
    const Partial<T>* const partials = job_.partials_of(row);
    const auto order = worker_.order(row);
    Entry<T> best = partials[0].leader;
    for (i64 i = 1; i < job_.pieces_per_row; ++i) {
      if (order.beats(partials[i].leader, best)) best = partials[i].leader;
    }
    return best;
  }

  const LogitJob<T>& job_;
  Worker& worker_;
};

}  // namespace kybos::detail
