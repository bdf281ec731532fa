// Moves the data. The earliest message of the common order that is not complete is always posted at both of
// its ends, so the limit on requests cannot deadlock.
#include <algorithm>
#include <exception>

#include "mpi/communicator.hpp"

namespace kybos::detail {

std::atomic<std::int64_t> max_message_bytes{1 << 30};

namespace {

/// The most requests in each direction.
constexpr int window = 64;

/// One direction's messages, posted part by part.
class Queue {
 public:
  Queue(std::span<const Message> messages, MPI_Request* requests)
      : next_(messages.begin()), end_(messages.end()), requests_(requests) {
    std::fill_n(requests, window, MPI_REQUEST_NULL);
  }

  /// Calls start(message, request) for as many parts as there is room for, up to the end of a batch.
  template <class Start>
  void post(i64 last_batch, const Start& start) {
    for (int slot = 0; slot < window; ++slot) {
      for (; next_ != end_ && posted_ == next_->bytes; ++next_) posted_ = 0;
      if (next_ == end_ || next_->batch > last_batch) return;
      if (requests_[slot] != MPI_REQUEST_NULL) continue;
      const i64 bytes = std::min<i64>(next_->bytes - posted_, max_message_bytes);
      start(Message{next_->peer, static_cast<char*>(next_->data) + posted_, bytes}, requests_ + slot);
      batches_[slot] = next_->batch;
      posted_ += bytes;
    }
  }

  /// Whether all is complete up to the end of a batch. It holds only right after `post`.
  bool is_done(i64 batch) const {
    for (int slot = 0; slot < window; ++slot) {
      if (requests_[slot] != MPI_REQUEST_NULL && batches_[slot] <= batch) return false;
    }
    return true;
  }

 private:
  std::span<const Message>::iterator next_, end_;
  i64 posted_ = 0;
  MPI_Request* requests_;
  i64 batches_[window] = {};
};

}  // namespace

void Group::exchange(std::span<const Message> sends, std::span<const Message> receives,
                     FunctionRef<void(i64 batch)> deliver) {
  agree();
  MPI_Request requests[2 * window];
  Queue in(receives, requests);
  Queue out(sends, requests + window);
  const auto finish = [&](const Queue& queue, i64 batch) {
    while (true) {
      in.post(batch + 1, [&](const Message& part, MPI_Request* request) {
        check(MPI_Irecv(part.data, static_cast<int>(part.bytes), MPI_BYTE, static_cast<int>(part.peer), 0,
                        communicator_.comm, request),
              "MPI_Irecv");
      });
      out.post(0, [&](const Message& part, MPI_Request* request) {
        check(MPI_Isend(part.data, static_cast<int>(part.bytes), MPI_BYTE, static_cast<int>(part.peer), 0,
                        communicator_.comm, request),
              "MPI_Isend");
      });
      if (queue.is_done(batch)) return;
      int count = 0;
      int finished[2 * window];
      check(MPI_Waitsome(2 * window, requests, &count, finished, MPI_STATUSES_IGNORE), "MPI_Waitsome");
    }
  };

  // A rank that fails here still takes all its messages, or their senders would wait.
  std::exception_ptr failure;
  for (i64 batch = 0; !receives.empty() && batch <= receives.back().batch; ++batch) {
    finish(in, batch);
    try {
      if (!failure) deliver(batch);
    } catch (...) {
      failure = std::current_exception();
    }
  }
  finish(out, 0);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace kybos::detail
