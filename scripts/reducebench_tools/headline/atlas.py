"""The atlas: our strategies beside every framework, over rows and columns."""

from collections.abc import Iterator

from .axes_and_segments import Sweep
from .targets import Experiment, Target, on_device

_OPERATORS = ("sum", "argmax", "var", "logsumexp")
_WIDTHS = "3 128 4096 2^20"
# Some frameworks take seconds over one call.
_FLAGS = f"--op {','.join(_OPERATORS)} --data normal --benchmark_repetitions 3"


# fmt: off
def _experiments(sweep: Sweep) -> Iterator[Experiment]:
    flags, cells = f"{_FLAGS} {sweep.flags}", f"{', '.join(_OPERATORS)} f32, {sweep}"
    # JAX has no device time. The wall's flatters us, since only the frameworks go through Python.
    frameworks, with_events = "torch,torch_compile,jax,cupy", "torch,torch_compile,cupy"
    yield Experiment(f"atlas-cuda-{sweep.name}", "cuda", "gpu",
        f"--strategy tuned,exact,cub,{frameworks} --size 2^28 --budget 2 {flags}", (
        on_device(f"{cells}, 1 GiB", with_events, 0.9),
        on_device("the same, mean of all", with_events, 1.05, mean=True, pooled=True),
        Target(f"{cells}, 1 GiB", frameworks, 0.9),
        Target("the same, mean of all", frameworks, 1.05, mean=True, pooled=True),
    ))
    yield Experiment(f"atlas-host-{sweep.name}", "host", "cpu",
        f"--strategy tuned,exact,numpy --size 2^26 --budget 10 {flags}", (
        Target(f"{cells}, 256 MiB", "numpy", 0.9),
        Target("the same, mean of all", "numpy", 1.05, mean=True, pooled=True),
    ))
# fmt: on


EXPERIMENTS = (
    *_experiments(Sweep("rows", 1, _WIDTHS)),
    *_experiments(Sweep("columns", 0, _WIDTHS)),
)
