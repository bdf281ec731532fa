// A pool with the members of Kokkos's own, so that a code can switch by changing a typedef.
#pragma once

#include <kybos/interop/detail/pool_text.hpp>
#include <kybos/interop/random_generator.hpp>

namespace kybos {
namespace detail {

/// A pool's position has this bit set while a thread holds that state.
inline constexpr u64 state_in_use = u64{1} << 63;

}  // namespace detail

/// Stands in for Kokkos::Random_XorShift64_Pool and its kin. State i is the stream with the global id
/// `first + i`, of which the pool keeps only the position. Its copies share those, so capture it by value.
template <class Device = Kokkos::DefaultExecutionSpace, class G = Philox4x32>
class RandomPool {
 public:
  using device_type = typename Device::device_type;
  using execution_space = typename device_type::execution_space;
  using generator_type = RandomGenerator<Device, G>;

  /// A seed, or a family of streams that nothing else uses.
  class Seed {
   public:
    // NOLINTBEGIN(*-explicit-*)
    Seed(std::uint64_t seed) : streams_(detail::streams_for(G(seed), "kybos::RandomPool")) {}
    Seed(const Streams<G>& streams) : streams_(streams) {}
    // NOLINTEND(*-explicit-*)

   private:
    friend class RandomPool;
    Streams<G> streams_;
  };

  /// Of no states.
  RandomPool() = default;

  /// Ranks that pass the same seed need ranges of ids that do not overlap. It does not fence.
  template <std::same_as<execution_space> Exec, detail::Integer Count, detail::Integer First = int>
  RandomPool(const Exec& exec, const Seed& seed, Count states, First first = 0)
      : streams_(seed.streams_), first_(StreamNumber::checked("RandomPool", first)) {
    const auto count = detail::count_parameter("RandomPool", "the number of states", states);
    detail::require(count <= detail::u64{1} << 40, "RandomPool", "the number of states", states,
                    "it must be at most 2^40");
    detail::require(count <= detail::state_in_use - first_, "RandomPool", "first", first,
                    "the last state's id must be below 2^63");
    static_cast<void>(streams_.generator(0));  // which refuses unseeded ones
    positions_ = Positions(Kokkos::view_alloc(exec, "kybos::RandomPool"), static_cast<std::size_t>(count));
  }

  /// The same, and then a fence.
  template <detail::Integer Count, detail::Integer First = int>
  RandomPool(const Seed& seed, Count states, First first = 0)
      : RandomPool(execution_space(), seed, states, first) {
    execution_space().fence("kybos::RandomPool");
  }

  template <detail::Integer Number>
  RandomPool(Number /*seed*/) {  // NOLINT(*-explicit-*)
    explain_count<Number>();
  }

  template <std::same_as<execution_space> Exec, detail::Integer Number>
  RandomPool(const Exec& /*exec*/, Number /*seed*/) {
    explain_count<Number>();
  }

  /// Starts anew, as the constructor does.
  template <detail::Integer Count, detail::Integer First = int>
  void init(const Seed& seed, Count states, First first = 0) {
    *this = RandomPool(seed, states, first);
  }

  /// Changes the number of states or their ids, and moves on to new streams, so that nothing repeats. Ranks
  /// that share a seed must all call it. It fences.
  template <detail::Integer Count, detail::Integer First>
  void resize(Count states, First first) {
    init(detail::streams_for(streams_.generator(0), "resize"), states, first);
  }

  /// State i, from 0 to size() - 1, where its last holder left it. It must be freed before it is taken again.
  template <detail::Integer Index>
  [[nodiscard]] KYBOS_INLINE generator_type get_state(Index i) const {
    detail::require(detail::fits<detail::i64>(i) && static_cast<detail::u64>(i) < positions_.extent(0),
                    "get_state", "i", i, "it must be from 0 to the pool's size() - 1; resize() makes room");
    std::uint64_t& position = position_of("get_state", static_cast<detail::u64>(i));
    const detail::u64 bits = position;
    detail::require(bits < detail::state_in_use, "get_state", "i", i,
                    "that state is in use or was never freed, so its numbers would repeat");
    position = bits | detail::state_in_use;
    const G start = detail::Access::start(
        detail::StreamId<typename G::Core>{streams_.key(), first_ + static_cast<detail::u64>(i)});
    return generator_type(detail::Access::forward(start, detail::Wide<1>(bits)));
  }

