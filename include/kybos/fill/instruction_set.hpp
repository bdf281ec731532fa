// Which vector instructions host fills use. All give the same bits, so this matters only to benchmarks and
// tests.
#pragma once

#include <string_view>
#include <vector>

namespace kybos {

/// The one in use: by default the first of instruction_sets().
std::string_view instruction_set();

/// Those that this build and this processor have, fastest first. The last is "scalar".
std::vector<std::string_view> instruction_sets();

/// Chooses one of instruction_sets() for the whole process. Letter case is free.
void use_instruction_set(std::string_view name);

}  // namespace kybos
