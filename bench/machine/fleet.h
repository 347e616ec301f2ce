#pragma once

#include <optional>
#include <vector>

#include "core/device.h"

namespace rb {

// This process's place in a job that a launcher started.
struct Rank {
  int global = 0;
  int local = 0;        // among the ranks on this node
  int local_count = 1;  // how many those are
  // The launcher has given each rank GPUs of its own, and hidden the others'.
  bool own_gpus = false;
  // The node's number for the first NVIDIA GPU that this rank can see.
  int first_nvidia_gpu = 0;

  friend bool operator==(const Rank&, const Rank&) = default;
};

// Reads the environment of Open MPI, MPICH (Hydra) and Slurm's srun. Empty under no launcher.
// Throws UsageError if a launcher's variables contradict each other.
std::optional<Rank> launcher_rank();

// Those of a node's devices that this rank times, so that no two ranks time one card or the CPU.
// There may be none.
std::vector<DeviceInfo> share_of(const Rank& rank, const std::vector<DeviceInfo>& devices);

}  // namespace rb
