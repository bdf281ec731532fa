// The draws that make new streams.
#pragma once

#include <kybos/generator/generator.hpp>

namespace kybos::detail {

/// A key, read word by word.
template <class Core>
struct FreshKey {
  static_assert(
      Core::has_streams,
      "kybos: streams and spawn need a counter with room for a stream number; use a generator such as "
      "Philox4x32 in place of Philox2x32 or Threefry2x32");
  using result_type = typename Core::Key;

  KYBOS_INLINE static constexpr int bits() { return Core::key_bits; }

  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    result_type key;
    for (auto& word : key) word = static_cast<typename Core::Word>(source.take(Core::word_bits));
    return key;
  }
};

/// A key, and then a stream number.
template <class Core>
struct FreshStream {
  using result_type = Generator<Core>;

  KYBOS_INLINE static constexpr int bits() { return FreshKey<Core>::bits() + 63; }

  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    return Access::start(StreamId<Core>{source(FreshKey<Core>{}), source.take(63)});
  }
};

}  // namespace kybos::detail
