// Draws an SVG of the distribution named on the command line: a histogram of draws over its density, and its
// CDF with evenly spaced probability levels mapped to their quantiles. plot/catalogue.cpp holds all the calls
// to Kybos.
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "plot/axis.hpp"
#include "plot/catalogue.hpp"
#include "plot/figure.hpp"

namespace {

using plot::Entry;
using Words = std::vector<std::string>;

constexpr const char* usage = R"(Usage: plot_distribution NAME PARAMETER... [OPTION...]

Draws a histogram of samples over the density, and the CDF with evenly spaced
probability levels mapped to their quantiles. Try: plot_distribution gamma 2.5 1

  -o, --output FILE  the SVG to write, or - for standard output (default: NAME.svg)
  --draws N          the size of the sample (default: 100000)
  --levels N         how many probability levels to show (default: 9)
  --seed N           of the generator (default: 42)
  -h, --help

Names and their parameters. Letter case and separators in a name do not matter.
)";

struct Command {
  Words words;  // the name and the parameters
  std::string output;
  double draws = 100000, levels = 9, seed = 42;
  bool help = false;
};

/// Lower-case letters and digits alone, so that "Maxwell–Jüttner" and "maxwell_juttner" are the same.
std::string folded(std::string name) {
  const std::pair<std::string_view, const char*> spellings[] = {
      {"é", "e"}, {"É", "e"}, {"ü", "u"}, {"Ü", "u"}};
  for (const auto& [from, to] : spellings) {
    if (const std::size_t at = name.find(from); at != std::string::npos) name.replace(at, from.size(), to);
  }
  std::string letters;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0) letters += static_cast<char>(std::tolower(byte));
  }
  return letters == "studentst" ? "studentt" : letters;
}

double read_number(const std::string& name, const std::string& word) {
  char* end = nullptr;
  errno = 0;
  const double value = std::strtod(word.c_str(), &end);
  const bool whole_word =
      end != word.c_str() && std::string_view(end).find_first_not_of(" \t\r\n") == std::string::npos;
  if (!whole_word)
    throw std::invalid_argument(name + " = '" + word +
                                "', but it must be a number, written like 2.5, -3 or 1e-6");
  if (errno == ERANGE && (value == 0 || std::isinf(value)))
    throw std::invalid_argument(name + " = " + word + ", but a double cannot hold that");
  return value;
}

double read_whole(const std::string& option, const std::string& word, double least, double most) {
  const double value = read_number(option, word);
  if (value >= least && value <= most && value == std::floor(value)) return value;
  throw std::invalid_argument(option + " = " + word + ", but it must be a whole number from " +
                              plot::number_text(least) + " to " + plot::number_text(most));
}

Command read_command(const Words& arguments) {
  Command command;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const std::size_t equals = word->find('=');
    const std::string option = word->substr(0, equals);
    const auto value = [&] {
      std::string given = equals != std::string::npos ? word->substr(equals + 1)
                          : ++word != arguments.end() ? *word
                                                      : "";
      if (given.empty()) throw std::invalid_argument(option + " needs a value");
      return given;
    };
    if (option == "-h" || option == "--help") {
      command.help = true;
    } else if (option == "-o" || option == "--output") {
      command.output = value();
    } else if (option == "--draws") {
      command.draws = read_whole(option, value(), 1, 1e8);
    } else if (option == "--levels") {
      command.levels = read_whole(option, value(), 1, 99);
    } else if (option == "--seed") {
      command.seed = read_whole(option, value(), 0, 1e15);
    } else if (option.starts_with("--")) {
      throw std::invalid_argument("there is no option " + option + "; see --help");
    } else {
      command.words.push_back(*word);
    }
  }
  return command;
}

/// Takes the name off the front of the words. It may span several, as in "log normal 0 1".
const Entry& take_name(Words& words) {
  if (words.empty())
    throw std::invalid_argument("name a distribution, as in 'gamma 2.5 1'; --help lists them");
  for (auto end = words.end(); end != words.begin(); --end) {
    std::string name;
    for (auto word = words.begin(); word != end; ++word) name += *word;
    for (const Entry& entry : plot::catalogue()) {
      if (folded(std::string(entry.name)) != folded(name) || folded(end[-1]).empty()) continue;
      words.erase(words.begin(), end);
      return entry;
    }
  }
  std::string similar;
  const std::string start = folded(words[0]).substr(0, 3);
  for (const Entry& entry : plot::catalogue()) {
    if (folded(std::string(entry.name)).starts_with(start) && !start.empty())
      similar += (similar.empty() ? "" : " or ") + std::string(entry.name);
  }
  throw std::invalid_argument("there is no distribution '" + words[0] + "'; " +
                              (similar.empty() ? "--help lists them" : "did you mean " + similar + "?"));
}

/// The title is made from the numbers that were read, so nothing else that the user typed reaches the
/// picture.
plot::Subject make_subject(const Entry& entry, const Command& command) {
  Words names;
  std::istringstream list{std::string(entry.parameters)};
  for (std::string name; list >> name;) names.push_back(name);
  if (command.words.size() != names.size()) {
    throw std::invalid_argument(std::string(entry.name) + " takes " + std::to_string(names.size()) +
                                (names.size() == 1 ? " parameter (" : " parameters (") +
                                std::string(entry.parameters) + "), but got " +
                                std::to_string(command.words.size()));
  }
  plot::Request request{
      {}, static_cast<std::size_t>(command.draws), static_cast<std::uint64_t>(command.seed)};
  std::string title(entry.name);
  for (std::size_t i = 0; i < names.size(); ++i) {
    request.parameters.push_back(i < entry.counts ? read_whole(names[i], command.words[i], -9e18, 9e18)
                                                  : read_number(names[i], command.words[i]));
    title += (i == 0 ? "(" : ", ") + names[i] + " = " + plot::number_text(request.parameters[i]);
  }
  plot::Subject subject = entry.make(request);
  subject.title = title + ")";
  return subject;
}

/// A file is replaced only once its successor is whole.
void write_file(const std::string& name, const std::string& content) {
  namespace fs = std::filesystem;
  const bool replace = fs::is_regular_file(name);
  const fs::path target = replace ? fs::canonical(name) : fs::path(name);
  fs::path draft = target;
  while (replace && fs::exists(draft)) draft += ".new";
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    const std::error_code cause(errno, std::generic_category());
    if (fs::is_regular_file(draft)) fs::remove(draft);
    throw std::system_error(cause, "cannot write " + name);
  }
  if (replace) fs::rename(draft, target);
}

void run(Command command) {
  if (command.help) {
    std::fputs(usage, stdout);
    for (const Entry& entry : plot::catalogue())
      std::printf("  %-18s %s\n", std::string(entry.name).c_str(), std::string(entry.parameters).c_str());
    return;
  }
  const Entry& entry = take_name(command.words);
  const std::string svg = plot::figure(make_subject(entry, command), static_cast<int>(command.levels));
  if (command.output == "-") {
    if (std::fputs(svg.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    return;
  }
  const std::string output =
      command.output.empty() ? folded(std::string(entry.name)) + ".svg" : command.output;
  write_file(output, svg);
  std::printf("Wrote %s\n", output.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(read_command({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "plot_distribution: %s\n", error.what());
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
  }
}
