// A whole run on the host, and its form as text. Nothing in it names a rank.
#pragma once

#include "state.hpp"

#include <iosfwd>
#include <vector>

namespace transport {

struct Snapshot {
  Progress progress;
  Generator shared;
  std::vector<Neutron> neutrons;
  std::vector<double> bank;
};

void write_snapshot(std::ostream& out, const Snapshot& snapshot);

/// Letter case and white space are free. Throws with the cause if the text is cut short or damaged.
Snapshot read_snapshot(std::istream& in);

}  // namespace transport
