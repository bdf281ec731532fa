#include <Random123/philox.h>
#include <Random123/threefry.h>

#include "support.hpp"

namespace kybos::test {
namespace {

/// Through the public interface: a block is the core at the counter that holds its index and the stream
/// number.
template <class G, class Reference>
void expect_random123() {
  using Word = typename G::Key::value_type;
  constexpr int words = sizeof(typename Reference::ctr_type) / sizeof(Word);
  constexpr int block_bits = 8 * sizeof(typename Reference::ctr_type);
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 500; ++trial) {
    typename G::Key key{};
    typename Reference::key_type reference_key{};
    for (int i = 0; i < key.size(); ++i) reference_key[i] = key[i] = static_cast<Word>(random());
    const uint64_t index = random() >> (block_bits == 64 ? 8 : 0);
    const uint64_t number = block_bits == 64 ? 0 : random() >> 1;
    const std::array<uint64_t, 4> limbs{index, block_bits == 256 ? 0 : number, number, 0};
    typename Reference::ctr_type counter{};
    std::memcpy(counter.data(), limbs.data(), sizeof counter);

    const auto expected = Reference()(counter, reference_key);
    const G rng(key, Position(uint128_t{index} * block_bits), StreamNumber(number));
    ASSERT_EQ(chained(rng, Bits<Word>(), words), std::vector<Word>(expected.begin(), expected.end()))
        << G::name();
  }
}

TEST(Cores, PhiloxEqualsRandom123) {
  expect_random123<Philox2x32, r123::Philox2x32_R<10>>();
  expect_random123<Philox4x32, r123::Philox4x32_R<10>>();
  expect_random123<Philox4x32R7, r123::Philox4x32_R<7>>();
  expect_random123<Philox2x64, r123::Philox2x64_R<10>>();
  expect_random123<Philox2x64R6, r123::Philox2x64_R<6>>();
  expect_random123<Philox4x64, r123::Philox4x64_R<10>>();
  expect_random123<Philox4x64R7, r123::Philox4x64_R<7>>();
}

TEST(Cores, ThreefryEqualsRandom123) {
  expect_random123<Threefry2x32, r123::Threefry2x32_R<20>>();
  expect_random123<Threefry4x32, r123::Threefry4x32_R<20>>();
  expect_random123<Threefry4x32R12, r123::Threefry4x32_R<12>>();
  expect_random123<Threefry2x64, r123::Threefry2x64_R<20>>();
  expect_random123<Threefry2x64R13, r123::Threefry2x64_R<13>>();
  expect_random123<Threefry4x64, r123::Threefry4x64_R<20>>();
  expect_random123<Threefry4x64R13, r123::Threefry4x64_R<13>>();
}

/// The first block as a cipher's key stream: each word low byte first.
template <class G>
std::string key_stream(const G& rng) {
  std::string text;
  for (const uint32_t word : chained(rng, Bits<uint32_t>(), 16)) {
    for (const int shift : {4, 0, 12, 8, 20, 16, 28, 24})
      text += std::string_view("0123456789abcdef")[word >> shift & 15];
  }
  return text;
}

// Strombergson's test vectors for ChaCha, case 1: a key and a nonce of zeros.
TEST(Cores, ChaChaEqualsTheVectorsForAZeroKey) {
  EXPECT_EQ(key_stream(ChaCha8(0)),
            "3e00ef2f895f40d67f5bb8e81f09a5a12c840ec3ce9a7f3b181be188ef711a1e"
            "984ce172b9216f419f445367456d5619314a42a3da86b001387bfdb80e0cfe42");
  EXPECT_EQ(key_stream(ChaCha12(0)),
            "9bf49a6a0755f953811fce125f2683d50429c3bb49e074147e0089a52eae155f"
            "0564f879d27ae3c02ce82834acfa8c793a629f2ca0de6919610be82f411326be");
  EXPECT_EQ(key_stream(ChaCha20(0)),
            "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7"
            "da41597c5157488d7724e03fb8d84a376a43b8f41518a11cc387b669b2ee6586");
}

// RFC 8439, section 2.3.2. Its counter and nonce are the words 1, 0x09000000, 0x4a000000 and 0.
TEST(Cores, ChaCha20EqualsRfc8439) {
  const ChaCha20::Key key{0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c,
                          0x13121110, 0x17161514, 0x1b1a1918, 0x1f1e1d1c};
  EXPECT_EQ(
      key_stream(ChaCha20(key, Position(uint128_t{0x0900000000000001} * 512), StreamNumber(0x4a000000))),
      "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e"
      "d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e");
}

}  // namespace
}  // namespace kybos::test
