#include "harness.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

namespace bench {
namespace {

double own_time(double seconds) { return seconds; }
void no_wait() {}

struct Table {
  std::string selection, section;
  Unit unit{};
  bool section_is_printed = false, is_trial = false;
  int rows = 0, met = 0, missed = 0;
  double (*share)(double) = own_time;
  void (*wait)() = no_wait;
};

Table& table() {
  static Table state;
  return state;
}

double seconds_each(const Work& work, int repeats) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i) work();
  table().wait();
  return table().share(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
                       repeats);
}

const char* heading_of(Unit unit) {
  if (unit == Unit::microseconds) return "microseconds";
  return unit == Unit::terabytes_per_second ? "TB/s written" : "ns per element";
}

void print_figure(int width, double seconds, std::int64_t elements) {
  const auto count = static_cast<double>(elements);
  if (table().unit == Unit::microseconds) {
    std::printf(" %*.*f", width, seconds < 0.01 ? 1 : 0, 1e6 * seconds);
  } else {
    std::printf(" %*.3f", width,
                table().unit == Unit::terabytes_per_second ? 1e-12 * count / seconds : 1e9 * seconds / count);
  }
}

}  // namespace

std::vector<double> best_times(const std::vector<Work>& works) {
  constexpr double sample_seconds = 5e-4;
  constexpr double seconds_per_work = 0.08;
  constexpr int least_rounds = 7;
  constexpr double most_seconds = 8;
  std::vector<double> best;
  std::vector<int> repeats;
  for (const Work& work : works) {
    if (!table().is_trial) work();
    table().wait();
    best.push_back(seconds_each(work, 1));
    repeats.push_back(static_cast<int>(std::ceil(sample_seconds / std::max(best.back(), 1e-8))));
  }
  if (table().is_trial) return best;
  double spent = 0;
  for (int round = 0; (round < least_rounds && spent < most_seconds) ||
                      spent < seconds_per_work * static_cast<double>(works.size());
       ++round) {
    for (std::size_t i = 0; i < works.size(); ++i) {
      const double seconds = seconds_each(works[i], repeats[i]);
      best[i] = std::min(best[i], seconds);
      spent += seconds * repeats[i];
    }
  }
  return best;
}

void share_times(double (*share)(double seconds)) { table().share = share; }

void wait_by(void (*wait)()) { table().wait = wait; }

void only_try() { table().is_trial = true; }

void select(const std::string& text) { table().selection = text; }

bool is_selected(const std::string& name) {
  return (table().section + " " + name).find(table().selection) != std::string::npos;
}

void section(const std::string& title, Unit unit) {
  table().section = title;
  table().unit = unit;
  table().section_is_printed = false;
}

void compare(const std::string& name, std::int64_t elements, const Work& ours,
             const std::vector<Peer>& peers) {
  Table& t = table();
  if (!is_selected(name)) return;
  if (!t.section_is_printed) {
    std::printf("\n%s\n  %-38s %7s  %-26s %8s %7s %7s\n", t.section.c_str(), heading_of(t.unit), "Kybos",
                "peer", t.unit == Unit::terabytes_per_second ? "rate" : "time", "ratio", "target");
  }
  t.section_is_printed = true;
  ++t.rows;

  std::vector<Work> works{ours};
  for (const Peer& peer : peers) works.insert(works.end(), peer.ways.begin(), peer.ways.end());
  const std::vector<double> times = best_times(works);

  std::printf("  %-38s", name.c_str());
  print_figure(7, times[0], elements);
  if (peers.empty()) std::printf("\n");
  auto next = times.begin() + 1;
  for (const Peer& peer : peers) {
    std::printf("%*s  %-26s", &peer == peers.data() ? 0 : 48, "", peer.name.c_str());
    if (peer.ways.empty() && peer.seconds == 0) {
      std::printf(" not installed\n");
      continue;
    }
    const auto first = next;
    next += static_cast<std::ptrdiff_t>(peer.ways.size());
    const double time = peer.ways.empty() ? peer.seconds : *std::min_element(first, next);
    const double ratio = time / times[0];
    print_figure(8, time, elements);
    std::printf(" %7.2f", ratio);
    if (peer.target != report && !t.is_trial) {
      const bool met = std::round(100 * ratio) >= std::round(100 * peer.target);
      ++(met ? t.met : t.missed);
      std::printf(" %7.2f  %s", peer.target, met ? "met" : "MISSED");
    }
    std::printf("\n");
  }
  std::fflush(stdout);
}

void summarise() {
  if (table().rows > 0 && !table().is_trial)
    std::printf("\nTargets: %d met, %d missed\n", table().met, table().missed);
}

}  // namespace bench
