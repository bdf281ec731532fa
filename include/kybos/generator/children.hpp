// Child streams that depend on the parent's key and stream number, but not on its position.
#pragma once

#include <kybos/generator/detail/advance.hpp>

#include <string_view>

namespace kybos {
namespace detail {

/// 64-bit FNV-1a.
KYBOS_FUNCTION constexpr u64 hash_name(const char* name, std::size_t length) {
  u64 hash = 0xCBF29CE484222325;
  for (std::size_t i = 0; i < length; ++i)
    hash = (hash ^ static_cast<unsigned char>(name[i])) * 0x100000001B3;
  return hash;
}

template <class Id>
KYBOS_INLINE u64 purpose_id(const Id& id) {
  if constexpr (Integer<Id> || std::is_enum_v<Id>) {
    return static_cast<u64>(id);  // NOLINT(*-signed-char-misuse): ids are taken modulo 2^64
  } else if constexpr (std::is_convertible_v<const Id&, const char*>) {
    const char* name = id;
    if (name == nullptr) fail("subrng", "a name is a null pointer");
    constexpr std::size_t limit = std::is_array_v<Id> ? sizeof(Id) : ~std::size_t{0};
    std::size_t length = 0;
    while (length < limit && name[length] != '\0') ++length;
    return hash_name(name, length);
  } else {
    static_assert(std::is_convertible_v<const Id&, std::string_view>,
                  "kybos::subrng: each id must be an integer, an enumerator or a name");
    KOKKOS_IF_ON_HOST((const std::string_view name = id; return hash_name(name.data(), name.size());))
    KOKKOS_IF_ON_DEVICE((fail("subrng", "a name in a device kernel must be a C string"); return 0;))
  }
}

template <class R>
KYBOS_INLINE auto parent_id(const char* call, const R& rng) {
  const auto parent = current(rng);
  if (!parent.is_seeded()) fail_exhausted(call, false);
  return Access::id(parent);
}

}  // namespace detail

/// The child for a purpose, a rank or a team. The same ids always give the same child, so for new numbers at
/// each step use streams or spawn. subrng(rng, a, b) is subrng(subrng(rng, a), b).
template <detail::AnyRng R, class Id, class... More>
KYBOS_INLINE auto subrng(const R& rng, const Id& id, const More&... more) {
  auto child = detail::parent_id("subrng", rng).purpose(detail::purpose_id(id));
  ((child = child.purpose(detail::purpose_id(more))), ...);
  return detail::Access::start(child);
}

/// Child number `index` of splitrng.
template <detail::AnyRng R, detail::Integer Index>
KYBOS_FUNCTION auto splitrng_at(const R& rng, Index index) {
  constexpr bool wide = decltype(detail::current(rng))::Core::has_streams;
  const detail::u128 child = detail::count_parameter("splitrng_at", "index", index);
  detail::require(child <= (wide ? ~detail::u64{0} : 0xFFFFFFFE), "splitrng_at", "index", index,
                  wide ? "it must be below 2^64" : "a 2x32 generator has only 2^32 - 1 children");
  return detail::Access::start(detail::parent_id("splitrng", rng).split(static_cast<detail::u64>(child)));
}

/// The first N children, as a Kokkos::Array. They are the same at each call.
template <std::size_t N = 2, detail::AnyRng R>
[[nodiscard]] KYBOS_FUNCTION auto splitrng(const R& rng) {
  static_assert(N >= 1, "kybos::splitrng: N must be at least 1");
  Kokkos::Array<decltype(detail::current(rng)), N> children;
  for (std::size_t i = 0; i < N; ++i) children[i] = splitrng_at(rng, i);
  return children;
}

}  // namespace kybos
