// A core on vectors, one block in each lane.

/// For each lane, which of a vector's blocks it computes. The order undoes what the in-lane shuffles of
/// store_blocks do, so that the blocks land at descending addresses.
template <class Core>
constexpr auto lane_order = [] {
  using Word = typename Core::Word;
  constexpr int n = lanes<u64>;
  Words<Word, lanes<Word>> order{};
  for (int lane = 0; lane < lanes<Word>; ++lane) {
    int slot = Core::word_bits == 64 ? lane : lane / 4 * 2 + lane % 2;  // among 64-bit lanes
    if (Core::block_limbs > 1) slot = slot / 2 + slot % 2 * (n / 2);
    if (Core::word_bits == 32 && lane % 4 >= 2) slot += n;
    order[lane] = static_cast<Word>(lanes<Word> - 1 - slot);
  }
  return order;
}();

/// limbs[j] holds limb j of each block. Stores the blocks from `out` upwards, each with its last limb first.
template <int N>
HWY_ATTR inline void store_blocks(Words<Vector<u64>, N> limbs, u64* out) {
  const Tag<u64> d;
  Words<Vector<u64>, N> x;
  KYBOS_UNROLL
  for (int j = 0; j < N; ++j) x[j] = limbs[N - 1 - j];
  // Each perfect shuffle moves one bit of the limb's number from the vector's number to the lane's. The first
  // may stay within 16-byte blocks, since lane_order allows for that.
  KYBOS_UNROLL
  for (int stage = 1; stage < N; stage *= 2) {
    limbs = x;
    KYBOS_UNROLL
    for (int j = 0; j < N / 2; ++j) {
      const Vector<u64> a = limbs[j];
      const Vector<u64> b = limbs[j + N / 2];
      x[2 * j] = stage == 1 ? hn::InterleaveLower(d, a, b) : hn::InterleaveWholeLower(d, a, b);
      x[2 * j + 1] = stage == 1 ? hn::InterleaveUpper(d, a, b) : hn::InterleaveWholeUpper(d, a, b);
    }
  }
  KYBOS_UNROLL
  for (int j = 0; j < N; ++j) hn::StoreU(x[j], d, out + j * lanes<u64>);
}

/// A Pack's even and odd 32-bit lanes, each in the low halves of a Pack of its own. Philox so needs twice the
/// registers, but two cycles less a round, since its products need not be merged.
template <int K>
struct Parted {
  Pack<u32, K> even, odd;

  Parted() = default;
  HWY_ATTR Parted(const Pack<u32, K>& evens, const Pack<u32, K>& odds) : even(evens), odd(odds) {}
  HWY_ATTR explicit Parted(u32 value) : even(value), odd(value) {}
  HWY_ATTR Parted operator+(const Parted& b) const { return {even + b.even, odd + b.odd}; }
};

template <int K>
HWY_ATTR inline Parted<K> xor3(const Parted<K>& a, const Parted<K>& b, const Parted<K>& c) {
  return {xor3(a.even, b.even, c.even), xor3(a.odd, b.odd, c.odd)};
}

template <int K>
HWY_ATTR inline HighLow<Parted<K>> multiply_wide(const Parted<K>& a, const Parted<K>& b) {
  const Pack<u64, K> even = multiply_halves(bit_cast<u64>(a.even), bit_cast<u64>(b.even));
  const Pack<u64, K> odd = multiply_halves(bit_cast<u64>(a.odd), bit_cast<u64>(b.odd));
  return {{bit_cast<u32>(swap_halves(even)), bit_cast<u32>(swap_halves(odd))},
          {bit_cast<u32>(even), bit_cast<u32>(odd)}};
}

/// Core::apply, by the quicker way where there are registers to spare. Only the counter's first word differs
/// by lane.
template <class Core, class Word, int K>
HWY_ATTR inline auto apply_core(const Words<Pack<Word, K>, Core::key_words>& key,
                                Words<Pack<Word, K>, Core::counter_words> x) {
  if constexpr (Core::family == Philox4x32Core::family && Core::word_bits == 32 &&
                K * Core::output_words <= vector_bytes / 8) {
    Words<Parted<K>, Core::key_words> parted_key;
    Words<Parted<K>, Core::counter_words> parted;
    KYBOS_UNROLL
    for (int j = 0; j < Core::key_words; ++j) parted_key[j] = {key[j], key[j]};
    KYBOS_UNROLL
    for (int j = 0; j < Core::counter_words; ++j)
      parted[j] = {x[j], j == 0 ? bit_cast<u32>(swap_halves(bit_cast<u64>(x[j]))) : x[j]};
    parted = Core::apply(parted_key, parted);
    KYBOS_UNROLL
    for (int j = 0; j < Core::output_words; ++j)
      x[j] = bit_cast<u32>(join_halves<false>(bit_cast<u64>(parted[j].odd), bit_cast<u64>(parted[j].even)));
    return x;
  } else {
    return Core::apply(key, x);
  }
}

