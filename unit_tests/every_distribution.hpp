#pragma once

#include <kybos/kybos.hpp>

#include "greedy.hpp"

namespace kybos::test {

/// Calls visit(name, distribution) for one of each formula and each vector kernel.
template <class Visit>
void for_each_distribution(const Visit& visit) {
  const auto both = [&](const std::string& type, auto one) {
    using T = decltype(one);
    using C = Kokkos::complex<T>;
    visit("unit " + type, Uniform<T>());
    visit("(0, 1) " + type, UniformOpen<T>());
    visit("(0, 1] " + type, UniformOpenClosed<T>());
    visit("[-1, 1) " + type, Uniform<T>(-1, 1));
    visit("[0, 7.3) " + type, Uniform<T>(0, T(7.3)));
    visit("[-7.3, 7.3) " + type, Uniform<T>(T(-7.3), T(7.3)));
    visit("[-0.1, 0.7) " + type, Uniform<T>(T(-0.1), T(0.7)));
    visit("[-3, 7) " + type, Uniform<T>(-3, 7));
    visit("[-1e-30, 10) " + type, Uniform<T>(T(-1e-30), 10));
    visit("grid " + type, Grid<T>(T(-0.3), T(2.2), 1001));
    visit("normal " + type, Normal<T>());
    visit("moved normal " + type, Normal<T>(T(0.1), 1));
    visit("scaled normal " + type, Normal<T>(T(-3.3), T(0.7)));
    visit("exponential " + type, Exponential<T>());
    visit("scaled exponential " + type, Exponential<T>(T(0.3)));
    visit("complex unit " + type, Uniform<C>());
    visit("complex normal " + type, Normal<C>());
    visit("moved complex normal " + type, Normal<C>(C(1, 2), 3));
  };
  both("float", 1.0F);
  both("double", 1.0);
  visit("half", UniformHalf<float>());
  visit("bounded half", UniformHalf<float>(-2, 77));
  visit("bool", Bits<bool>());
  visit("int8", Bits<std::int8_t>());
  visit("uint16", Bits<std::uint16_t>());
  visit("int32", Bits<std::int32_t>());
  visit("uint64", Bits<std::uint64_t>());
  visit("int128", Bits<int128_t>());
  visit("packed 8", PackedBits<std::uint8_t>());
  visit("packed 64", PackedBits<>());
  visit("range of int8", Range<std::int8_t>(127, -128, -5));
  visit("range of uint16", Range<std::uint16_t>(0, 65535));
  visit("die", Range<int>(1, 6));
  visit("nearly all of int32", Range<int>(INT32_MIN + 1, INT32_MAX));
  visit("all of int32", Range<int>(INT32_MIN, INT32_MAX));
  visit("narrow range of int64", Range<std::int64_t>(INT64_MAX, INT64_MIN, -0x123456789AB));
  visit("wide range of int64", Range<std::int64_t>(-0x7123456789ABCDEF, 0x7EDCBA9876543210, 3));
  visit("all of int64", Range<std::int64_t>(INT64_MAX, INT64_MIN, -1));
  visit("range of uint128", Range<uint128_t>(5, uint128_t{7} << 100, 3));
  visit("unicode", UnicodeScalar());
  visit("pick", Pick({1.5, 2.5, 3.5}));
  visit("a user's, reading too much", Greedy{37, 3, 29});
  visit("a user's, reading too little", Greedy{1001, 2, 64});
}

}  // namespace kybos::test
