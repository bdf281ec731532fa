// Makes the same calls on two sides, the default execution space and the host, and compares every byte of
// their arrays. Without a device, KYBOS_SHAPE_FOR_DEVICE gives the first side a device's kernels.
#pragma once

#include <cstdlib>

#include "support.hpp"

namespace kybos::test::parity {

inline constexpr bool on_device = !Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

/// The first list, and on a device the second too. KYBOS_PARITY_LARGEST cuts them short, for slow tools.
inline std::vector<int64_t> sizes(std::vector<int64_t> always, const std::vector<int64_t>& for_device) {
  if (on_device) always.insert(always.end(), for_device.begin(), for_device.end());
  if (const char* const text = std::getenv("KYBOS_PARITY_LARGEST")) {  // NOLINT(*-mt-unsafe)
    std::erase_if(always, [largest = std::stoll(text)](int64_t n) { return n > largest; });
  }
  EXPECT_FALSE(always.empty()) << "KYBOS_PARITY_LARGEST leaves no size";
  return always;
}

/// A device orders up to 2304 keys in one team, and needs another pass above 2^20.
inline std::vector<int64_t> sampling_sizes() {
  return sizes({1, 2, 37, 2304, 2305, 7001},
               {3, 256, 257, 2303, 4608, 65537, (1 << 20) - 1, 1 << 20, (1 << 20) + 1, 3'000'017});
}

/// What one array holds after the calls, with a margin on each side.
struct Record {
  static constexpr std::size_t margin = 64;
  static constexpr unsigned char poison = 0xA5;

  std::vector<unsigned char> bytes;
  std::size_t start, item_bytes;
};

struct Outcome {
  std::vector<Record> arrays;
  Position end;
};

template <class Who, class Space>
class Side {
 public:
  template <class Data, class Layout = Kokkos::LayoutRight>
  using View = Kokkos::View<Data, Layout, Space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  Who exec{};

  /// Poisoned, and `shift` elements past an aligned address.
  template <class T>
  View<T*> output(int64_t n, int64_t shift = 0) {
    return View<T*>(static_cast<T*>(allocate(sizeof(T), n, shift, nullptr)), n);
  }

  template <class T>
  View<T*> input(const std::vector<T>& values) {
    return View<T*>(static_cast<T*>(allocate(sizeof(T), std::ssize(values), 0, values.data())),
                    values.size());
  }

  /// Either poisoned, or with these values in the order of memory.
  template <class T, class Layout>
  View<T**, Layout> matrix(int64_t rows, int64_t columns, const std::vector<T>& values = {}) {
    void* const data = allocate(sizeof(T), rows * columns, 0, values.empty() ? nullptr : values.data());
    return View<T**, Layout>(static_cast<T*>(data), rows, columns);
  }

  /// What the three above are made of.
  void* allocate(std::size_t item_bytes, int64_t n, int64_t shift, const void* values) {
    const std::size_t start = Record::margin + item_bytes * shift;
    Record& record = records_.emplace_back(Record{{}, start, item_bytes});
    record.bytes.assign(start + item_bytes * n + Record::margin, Record::poison);
    if (values != nullptr) std::memcpy(&record.bytes[start], values, item_bytes * n);
    buffers_.emplace_back(Kokkos::view_alloc(Kokkos::WithoutInitializing, "parity"), record.bytes.size());
    Kokkos::deep_copy(buffers_.back(), on_host(record));
    return buffers_.back().data() + start;
  }

  Outcome finish(const Position& end) {
    Kokkos::fence();
    for (std::size_t i = 0; i < buffers_.size(); ++i) Kokkos::deep_copy(on_host(records_[i]), buffers_[i]);
    return {std::move(records_), end};
  }

 private:
  using Bytes = Kokkos::View<unsigned char*, Space>;

  static auto on_host(Record& record) {
    return Kokkos::View<unsigned char*, Kokkos::HostSpace>(record.bytes.data(), record.bytes.size());
  }

  std::vector<Record> records_;
  std::vector<Bytes> buffers_;
};

using Tested = Side<Exec, Exec::memory_space>;
using Reference =
    Side<std::conditional_t<on_device, Host, std::decay_t<decltype(serial)>>, Kokkos::HostSpace>;

inline void expect_same(const std::string& what, const Outcome& tested, const Outcome& reference) {
  EXPECT_EQ(tested.end, reference.end) << what;
  for (std::size_t a = 0; a < reference.arrays.size(); ++a) {
    const auto& [bytes, start, item_bytes] = reference.arrays[a];
    const auto& found = tested.arrays[a].bytes;
    if (found == bytes) continue;
    const std::string array = "array " + std::to_string(a) + " (" +
                              std::to_string((bytes.size() - start - Record::margin) / item_bytes) +
                              " elements)";
    const std::size_t at = std::mismatch(bytes.begin(), bytes.end(), found.begin()).first - bytes.begin();
    if (at < start || at >= bytes.size() - Record::margin) {
      ADD_FAILURE() << what << ": a write " << (at < start ? "before " : "after ") << array;
      continue;
    }
    const std::size_t element = (at - start) / item_bytes;
    const auto item = [first = start + element * item_bytes, size = item_bytes](const auto& all) {
      std::string text;
      for (std::size_t i = first + size; i-- > first;)
        text += {"0123456789abcdef"[all[i] >> 4], "0123456789abcdef"[all[i] & 15]};
      return text;
    };
    ADD_FAILURE() << what << ": " << array << " first differs at element " << element << ", which is "
                  << item(found) << " and on the host " << item(bytes);
  }
}

/// Each side starts at a position that depends on n, and is a block's start if n is even.
inline Position start_for(int64_t n) { return Position(n % 2 == 0 ? 512 * n : n); }

inline std::string case_name(const std::string& name, int64_t n) {
  return name + ", n = " + std::to_string(n);
}

/// Compares what calls(side, g) leaves in the side's arrays and in the generator.
template <class Calls>
void expect_parity(const std::string& name, int64_t n, const Calls& calls) {
  const auto outcome = [&](auto side) {
    StatefulRNG g(Philox4x32(2026, start_for(n)));
    calls(side, g);
    return side.finish(g.generator().position());
  };
  expect_same(case_name(name, n), outcome(Tested()), outcome(Reference()));
}

}  // namespace kybos::test::parity
