#include <gmock/gmock.h>
#include <reducebench/reduce.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <thread>
#include <vector>

namespace reducebench {
namespace {

TEST(OneLine, GivesEachOperatorsAnswer) {
  const std::vector<float> x = {1e30F, 3, -1e30F, 4};
  EXPECT_EQ(sum(std::span<const float>(x)), 7);
  EXPECT_EQ(dot(x, std::array<float, 4>{1, 2, 1, 3}), 18);
  EXPECT_EQ(norm(std::array{3e300, 4e300}), 5e300);
  EXPECT_EQ(min(x), -1e30F);
  EXPECT_EQ(max(x), 1e30F);
  EXPECT_EQ(argmin(x), 2);
  EXPECT_EQ(argmax(x), 0);
  EXPECT_EQ(argmax(std::vector<double>()), -1);
}

TEST(OneLine, SumsIntegersIn64Bits) {
  EXPECT_EQ(sum(std::vector<int>(3, INT32_MAX)), 3LL * INT32_MAX);
  EXPECT_EQ(sum(std::vector<unsigned long long>{UINT64_MAX, 2}), 1U);
  EXPECT_EQ(max(std::vector<unsigned>{1, UINT32_MAX}), UINT32_MAX);
}

TEST(OneLine, WorksOnSeveralThreadsAndInAForkedChild) {
  const std::vector<double> x(1 << 20, 0.25);
  const auto call = [&] {
    for (int round = 0; round < 20; ++round) EXPECT_EQ(sum(x), 1 << 18);
  };
  for (auto& thread : std::array{std::thread(call), std::thread(call)}) thread.join();
  const pid_t child = fork();
  if (child == 0) _exit(sum(x) == 1 << 18 ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(OneLine, ReadsNothingBesideTheArray) {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  auto* pages =
      static_cast<char*>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + page, page, PROT_READ | PROT_WRITE);
  const std::span all(reinterpret_cast<float*>(pages + page), page / sizeof(float));
  std::ranges::fill(all, 1);
  for (std::size_t n = 1; n <= 300; ++n) {
    for (const auto part : {all.first(n), all.last(n)}) {
      ASSERT_EQ(sum(part) + dot(part, part) + max(part), 2 * n + 1);
      ASSERT_EQ(argmin(part), 0);
      ASSERT_FLOAT_EQ(norm(part), std::sqrt(n));
    }
  }
  munmap(pages, 3 * page);
}

TEST(Geometry, MergesTheDimensionsAroundAnAxis) {
  using Dimensions = std::vector<Geometry::Dimension>;
  const Geometry middle = Geometry::along({2, 3, 5, 7, 11}, 2);
  EXPECT_EQ(middle.kept(), (Dimensions{{6, 385}, {77, 1}}));
  EXPECT_EQ(middle.reduced(), (Dimensions{{5, 77}}));
  EXPECT_EQ(middle.outputs(), 462U);
  EXPECT_EQ(Geometry::along({1, 9}, -1), Geometry(9));
}

}  // namespace
}  // namespace reducebench
