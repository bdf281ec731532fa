// The text is a title, named numbers and lists, a checksum of all those numbers, and the shared generator,
// which has its own. Counts are decimal; positions and packed generators are hexadecimal bits.
#include "snapshot.hpp"

#include <kybos/generator/checkpoint.hpp>

#include <bit>
#include <cctype>
#include <charconv>
#include <iomanip>
#include <istream>
#include <ostream>

namespace transport {
namespace {

constexpr const char* title = "kybos-transport-v1";
constexpr std::pair<const char*, std::int64_t Progress::*> counts[] = {
    {"particles", &Progress::particles},     {"generations", &Progress::generations},
    {"generation", &Progress::generation},   {"fissions", &Progress::fissions},
    {"secondaries", &Progress::secondaries}, {"migrations", &Progress::migrations}};

std::uint64_t mix(std::uint64_t checksum, std::uint64_t value) {
  return (std::rotl(checksum, 29) ^ value) * 0x9e3779b97f4a7c15;
}

struct Writer {
  std::ostream& out;
  std::uint64_t checksum = 0;

  void number(std::uint64_t value, int base = 16) {
    out << ' ' << std::setbase(base) << value;
    checksum = mix(checksum, value);
  }

  void field(const char* name, std::uint64_t value, int base = 10) {
    out << '\n' << name;
    number(value, base);
  }

  void position(double x) {
    out << '\n';
    number(std::bit_cast<std::uint64_t>(x));
  }
};

struct Reader {
  std::istream& in;
  std::string section = "title";
  std::uint64_t checksum = 0;

  std::string word() {
    std::string text;
    in >> std::setw(40) >> text;
    if (in.bad()) throw std::runtime_error("it cannot be read as a file");
    if (text.empty() && section == "title") throw std::runtime_error("it is empty");
    if (in.eof()) throw std::runtime_error("it is cut short, at '" + section + "'");
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
  }

  [[noreturn]] void refuse(const std::string& found, const std::string& wanted) const {
    throw std::runtime_error("it is damaged: '" + section + "' has '" + found + "' in place of " + wanted);
  }

  std::uint64_t number(int base = 16) {
    const std::string text = word();
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc() || end != text.data() + text.size()) refuse(text, "a number");
    checksum = mix(checksum, value);
    return value;
  }

  std::uint64_t field(const char* name, int base = 10) {
    section = name;
    if (const std::string text = word(); text != name) refuse(text, "its name");
    return number(base);
  }

  double position() { return std::bit_cast<double>(number()); }
};

}  // namespace

void write_snapshot(std::ostream& out, const Snapshot& snapshot) {
  Writer writer{out};
  out << title;
  for (const auto& [name, count] : counts)
    writer.field(name, static_cast<std::uint64_t>(snapshot.progress.*count));
  writer.field("digest", snapshot.progress.digest, 16);
  writer.field("neutrons", snapshot.neutrons.size());
  for (const Neutron& neutron : snapshot.neutrons) {
    writer.position(neutron.x);
    for (const std::uint64_t word : neutron.rng) writer.number(word);
  }
  writer.field("bank", snapshot.bank.size());
  for (const double x : snapshot.bank) writer.position(x);
  writer.field("checksum", writer.checksum, 16);
  out << '\n' << kybos::to_string(snapshot.shared) << '\n';
}

Snapshot read_snapshot(std::istream& in) {
  Reader reader{in};
  if (const std::string first = reader.word();
      first != title && first != std::string("\xef\xbb\xbf") + title) {
    throw std::runtime_error(std::string("it does not start with '") + title + "', in ASCII or UTF-8");
  }
  Snapshot snapshot;
  for (const auto& [name, count] : counts)
    snapshot.progress.*count = static_cast<std::int64_t>(reader.field(name));
  snapshot.progress.digest = reader.field("digest", 16);
  for (std::uint64_t left = reader.field("neutrons"); left > 0; --left) {
    Neutron& neutron = snapshot.neutrons.emplace_back();
    neutron.x = reader.position();
    for (std::uint64_t& word : neutron.rng) word = reader.number();
  }
  for (std::uint64_t left = reader.field("bank"); left > 0; --left)
    snapshot.bank.push_back(reader.position());
  const std::uint64_t checksum = reader.checksum;
  if (reader.field("checksum", 16) != checksum) {
    throw std::runtime_error("it is damaged: the numbers do not match their checksum");
  }
  std::string rest;
  std::getline(in, rest, '\0');
  snapshot.shared = kybos::from_string<Generator>(rest);
  return snapshot;
}

}  // namespace transport
