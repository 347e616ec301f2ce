"""How an experiment, and what its run must show, are written down."""

from dataclasses import dataclass
from functools import partial

CEILING = "ceiling"
HOST_CEILING = "the host's ceiling"  # which the ceiling of a CPU's driver should reach
BANDWIDTH = "bandwidth"
SAME_BITS = "same bits"


@dataclass(frozen=True)
class Target:
    """`strategy`'s speed over the fastest of `against`, on the cases that the rest selects."""

    label: str
    against: str  # strategies, CEILING, BANDWIDTH for plain GB/s, or SAME_BITS on every device
    least: float | None  # None for a figure that is only shown
    strategy: str = "tuned"
    ops: str = ""
    types: str = ""
    data: str = ""
    powers: tuple[int, int] = (0, 48)  # of two: the smallest and the largest n
    widths: tuple[int, int] = (0, 2**48)  # the least and the greatest row length or column count
    mean: bool = False  # each operator and type's geometric mean over its cases, not its worst
    pooled: bool = False  # one mean over all operators and types
    clock: str = "wall"
    rivals_from: str = ""  # another experiment, whose run on the same hardware has the rivals


@dataclass(frozen=True)
class Experiment:
    name: str
    backend: str  # empty for every device
    kind: str
    flags: str
    targets: tuple[Target, ...]
    busy: bool = False  # run beside a process that keeps one core busy


on_device = partial(Target, clock="device")
