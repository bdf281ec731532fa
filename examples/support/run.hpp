// What each example's main does around its work.
#pragma once

#include "command_line.hpp"
#include "progress.hpp"

#include <Kokkos_Core.hpp>

#include <cinttypes>
#include <cstdio>

namespace example {

using Each = Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>;

/// The status after an error that may have struck one rank alone.
inline constexpr int crashed = 3;

/// Reads the options, starts Kokkos, and calls `work`, which returns whether its result is plausible.
template <class Work>
int run(int argc, char** argv, const Program& program, const Work& work, bool speaks = true) {
  try {
    if (asks_for_help({argv + 1, argv + argc})) {
      if (speaks) std::fputs(help(program).c_str(), stdout);
      return 0;
    }
    read_options(program, {argv + 1, argv + argc});
    const Kokkos::ScopeGuard kokkos(argc, argv);
    if (work()) return 0;
    std::fprintf(stderr, "%s: the result is too far from the known answer\n", program.name.c_str());
    return 1;
  } catch (const Failure& failure) {
    if (speaks) std::fprintf(stderr, "%s: %s\n", program.name.c_str(), failure.what());
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", program.name.c_str(), error.what());
    return crashed;
  }
}

/// A term of a digest. Their sum, being of integers, is the same in any order.
KOKKOS_INLINE_FUNCTION std::uint64_t digest_term(std::int64_t id, double value) {
  return Kokkos::bit_cast<std::uint64_t>(value) * static_cast<std::uint64_t>(2 * id + 1);
}

}  // namespace example
