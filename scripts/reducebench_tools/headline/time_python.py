"""Times the Python functions beside their rivals, and prints a row of CSV for each case.

Run as `python -m reducebench_tools.headline.time_python EXPERIMENT`.
"""

import csv
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np

import reducebench as rb

from .own_timers import both_timings

Call = Callable[[], object]
Row = tuple[str, str, float, float]  # group, case, our seconds, the rival's

_FIRST_CALL = """import time, torch, reducebench as rb
x = torch.ones(1 << 20, device="cuda")
torch.cuda.synchronize()
start = time.perf_counter()
rb.sum(x).item()
print(time.perf_counter() - start)"""


def _race(
    ours: Call, rival: Call, rounds: int, calls: int = 1, wait: Call = lambda: None
) -> tuple[float, float]:
    """The median wall time of one call of each. They take turns, so that drift affects both."""

    def seconds(call: Call) -> float:
        wait()
        start = perf_counter()
        for _ in range(calls):
            call()
        wait()
        return (perf_counter() - start) / calls

    ours(), rival()
    times = [(seconds(ours), seconds(rival)) for _ in range(rounds)]
    return median(t for t, _ in times), median(t for _, t in times)


def _matrices(x: Any, rows: list[int], columns: list[int]) -> Iterator[tuple[str, Any, int]]:
    for axis, widths in ((1, rows), (0, columns)):
        for width in widths:
            name = f"rows of {width}" if axis == 1 else f"{width} columns"
            yield name, x[: len(x) // width * width].reshape(-1, width), axis


def host() -> Iterator[Row]:
    for name, dtype in (("f32", np.float32), ("f64", np.float64)):
        x = np.random.default_rng(0).standard_normal((256 << 20) // dtype().itemsize, dtype)
        for op in ("sum", "var", "nanmean"):
            for case, matrix, axis in _matrices(x, [3, 32, 1024, 2**22], [3, 32, 1024, 2**20]):
                ours, rival = (partial(getattr(module, op), matrix, axis) for module in (rb, np))
                yield f"{op} {name}", case, *_race(ours, rival, 5)
    few = np.ones(100, np.float32)
    yield "small", "100 elements", *_race(partial(rb.sum, few), partial(np.sum, few), 51, 1000)


def mpi() -> Iterator[Row]:
    from mpi4py import MPI

    world = MPI.COMM_WORLD
    shard = np.random.default_rng(world.rank).standard_normal(2**24, np.float32)

    def ours() -> object:
        cells = rb.partial(shard, "sum")
        world.Allreduce(MPI.IN_PLACE, cells)
        return rb.finish(cells, "sum", shard.dtype)

    def plain() -> object:
        total = rb.sum(shard, keepdims=True, strategy="tuned")
        world.Allreduce(MPI.IN_PLACE, total)
        return total

    times = _race(ours, plain, 101, wait=world.Barrier)
    if world.rank == 0:
        yield "allreduce", f"{world.size} ranks", *times


def cuda() -> Iterator[Row]:
    import torch

    race = partial(_race, wait=torch.cuda.synchronize)
    x = torch.randn(2**28, device="cuda")
    rows = [2, 3, 8, 32, 100, 128, 768, 1024, 4096, 50257, 2**17, 2**20, 2**24]
    columns = [2, 3, 8, 32, 128, 1024, 4096, 2**17, 2**20, 2**24]
    for op, rival in (("sum", torch.sum), ("var", partial(torch.var, correction=0))):
        for case, matrix, axis in _matrices(x, rows, columns):
            ours = partial(getattr(rb, op), matrix, axis)
            yield f"{op} f32", case, *race(ours, partial(rival, matrix, axis), 5, 10)
    few = x[:1024]
    yield "small", "1024 elements", *race(partial(rb.sum, few), few.sum, 21, 1000)
    with tempfile.TemporaryDirectory() as empty:
        environment = {**os.environ, "CUDA_CACHE_PATH": empty, "XDG_CACHE_HOME": empty}
        for cache in ("empty", "warm"):
            seconds = subprocess.check_output([sys.executable, "-c", _FIRST_CALL], env=environment)
            yield f"first call, {cache}", "sum", float(seconds), 0


def timers() -> Iterator[Row]:
    for framework, ours, own in both_timings():
        yield "timers", framework, ours, own


def _device(experiment: str) -> str:
    if experiment == "cuda" or (experiment == "timers" and "torch" in sys.modules):
        import torch

        return f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}"
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else os.uname().machine}, NumPy {np.__version__}"


if __name__ == "__main__":
    timed = {"host": host, "mpi": mpi, "cuda": cuda, "timers": timers}[sys.argv[1]]()
    csv.writer(sys.stdout).writerows((_device(sys.argv[1]), *row) for row in timed)
