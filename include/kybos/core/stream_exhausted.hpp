#pragma once

#include <stdexcept>

namespace kybos {

/// Thrown by a draw that would pass the end of its stream, and by any use of a generator that was never
/// seeded.
class StreamExhausted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace kybos
