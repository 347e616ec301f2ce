"""Times each framework in the suite, and in the way that its own manual recommends."""

import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from statistics import median
from typing import Any

import numpy as np

import reducebench as rb

_SHAPE = (2**16, 2**12)
_bench = partial(rb.bench, op="sum", shape=_SHAPE, axis=1, benchmark_repetitions=51)

Timings = tuple[float, float]  # the suite's seconds, and the framework's own


def _in_suite(framework: str, function: Callable[[Any], Any], arrays: str) -> dict[str, Any]:
    cases = _bench(function, strategy=framework, arrays=arrays).cases
    return next(case for case in cases if case["strategy"] == framework)


def _beside_timeit(framework: str, call: Callable[[Any], Any], calls: int) -> Timings:
    """The host's speed drifts within seconds, so timeit takes its turns among the suite's cases."""
    seconds = []

    def take_turn(x: Any) -> Any:
        outputs = call(x)
        if x.shape == _SHAPE:
            seconds.append(timeit.timeit(partial(call, x), number=calls) / calls)
        return outputs

    return _in_suite(framework, take_turn, framework)["seconds"], median(seconds)


def _numpy() -> Timings:
    return _beside_timeit("numpy", partial(np.sum, axis=1), calls=1)


def _jax() -> Timings:
    import jax

    call = jax.jit(partial(jax.numpy.sum, axis=1))
    return _beside_timeit("jax", lambda x: call(x).block_until_ready(), calls=8)


def _torch(framework: str) -> Timings:
    """Its timer queues many calls before it waits, which is device time."""
    import torch
    from torch.utils.benchmark import Timer

    call = partial(torch.sum, dim=1)
    ours = _in_suite(framework, call, "torch")["device_seconds"]
    if framework == "torch_compile":
        call = torch.compile(call, dynamic=False, mode="max-autotune-no-cudagraphs")
    x = torch.rand(_SHAPE, device="cuda")
    call(x)
    # With its default of one thread it would compile again, and so take a call for a whole block.
    timer = Timer("call(x)", globals={"call": call, "x": x}, num_threads=torch.get_num_threads())
    return ours, timer.blocked_autorange().median


def _cupy() -> Timings:
    """Its timer reads events, but holds no queue, so the submission counts, as in wall time."""
    import cupy
    from cupyx.profiler import benchmark

    ours = _in_suite("cupy", partial(cupy.sum, axis=1), "cupy")["seconds"]
    x = cupy.random.random(_SHAPE, np.float32)
    return ours, median(benchmark(cupy.sum, (x, 1), n_repeat=100).gpu_times[0])


def both_timings() -> Iterator[tuple[str, float, float]]:
    """For NumPy, and on a GPU for each other framework that is installed."""
    yield "numpy", *_numpy()
    devices = subprocess.check_output([sys.executable, "-m", "reducebench", "devices"], text=True)
    if "cuda:0" not in devices:
        return
    if find_spec("torch"):
        yield from ((name, *_torch(name)) for name in ("torch", "torch_compile"))
    if find_spec("cupy"):
        yield "cupy", *_cupy()
    if find_spec("jax"):  # last, since it takes most of the GPU's memory
        yield "jax", *_jax()
