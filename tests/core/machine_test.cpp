#include "core/machine.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/processor.h"
#include "scratch.h"

namespace rb {
namespace {

class Machine : public testing::Test {
 protected:
  Machine() { tree.write("proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:    8000 kB\n"); }

  Scratch tree;
  unsigned unlimited_cpus = usable_cpus(tree.root());
};

TEST_F(Machine, WithoutLimitsHasWhatTheKernelReports) {
  tree.write("proc/self/cgroup", "0::/job\n");
  tree.write("sys/fs/cgroup/job/cpu.max", "max 100000\n");
  tree.write("sys/fs/cgroup/job/memory.max", "max\n");
  EXPECT_EQ(usable_cpus(tree.root()), unlimited_cpus);
  EXPECT_EQ(available_memory(tree.root()), 8000U * 1024);
}

TEST_F(Machine, AnAncestorsLimitBindsAndCachedFilesAreFree) {
  tree.write("proc/self/cgroup", "0::/pod/job\n");
  tree.write("sys/fs/cgroup/pod/cpu.max", "50000 100000\n");
  tree.write("sys/fs/cgroup/pod/memory.max", "5000\n");
  tree.write("sys/fs/cgroup/pod/memory.stat", "anon_thp 7\nanon 1000\nfile 3000\n");
  tree.write("sys/fs/cgroup/pod/job/memory.max", "6000\n");
  EXPECT_EQ(usable_cpus(tree.root()), 1U);
  EXPECT_EQ(available_memory(tree.root()), 4000U);
}

TEST_F(Machine, ReadsVersionOneControlGroups) {
  tree.write("proc/self/cgroup", "5:memory:/job\n4:cpu,cpuacct:/job\n3:cpuset:/other\n");
  tree.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  tree.write("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "100000\n");
  tree.write("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  tree.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000\n");
  tree.write("sys/fs/cgroup/memory/job/memory.stat", "total_rss 6000\n");
  EXPECT_EQ(usable_cpus(tree.root()), 1U);
  EXPECT_EQ(available_memory(tree.root()), 0U);
}

TEST_F(Machine, AGroupsNameMayHoldColons) {
  tree.write("proc/self/cgroup", "0::/pod.slice:containerd:42\n");
  tree.write("sys/fs/cgroup/pod.slice:containerd:42/memory.max", "5000\n");
  EXPECT_EQ(available_memory(tree.root()), 5000U);
}

TEST_F(Machine, CountsEachLastLevelCacheOnce) {
  const auto add_cpu = [&](int cpu, const std::string& sharers) {
    const std::string folder = fmt::format("sys/devices/system/cpu/cpu{}/", cpu);
    tree.write(folder + "topology/thread_siblings_list", fmt::format("{}\n", cpu));
    tree.write(folder + "cache/index0/size", "48K\n");
    tree.write(folder + "cache/index0/shared_cpu_list", fmt::format("{}\n", cpu));
    tree.write(folder + "cache/index1/size", "32768K\n");
    tree.write(folder + "cache/index1/shared_cpu_list", sharers + "\n");
  };
  EXPECT_EQ(last_level_cache_bytes({0}, tree.root()), 0U);
  for (int cpu = 0; cpu < 4; ++cpu) add_cpu(cpu, cpu < 2 ? "0-1" : "2-3");
  EXPECT_EQ(last_level_cache_bytes({0, 1, 2, 3}, tree.root()), 64U << 20);
  EXPECT_EQ(last_level_cache_bytes({2, 3}, tree.root()), 32U << 20);
  for (int cpu = 0; cpu < 4; ++cpu) add_cpu(cpu, std::to_string(cpu));  // as a hypervisor may
  EXPECT_EQ(last_level_cache_bytes({0, 1, 2, 3}, tree.root()), 32U << 20);
}

TEST_F(Machine, NamesAnArmProcessorByItsNumbers) {
  tree.write("proc/cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n");
  EXPECT_EQ(identify_processor(tree.root()).name, "Arm implementer 0x41 part 0xd0c");
  tree.write("proc/cpuinfo", "vendor_id\t: Acme\nmodel name\t: One: a\n\nmodel name\t: Two\n");
  EXPECT_EQ(identify_processor(tree.root()).name, "One: a");
  EXPECT_EQ(identify_processor(tree.root()).vendor, "Acme");
}

TEST_F(Machine, ReadsFilesButNotFolders) {
  EXPECT_EQ(read_file(tree.write("empty", "")), "");
  EXPECT_FALSE(read_file(tree.root()));
  EXPECT_FALSE(read_file(tree.root() / "absent"));
}

}  // namespace
}  // namespace rb
