#include "conformance/history.h"

#include <gtest/gtest.h>

namespace rb {
namespace {

TEST(History, AcceptsStepsInAnyOrder) {
  EXPECT_FALSE(find_break(0, {{2, 3}, {0, 1}, {1, 2}}, 3));
  EXPECT_FALSE(find_break(5, {{9, 9}, {5, 7}, {7, 5}, {5, 9}, {5, 5}}, 9));
  EXPECT_FALSE(find_break(4, {}, 4));
}

TEST(History, FindsALostUpdate) {
  const Mismatch mismatch = find_break(0, {{0, 1}, {0, 1}, {1, 2}}, 2).value();
  EXPECT_EQ(mismatch.value, 0);
  EXPECT_EQ(mismatch.written, 1);
  EXPECT_EQ(mismatch.taken, 2);
}

TEST(History, FindsAWrongLastValue) { EXPECT_TRUE(find_break(0, {{0, 1}}, 2)); }

TEST(History, FindsValuesThatTheCellNeverHeld) {
  const Mismatch mismatch = find_break(0, {{0, 1}, {7, 8}, {8, 7}}, 1).value();
  EXPECT_EQ(mismatch.value, 7);
  EXPECT_EQ(mismatch.written, 0);
}

}  // namespace
}  // namespace rb
