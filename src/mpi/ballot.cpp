// How the ranks come to throw together.
#include <kybos/core/detail/throw.hpp>
#include <kybos/core/stream_exhausted.hpp>

#include <algorithm>
#include <string_view>

#include "mpi/communicator.hpp"

namespace kybos::detail {
namespace {

u64 hash_of(std::string_view text) {
  u64 hash = 0;
  for (const char c : text) hash = (hash + static_cast<unsigned char>(c)) * 0x100000001B3;
  return hash;
}

enum class Kind : char { bad_argument, exhausted, other };

}  // namespace

struct Group::Failure {
  Kind kind;
  std::string text;
};

void Ballot::join(const Ballot& other) {
  for (int i = 0; i <= Group::max_terms; ++i) {
    least[i] = std::min(least[i], other.least[i]);
    most[i] = std::max(most[i], other.most[i]);
  }
  if (__builtin_add_overflow(tally.sum, other.tally.sum, &tally.sum))
    tally.sum = std::numeric_limits<i64>::max();
  tally.largest = std::max(tally.largest, other.tally.largest);
  first_failed = std::min(first_failed, other.first_failed);
}

Group::Tally Group::agree(const Tally& own) { return vote(own, nullptr); }

void Group::throw_on_all() {
  if (closed_) throw;
  Failure failure{Kind::other, std::string("kybos::") + call_ + ": "};
  try {
    throw;
  } catch (const std::invalid_argument& error) {
    failure = {Kind::bad_argument, error.what()};
  } catch (const StreamExhausted& error) {
    failure = {Kind::exhausted, error.what()};
  } catch (const std::exception& error) {
    failure.text += error.what();
  } catch (...) {
    failure.text += "an exception of an unknown type was thrown";
  }
  vote({}, &failure);
  std::terminate();  // a vote with a failure throws
}

Group::Tally Group::vote(const Tally& own, const Failure* failure) {
  terms_[0].value = hash_of(call_);
  Ballot ballot{{}, {}, own, failure != nullptr ? rank_ : size_};
  for (int i = 0; i < term_count_; ++i) ballot.least[i] = terms_[i].value;
  ballot.least[max_terms] = failure != nullptr ? hash_of(failure->text) : 0;
  std::ranges::copy(ballot.least, ballot.most);
  check(MPI_Allreduce(MPI_IN_PLACE, &ballot, 1, communicator_.ballot, communicator_.count_ballots,
                      communicator_.comm),
        "MPI_Allreduce");

  if (ballot.first_failed < size_) {
    closed_ = true;
    Kind kind = failure != nullptr ? failure->kind : Kind::other;
    broadcast_bytes(&kind, sizeof kind, ballot.first_failed);
    std::string text = text_of(ballot.first_failed, failure != nullptr ? failure->text : "");
    if (ballot.least[max_terms] != ballot.most[max_terms])
      text += " (on rank " + std::to_string(ballot.first_failed) + ")";
    if (kind == Kind::bad_argument) throw std::invalid_argument(text);
    if (kind == Kind::exhausted) throw StreamExhausted(text);
    throw std::runtime_error(text);
  }
  for (int i = 0; i < max_terms; ++i) {
    if (ballot.least[i] != ballot.most[i]) throw_mismatch(i);
  }
  return ballot.tally;
}

void Group::throw_mismatch(int term) {
  closed_ = true;
  Table<u64> values(size_);
  gather_bytes(&terms_[term].value, values.data(), sizeof(u64));
  const i64 other =
      std::ranges::find_if(values, [&](u64 value) { return value != values[0]; }) - values.begin();
  const std::string rank = "rank " + std::to_string(other);
  std::string cause;
  if (term == 0) {
    cause = "rank 0 makes this call, but " + rank + " calls " + text_of(other, call_);
  } else if (terms_[term].is_number) {
    cause = std::string(terms_[term].name) + " = " + std::to_string(values[0]) + " on rank 0, but " +
            std::to_string(values[other]) + " on " + rank;
  } else {
    cause = "rank 0 and " + rank + " pass different " + terms_[term].name;
  }
  throw_bad_call(text_of(0, call_).c_str(), cause.c_str());
}

std::string Group::text_of(i64 rank, std::string own) {
  auto length = static_cast<int>(std::min<std::size_t>(own.size(), 1 << 16));
  broadcast_bytes(&length, sizeof length, rank);
  own.resize(static_cast<std::size_t>(length));
  broadcast_bytes(own.data(), length, rank);
  return own;
}

}  // namespace kybos::detail
