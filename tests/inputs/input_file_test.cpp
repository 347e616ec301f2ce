#include "inputs/input_file.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <numeric>

#include "../core/scratch.h"
#include "core/machine.h"
#include "elements.h"
#include "refusal.h"

namespace rb {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kTwoIntegers = "\1\0\0\0\2\0\0\0"s;

std::string npy(const std::string& header, const std::string& data = kTwoIntegers) {
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string header(const std::string& shape) {
  return "{'descr': '<i4', 'fortran_order': False, 'shape': " + shape + ", }\n";
}

TEST(Npy, TakesHeadersAsOtherWritersSpellThem) {
  const Scratch folder;
  for (const auto& text : {header("(2L,)"), header("( 1,2 )"),
                           R"({"shape":(2,),"fortran_order":True,"descr":"=i4"})"s}) {
    EXPECT_THAT(elements<int>(open_input({folder.write("any name", npy(text))})),
                ElementsAre(1, 2));
  }
}

TEST(Npy, RefusesDamageByName) {
  const Scratch folder;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {npy(header("(3,)")), "holds 2 of its 3 elements"},
      {npy(header("(1,)")), "4 bytes after its array"},
      {npy(header("(4611686018427387906,)")), "cut short"},
      {npy(header("(4294967296, 4294967296)")), "more than 2^64"},
      {npy(header("(-2,)")), "damaged at '-2,"},
      {npy(header("(2,), 'shape': (1,)")), "repeats 'shape'"},
      {npy(header("(2,), 'x\n': 1")), "unknown key 'x\\x0a'"},
      {npy("{'descr': '<i4'}"), "lacks"},
      {npy("{'descr': '"), "damaged"},
      {"\x93NUMPY\4\0"s, "version 4.0"},
      {"\x93NUMPY\2\0\xff\xff\xff\xff"s, "the limit is 65535"},
      {"1\n2\n", "does not start as a .npy file does"}};
  for (const auto& [content, message] : cases) {
    EXPECT_THAT(refusal({folder.write("a.npy", content)}), HasSubstr(message));
  }
  const auto whole = npy(header("(2,)"));
  for (std::size_t length = 6; length < whole.size(); ++length) {
    EXPECT_THAT(refusal({folder.write("a.npy", whole.substr(0, length))}), HasSubstr("cut short"));
  }
}

TEST(Raw, NeedsATypeThatDividesIt) {
  const Scratch folder;
  const auto path = folder.write("a.BIN", kTwoIntegers);
  EXPECT_THAT(elements<int>(open_input({path, Type::i32})), ElementsAre(1, 2));
  EXPECT_THAT(elements<std::uint16_t>(open_input({path, Type::bf16})), ElementsAre(1, 0, 2, 0));
  EXPECT_EQ(open_input({folder.write("empty.bin", ""), Type::f32})->size(), 0U);
  EXPECT_THAT(refusal({path}), HasSubstr("add --type"));
  EXPECT_THAT(refusal({path, Type::c128}), HasSubstr("not a whole number of c128"));
  EXPECT_THAT(refusal({path, Type::i32, "1"}), HasSubstr("--column is for text"));
  EXPECT_THAT(refusal({folder.write("a.dat", kTwoIntegers), Type::i32}), HasSubstr("name it .bin"));
}

TEST(Input, ThatIsNoFileIsRefused) {
  const Scratch folder;
  EXPECT_THAT(refusal({folder.root() / "absent"}), HasSubstr("absent: cannot be opened (No such"));
  EXPECT_THAT(refusal({folder.root()}), HasSubstr("is a folder"));
  EXPECT_THAT(refusal({"/dev/zero"}), HasSubstr("is a device"));
}

TEST(Input, MayBeAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], "1\n2\n", 4), 4);
  close(ends[1]);
  const auto path = "/dev/fd/" + std::to_string(ends[0]);
  EXPECT_THAT(elements<float>(open_input({path})), ElementsAre(1, 2));
  EXPECT_THAT(elements<int>(open_input({path, Type::i32})), ElementsAre(1, 2));
  EXPECT_EQ(read_file(path_for_worker(path)), "1\n2\n");
  close(ends[0]);
}

TEST(Input, ThatShrinksIsAnErrorAndNoCrash) {
  const Scratch folder;
  const auto source = open_input({folder.write("a.bin", kTwoIntegers), Type::i32});
  folder.write("a.bin", "");
  EXPECT_THROW(elements(source), UsageError);
}

TEST(Strided, TakesAsManyAsFit) {
  std::vector<int> numbers(1'200'000);
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto whole = source_from(Type::i32, numbers);
  EXPECT_THAT(elements<int>(strided(whole, 1, 1'199'998)), ElementsAre(1'199'998, 1'199'999));
  EXPECT_THAT(elements<int>(strided(whole, 599'999, 1)), ElementsAre(1, 600'000, 1'199'999));
  EXPECT_THAT(elements<int>(strided(whole, UINT64_MAX, 5)), ElementsAre(5));
  EXPECT_EQ(strided(whole, 2, 1'200'000)->size(), 0U);
  std::erase_if(numbers, [](int number) { return number % 7 != 3; });
  EXPECT_TRUE(elements<int>(strided(whole, 7, 3)) == numbers);
}

}  // namespace
}  // namespace rb
