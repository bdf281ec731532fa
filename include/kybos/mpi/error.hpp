#pragma once

#include <stdexcept>
#include <string>

namespace kybos::mpi {

/// Thrown by the rank on which an MPI function returns an error. The other ranks may be left waiting.
class Error : public std::runtime_error {
 public:
  Error(const std::string& text, int code) : std::runtime_error(text), code_(code) {}

  /// What the function returned.
  int code() const { return code_; }

 private:
  int code_;
};

}  // namespace kybos::mpi
