#include "options.hpp"

#include "failure.hpp"

#include <charconv>
#include <set>

namespace transport {
namespace {

std::int64_t read_count(const std::string& name, const std::string& text, std::int64_t least) {
  constexpr std::int64_t most = 1'000'000'000;  // MPI counts in ints
  std::int64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size() || count < least || count > most) {
    throw Failure(name + " is '" + text + "', but it must be a whole number from " + std::to_string(least) +
                  " to " + std::to_string(most) + ", in digits");
  }
  return count;
}

}  // namespace

Options read_options(std::span<char* const> arguments) {
  Options options;
  std::set<std::string> given;
  for (std::size_t i = 0; i < arguments.size(); i += 2) {
    const std::string name = arguments[i];
    const auto value = [&] {
      std::string text = i + 1 < arguments.size() ? arguments[i + 1] : "";
      if (text.empty() || text.starts_with("--")) throw Failure(name + " needs a value");
      return text;
    };
    if (name == "--particles") {
      options.particles = read_count(name, value(), 1000);
    } else if (name == "--generations") {
      options.generations = read_count(name, value(), 1);
    } else if (name == "--stop-after") {
      options.steps = read_count(name, value(), 0);
    } else if (name == "--save") {
      options.save = value();
    } else if (name == "--resume") {
      options.resume = value();
    } else {
      throw Failure("there is no option '" + name + "'; try --help");
    }
    if (!given.insert(name).second) throw Failure(name + " is given twice");
  }
  if (given.contains("--stop-after") && !given.contains("--save")) throw Failure("--stop-after needs --save");
  if (given.contains("--resume") && (given.contains("--particles") || given.contains("--generations"))) {
    throw Failure("--resume takes the particles and generations from the checkpoint, so leave those out");
  }
  return options;
}

}  // namespace transport
