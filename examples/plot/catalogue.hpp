// The distributions that can be named on the command line.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "subject.hpp"

namespace plot {

struct Request {
  std::vector<double> parameters;
  std::size_t draws;
  std::uint64_t seed;
};

struct Entry {
  std::string_view name;
  std::string_view parameters;  // their names, between spaces
  Subject (*make)(const Request&);
  std::size_t counts = 0;  // how many of the first parameters are whole numbers
};

std::span<const Entry> catalogue();

}  // namespace plot
