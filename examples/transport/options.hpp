#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>

namespace transport {

constexpr const char* usage = R"(Usage: transport [OPTION...]

  --particles N    neutrons that start each generation (default 100000)
  --generations N  generations to tally, after 10 in which the source settles (default 40)
  --stop-after N   stop after N more steps, each of one collision for every neutron; needs --save
  --save FILE      write a checkpoint at the end, to a file that does not exist yet
  --resume FILE    go on from a checkpoint, on any number of ranks
)";

struct Options {
  std::int64_t particles = 100'000;
  std::int64_t generations = 40;
  std::int64_t steps = std::numeric_limits<std::int64_t>::max();
  std::string save;
  std::string resume;
};

/// Throws a Failure that names a bad argument.
Options read_options(std::span<char* const> arguments);

}  // namespace transport
