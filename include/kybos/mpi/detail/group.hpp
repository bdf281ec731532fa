// The ranks that make one call together. Nothing here uses Kokkos.
//
// Each collective step opens with a ballot, one small reduction. A rank that throws anywhere between two
// steps joins the next ballot from its handler, and so the others throw with it instead of waiting.
#pragma once

#include <kybos/core/detail/function_ref.hpp>
#include <kybos/core/detail/integers.hpp>
#include <kybos/mpi/error.hpp>

#include <mpi.h>

#include <atomic>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace kybos {
namespace mpi {

/// A rank's part of a distributed array: the global indices from `first` to `first + size - 1`.
struct Piece {
  std::int64_t first = 0, size = 0, total = 0;

  bool operator==(const Piece& other) const = default;
};

}  // namespace mpi

namespace detail {

/// Longer messages are cut, since MPI counts in int. It must be the same on all ranks.
extern std::atomic<std::int64_t> max_message_bytes;

/// A std::vector under signed indices.
template <class T>
class Table : public std::vector<T> {
 public:
  Table() = default;
  explicit Table(i64 size, const T& value = {}) : std::vector<T>(static_cast<std::size_t>(size), value) {}

  T& operator[](i64 i) { return this->data()[i]; }
  const T& operator[](i64 i) const { return this->data()[i]; }
  i64 count() const { return static_cast<i64>(this->size()); }
};

/// Folds a value into a hash.
inline u64 mixed(u64 hash, u64 value) {
  for (int round = 0; round < 2; ++round) hash = ((hash ^ hash >> 32) + value + 1) * 0x9E3779B97F4A7C15;
  return hash;
}

/// One message, to send or to receive. An empty one is left out.
struct Message {
  i64 peer;
  void* data;
  i64 bytes;
  /// Of a receive: it may share memory with any batch but the one before.
  i64 batch = 0;
};

struct Communicator;

class Group {
 public:
  /// What a ballot adds up, and takes the largest of.
  struct Tally {
    i64 sum = 0;
    double largest = -std::numeric_limits<double>::infinity();
  };

  Group(const char* call, MPI_Comm comm);

  const char* call() const { return call_; }
  i64 rank() const { return rank_; }
  i64 size() const { return size_; }

  /// The ranks that are this far ahead and behind, in a ring. Messages go in the order of that distance, so
  /// that no rank is everyone's first.
  i64 ahead(i64 distance) const { return (rank_ + distance) % size_; }
  i64 behind(i64 distance) const { return (rank_ + size_ - distance) % size_; }

  /// Has the next ballot check that all ranks have this number.
  void match_number(const char* name, u64 value) { terms_[term_count_++] = {name, value, true, false}; }

  /// The same for a hash or a choice, of something that is named in the plural. A rank that abstains agrees
  /// with any.
  void match(const char* things, u64 hash, bool abstains = false) {
    terms_[term_count_++] = {things, hash, false, abstains};
  }

  /// A ballot. It throws on all ranks if any has failed, or if what they match differs.
  Tally agree(const Tally& own);
  void agree() { agree(Tally()); }

  /// Ends the call: what is thrown from now on is one rank's own.
  void close() { closed_ = true; }
  bool is_closed() const { return closed_; }

  /// For a handler: throws its exception on all ranks.
  [[noreturn]] void throw_on_all();

  mpi::Piece locate(i64 size);

  void add_up(std::span<i64> values);

  template <class T>
  Table<T> gather(const T& own) {
    Table<T> all(size_);
    agree();
    gather_bytes(&own, all.data(), sizeof(T));
    return all;
  }

  template <class T>
  T broadcast(T value, i64 root) {
    agree();
    broadcast_bytes(&value, sizeof(T), root);
    return value;
  }

  /// Sends the next lengths[r] values to each rank r, and returns what each sent here, in rank order.
  Table<i64> trade(const Table<i64>& values, const Table<i64>& lengths);

  /// Sends one value to each rank.
  Table<i64> transpose(const Table<i64>& values);

  /// Calls deliver(batch) for each batch up to the last, in turn, once it has arrived. Only some messages are
  /// posted at a time, so all ranks must list theirs in one common order.
  void exchange(std::span<const Message> sends, std::span<const Message> receives,
                FunctionRef<void(i64 batch)> deliver);

  void exchange(std::span<const Message> sends, std::span<const Message> receives) {
    exchange(sends, receives, [](i64 /*batch*/) {});
  }

  /// Throws unless an MPI function has succeeded.
  void check(int code, const char* function);

  static constexpr int max_terms = 6;

 private:
  struct Term {
    const char* name;
    u64 value;
    bool is_number, abstains;
  };

  struct Failure;

  Tally vote(const Tally& own, const Failure* failure);
  [[noreturn]] void throw_mismatch(int term);
  void gather_bytes(const void* own, void* all, int bytes);
  void broadcast_bytes(void* data, int bytes, i64 root);
  std::string text_of(i64 rank, std::string own);
  const Communicator& communicator_of(MPI_Comm comm);

  const char* call_;
  bool closed_ = false;
  const Communicator& communicator_;
  i64 rank_, size_;
  Term terms_[max_terms] = {};
  int term_count_ = 1;  // the first is the call
};

/// Runs body(group), which may throw on any rank.
template <class Body>
auto collectively(const char* call, MPI_Comm comm, const Body& body) {
  Group group(call, comm);
  try {
    auto result = body(group);
    if (!group.is_closed()) group.agree();
    return result;
  } catch (...) {
    group.throw_on_all();
  }
}

/// Fills memory from the operating system's source of entropy.
void read_entropy(std::span<u64> words);

}  // namespace detail
}  // namespace kybos
