// Compares fills. There are many pairs of a generator and a distribution, so little is compiled for each.
#pragma once

#include <kybos/core/detail/function_ref.hpp>

#include "sides.hpp"

namespace kybos::test::parity {

inline std::vector<int64_t> fill_sizes() { return sizes({1, 130, 2501}, {2, 33, 9001, 65536, 1'000'003}); }

/// Writes n draws from a position on, and returns the next one.
using Fill = detail::FunctionRef<Position(const Position& start, void* out, int64_t n)>;

/// Those of an odd length start at an unaligned position and address.
inline void expect_same_fills(const std::string& name, std::size_t item_bytes, Fill tested, Fill reference) {
  for (const int64_t n : fill_sizes()) {
    const auto outcome = [&](auto side, Fill fill) {
      return side.finish(fill(start_for(n), side.allocate(item_bytes, n, n % 2, nullptr), n));
    };
    expect_same(case_name(name, n), outcome(Tested(), tested), outcome(Reference(), reference));
  }
}

/// The two distributions are the same, but for where their data is.
template <class G = Philox4x32, class D, class OnHost>
void expect_fills(const std::string& name, const D& distribution, const OnHost& on_host) {
  using T = typename D::result_type;
  expect_same_fills(
      name, sizeof(T),
      [&](const Position& start, void* out, int64_t n) {
        return rand_fill(Exec(), G(2026, start), distribution, Tested::View<T*>(static_cast<T*>(out), n))
            .position();
      },
      [&](const Position& start, void* out, int64_t n) {
        G rng(2026, start);
        if constexpr (on_device) {
          return rand_fill(Host(), rng, on_host, Reference::View<T*>(static_cast<T*>(out), n)).position();
        } else {
          for (int64_t i = 0; i < n; ++i) static_cast<T*>(out)[i] = rand_at(rng, on_host, i);
          return rand_skip(rng, on_host, n).position();
        }
      });
}

template <class G = Philox4x32, class D>
void expect_fills(const std::string& name, const D& distribution) {
  expect_fills<G>(name, distribution, distribution);
}

}  // namespace kybos::test::parity
