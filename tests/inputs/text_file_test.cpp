#include <gmock/gmock.h>

#include <cmath>

#include "../core/scratch.h"
#include "elements.h"
#include "refusal.h"

namespace rb {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

class TextFile : public testing::Test {
 protected:
  InputFile file(const std::string& text, const std::string& column = "", Type type = Type::f64) {
    return {folder_.write("a.csv", text), type, column};
  }
  std::vector<double> read(const std::string& text, const std::string& column = "") {
    return elements<double>(open_input(file(text, column)));
  }

 private:
  Scratch folder_;
};

struct Case {
  std::string text;
  std::string column;
  std::string message;
};

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_F(TextFile, GivesTheSameNumbersHoweverTheyWereSaved) {
  const std::vector<Case> cases = {
      {"1.5\n-2\n3000.25\n"},
      {"1.5\r\n\r\n-2\r\n  \r\n3000.25"},
      {"1.5\r-2\r3000.25\r\x1a"},
      {"\ufeff1.5\n\u22122\n+3.00025E3\n"},
      {" 0.15D+01\n-2.\n3\u00a0000.25\n"},
      {"1.5, -2, 3000.25\n"},
      {"1.5 -2\t3000.25"},
      {"1,5\n-2\n3000,25\n"},
      {"1,5\n-2\n3.000,25\n", "1"},
      {"1.5\n-2\n3,000.25\n"},
      {"x\n1,5\n-2,0\n3000,25\n"},
      {"Run 5 of 9, by hand\n\n2026-01-02\nmass\n1.5\n# a note\n-2\n3000.25\n", "MASS"},
      {"name,mass\na,1.5\nb,-2\nc,3000.25\n"},
      {"mass,\n1.5,\n-2,\n3000.25,\n"},
      {"1,5;;\n-2;;\n3000,25;;\n"},
      {"Scales\nrun 5\n1.5\n-2\n3000.25\n", "run 5"},
      {"a,1.5\nb,-2\nc,3000.25\n"},
      {"id;mass\n1;1,5\n2;-2\n3;3 000,25\n", "mass"},
      {"id\tmass\n1\t1,5\n2\t-2\n\t3000,25\n", "2"},
      {"id | mass\n1 | 1.5\n2 | -2\n3 | 3000.25\n", "mass"},
      {"sep=;\nid;mass\n1;1.5\n2;-2\n3;3'000.25\n", "2"},
      {"# id mass\n1  1.5\n2   -2\n 3 3000.25\n", "mass"},
      {"Report,,\n,,\nid,mass,\n1,1.5,\n,,\n2,-2,\n3,3000.25,\n", "2"},
      {"Samples;3\nid;mass\n1;1,5\n2;-2\n3;3000,25\n", "mass"},
      {"Samples;3\nid;mass;note\n1;1,5;a\n2;-2;b\n3;3000,25;c\n", "2"},
      {"id,mass\nno.,kg\n1,1.5\n2,-2\n3,3000.25\n", "mass"},
      {"id,mass\n,kg\n1,1.5\n2,-2\n3,3000.25\n", "2"},
      {"name,2023,2024\na,1,1.5\nb,2,-2\nc,3,3000.25\n", "2024"},
      {"\"a \"\"b\"\"\",\"m,\nkg\"\n\"x;\ny\",\"1,5\"\n5\" pipe,-2\nz,\"3.000,25\"\n", "m, kg"},
      {utf16(u"\ufeffid\tµ😀\r\n1\t1.5\r\n2\t-2\r\n3\t3000.25\r\n", false), "µ😀"},
      {utf16(u"\ufeff1.5\n-2\n3000.25", true)},
      {utf16(u"1.5\n-2\n3000.25", false)},
      {"gr\xf6\xdf\n1.5\n-2\n3000.25\n"}};
  for (const auto& each : cases) {
    ASSERT_EQ(refusal(file(each.text, each.column)), "accepted") << each.text;
    EXPECT_THAT(read(each.text, each.column), ElementsAre(1.5, -2, 3000.25)) << each.text;
  }
}

TEST_F(TextFile, RefusesWhatItWouldHaveToGuess) {
  const std::vector<Case> cases = {
      {"", "", "has no numbers"},
      {"mass\n", "", "has no numbers"},
      {"mass\n$5\n", "", "line 2: '$5' is not a number, because of its '$'"},
      {"1,5\n2,5\n", "", "line 1: '1,5' could be one number or several"},
      {"x\n7\n1,234\n", "", "line 3: '1,234' could have decimals or thousands"},
      {"a;1.234\nb;2.345\n", "", "line 1: '1.234' could have decimals or thousands"},
      {"a;1.5\nb;2,5\n", "", "line 2: '2,5' does not use the decimal point"},
      {"a,b\n1,2\n", "", "give --column one of 1 ('a'), 2 ('b')"},
      {"a,b\n1,2\n", "c", "has no column 'c'"},
      {"a,b\n1,2\n", "3", "has no column '3'"},
      {"a,b\n1,2\n", "0", "has no column '0'"},
      {"a,a\n1,2\n", "a", "columns 1 and 2 are both named 'a'"},
      {"a,1.5\nb,2.5\n", "a", "has no column 'a'"},
      {"1\r\nabc\r\n2\r\n", "", "line 2: 'abc' is not a number"},
      {"x\nN/A\n1\n", "", "line 2: 'N/A' is not a number"},
      {"x\nabout 1.5\n1\n", "", "line 2: 'about 1.5' is not a number"},
      {"x\n１.５\n1\n", "", "line 2: '１.５' is not a number"},
      {"1.2.3\n1\n", "", "line 1: '1.2.3' is not a number"},
      {"1\n#DIV/0!\n", "", "line 2: '#DIV/0!' is not a number"},
      {"a,b\nx,\ny,2\nz,3\n", "b", "line 2: column 2 is empty"},
      {"a,b,c\nx,1\ny,,lost\nz,3,ok\nw,4,ok\n", "2", "line 3: column 2 is empty"},
      {"id,price\n1,$5\n2,$6\n", "", "has 2 columns of numbers"},
      {"a,b\nx,1\ny\n", "b", "line 3: column 2 is empty"},
      {"a,b\nx,1,5\ny,2,5\n", "b", "line 2: the table is 2 wide but this row is 3"},
      {"a b c\n1 2 3\n4 6\n7 8 9\n", "b", "line 3: the table is 3 wide but this row is 2"},
      {"id,2023\n1,5\n2,6\n", "2", "line 1: '2023' could be a name or a value"},
      {"a,1\nb,2\nTotal,3\n", "", "line 3: 'Total' looks like a total"},
      {"1,a\n2,b\n3,\"c\n4,d\n", "1", "line 3: a quotation mark is never closed"},
      {"1\n\x1b[2J\n", "", "'\\x1b[2J'"},
      {"1\n" + std::string((1 << 20) + 1, '1'), "", "line 2 is longer than 1 MiB"}};
  for (const auto& each : cases) {
    EXPECT_THAT(refusal(file(each.text, each.column)), HasSubstr(each.message));
  }
}

TEST_F(TextFile, SettlesDoubtFromTheHeaderTheFlagOrALaterLine) {
  EXPECT_THAT(read("1,5\n2,6\n", "2"), ElementsAre(5, 6));
  EXPECT_THAT(read("a,b\n1,5\n2,6\n", "1"), ElementsAre(1, 2));
  EXPECT_THAT(read("1,\n2,\n"), ElementsAre(1, 2));
  EXPECT_THAT(read("1.234\n2.345\n"), ElementsAre(1.234, 2.345));
  EXPECT_THAT(read("a;1,234\nb;0,125\n"), ElementsAre(1.234, 0.125));
  EXPECT_THAT(read("a;1,234\nb;0.125\n"), ElementsAre(1234, 0.125));
}

TEST_F(TextFile, ReadsSpecialValuesInAnyCase) {
  EXPECT_THAT(read("NaN\n-nan\nINF\n-Infinity\n1e-999999999999999999999\n0e999\n"),
              ElementsAre(IsNan(), IsNan(), HUGE_VAL, -HUGE_VAL, 0, 0));
  EXPECT_TRUE(std::signbit(read("-0.0").at(0)));
}

TEST_F(TextFile, KeepsEveryDigitOfAnInteger) {
  EXPECT_THAT(elements<std::int64_t>(open_input(
                  file("-9223372036854775808\n9007199254740993.0\n1.5e1", "", Type::i64))),
              ElementsAre(INT64_MIN, 9007199254740993, 15));
  EXPECT_THAT(elements<std::uint64_t>(open_input(file("18446744073709551615", "", Type::u64))),
              ElementsAre(UINT64_MAX));
}

TEST_F(TextFile, RefusesNumbersThatDoNotFit) {
  const std::vector<std::pair<std::string, Type>> cases = {{"2147483648", Type::i32},
                                                           {"-1", Type::u32},
                                                           {"1.00000000000000000000001", Type::i64},
                                                           {"18446744073709551616", Type::u64},
                                                           {"1e999999999999999999999", Type::i64},
                                                           {"nan", Type::i32},
                                                           {"65520", Type::f16},
                                                           {"1e39", Type::bf16},
                                                           {"1e39", Type::c64},
                                                           {"1e309", Type::f64}};
  for (const auto& [text, type] : cases) {
    EXPECT_THAT(refusal(file("1\n" + text, "", type)),
                HasSubstr("line 2: '" + text + "' does not fit"));
  }
}

TEST_F(TextFile, IsF32UnlessToldOtherwise) {
  EXPECT_THAT(elements<float>(open_input({file("0.1").path})), ElementsAre(0.1F));
}

TEST_F(TextFile, MayBeLongerThanWhatIsHeldInMemory) {
  std::string text;
  std::vector<double> expected;
  for (int i = 0; i < 530'000; ++i) {
    text += std::to_string(i) + "\r\n";
    expected.insert(expected.end(), {static_cast<double>(i), 0});
  }
  EXPECT_TRUE(elements<double>(open_input(file(text, "", Type::c128))) == expected);
}

}  // namespace
}  // namespace rb
