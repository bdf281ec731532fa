#include "mpi/communicator.hpp"

#include <kybos/core/detail/throw.hpp>

#include <cstring>
#include <memory>

namespace kybos::detail {
namespace {

// NOLINTNEXTLINE(*-non-const-parameter): MPI fixes the signature
void count_ballots(void* from, void* to, int* count, MPI_Datatype* /*type*/) {
  for (int i = 0; i < *count; ++i) {
    Ballot both[2];  // MPI's buffers of bytes need not be aligned
    char* const place = static_cast<char*>(to) + i * i64{sizeof(Ballot)};
    std::memcpy(both, place, sizeof(Ballot));
    std::memcpy(both + 1, static_cast<char*>(from) + i * i64{sizeof(Ballot)}, sizeof(Ballot));
    both[0].join(both[1]);
    std::memcpy(place, both, sizeof(Ballot));
  }
}

int release(MPI_Comm /*original*/, int /*key*/, void* attribute, void* /*extra*/) {
  const std::unique_ptr<Communicator> kept(static_cast<Communicator*>(attribute));
  int finalized = 0;
  int code = MPI_Finalized(&finalized);
  if (code != MPI_SUCCESS || finalized != 0) return code;
  code = MPI_Op_free(&kept->count_ballots);
  if (code == MPI_SUCCESS) code = MPI_Type_free(&kept->ballot);
  return code == MPI_SUCCESS ? MPI_Comm_free(&kept->comm) : code;
}

}  // namespace

void Group::check(int code, const char* function) {
  if (code == MPI_SUCCESS) return;
  closed_ = true;
  char text[MPI_MAX_ERROR_STRING] = "an unknown error";
  int length = 0;
  MPI_Error_string(code, text, &length);
  throw mpi::Error(std::string("kybos::") + call_ + ": " + function + " failed: " + text, code);
}

const Communicator& Group::communicator_of(MPI_Comm comm) {
  int flag = 0;
  check(MPI_Initialized(&flag), "MPI_Initialized");
  if (flag == 0) throw_bad_call(call_, "MPI is not initialised");
  check(MPI_Finalized(&flag), "MPI_Finalized");
  if (flag != 0) throw_bad_call(call_, "MPI is already finalised");
  if (comm == MPI_COMM_NULL) throw_bad_call(call_, "the communicator is MPI_COMM_NULL");

  static const int key = [this] {
    int made = MPI_KEYVAL_INVALID;
    check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &made, nullptr), "MPI_Comm_create_keyval");
    return made;
  }();
  void* attribute = nullptr;
  check(MPI_Comm_get_attr(comm, key, static_cast<void*>(&attribute), &flag), "MPI_Comm_get_attr");
  if (flag != 0) return *static_cast<Communicator*>(attribute);

  check(MPI_Comm_test_inter(comm, &flag), "MPI_Comm_test_inter");
  if (flag != 0)
    throw_bad_call(call_, "an intercommunicator's ranks have no one order: use MPI_Intercomm_merge first");
  auto kept = std::make_unique<Communicator>();
  check(MPI_Comm_dup(comm, &kept->comm), "MPI_Comm_dup");
  check(MPI_Comm_set_errhandler(kept->comm, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler");
  check(MPI_Comm_rank(kept->comm, &kept->rank), "MPI_Comm_rank");
  check(MPI_Comm_size(kept->comm, &kept->size), "MPI_Comm_size");
  check(MPI_Type_contiguous(sizeof(Ballot), MPI_BYTE, &kept->ballot), "MPI_Type_contiguous");
  check(MPI_Type_commit(&kept->ballot), "MPI_Type_commit");
  check(MPI_Op_create(count_ballots, 1, &kept->count_ballots), "MPI_Op_create");
  check(MPI_Comm_set_attr(comm, key, kept.get()), "MPI_Comm_set_attr");
  return *kept.release();
}

Group::Group(const char* call, MPI_Comm comm)
    : call_(call),
      communicator_(communicator_of(comm)),
      rank_(communicator_.rank),
      size_(communicator_.size) {}

}  // namespace kybos::detail
