// A core on vectors, one block in each lane.

/// Philox multiplies 32-bit words into 64 bits, so it keeps each word in the low half of a 64-bit lane.
template <class Core>
constexpr bool half_filled = Core::family == Philox4x32Core::family && Core::word_bits == 32;

template <class Core>
constexpr int blocks_per_vector = Core::word_bits == 64 || half_filled<Core> ? lanes<u64> : lanes<u32>;

/// For each lane, which of a vector's blocks it computes. The order undoes what the in-lane shuffles of store_blocks do,
/// so that the blocks land at descending addresses.
template <class Core>
constexpr auto lane_order = [] {
  using Word = typename Core::Word;
  constexpr int n = lanes<u64>;
  Words<Word, lanes<Word>> order{};
  for (int lane = 0; lane < lanes<Word>; ++lane) {
    int slot = Core::word_bits == 64 ? lane : half_filled<Core> ? lane / 2 : lane / 4 * 2 + lane % 2;  // among 64-bit lanes
    if (Core::block_limbs > 1) slot = slot / 2 + slot % 2 * (n / 2);
    if (blocks_per_vector<Core> > n && lane % 4 >= 2) slot += n;
    order[lane] = static_cast<Word>(blocks_per_vector<Core> - 1 - slot);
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
  // Each perfect shuffle moves one bit of the limb's number from the vector's number to the lane's. The first may stay
  // within 16-byte blocks, since lane_order allows for that.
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

/// Writes K vectors of blocks below `top` for as long as at least `least` blocks are left, and returns how many that was.
template <class Core, int K>
HWY_ATTR inline int write_packs(const typename Core::Key& key, const typename Core::Counter& first, int done, int until, u64* top) {
  using Word = typename Core::Word;
  using P = Pack<Word, K>;
  constexpr int per_vector = blocks_per_vector<Core>;
  constexpr int n = Core::block_limbs;
  if (done >= until) return done;

  Words<P, Core::key_words> keys;
  KYBOS_UNROLL
  for (int j = 0; j < Core::key_words; ++j) keys[j] = P(key[j]);
  Words<P, Core::counter_words> counter;
  KYBOS_UNROLL
  for (int j = 0; j < Core::counter_words; ++j) counter[j] = P(first[j]);
  const Tag<Word> d;
  KYBOS_UNROLL
  for (int i = 0; i < K; ++i) {
    counter[0].v[i] = hn::Add(hn::Set(d, first[0] + static_cast<Word>(done + i * per_vector)), hn::LoadU(d, lane_order<Core>.data()));
  }

  for (; done < until; done += K * per_vector) {
    const Words<P, Core::output_words> words = Core::apply(keys, counter);
    counter[0] = counter[0] + P(K * per_vector);
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) {
      Words<Vector<u64>, n> lower;
      [[maybe_unused]] Words<Vector<u64>, n> upper;
      KYBOS_UNROLL
      for (int j = 0; j < n; ++j) {
        if constexpr (Core::word_bits == 64) {
          lower[j] = words[j].v[i];
        } else if constexpr (half_filled<Core>) {
          lower[j] = join_halves(bit_cast<u64>(words[2 * j]), bit_cast<u64>(words[2 * j + 1])).v[i];
        } else {
          lower[j] = hn::BitCast(Tag<u64>(), hn::InterleaveLower(d, words[2 * j + 1].v[i], words[2 * j].v[i]));
          upper[j] = hn::BitCast(Tag<u64>(), hn::InterleaveUpper(d, words[2 * j + 1].v[i], words[2 * j].v[i]));
        }
      }
      u64* out = top - i64{done + (i + 1) * per_vector} * n;
      store_blocks(lower, out);
      if constexpr (per_vector > lanes<u64>) store_blocks(upper, out + lanes<u64> * n);
    }
  }
  return done;
}

template <class Core>
KYBOS_KERNEL void block_kernel(const typename Core::Key& key, const typename Core::Counter& first, int count, u64* top) {
  // As many vectors as leave registers for the constants.
  constexpr int registers = vector_bytes == 32 ? 12 : 16;
  constexpr int wide = larger(registers / Core::output_words, 1);
  constexpr int narrow = clamp(block_batch / blocks_per_vector<Core>, 1, smaller(wide, 2));
  const int done = write_packs<Core, wide>(key, first, 0, count - wide * blocks_per_vector<Core> + 1, top);
  write_packs<Core, narrow>(key, first, done, count, top);
}

template <class Core>
void install(BlockKernel<Core>& slot) {
  // Four narrow multiplies stand in for each 64-bit one, which beats scalar code only with 8 lanes.
  if constexpr (Core::family != Philox4x64Core::family || Core::word_bits == 32 || lanes<u64> >= 8) {
    slot.run = block_kernel<Core>;
  }
}
