#include "harness.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

namespace bench {
namespace {

struct Table {
  std::string selection, section;
  bool section_is_printed = false;
  int rows = 0, met = 0, missed = 0;
  double (*share)(double) = [](double seconds) { return seconds; };
};

Table& table() {
  static Table state;
  return state;
}

double seconds_each(const Work& work, int repeats) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i) work();
  return table().share(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
                       repeats);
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
    work();
    best.push_back(seconds_each(work, 1));
    repeats.push_back(static_cast<int>(std::ceil(sample_seconds / std::max(best.back(), 1e-8))));
  }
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

void select(const std::string& text) { table().selection = text; }

bool is_selected(const std::string& name) {
  return (table().section + " " + name).find(table().selection) != std::string::npos;
}

void section(const std::string& title) {
  table().section = title;
  table().section_is_printed = false;
}

void compare(const std::string& name, std::int64_t elements, const Work& ours,
             const std::vector<Peer>& peers) {
  Table& t = table();
  if (!is_selected(name)) return;
  if (!t.section_is_printed) {
    std::printf("\n%s\n  %-38s %7s  %-26s %8s %7s %7s\n", t.section.c_str(), "ns per element", "Kybos",
                "peer", "time", "ratio", "target");
  }
  t.section_is_printed = true;
  ++t.rows;

  std::vector<Work> works{ours};
  for (const Peer& peer : peers) works.insert(works.end(), peer.ways.begin(), peer.ways.end());
  const std::vector<double> times = best_times(works);
  const double scale = 1e9 / static_cast<double>(elements);

  std::printf("  %-38s %7.3f%s", name.c_str(), times[0] * scale, peers.empty() ? "\n" : "");
  auto next = times.begin() + 1;
  for (const Peer& peer : peers) {
    std::printf("%*s  %-26s", &peer == peers.data() ? 0 : 48, "", peer.name.c_str());
    if (peer.ways.empty()) {
      std::printf(" not installed\n");
      continue;
    }
    const auto first = next;
    next += static_cast<std::ptrdiff_t>(peer.ways.size());
    const double time = *std::min_element(first, next);
    const double ratio = time / times[0];
    std::printf(" %8.3f %7.2f", time * scale, ratio);
    if (peer.target != report) {
      const bool met = std::round(100 * ratio) >= std::round(100 * peer.target);
      ++(met ? t.met : t.missed);
      std::printf(" %7.2f  %s", peer.target, met ? "met" : "MISSED");
    }
    std::printf("\n");
  }
  std::fflush(stdout);
}

void summarise() {
  if (table().rows > 0) std::printf("\nTargets: %d met, %d missed\n", table().met, table().missed);
}

}  // namespace bench
