// A generator with the members of Kokkos's own, for code that was written against those.
#pragma once

#include <kybos/distribution/bits.hpp>
#include <kybos/distribution/normal.hpp>
#include <kybos/distribution/range.hpp>
#include <kybos/distribution/uniform.hpp>
#include <kybos/distribution/uniform_open.hpp>
#include <kybos/generator/children.hpp>
#include <kybos/generator/draw.hpp>

namespace kybos {

template <class Device, class G>
class RandomPool;

namespace detail {

/// The streams that a bare seed stands for. They are none of those that a generator with that seed gives.
template <class G>
KYBOS_FUNCTION Streams<G> streams_for(const G& rng, const char* purpose) {
  return Streams<G>(subrng(rng, purpose).key());
}

}  // namespace detail

/// Stands in for Kokkos::Random_XorShift64 and its kin, also in Kokkos::rand<>. Each member makes one draw of
/// a Kybos distribution, and a range leaves out its end. It cannot be copied, since a copy would repeat its
/// numbers: pass it by reference.
template <class Device = Kokkos::DefaultExecutionSpace, class G = Philox4x32>
class RandomGenerator {
 public:
  using device_type = Device;

  // NOLINTBEGIN(*-identifier-naming): Kokkos's names
  static constexpr std::uint32_t MAX_URAND = ~std::uint32_t{0};
  static constexpr std::uint64_t MAX_URAND64 = ~std::uint64_t{0};
  static constexpr std::int32_t MAX_RAND = MAX_URAND / 2;
  static constexpr std::int64_t MAX_RAND64 = MAX_URAND64 / 2;
  // NOLINTEND(*-identifier-naming)

  /// Unseeded.
  KYBOS_INLINE RandomGenerator() : RandomGenerator(G()) {}

  /// Outside a pool, as from `streams.generator(id)`.
  KYBOS_INLINE explicit RandomGenerator(const G& rng) : rng_(rng) {}

  /// Or from a seed. It shares no numbers with a pool of that seed.
  KYBOS_FUNCTION RandomGenerator(std::uint64_t seed, std::uint64_t id = 0)  // NOLINT(*-explicit-*)
      : rng_(detail::streams_for(G(seed), "kybos::RandomGenerator").generator(id)) {}

  RandomGenerator(const RandomGenerator&) = delete;  // a copy would repeat its numbers: pass it by reference
  RandomGenerator& operator=(const RandomGenerator&) = delete;
  RandomGenerator(RandomGenerator&&) noexcept = default;
  RandomGenerator& operator=(RandomGenerator&&) noexcept = default;
  ~RandomGenerator() = default;

  /// One draw of any Kybos distribution.
  KYBOS_ALLOW_HOST_TYPES
  template <Distribution D>
  KYBOS_INLINE typename D::result_type operator()(const D& distribution) {
    return detail::Access::draw(rng_, "RandomGenerator", distribution);
  }

  /// Where it is now.
  KYBOS_INLINE G generator() const { return rng_.generator(); }

  KYBOS_INLINE std::uint32_t urand() { return (*this)(Bits<std::uint32_t>()); }
  KYBOS_INLINE std::uint32_t urand(std::uint32_t end) { return urand(0, end); }
  KYBOS_INLINE std::uint32_t urand(std::uint32_t start, std::uint32_t end) {
    return whole("urand", start, end);
  }

  KYBOS_INLINE std::uint64_t urand64() { return (*this)(Bits<std::uint64_t>()); }
  KYBOS_INLINE std::uint64_t urand64(std::uint64_t end) { return urand64(0, end); }
  KYBOS_INLINE std::uint64_t urand64(std::uint64_t start, std::uint64_t end) {
    return whole("urand64", start, end);
  }

  KYBOS_INLINE int rand() { return static_cast<int>(urand() / 2); }
  KYBOS_INLINE int rand(int end) { return rand(0, end); }
  KYBOS_INLINE int rand(int start, int end) { return whole("rand", start, end); }

  KYBOS_INLINE std::int64_t rand64() { return static_cast<std::int64_t>(urand64() / 2); }
  KYBOS_INLINE std::int64_t rand64(std::int64_t end) { return rand64(0, end); }
  KYBOS_INLINE std::int64_t rand64(std::int64_t start, std::int64_t end) {
    return whole("rand64", start, end);
  }

  KYBOS_INLINE float frand() { return (*this)(UniformOpen<float>()); }
  KYBOS_INLINE float frand(float end) { return real(0.0F, end); }
  KYBOS_INLINE float frand(float start, float end) { return real(start, end); }

  KYBOS_INLINE double drand() { return (*this)(UniformOpen<double>()); }
  KYBOS_INLINE double drand(double end) { return real(0.0, end); }
  KYBOS_INLINE double drand(double start, double end) { return real(start, end); }

  KYBOS_INLINE double normal() { return (*this)(Normal<double>()); }
  KYBOS_INLINE double normal(double mean, double sigma = 1) { return (*this)(Normal<double>(mean, sigma)); }

 private:
  template <class, class>
  friend class RandomPool;

  template <class T>
  KYBOS_INLINE T whole(const char* call, T start, T end) {
    detail::require(start < end, call, "end", end, "the range is empty: it must be above the start");
    return (*this)(Range<T>(start, end - 1));
  }

  /// Kokkos's draws from 0 are all but never 0, so codes take their logarithms. And its end may be below the
  /// start.
  template <class T>
  KYBOS_INLINE T real(T start, T end) {
    if (start == 0) {
      const T scale = detail::finite_parameter("RandomGenerator", "end", end);
      return detail::settled(scale * (*this)(UniformOpen<T>()));
    }
    const bool falls = end < start;
    const T value = (*this)(Uniform<T>(falls ? -start : start, falls ? -end : end));
    return falls ? -value : value;
  }

  mutable StatefulRNG<G> rng_;  // since Kokkos's free_state takes a const generator
};

}  // namespace kybos
