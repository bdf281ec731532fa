// What several sections of the GPU table use.
#pragma once

#include <kybos/kybos.hpp>

#include <memory>

#include "peers.hpp"
#include "sections.hpp"

namespace bench::gpu {

using namespace kybos;
using Device = Kokkos::DefaultExecutionSpace;

template <class T>
using Array = Kokkos::View<T*, Device>;

template <class T, class Layout = Kokkos::LayoutLeft>
using Matrix = Kokkos::View<T**, Layout, Device>;

inline constexpr int64_t large = 1 << 24;

template <class V>
int64_t bytes_of(const V& view) {
  return static_cast<int64_t>(view.size() * sizeof(typename V::value_type));
}

/// How many elements a fill has: a gibibyte of them, which is far more than a cache holds.
template <class T>
int64_t fill_size() {
  return scaled(int64_t{1 << 30} / int64_t{sizeof(T)});
}

template <class G = Philox4x32, class D, class V, class... Place>
Work kybos_fill(const D& distribution, const V& view, G rng = G(42), const Place&... place) {
  return [=, exec = Device()] { static_cast<void>(rand_fill(exec, rng, distribution, view, place...)); };
}

template <class D>
auto drawn(const D& distribution, int64_t n) {
  return rand_next(Philox4x32(1), distribution, n).value;
}

/// call(exec, g, workspace), with a generator that moves on and a Workspace that is kept.
template <class Call>
Work calling(const Call& call) {
  return [call, exec = Device(), g = std::make_shared<StatefulRNG<Philox4x32>>(Philox4x32(42)),
          workspace = std::make_shared<Workspace>()] { call(exec, *g, *workspace); };
}

}  // namespace bench::gpu
