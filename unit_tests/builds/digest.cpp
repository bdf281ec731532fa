// Prints a digest of every distribution's draws. It is built with several sets of flags, and each build must
// print digest.txt, so that file also pins the values.
#include <cstdio>
#include <cstring>
#include <vector>

#include "every_distribution.hpp"

namespace {

using namespace kybos;

constexpr int n = 100000;

class Digest {
 public:
  template <class T>
  void add(const T& value) {
    unsigned char bytes[sizeof(T)];
    std::memcpy(bytes, &value, sizeof(T));
    for (const unsigned char byte : bytes) state_ = (state_ ^ byte) * 0x100000001B3;
  }

  void print(const std::string& name) const { std::printf("%016llx %s\n", state_, name.c_str()); }

 private:
  unsigned long long state_ = 0xCBF29CE484222325;
};

template <class G, class D>
void digest(const std::string& name, const D& distribution) {
  const G rng(2026, Position{3});
  const auto view =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), rand_next(rng, distribution, n).value);
  StatefulRNG g(rng);
  Digest digest;
  for (int i = 0; i < n; ++i) {
    digest.add(view(i));
    digest.add(g(distribution));
  }
  digest.print(name);
}

/// Parameters that are the caller's products, and draws that the caller adds to: all invite a compiler to
/// fuse.
template <class T>
void digest_inlined(const std::string& name) {
  StatefulRNG g(Philox4x32(2026));
  Digest digest;
  for (int i = 0; i < n; ++i) {
    const T a = g(UniformOpen<T>());
    const T b = g(UniformOpen<T>());
    digest.add(g(Normal<T>(a * T(0.3), 1)) + b);
    digest.add(g(Normal<T>()) + b);
    digest.add(g(Exponential<T>(a * b)) + b);
    digest.add(g(Exponential<T>()) - b);
    digest.add(g(Uniform<T>(a * T(-0.7), b * T(1.1))) + b);
    digest.add(g(Uniform<T>(0, b * T(1.3))) - a);
    digest.add(g(Grid<T>(a * T(1.7), b * T(1.9), 11)) + b);
  }
  digest.print(name);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(*-exception-escape)
  const Kokkos::ScopeGuard kokkos(argc, argv);
  test::for_each_distribution(
      [](const std::string& name, const auto& distribution) { digest<Philox4x32>(name, distribution); });
  digest_inlined<float>("inlined floats");
  digest_inlined<double>("inlined doubles");
  const test::Greedy private_words{1, 6, 64};
  digest<Philox2x32>("private streams of 2x32", private_words);
  digest<Philox2x64>("private streams of 2x64", private_words);
  digest<Threefry4x64>("private streams of 4x64", private_words);
  digest<ChaCha8>("private streams of ChaCha", private_words);
}
