// The host's error reports. They are compiled once, so that a check costs its caller only a branch.
#pragma once

#include <kybos/core/detail/integers.hpp>
#include <kybos/core/detail/wide.hpp>

#include <string>

// The texts, as printf formats that the host and the device share.
#define KYBOS_BAD_CALL_TEXT "kybos::%s: %s"
#define KYBOS_BAD_ARGUMENT_TEXT(value) "kybos::%s: %s = " value ", but %s"
#define KYBOS_UNSEEDED_TEXT "the generator was never seeded, or was moved from or freed"
#define KYBOS_EXHAUSTED_TEXT "the stream has too few bits left"

namespace kybos::detail {

std::string decimal(Wide<3> value);

/// "name[index]".
std::string element_name(const char* name, i64 index);

[[noreturn, gnu::cold]] void throw_bad_call(const char* call, const char* cause);
[[noreturn, gnu::cold]] void throw_bad_real(const char* call, const char* name, float value,
                                            const char* need);
[[noreturn, gnu::cold]] void throw_bad_real(const char* call, const char* name, double value,
                                            const char* need);
[[noreturn, gnu::cold]] void throw_bad_integer(const char* call, const char* name, bool negative,
                                               Wide<3> magnitude, const char* need);
[[noreturn, gnu::cold]] void throw_exhausted(const char* call, bool seeded);

}  // namespace kybos::detail
