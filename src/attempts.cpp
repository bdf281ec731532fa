// Takes a chunk of draws through a formula's kernel, batch by batch, and then its rejected draws again.
#include <kybos/fill/detail/formula_kernels.hpp>

#include <algorithm>
#include <utility>

namespace kybos::detail {
namespace {

using Draw = std::uint16_t;

/// Scalar code finishes this many sooner than another round would.
constexpr int few = 2;

class Attempts {
 public:
  // NOLINTNEXTLINE(*-member-init): the buffers are written before they are read
  Attempts(const FormulaKernels& kernels, const AttemptJob& job, BitWindow window, void* out)
      : kernels_(kernels), job_(job), window_(window), out_(out) {}

  void first_round(int count) {
    columns_.screening = job_.screened;
    for (int first = 0; first < count; first += Columns::batch) {
      const int n = std::min(count - first, Columns::batch);
      (job_.screened ? kernels_.cut_screened : kernels_.cut)(window_at(first), stride(), job_.fields, n,
                                                             columns_);
      const bool in_place = !job_.floats && n % 32 == 0;
      run(n, in_place ? address<u64>(first) : values_, [first](int i) { return first + i; });
      if (job_.floats) {
        kernels_.narrow(reinterpret_cast<const double*>(values_), n * job_.parts, address<float>(first));
      } else if (!in_place) {
        std::memcpy(address<u64>(first), values_, static_cast<std::size_t>(n * job_.parts) * sizeof(u64));
      }
    }
  }

  /// Private attempt `round` of each rejected draw. Only draws of one part are ever rejected.
  void later_round(int round) {
    columns_.screening = false;
    const int count = std::exchange(rejected_count_, 0);
    for (int first = 0; first < count; first += across_group) {
      const int n = std::min(count - first, across_group);
      Draw draws[across_group];
      std::copy_n(rejected_ + first, n, draws);
      cut_private(round * bits(), draws, n);
      if (round == 0 && job_.screened) restore_screened(draws, n);
      run(n, values_, [&](int i) { return draws[i]; });
      for (int i = 0; i < n; ++i) {
        if (job_.floats) {
          *address<float>(draws[i]) = static_cast<float>(as_real(values_[i]));
        } else {
          std::memcpy(address<u64>(draws[i]), values_ + i, sizeof(u64));
        }
      }
    }
  }

  int rejected_count() const { return rejected_count_; }

  void leave(Retries& retries) const {
    retries.count = rejected_count_;
    std::copy_n(rejected_, std::min(rejected_count_, Retries::capacity), retries.indices);
  }

 private:
  int bits() const { return attempt_field_bits * job_.fields; }
  int stride() const { return fixed_bits(job_.fields, job_.screened); }
  BitWindow window_at(int draw) const { return {window_.base, window_.left - draw * stride()}; }

  void restore_screened(const Draw* draws, int count) {
    for (int i = 0; i < count; ++i) {
      BitWindow window = window_at(draws[i]);
      for (int j = 0; j < job_.fields; j += 2) {
        const u64 word = window.take(64);
        for (const int field : {j, j + 1})
          columns_.fields[field][i] = screened_field(word, field, columns_.fields[field][i]);
      }
    }
  }

  template <class T>
  T* address(int draw) const {
    return static_cast<T*>(out_) + draw * job_.parts;
  }

  template <class DrawOf>
  void run(int count, void* values, const DrawOf& draw_of) {
    kernels_.prepare(columns_, job_.fields, job_.normals, count);
    const Rejections rejections = job_.kernel(columns_, count, values);
    for (int word = 0; word < Rejections::size(); ++word) {
      for (u64 marks = rejections[word]; marks != 0; marks &= marks - 1)
        rejected_[rejected_count_++] = static_cast<Draw>(draw_of(64 * word + __builtin_ctzll(marks)));
    }
  }

  /// Sets the columns from the draws' private streams, `offset` bits in.
  void cut_private(int offset, const Draw* draws, int count) {
    const int limbs = job_.private_blocks.block_limbs;
    const int first_block = offset / 64 / limbs;
    const int last_block = (offset + bits() - 1) / 64 / limbs;
    // Each block has a stretch of the buffer, where each draw's limbs lie downwards from the top.
    u64 buffer[across_group * 16];
    const auto top = [&](int block) { return buffer + (block - first_block + 1) * limbs * across_group; };
    for (int block = first_block; block <= last_block; ++block)
      job_.private_blocks.write(static_cast<u64>(block), draws, count, top(block));
    const auto limb_of_first = [&](int bit) { return top(bit / 64 / limbs) - 1 - bit / 64 % limbs; };
    for (int j = 0; j < job_.fields; ++j, offset += attempt_field_bits) {
      const int last = offset + attempt_field_bits - 1;
      const u64* upper = limb_of_first(offset);
      const u64* lower = limb_of_first(last);
      for (int i = 0; i < count; ++i) {
        const u64 field = upper[-i * limbs] << (last % 64) << 1 | lower[-i * limbs] >> (63 - last % 64);
        columns_.fields[j][i] = field & low_mask(attempt_field_bits);
      }
    }
  }

  Columns columns_;
  alignas(64) u64 values_[3 * Columns::batch];
  const FormulaKernels& kernels_;
  const AttemptJob& job_;
  BitWindow window_;
  void* out_;
  int rejected_count_ = 0;
  Draw rejected_[chunk_bits / attempt_field_bits];
};

}  // namespace

void run_attempts(const FormulaKernels& kernels, const AttemptJob& job, BitWindow window, int count,
                  void* out, Retries& retries) noexcept {
  Attempts attempts(kernels, job, window, out);
  attempts.first_round(count);
  for (int round = 0; attempts.rejected_count() > few && job.private_blocks.block_limbs > 0; ++round)
    attempts.later_round(round);
  attempts.leave(retries);
}

}  // namespace kybos::detail