  template <class Never = void>
  KYBOS_FUNCTION generator_type get_state() const {
    static_assert(
        !std::is_same_v<Never, Never>,
        "kybos::RandomPool: get_state() would give whichever state is free, which is not reproducible. "
        "Write `pool.get_state(i)`, where i is the kernel's index. In place of Kokkos::fill_random, "
        "write `kybos::rand_fill(g, kybos::Uniform(low, high), view)`.");
    return {};
  }

  /// Stores the state's position. After that, a draw from it is an error.
  KYBOS_INLINE void free_state(const generator_type& state) const {
    const G rng = state.generator();
    const detail::u64 i = rng.stream_number().value() - first_;
    if (!rng.is_seeded() || !(rng.key() == streams_.key()) || i >= positions_.extent(0) ||
        position_of("free_state", i) < detail::state_in_use)
      detail::fail("free_state", "the generator is not from this pool, or was freed before");
    position_of("free_state", i) = rng.position().words()[0];
    state.rng_.reset(G());
  }

  /// The number of states.
  KYBOS_INLINE std::int64_t size() const { return static_cast<std::int64_t>(positions_.extent(0)); }

  /// The global id of state 0.
  KYBOS_INLINE std::int64_t first() const { return static_cast<std::int64_t>(first_); }

  KYBOS_INLINE Streams<G> streams() const { return streams_; }

  /// The bits that each state has used. For a binary checkpoint, save these and copy them into a new pool's.
  KYBOS_INLINE const auto& positions() const { return positions_; }

 private:
  using Positions = Kokkos::View<std::uint64_t*, device_type>;

  KYBOS_INLINE std::uint64_t& position_of(const char* call, detail::u64 i) const {
    if (!detail::thread_reaches<typename device_type::memory_space>())
      detail::fail(call, "this thread cannot access the pool's memory");
    return positions_.data()[i];
  }

  template <class Never>
  static void explain_count() {
    static_assert(
        !std::is_same_v<Never, Never>,
        "kybos::RandomPool: a state for each thread is not reproducible. Write `Pool(seed, n, first)`, "
        "for n items whose global ids start at first.");
  }

  Streams<G> streams_;
  std::uint64_t first_ = 0;
  Positions positions_;
};

namespace detail {

template <class T>
inline constexpr bool is_pool = false;

template <class Device, class G>
inline constexpr bool is_pool<RandomPool<Device, G>> = true;

}  // namespace detail

/// A checkpoint of the whole pool. It fences, and no state may be in use.
template <class Device, class G>
[[nodiscard]] std::string to_string(const RandomPool<Device, G>& pool) {
  if (pool.streams() == Streams<G>()) detail::fail_exhausted("to_string", false);
  Kokkos::fence("kybos::RandomPool");
  const auto positions = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), pool.positions());
  return detail::write_pool(G::name(), G::Core::key_bits,
                            detail::split_limbs<std::uint64_t, 4>(detail::join_words(pool.streams().key())),
                            static_cast<detail::u64>(pool.first()), {positions.data(), positions.size()});
}

/// Reads that back, on any device. Letter case and white space are free; other damage throws
/// std::invalid_argument.
template <class Pool>
  requires detail::is_pool<Pool>
[[nodiscard]] Pool from_string(std::string_view text) {
  using G = decltype(Pool().streams().generator(0));
  const detail::PoolCheckpoint saved = detail::read_pool(G::name(), G::Core::key_bits, text);
  const Streams<G> streams(detail::split_limbs<typename G::Core::Word, G::Core::key_words>(saved.key));
  const Pool pool(streams, saved.positions.size(), saved.first);
  Kokkos::deep_copy(pool.positions(), Kokkos::View<const std::uint64_t*, Kokkos::HostSpace>(
                                          saved.positions.data(), saved.positions.size()));
  return pool;
}

}  // namespace kybos
