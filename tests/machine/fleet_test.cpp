#include "machine/fleet.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/names.h"
#include "variables.h"

namespace rb {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Values = Variables::Values;

std::optional<Rank> rank_under(Values values, const Values& more = {}) {
  for (const auto& [name, value] : more) values[name] = value;
  const Variables variables(values);
  return launcher_rank();
}

Values open_mpi(int local, int local_count) {
  return {{"OMPI_COMM_WORLD_RANK", "5"},
          {"OMPI_COMM_WORLD_LOCAL_RANK", std::to_string(local)},
          {"OMPI_COMM_WORLD_LOCAL_SIZE", std::to_string(local_count)}};
}

Values srun(const std::string& counts, int node) {
  return {{"SLURM_STEP_ID", "0"},
          {"SLURM_PROCID", "7"},
          {"SLURM_LOCALID", "0"},
          {"SLURM_NODEID", std::to_string(node)},
          {"SLURM_STEP_TASKS_PER_NODE", counts}};
}

DeviceInfo device(const std::string& id, const std::string& physical_id,
                  const std::string& vendor = "NVIDIA Corporation") {
  return {.id = id, .physical_id = physical_id, .vendor = vendor};
}

std::vector<std::string> ids_of(const Rank& rank, const std::vector<DeviceInfo>& devices) {
  std::vector<std::string> ids;
  for (const DeviceInfo& mine : share_of(rank, devices)) ids.push_back(mine.id);
  return ids;
}

TEST(LauncherRank, ReadsMpiLaunchers) {
  EXPECT_EQ(rank_under(open_mpi(1, 4)), (Rank{5, 1, 4}));
  EXPECT_EQ(rank_under({{"PMI_RANK", "3"}, {"MPI_LOCALRANKID", "1"}, {"MPI_LOCALNRANKS", "2"}}),
            (Rank{3, 1, 2}));
}

TEST(LauncherRank, ExpandsSlurmsCounts) {
  const std::vector<int> counts = {2, 2, 2, 1, 12, 12};
  for (int node = 0; node < 6; ++node) {
    EXPECT_EQ(rank_under(srun("2(x3),1,12(x2)", node)), (Rank{7, 0, counts[node]}));
  }
}

TEST(LauncherRank, PrefersMpirunToTheStepAroundIt) {
  EXPECT_EQ(rank_under(srun("1(x2)", 0), open_mpi(1, 4)), (Rank{5, 1, 4}));
}

TEST(LauncherRank, IsEmptyInAShell) {
  EXPECT_FALSE(rank_under({}));
  EXPECT_FALSE(rank_under({{"SLURM_PROCID", "0"},
                           {"SLURM_LOCALID", "0"},
                           {"SLURM_NODEID", "0"},
                           {"SLURM_TASKS_PER_NODE", "4(x2)"}}));
  EXPECT_FALSE(rank_under(srun("1", 0), {{"SLURM_STEP_ID", "4294967290"}}));
}

TEST(LauncherRank, RefusesToGuess) {
  EXPECT_THROW(rank_under({{"OMPI_COMM_WORLD_RANK", "1"}}), UsageError);
  EXPECT_THROW(rank_under(open_mpi(2, 2)), UsageError);
  for (const char* counts : {"2", "2(x", "2(x)", "2(x0),1", "a,b", "1,2(x3"}) {
    EXPECT_THROW(rank_under(srun(counts, 2)), UsageError) << counts;
  }
}

TEST(LauncherRank, KnowsWhenGpusAreARanksOwn) {
  const auto owns = [](const Values& base, const Values& more) {
    return rank_under(base, more).value().own_gpus;
  };
  EXPECT_TRUE(owns(srun("2", 0), {{"SLURM_GPUS_PER_TASK", "1"}}));
  EXPECT_TRUE(owns(srun("2", 0), {{"SLURM_TRES_PER_TASK", "cpu=4,gres/gpu=1"}}));
  EXPECT_TRUE(owns(srun("2", 0), {{"SLURM_GPU_BIND", "verbose,single:1"}}));
  EXPECT_TRUE(owns(open_mpi(0, 2), {{"REDUCEBENCH_OWN_GPUS", "1"}}));
  EXPECT_FALSE(owns(srun("2", 0), {{"SLURM_GPUS_PER_TASK", "1"}, {"SLURM_GPU_BIND", "none"}}));
  EXPECT_FALSE(owns(open_mpi(0, 2), {{"SLURM_GPUS_PER_TASK", "1"}}));
}

TEST(LauncherRank, InfersAnOldSlurmsBindingFromTheTasksShare) {
  const auto owns = [](const char* mine, const char* on_node, const char* told = "") {
    const Values gpus = {
        {"SLURM_STEP_GPUS", mine}, {"SLURM_GPUS_ON_NODE", on_node}, {"REDUCEBENCH_OWN_GPUS", told}};
    return rank_under(srun("4", 0), gpus).value().own_gpus;
  };
  EXPECT_TRUE(owns("2", "4"));
  EXPECT_TRUE(owns("4,5", "8"));
  EXPECT_FALSE(owns("0,1,2,3", "4"));
  EXPECT_FALSE(owns("1", "2"));
  EXPECT_FALSE(owns("2", "4", "0"));
}

TEST(Share, KeepsACardsBackEndsTogether) {
  std::vector<DeviceInfo> node = {
      device("host", "cpu", "Intel"), device("opencl:0", "cpu", "Intel"),
      device("opencl:1", "b"),        device("opencl:2", "a"),
      device("cuda:0", "a"),          device("cuda:1", "b")};
  EXPECT_THAT(ids_of({0, 0, 4}, node), ElementsAre("opencl:2", "cuda:0"));
  EXPECT_THAT(ids_of({1, 1, 4}, node), ElementsAre("opencl:1", "cuda:1"));
  EXPECT_THAT(ids_of({2, 2, 4}, node), IsEmpty());
  EXPECT_THAT(ids_of({3, 3, 4}, node), ElementsAre("host", "opencl:0"));
  std::ranges::reverse(node);
  EXPECT_THAT(ids_of({0, 0, 4}, node), ElementsAre("cuda:0", "opencl:2"));
}

TEST(Share, GivesEveryDeviceToExactlyOneRank) {
  const std::vector<DeviceInfo> node = {device("host", "cpu"), device("cuda:0", "a"),
                                        device("cuda:1", "b"), device("cuda:2", "c"),
                                        device("opencl:0", "d", "AMD")};
  for (int ranks = 1; ranks <= 6; ++ranks) {
    std::vector<std::string> dealt;
    for (int local = 0; local < ranks; ++local) {
      const Rank rank = *rank_under(open_mpi(local, ranks), {{"CUDA_VISIBLE_DEVICES", "1,4,5"}});
      std::ranges::copy(ids_of(rank, node), std::back_inserter(dealt));
    }
    EXPECT_THAT(dealt, ::testing::UnorderedElementsAreArray(ids_of({}, node))) << ranks;
  }
}

TEST(Share, SuitsAWrapperThatShowsEachRankOneGpu) {
  const auto share = [](int local, const std::string& visible) {
    return ids_of(*rank_under(open_mpi(local, 2), {{"CUDA_VISIBLE_DEVICES", visible}}),
                  {device("cuda:0", "card " + visible), device("opencl:0", "shared", "Intel")});
  };
  EXPECT_THAT(share(0, "0"), ElementsAre("cuda:0", "opencl:0"));
  EXPECT_THAT(share(1, "1"), ElementsAre("cuda:0"));
  EXPECT_THAT(share(1, "0"), IsEmpty());
}

TEST(Share, KeepsOwnGpusButStillSharesTheCpu) {
  const std::vector<DeviceInfo> seen = {device("host", "cpu"), device("cuda:0", "a")};
  EXPECT_THAT(ids_of({1, 1, 3, true}, seen), ElementsAre("cuda:0"));
  EXPECT_THAT(ids_of({2, 2, 3, true}, seen), ElementsAre("host", "cuda:0"));
}

}  // namespace
}  // namespace rb
