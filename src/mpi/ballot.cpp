// How the ranks come to throw together.
#include <kybos/core/detail/throw.hpp>
#include <kybos/core/stream_exhausted.hpp>

#include <algorithm>
#include <string_view>
#include <tuple>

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
  for (int i = 0; i < term_count_; ++i) {
    if (terms_[i].abstains) std::tie(ballot.least[i], ballot.most[i]) = std::pair(~u64{0}, 0);
  }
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
    if (ballot.least[i] < ballot.most[i]) throw_mismatch(i);
  }
  return ballot.tally;
}

void Group::throw_mismatch(int term) {
  closed_ = true;
  Table<Term> all(size_);
  gather_bytes(&terms_[term], all.data(), sizeof(Term));
  const auto first = std::ranges::find(all, false, &Term::abstains);
  const auto other =
      std::find_if(first, all.end(), [&](const Term& t) { return !t.abstains && t.value != first->value; });
  const i64 a = first - all.begin();
  const i64 b = other - all.begin();
  const auto rank = [](i64 number) { return "rank " + std::to_string(number); };
  const std::string name = term > 0 && term < term_count_ ? terms_[term].name : "arguments";
  std::string cause;
  if (term == 0) {
    cause = rank(a) + " makes this call, but " + rank(b) + " calls " + text_of(b, call_);
  } else if (first->is_number && other->is_number) {
    cause = name + " = " + std::to_string(first->value) + " on " + rank(a) + ", but " +
            std::to_string(other->value) + " on " + rank(b);
  } else {
    cause = rank(a) + " and " + rank(b) + " pass different " + (first->is_number ? "arguments" : name);
  }
  const std::string call = text_of(a, call_);
  throw_bad_call(call.c_str(), text_of(a, cause).c_str());
}

std::string Group::text_of(i64 rank, std::string own) {
  auto length = static_cast<int>(std::min<std::size_t>(own.size(), 1 << 16));
  broadcast_bytes(&length, sizeof length, rank);
  own.resize(static_cast<std::size_t>(length));
  broadcast_bytes(own.data(), length, rank);
  return own;
}

}  // namespace kybos::detail
