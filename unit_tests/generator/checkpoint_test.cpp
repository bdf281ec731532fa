#include "support.hpp"

namespace kybos::test {
namespace {

KYBOS_GENERATOR_SUITE(EveryCheckpoint, AllGenerators);

TYPED_TEST(EveryCheckpoint, RoundTrips) {
  using G = TypeParam;
  std::vector<G> states{G(), G(0), near_end<G>(0), near_end<G>(12345),
                        rand_skip(subrng(G(1), 2), Normal<float>(), 1001)};
  if constexpr (G::Core::has_streams) states.push_back(rand_skip(spawn_next(G(1)).value, Bits<bool>(), 3));
  for (const G& rng : states) {
    EXPECT_EQ(from_string<G>(to_string(rng)), rng) << to_string(rng);
    EXPECT_EQ(unpack<G>(pack(rng)), rng) << to_string(rng);
  }
}

// Format 1. Every later version must go on reading these. The checksums are zlib's.
const char* const saved = "kybos-rng v1 Philox4x32 key=000000000000002a stream=7 position=128 crc=fb1badd8";
const char* const saved_unseeded = "kybos-rng v1 ChaCha8 unseeded crc=41159d82";

Philox4x32 saved_state() { return Philox4x32(Philox4x32(42).key(), Position{128}, StreamNumber{7}); }

TEST(Checkpoint, HasTheDocumentedText) {
  EXPECT_EQ(to_string(saved_state()), saved);
  EXPECT_EQ(to_string(StatefulRNG(saved_state())), saved);
  EXPECT_EQ(from_string<StatefulRNG<Philox4x32>>(saved).generator(), saved_state());
  EXPECT_EQ(from_string<ChaCha8>(saved_unseeded), ChaCha8());
}

TEST(Checkpoint, HasTheDocumentedWords) {
  EXPECT_EQ(pack(saved_state()), (Packed<Philox4x32>{42, 7, 128, 0x180A000000000000}));
  EXPECT_EQ(pack(near_end<Threefry4x64R13>(0)),
            (Packed<Threefry4x64R13>{42, 0, 0, 0, 0, 0, 0, 0x290D000000000100}));
  EXPECT_EQ(pack(ChaCha20(1)), (Packed<ChaCha20>{1, 0, 0, 0, 0, 0, 0x3814000000000000}));
  EXPECT_EQ(unpack<StatefulRNG<Philox4x32>>(pack(saved_state())).generator(), saved_state());
  EXPECT_EQ(pack(Philox4x32()), Packed<Philox4x32>{});
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

TEST(Checkpoint, ReadsWhatEditorsAndPeopleWrite) {
  const std::string text = saved;
  std::string upper = text;
  for (char& letter : upper) letter = static_cast<char>(std::toupper(letter));
  for (const std::string& variant :
       {text + "\r\n", "\xEF\xBB\xBF" + text + "\n\n", " \t" + text + "  ", upper,
        replaced(text, " ", "\r\n"), replaced(text, "=", " = "), replaced(text, "000000000000002a", "2A")}) {
    EXPECT_EQ(from_string<Philox4x32>(variant), saved_state()) << variant;
  }
}

TEST(Checkpoint, NamesWhatIsWrong) {
  const std::string text = saved;
  const auto read = [](const std::string& given) { return from_string<Philox4x32>(given); };
  EXPECT_INVALID(from_string<Philox4x32R7>(text), "type 'Philox4x32R7', but found 'Philox4x32'");
  EXPECT_INVALID(read(""), "starts with 'kybos-rng', but the text ends there");
  EXPECT_INVALID(read(std::string("\xFF\xFEk\0y\0", 6)), "found '\\xff\\xfek\\x00y\\x00'");
  EXPECT_INVALID(read(replaced(text, "v1", "v2")), "format 'v1', but found 'v2'");
  EXPECT_INVALID(read(replaced(text, "128", "129")), "checksum does not match");
  EXPECT_INVALID(read(replaced(text, "128", "1,28")), "position = '1,28', but it must be a decimal number");
  EXPECT_INVALID(read(replaced(text, "key=", "key=1")), "at most 64 bits");
  EXPECT_INVALID(read(text.substr(0, text.find(" crc"))), "expected 'crc=', but the text ends there");
  EXPECT_INVALID(read(text + "\n" + text), "nothing after the checksum");
  EXPECT_INVALID(read(std::string(1 << 20, ' ')), "one short line");
}

TEST(Checkpoint, NeverReadsDamageAsAnotherState) {
  std::mt19937 random(6);
  int refused = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    std::string text = saved;
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
      const char letter =
          random() % 2 == 0 ? static_cast<char>(random()) : static_cast<char>('0' + random() % 10);
      const std::size_t at = random() % text.size();
      const std::size_t removed = random() % 2;
      text.replace(at, removed, random() % 2, letter);
    }
    try {
      ASSERT_EQ(from_string<Philox4x32>(text), saved_state()) << text;
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 15000);
}

TEST(Checkpoint, UnpackRefusesOtherWords) {
  EXPECT_INVALID(unpack<Philox4x32R7>(pack(Philox4x32(1))), "type tag");
  EXPECT_INVALID(unpack<Philox4x32>({1, 0, 0, 0}), "type tag");
  EXPECT_INVALID(unpack<Philox4x32>({1, ones, 0, 0x180A000000000000}), "stream number");
  EXPECT_INVALID(unpack<Philox4x32>({1, 0, 1, 0x180A000000000080}), "position");
  EXPECT_INVALID(unpack<Philox2x32>({ones, 0, 0, 0x140A000000000000}), "32-bit key");
}

}  // namespace
}  // namespace kybos::test
