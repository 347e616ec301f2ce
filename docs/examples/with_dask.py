import dask.array as da
from dask.distributed import Client

import reducebench as rb

if __name__ == "__main__":
    with Client(n_workers=2, threads_per_worker=1, memory_limit="1GiB", dashboard_address=None):
        x = da.arange(2**28, dtype=float, chunks=2**22).reshape(-1, 4)  # 2 GiB
        print(rb.mean(x, axis=0).compute().tolist())  # the same bits for any chunks
