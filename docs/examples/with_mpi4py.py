# mpirun -n 4 python with_mpi4py.py
import numpy as np
from mpi4py import MPI

import reducebench as rb

world = MPI.COMM_WORLD
whole = np.random.default_rng(0).standard_normal((1000, 3))
cuts = [0, 1, 1, 17, 400, 401, 999][: world.size] + [1000] * world.size  # uneven, and some empty
shard = whole[cuts[world.rank] : cuts[world.rank + 1]]

total = world.allreduce(rb.partial(shard, "std", axis=0))
if world.rank == 0:
    print(rb.finish(total, "std", shard.dtype).tolist())  # the bits of rb.std(whole, axis=0)