/// Writes a stream's blocks K vectors at a time.
template <class Core, int K>
class BlockWriter {
  using Word = typename Core::Word;
  using P = Pack<Word, K>;
  static constexpr int n = Core::block_limbs;

 public:
  static constexpr int blocks = P::size;

  HWY_ATTR BlockWriter(const StreamId<Core>& id, typename Core::Index first) {
    const typename Core::Counter counter = id.counter(first);
    KYBOS_UNROLL
    for (int j = 0; j < Core::key_words; ++j) key_[j] = P(id.key[j]);
    KYBOS_UNROLL
    for (int j = 0; j < Core::counter_words; ++j) counter_[j] = P(counter[j]);
    low_ = hn::Add(counter_[0].v[0], hn::LoadU(Tag<Word>(), lane_order<Core>.data()));
  }

  /// Writes the next blocks below `top`, and returns where they end.
  HWY_ATTR u64* write(u64* top) {
    const Tag<Word> d;
    Words<P, Core::counter_words> counter = counter_;
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) {
      counter[0].v[i] = low_;
      low_ = hn::Add(low_, hn::Set(d, lanes<Word>));
    }
    return store(apply_core<Core>(key_, counter), top);
  }

  /// The same for counters that hold these numbers from word `first_word` on.
  template <int first_word>
  HWY_ATTR u64* write_across(const u64* numbers, u64* top) const {
    const Tag<Word> d;
    const auto order = hn::SetTableIndices(d, lane_order<Core>.data());
    Words<P, Core::counter_words> counter = counter_;
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i, numbers += lanes<Word>) {
      const auto earlier = hn::BitCast(d, hn::LoadU(Tag<u64>(), numbers));
      if constexpr (Core::word_bits == 64) {
        counter[first_word].v[i] = hn::TableLookupLanes(earlier, order);
      } else {
        const auto later = hn::BitCast(d, hn::LoadU(Tag<u64>(), numbers + lanes<u64>));
        counter[first_word].v[i] = hn::TableLookupLanes(hn::ConcatEven(d, later, earlier), order);
        counter[first_word + 1].v[i] = hn::TableLookupLanes(hn::ConcatOdd(d, later, earlier), order);
      }
    }
    return store(Core::apply(key_, counter), top);
  }

 private:
  HWY_ATTR static u64* store(const Words<P, Core::output_words>& words, u64* top) {
    [[maybe_unused]] const Tag<Word> d;
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) {
      top -= lanes<Word> * n;
      Words<Vector<u64>, n> lower;
      [[maybe_unused]] Words<Vector<u64>, n> upper;
      KYBOS_UNROLL
      for (int j = 0; j < n; ++j) {
        if constexpr (Core::word_bits == 64) {
          lower[j] = words[j].v[i];
        } else {
          lower[j] =
              hn::BitCast(Tag<u64>(), hn::InterleaveLower(d, words[2 * j + 1].v[i], words[2 * j].v[i]));
          upper[j] =
              hn::BitCast(Tag<u64>(), hn::InterleaveUpper(d, words[2 * j + 1].v[i], words[2 * j].v[i]));
        }
      }
      store_blocks(lower, top);
      if constexpr (Core::word_bits == 32) store_blocks(upper, top + lanes<u64> * n);
    }
    return top;
  }

  Words<P, Core::key_words> key_;
  Words<P, Core::counter_words> counter_;
  Vector<Word> low_;
};

/// Spreads some Traffic over a loop's rounds.
class TrafficCarrier {
 public:
  TrafficCarrier(const Traffic& traffic, int rounds)
      : traffic_(traffic), share_(groups_of(traffic.bytes, line * larger(rounds, 1)) * line) {}

