"""Times each framework in the suite, and then in the way that its own manual recommends."""

import json
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

_SHAPE = (2**16, 2**12)


def _timeit(call: Callable[[], object]) -> float:
    call()
    return median(timeit.repeat(call, number=1, repeat=25))


def _numpy() -> float:
    x = np.random.default_rng(0).random(_SHAPE, np.float32)
    return _timeit(partial(np.sum, x, 1))


def _torch(compiled: bool) -> float:
    import torch
    from torch.utils.benchmark import Timer

    call = partial(torch.sum, dim=1)
    if compiled:
        call = torch.compile(call, dynamic=False, mode="max-autotune-no-cudagraphs")
    x = torch.rand(_SHAPE, device="cuda")
    call(x)
    return float(Timer("call(x)", globals={"call": call, "x": x}).blocked_autorange().median)


def _jax() -> float:
    import jax

    call = jax.jit(partial(jax.numpy.sum, axis=1))
    x = jax.random.uniform(jax.random.key(0), _SHAPE)
    return _timeit(lambda: call(x).block_until_ready())


def _cupy() -> float:
    import cupy
    from cupyx.profiler import benchmark

    x = cupy.random.random(_SHAPE, np.float32)
    return float(np.median(benchmark(cupy.sum, (x, 1), n_repeat=100).gpu_times))


# Each one's timer, and the field of ours that is on the same clock. PyTorch's queues many calls
# before it waits, and CuPy's reads events.
_TIMERS: dict[str, tuple[Callable[[], float], str]] = {
    "numpy": (_numpy, "seconds"),
    "torch": (partial(_torch, compiled=False), "device_seconds"),
    "torch_compile": (partial(_torch, compiled=True), "device_seconds"),
    "jax": (_jax, "seconds"),
    "cupy": (_cupy, "device_seconds"),
}


def both_timings() -> Iterator[tuple[str, float, float]]:
    """For NumPy, and for each other framework that has a GPU: its name, our seconds and its own."""
    flags = f"--strategy frameworks --op sum --shape {_SHAPE[0]}x{_SHAPE[1]} --axis 1"
    flags += " --benchmark_filter /numpy/|/cuda:0/"
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "run.json"
        command = [sys.executable, "-m", "reducebench", *flags.split(), f"--out={out}"]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        cases = json.loads(out.read_text())["cases"]
    for case in cases:
        if case["status"] != "skipped":
            own_timer, clock = _TIMERS[case["strategy"]]
            yield case["strategy"], case[clock], own_timer()
