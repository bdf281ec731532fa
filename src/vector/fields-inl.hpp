// Reads a BitWindow a vector at a time, and writes the values out.

constexpr bool has_byte_permute = HWY_TARGET == HWY_AVX3_DL || vector_bytes == 16;

/// How to cut one vector of fields out of bytes, when the last field starts `phase` bits into its byte.
template <class U>
struct alignas(vector_bytes) Cut {
  Words<std::uint8_t, vector_bytes> bytes;
  Words<U, lanes<U>> shifts;
};

/// Without a byte permute across the vector, each 16-byte block is loaded from where its own last field
/// starts.
template <class U>
constexpr int cut_lanes = has_byte_permute ? lanes<U> : 16 / static_cast<int>(sizeof(U));

template <class U, int Width>
constexpr auto cuts = [] {
  static_assert(Width + 7 <= width<U>);
  constexpr int size = sizeof(U);
  Words<Cut<U>, 8> table{};
  for (int phase = 0; phase < 8; ++phase) {
    for (int lane = 0; lane < lanes<U>; ++lane) {
      const int start = phase + (lanes<U> - 1 - lane) * Width;
      const int loaded = (phase + (lanes<U> - (lane / cut_lanes<U> + 1) * cut_lanes<U>)*Width) / 8;
      table[phase].shifts[lane] = static_cast<U>(start % 8);
      for (int b = 0; b < size; ++b)
        table[phase].bytes[lane * size + b] = static_cast<std::uint8_t>(start / 8 - loaded + b);
    }
  }
  return table;
}();

/// Fields of Width bits, one in each lane, in order. A pack takes whole bytes, so the same cuts serve
/// throughout.
template <class U, int Width, int K>
class FieldReader {
 public:
  using Fields = Pack<U, K>;
  static_assert(Fields::size % 8 == 0);

  explicit FieldReader(BitWindow window)
      : bytes_(reinterpret_cast<const std::uint8_t*>(window.base) + (window.left >> 3)),
        phase_(window.left & 7) {}

  HWY_ATTR Fields next() {
    const Tag<std::uint8_t> d;
    Fields fields;
    KYBOS_UNROLL
    for (int i = 0; i < K; ++i) {
      const int below = (i + 1) * lanes<U> * Width;
      const i64 start = phase_ - below % 8;
      const std::uint8_t* from = bytes_ - below / 8 + (below % 8 == 0 ? 0 : start >> 3);
      const Cut<U>& cut = cuts<U, Width>[static_cast<int>(start & 7)];
      Vector<std::uint8_t> gathered = hn::Load(d, cut.bytes.data());
      if constexpr (has_byte_permute) {
        gathered = hn::TableLookupLanes(hn::LoadU(d, from), hn::IndicesFromVec(d, gathered));
      } else {
        const auto address = [&](int block) {
          return from + (((start & 7) + (lanes<U> - (block + 1) * cut_lanes<U>)*Width) >> 3);
        };
        gathered = hn::TableLookupBytes(load_blocks(d, address), gathered);
      }
      fields.v[i] = hn::Shr(hn::BitCast(Tag<U>(), gathered), hn::Load(Tag<U>(), cut.shifts.data()));
    }
    bytes_ -= Fields::size * Width / 8;
    return fields & Fields(static_cast<U>(low_mask(Width)));
  }

 private:
  const std::uint8_t* bytes_;
  i64 phase_;
};

/// The next vector's worth of bits as they lie in memory, so with the first of them at the top of the last
/// lane.
template <bool Shifted>
class LimbReader {
 public:
  HWY_ATTR explicit LimbReader(BitWindow window)
      : down_(hn::Set(Tag<u64>(), static_cast<u64>(window.left & 7))),
        up_(hn::Set(Tag<u64>(), static_cast<u64>(-(window.left & 7) & 63))),
        bytes_(reinterpret_cast<const std::uint8_t*>(window.base) + (window.left >> 3)) {}

  HWY_ATTR Vector<u64> next() {
    bytes_ -= vector_bytes;
    const auto limbs = hn::BitCast(Tag<u64>(), hn::LoadU(Tag<std::uint8_t>(), bytes_));
    if constexpr (!Shifted) return limbs;
    const auto above = hn::BitCast(Tag<u64>(), hn::LoadU(Tag<std::uint8_t>(), bytes_ + 8));
    return hn::Or(hn::Shr(limbs, down_), hn::Shl(above, up_));
  }

 private:
  Vector<u64> down_, up_;
  const std::uint8_t* bytes_;
};

template <class Body>
HWY_ATTR inline void with_limb_reader(BitWindow window, const Body& body) {
  if (window.left % 8 == 0) {
    body(LimbReader<false>(window));
  } else {
    body(LimbReader<true>(window));
  }
}

/// Calls `write(to, i)` for each group of Group elements. The last, if it is not whole, goes by way of a
/// buffer.
template <class T, int Group, class Write>
HWY_ATTR inline void for_each_group(int count, void* memory, const Write& write) {
  T* out = static_cast<T*>(memory);
  int i = 0;
  for (; i + Group <= count; i += Group) write(out + i, i);
  if (i == count) return;
  alignas(vector_bytes) T last[unsigned{larger(Group, lanes<T>)}];
  write(last, i);
  const Tag<std::uint8_t> d;
  const int bytes = (count - i) * static_cast<int>(sizeof(T));
  for (int b = 0; b < bytes; b += vector_bytes) {
    hn::StoreN(hn::Load(d, reinterpret_cast<const std::uint8_t*>(last) + b), d,
               reinterpret_cast<std::uint8_t*>(out + i) + b, static_cast<std::size_t>(bytes - b));
  }
}
