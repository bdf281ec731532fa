// Prints only failures, each with its rank, and a summary. With --verbose, rank 0 also times each test.
#include <gtest/gtest.h>
#include <mpi.h>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdio>
#include <string>

namespace {

class RankPrinter : public testing::EmptyTestEventListener {
 public:
  RankPrinter(int rank, bool verbose) : rank_(rank), verbose_(verbose) {}

  void OnTestStart(const testing::TestInfo& test) override {
    name_ = std::string(test.test_suite_name()) + "." + test.name();
    failures_ = 0;
  }

  // At once, since the ranks may never meet again.
  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (!part.failed() || ++failures_ > 3) return;
    std::printf("FAILED on rank %d: %s\n%s:%d: %s\n", rank_, name_.c_str(),
                part.file_name() != nullptr ? part.file_name() : "?", part.line_number(), part.message());
    std::fflush(stdout);
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (failures_ > 3) std::printf("and %d more on rank %d: %s\n", failures_ - 3, rank_, name_.c_str());
    if (verbose_) std::printf("%6d ms %s\n", static_cast<int>(test.result()->elapsed_time()), name_.c_str());
    std::fflush(stdout);
  }

 private:
  int rank_;
  bool verbose_;
  std::string name_;
  int failures_ = 0;
};

int run_tests(int argc, char** argv, int rank) {
  testing::InitGoogleTest(&argc, argv);
  const bool verbose = std::count(argv, argv + argc, std::string("--verbose")) > 0;
  auto& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new RankPrinter(rank, verbose && rank == 0));
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return RUN_ALL_TESTS();
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  int rank = 0;
  int ranks = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int failed = run_tests(argc, argv, rank) == 0 ? 0 : 1;
  MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) {
    std::printf("%d tests %s on %d of %d ranks\n", testing::UnitTest::GetInstance()->test_to_run_count(),
                failed == 0 ? "passed" : "ran, and some FAILED", failed == 0 ? ranks : failed, ranks);
  }
  MPI_Finalize();
  return failed == 0 ? 0 : 1;
}
