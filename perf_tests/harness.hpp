// Times Kybos and its peers in turn, and prints each ratio beside its target.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench {

using Work = std::function<void()>;

/// No target: the ratio is only reported.
inline constexpr double report = 0;

struct Peer {
  std::string name;
  double target;           // for its time over ours
  std::vector<Work> ways;  // the fastest counts; with none, this build lacks the peer
  double seconds = 0;      // a limit that stands in for the ways
};

/// In terabytes a second, a row's elements are the bytes that it writes.
enum class Unit : unsigned char { nanoseconds_per_element, microseconds, terabytes_per_second };

/// Only rows whose section or name contains this text are run.
void select(const std::string& text);

/// Whether a row of the current section will run, and so is worth setting up.
bool is_selected(const std::string& name);

void section(const std::string& title, Unit unit = Unit::nanoseconds_per_element);

/// Each piece of work handles `elements` elements. They take turns, and the best time of each counts.
void compare(const std::string& name, std::int64_t elements, const Work& ours,
             const std::vector<Peer>& peers);

/// Passes each measured time through a function. Ranks use it to agree on the slowest one's, and so on how
/// often to repeat.
void share_times(double (*share)(double seconds));

/// Sets what is called before the clock stops, for work that a device does after the call has returned.
void wait_by(void (*wait)());

/// For a trial run: each piece of work is timed once, and no target is judged.
void only_try();

/// The best time of each piece of work, in seconds.
std::vector<double> best_times(const std::vector<Work>& works);

/// Prints how many targets were met.
void summarise();

/// Keeps the compiler from dropping the writes to this memory.
inline void keep(const void* memory) { asm volatile("" : : "r"(memory) : "memory"); }

void fills();
void distributions();
void shapes();
void generators();
void kernels();
void permutations();
void samples();
void vectors();
void logits();
void adapters();
void threads();
void sampling_threads();
void distributed();
void traffic();

}  // namespace bench
