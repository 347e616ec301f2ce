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
from typing import Any

import numpy as np

_SHAPE = (2**16, 2**12)
_REPETITIONS = 25


def _timeit(call: Callable[[], object]) -> float:
    call()
    return median(timeit.repeat(call, number=1, repeat=_REPETITIONS))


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
    # With its default of one thread it would compile again, and so take a call for a whole block.
    timer = Timer("call(x)", globals={"call": call, "x": x}, num_threads=torch.get_num_threads())
    return float(timer.blocked_autorange().median)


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
# before it waits. CuPy's reads events, but holds no queue, so the submission lies between them.
_TIMERS: dict[str, tuple[Callable[[], float], str]] = {
    "numpy": (_numpy, "seconds"),
    "torch": (partial(_torch, compiled=False), "device_seconds"),
    "torch_compile": (partial(_torch, compiled=True), "device_seconds"),
    "jax": (_jax, "seconds"),
    "cupy": (_cupy, "seconds"),
}


def _in_suite(names: str) -> list[dict[str, Any]]:
    """The cases whose names match, of those that ran."""
    flags = f"--strategy frameworks --op sum --shape {_SHAPE[0]}x{_SHAPE[1]} --axis 1"
    flags += f" --benchmark_repetitions {_REPETITIONS} --benchmark_filter {names}"
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "run.json"
        command = [sys.executable, "-m", "reducebench", *flags.split(), f"--out={out}"]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return [case for case in json.loads(out.read_text())["cases"] if case["seconds"]]


def both_timings() -> Iterator[tuple[str, float, float]]:
    """For NumPy, and for each other framework that has a GPU: its name, our seconds and its own."""
    devices = subprocess.check_output([sys.executable, "-m", "reducebench", "devices"], text=True)
    # NumPy is apart, so that the host's speed has little time to drift between its two timings.
    for names in ["/numpy/", "/cuda:0/"] if "cuda:0" in devices else ["/numpy/"]:
        for case in _in_suite(names):
            own_timer, clock = _TIMERS[case["strategy"]]
            yield case["strategy"], case[clock], own_timer()
