// The options of the examples. Nothing here is about Kybos.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace example {

/// The user's mistake, which ends the program with status 2. Under MPI all ranks throw it alike.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// It is given as `--name VALUE` or `--name=VALUE`. Its variable holds the default; a number that is out of
/// range there stands for none.
struct Option {
  std::string name;
  std::string meaning;
  std::variant<std::int64_t*, std::string*> variable;
  std::int64_t least = 1, most = 1'000'000'000;
};

struct Program {
  std::string name;
  std::string summary;
  std::vector<Option> options{};
};

bool asks_for_help(std::span<char* const> arguments);
std::string help(const Program& program);

/// Sets the options' variables, or throws a Failure. It leaves Kokkos's own options alone.
void read_options(const Program& program, std::span<char* const> arguments);

}  // namespace example
