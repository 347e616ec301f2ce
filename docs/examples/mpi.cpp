#define OMPI_SKIP_MPICXX
#include <mpi.h>
#include <reducebench/partial.h>

#include <cstdio>
#include <vector>

using namespace reducebench;

std::vector<std::int64_t> total_of(Op op, const std::vector<double>& shard) {
  std::vector<std::int64_t> cells = partial(op, shard);
  MPI_Allreduce(MPI_IN_PLACE, cells.data(), static_cast<int>(cells.size()), MPI_INT64_T, MPI_SUM,
                MPI_COMM_WORLD);
  return cells;
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  // 1, -1/2, 1/3 and so on, shared out unevenly. From three ranks on, some get none.
  std::vector<double> shard;
  for (int i = 0; i < 10'000; ++i) {
    if (i * i % ranks == rank) shard.push_back((i % 2 == 0 ? 1.0 : -1.0) / (i + 1));
  }

  const double sum = finish<double>(Op::sum, total_of(Op::sum, shard));
  const double variance = finish<double>(Op::var, total_of(Op::var, shard), /*ddof=*/1);
  if (rank == 0) std::printf("%.17g %.17g\n", sum, variance);
  MPI_Finalize();
}