  HWY_ATTR void carry_share() {
    auto* destination = static_cast<std::uint8_t*>(traffic_.destination);
    const auto* source = static_cast<const std::uint8_t*>(traffic_.source);
    const Tag<std::uint8_t> d;
    const i64 end = smaller(done_ + share_, traffic_.bytes);
    if (source == nullptr) {
      for (; done_ < end; done_ += line) __builtin_prefetch(destination + done_, 1);
    } else {
      for (; done_ < end; done_ += vector_bytes)
        hn::Stream(hn::Load(d, source + done_), d, destination + done_);
    }
  }

  HWY_ATTR void finish() {
    if (traffic_.source != nullptr) carry_share();  // all of it, if there was no round
    if (traffic_.flush) hwy::FlushStream();
  }

 private:
  static constexpr i64 line = 64;
  Traffic traffic_;
  i64 share_;
  i64 done_ = 0;
};

/// As many vectors as leave registers for the constants.
template <class Core>
constexpr int wide_vectors = larger((vector_bytes == 32 ? 12 : 24) / Core::output_words, 1);

template <class Core>
HWY_NOINLINE KYBOS_KERNEL void batch_kernel(const StreamId<Core>& id, typename Core::Index first,
                                            u64* top) noexcept {
  constexpr int vectors = batch_blocks<Core> / lanes<typename Core::Word>;
  BlockWriter<Core, smaller(vectors, static_cast<int>(std::bit_floor(unsigned{wide_vectors<Core>})))> writer(
      id, first);
  for (int done = 0; done < batch_blocks<Core>; done += writer.blocks) top = writer.write(top);
}

template <class Core>
KYBOS_KERNEL void blocks_kernel(const StreamId<Core>& id, typename Core::Index first, int count, u64* top,
                                const Traffic& traffic) noexcept {
  using Writer = BlockWriter<Core, wide_vectors<Core>>;
  static_assert(larger(Writer::blocks, batch_blocks<Core>) * Core::block_limbs <= block_overshoot);
  constexpr int batch = batch_blocks<Core>;
  // What is left over goes in small batches if that is quicker than another round.
  const int rounds = (count + Writer::blocks - 1 - Writer::blocks * 2 / 5 / batch * batch) / Writer::blocks;
  TrafficCarrier carrier(traffic, rounds);
  if (rounds > 0) {
    Writer writer(id, first);
    for (int round = 0; round < rounds; ++round) {
      carrier.carry_share();
      top = writer.write(top);
    }
  }
  carrier.finish();
  for (int done = rounds * Writer::blocks; done < count; done += batch, top -= batch * Core::block_limbs) {
    batch_kernel(id, first + static_cast<unsigned>(done), top);
  }
}

template <class Core>
constexpr auto across_vectors = static_cast<int>(std::bit_floor(unsigned{smaller(wide_vectors<Core>, 4)}));

template <class Core>
KYBOS_KERNEL void across_kernel(const typename Core::Key& key, typename Core::Index index, const u64* numbers,
                                int count, u64* top) noexcept {
  if constexpr (Core::has_streams) {
    const BlockWriter<Core, across_vectors<Core>> writer({key, 0}, index);
    static_assert(across_group % writer.blocks == 0);
    for (int done = 0; done < count; done += writer.blocks)
      top = writer.template write_across<Core::index_bits / Core::word_bits>(numbers + done, top);
  }
}

template <class Core>
KYBOS_KERNEL void listed_kernel(const StreamId<Core>& id, const u64* indices, int count, u64* top,
                                const Traffic& traffic) noexcept {
  const BlockWriter<Core, across_vectors<Core>> writer(id, 0);
  static_assert(across_group % writer.blocks == 0 && writer.blocks * Core::block_limbs <= block_overshoot);
  TrafficCarrier carrier(traffic, static_cast<int>(groups_of(count, writer.blocks)));
  for (int done = 0; done < count; done += writer.blocks) {
    carrier.carry_share();
    top = writer.template write_across<0>(indices + done, top);
  }
  carrier.finish();
}

template <class Core>
void install(BlockKernel<Core>& slot) {
  // Four narrow multiplies stand in for each 64-bit one, which beats scalar code only with 8 lanes.
  if constexpr (Core::family != Philox4x64Core::family || Core::word_bits == 32 || lanes<u64> >= 8) {
    slot = {batch_kernel<Core>, blocks_kernel<Core>, across_kernel<Core>, listed_kernel<Core>};
  }
}
