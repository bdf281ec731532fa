#include "command_line.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <string_view>

namespace example {
namespace {

bool is_in_range(const Option& option, std::int64_t number) {
  return number >= option.least && number <= option.most;
}

std::int64_t read_number(const Option& option, const std::string& text) {
  constexpr const char* space = " \t\r\n";
  const char* const first = text.data() + std::min(text.find_first_not_of(space), text.size());
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(first, text.data() + text.size(), number);
  if (error != std::errc() || std::string_view(end).find_first_not_of(space) != std::string::npos ||
      !is_in_range(option, number)) {
    throw Failure(option.name + " is '" + text + "', but it must be a whole number from " +
                  std::to_string(option.least) + " to " + std::to_string(option.most) + ", in digits");
  }
  return number;
}

std::string help_line(std::string usage, const std::string& meaning) {
  usage.resize(std::max<std::size_t>(usage.size(), 24), ' ');
  return "  " + usage + " " + meaning + "\n";
}

}  // namespace

bool asks_for_help(std::span<char* const> arguments) {
  return std::ranges::any_of(arguments,
                             [](std::string_view word) { return word == "--help" || word == "-h"; });
}

std::string help(const Program& program) {
  std::string text = "Usage: " + program.name + " [OPTION...]\n\n" + program.summary + "\n\n";
  for (const Option& option : program.options) {
    std::int64_t* const* number = std::get_if<std::int64_t*>(&option.variable);
    std::string meaning = option.meaning;
    if (number != nullptr && is_in_range(option, **number))
      meaning.append(" (default ").append(std::to_string(**number)).append(")");
    text += help_line(option.name + (number != nullptr ? " N" : " FILE"), meaning);
  }
  return text +
         help_line("--kokkos-num-threads=N", "host threads; --kokkos-help lists Kokkos's other options") +
         help_line("-h, --help", "this text");
}

void read_options(const Program& program, std::span<char* const> arguments) {
  std::set<std::string> given;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string word = *next++;
    if (word.starts_with("--kokkos-")) continue;
    const std::size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    const auto option = std::ranges::find(program.options, name, &Option::name);
    if (option == program.options.end()) throw Failure("there is no option '" + name + "'; try --help");
    if (!given.insert(name).second) throw Failure(name + " is given twice");

    std::string value = equals != std::string::npos ? word.substr(equals + 1) : "";
    if (equals == std::string::npos && next != arguments.end() && !std::string_view(*next).starts_with("--"))
      value = *next++;
    if (value.empty()) throw Failure(name + " needs a value");
    if (std::int64_t* const* number = std::get_if<std::int64_t*>(&option->variable)) {
      **number = read_number(*option, value);
    } else {
      *std::get<std::string*>(option->variable) = value;
    }
  }
}

}  // namespace example
