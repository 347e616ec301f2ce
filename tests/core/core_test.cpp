#include <gtest/gtest.h>

#include <cmath>

#include "core/half.h"
#include "core/problem.h"
#include "core/text.h"
#include "core/value.h"

namespace rb {
namespace {

TEST(Half, WidensToKnownValues) {
  EXPECT_EQ(to_float(F16{0x0001}), 0x1p-24F);
  EXPECT_EQ(to_float(F16{0x0400}), 0x1p-14F);
  EXPECT_EQ(to_float(F16{0xbe00}), -1.5F);
  EXPECT_EQ(to_float(F16{0x7bff}), 65504.0F);
  EXPECT_EQ(to_float(BF16{0xbfc0}), -1.5F);
}

TEST(Value, TextIsTheShortestThatReadsBack) {
  EXPECT_EQ(Value::of(Type::f32, 0.1F).text(), "0.1");
  EXPECT_EQ(Value::of(Type::f64, double{0.1F}).text(), "0.10000000149011612");
  EXPECT_EQ(Value::of(Type::f32, -0.0F).text(), "-0");
  EXPECT_EQ(Value::of(Type::f32, -HUGE_VALF).text(), "-inf");
  EXPECT_EQ(Value::of(Type::f32, -NAN).text(), "nan");
  EXPECT_EQ(Value::of(Type::i32, -1).text(), "-1");
  EXPECT_EQ(Value::of(Type::u32, -1).text(), "4294967295");
  EXPECT_EQ(Value::of(Type::i64, INT64_MIN).text(), "-9223372036854775808");
  EXPECT_EQ(Value::of(Type::u64, UINT64_MAX).text(), "18446744073709551615");
}

TEST(Value, AllNansAreOneNumberButZerosAreTwo) {
  EXPECT_TRUE(same_number(Value::of(Type::f32, NAN), Value::of(Type::f32, 0xfff5a5a5U)));
  EXPECT_FALSE(same_number(Value::of(Type::f32, 0.0F), Value::of(Type::f32, -0.0F)));
}

TEST(Problem, CountsBytesAndExtent) {
  const Problem problem{Op::dot, Type::f64, {10, 3, 2}};
  EXPECT_EQ(problem.bytes(), 160U);
  EXPECT_EQ(problem.extent(), 30U);
  EXPECT_EQ((Problem{Op::sum, Type::f32, {0, 3, 2}}.extent()), 2U);
}

TEST(Text, ChangesOnlyAsciiLetters) {
  EXPECT_EQ(lower("AZ@[É"), "az@[É");
  EXPECT_EQ(upper("az`{é"), "AZ`{é");
}

TEST(Text, TrimsAndSplits) {
  EXPECT_EQ(trim(" \t a b\r\n"), "a b");
  EXPECT_EQ(trim(" "), "");
  EXPECT_EQ(split("a,,b,", ','), (std::vector<std::string>{"a", "", "b", ""}));
  EXPECT_EQ(split("", ','), std::vector<std::string>{""});
}

TEST(Text, ParsesOnlyWholeNumbers) {
  EXPECT_EQ(parse_number<int>("-12"), -12);
  EXPECT_EQ(parse_number<double>("1e3"), 1000);
  for (const char* bad : {"", " 1", "1x", "-1", "4294967296"}) {
    EXPECT_FALSE(parse_number<unsigned>(bad)) << bad;
  }
}

TEST(Text, KeepsUsersTextHarmless) {
  EXPECT_EQ(printable("a\n\x1b[2Jé"), "a\\x0a\\x1b[2Jé");
  EXPECT_EQ(shell_quoted("opencl:0"), "opencl:0");
  EXPECT_EQ(shell_quoted(""), "''");
  EXPECT_EQ(shell_quoted("it's $x"), "'it'\\''s $x'");
}

TEST(Text, FormatsAmountsAtTheirBoundaries) {
  EXPECT_EQ(format_count(512), "512");
  EXPECT_EQ(format_count(1 << 20), "2^20");
  EXPECT_EQ(format_count(1025), "1025");
  EXPECT_EQ(format_bytes(1023), "1023 B");
  EXPECT_EQ(format_bytes(3ULL << 29), "1.5 GiB");
  EXPECT_EQ(format_bytes(UINT64_MAX), "16 EiB");
  EXPECT_EQ(format_seconds(12.34e-6), "12.3 us");
  EXPECT_EQ(format_seconds(999.7e-6), "1.00 ms");
  EXPECT_EQ(format_seconds(120), "120 s");
}

}  // namespace
}  // namespace rb
