#include "machine/fleet.h"

#include <fmt/format.h>

#include <set>
#include <string>

#include "core/machine.h"
#include "core/names.h"
#include "core/text.h"
#include "machine/inventory.h"

namespace rb {
namespace {

std::string variable(const char* name) { return environment(name).value_or(""); }

// -1 for anything but a whole number.
int number_in(const char* name) { return parse_number<int>(variable(name)).value_or(-1); }

// Guessing would let two ranks time one device.
Rank checked(const char* launcher, const Rank& rank) {
  if (rank.global >= 0 && rank.local >= 0 && rank.local < rank.local_count) return rank;
  throw UsageError(fmt::format(
      "{}'s variables do not give this rank's place on its node: start reducebench directly under "
      "the launcher, or unset them",
      launcher));
}

// Slurm writes the counts of nodes 0 to 3 as "2(x3),1".
int tasks_on_node(const std::string& counts, int node) {
  for (const std::string& run : split(counts, ',')) {
    const auto mark = run.find("(x");
    const int nodes =
        mark == std::string::npos || !run.ends_with(')')
            ? 1
            : parse_number<int>(run.substr(mark + 2, run.size() - mark - 3)).value_or(0);
    if (node < 0 || nodes < 1) break;
    if (node < nodes) return parse_number<int>(run.substr(0, mark)).value_or(0);
    node -= nodes;
  }
  return 0;
}

// Other bindings, such as "closest", can show one GPU to several tasks.
bool slurm_binds_own_gpus(int tasks) {
  const std::string binding = environment("SLURM_GPU_BIND").value_or(variable("SLURM_TRES_BIND"));
  if (!binding.empty()) {
    return binding.find("per_task:") != std::string::npos || binding.ends_with("single:1");
  }
  if (environment("SLURM_GPUS_PER_TASK") ||
      variable("SLURM_TRES_PER_TASK").find("gpu") != std::string::npos) {
    return true;
  }
  // Before 23.02, srun exports none of those. A task does learn its own GPUs, and how many the step
  // has on the node.
  const auto mine = environment("SLURM_STEP_GPUS");
  return mine && std::ssize(split(*mine, ',')) * tasks == number_in("SLURM_GPUS_ON_NODE");
}

// An MPI launcher comes first: inside a Slurm job, its ranks inherit the variables of the step
// that started its daemons.
std::optional<Rank> place_in_job() {
  if (environment("OMPI_COMM_WORLD_RANK")) {
    return checked("Open MPI",
                   {number_in("OMPI_COMM_WORLD_RANK"), number_in("OMPI_COMM_WORLD_LOCAL_RANK"),
                    number_in("OMPI_COMM_WORLD_LOCAL_SIZE")});
  }
  if (environment("MPI_LOCALRANKID")) {
    return checked("Hydra", {number_in(environment("PMI_RANK") ? "PMI_RANK" : "PMI_ID"),
                             number_in("MPI_LOCALRANKID"), number_in("MPI_LOCALNRANKS")});
  }
  // The shells of sbatch and salloc have no step, or one with a reserved number near 2^32.
  const auto counts = environment("SLURM_STEP_TASKS_PER_NODE");
  if (counts && number_in("SLURM_STEP_ID") >= 0) {
    const int tasks = tasks_on_node(*counts, number_in("SLURM_NODEID"));
    return checked("Slurm", {number_in("SLURM_PROCID"), number_in("SLURM_LOCALID"), tasks,
                             slurm_binds_own_gpus(tasks)});
  }
  return std::nullopt;
}

}  // namespace

std::optional<Rank> launcher_rank() {
  std::optional<Rank> rank = place_in_job();
  if (!rank) return std::nullopt;
  if (const auto own = environment("REDUCEBENCH_OWN_GPUS")) rank->own_gpus = *own == "1";
  const std::string visible = variable("CUDA_VISIBLE_DEVICES");
  rank->first_nvidia_gpu =
      parse_number<std::uint16_t>(visible.substr(0, visible.find(','))).value_or(0);
  return rank;
}

// Ranks cannot talk, so each deals the cards out by the same rule and keeps its own. Dealing
// NVIDIA's from the first visible number suits one CUDA_VISIBLE_DEVICES for all ranks, and also a
// wrapper that sets it to the local rank. The CPU goes to the last rank, which has fewest cards.
std::vector<DeviceInfo> share_of(const Rank& rank, const std::vector<DeviceInfo>& devices) {
  std::set<std::string> nvidia_cards;
  std::set<std::string> other_cards;
  for (const DeviceInfo& device : devices) {
    if (device.physical_id == "cpu") continue;
    (vendor_of(device) == Vendor::nvidia ? nvidia_cards : other_cards).insert(device.physical_id);
  }

  std::set<std::string> mine;
  if (rank.local == rank.local_count - 1) mine.insert("cpu");
  const auto deal = [&](const std::set<std::string>& cards, int turn) {
    for (const std::string& card : cards) {
      if (turn++ % rank.local_count == rank.local || rank.own_gpus) mine.insert(card);
    }
  };
  deal(nvidia_cards, rank.first_nvidia_gpu);
  deal(other_cards, 0);

  std::vector<DeviceInfo> share = devices;
  std::erase_if(share,
                [&](const DeviceInfo& device) { return !mine.contains(device.physical_id); });
  return share;
}

}  // namespace rb
