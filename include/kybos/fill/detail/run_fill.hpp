// A device's fill with no scratch: for a user's team or thread, and for wide draws. Each thread makes its own
// blocks.
#pragma once

#include <kybos/fill/detail/store_pack.hpp>
#include <kybos/fill/detail/vector_rows.hpp>

namespace kybos::detail {

/// Draws `first` to `last - 1`, as a device thread writes them.
template <class G, class D, class Out>
KYBOS_INLINE void fill_run(const Draws<G, D>& draws, i64 first, i64 last, const Out& out) {
  draws.write_from_registers(first, last, out);
}

/// From this many bits on, a thread that makes its own blocks wastes few.
inline constexpr int unshared_bits = 512;

/// A fill cut into short runs of draws, one for each thread.
template <class G, class D, class Out>
class FillInRuns {
  using T = typename D::result_type;
  using Pack = StorePack<T>;
  static constexpr bool may_pack = Pack::holds_type && Pack::length > 1 && requires(Out out) { out.shape; };

 public:
  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE FillInRuns(const Draws<G, D>& draws, const Out& out, i64 threads)
      : draws_(draws),
        out_(out),
        length_(smaller(groups_of(unshared_bits, draws.bits()), groups_of(out.size(), threads))) {
    if constexpr (may_pack) {
      packed_ = length_ >= Pack::length && out.shape.is_contiguous() && Pack::suits(out.data);
      if (!packed_) return;
      lead_ = Pack::before(out.data);
      length_ = length_ / Pack::length * Pack::length;
    }
  }

  KYBOS_INLINE i64 runs() const { return groups_of(lead_ + out_.size(), length_); }

  KYBOS_INLINE void operator()(i64 run) const noexcept {
    const i64 first = larger<i64>(run * length_ - lead_, 0);
    const i64 last = smaller((run + 1) * length_ - lead_, out_.size());
    if constexpr (may_pack) {
      Pack pack;
      draws_.read_runs(first, last,
                       [&](BitReader<typename G::Core> reader, i64 from, i64 to) KYBOS_INLINE_LAMBDA {
                         for (i64 i = from; i < to; ++i) put(pack, i, draws_.read(reader, i));
                       });
    } else {
      fill_run(draws_, first, last, out_);
    }
  }

 private:
  /// Stores element i, or keeps it until its pack is whole.
  KYBOS_INLINE void put(Pack& pack, i64 i, const T& value) const {
    const i64 start = i - ((lead_ + i) & (Pack::length - 1));
    if (!packed_ || start < 0 || start + Pack::length > out_.size()) {
      out_[i] = value;
      return;
    }
    pack.push(value);
    if (i + 1 == start + Pack::length) pack.store(out_.data + start);
  }

  Draws<G, D> draws_;
  Out out_;
  i64 length_;
  bool packed_ = false;
  int lead_ = 0;  // by which the first run is short, so that the others start a pack
};

}  // namespace kybos::detail
