"""What the reader makes of a result file. Times are in seconds, and unknown values are None."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from .geometry import WHOLE, Geometry

STATUSES = ("ok", "inaccurate", "skipped", "wrong", "error")  # in rising order of gravity
CHECK_STATUSES = ("passed", "skipped", "warning", "known_failure", "failed")
PLAIN_BACKEND = "benchmark"  # the stand-in device of a plain Google Benchmark file

_BACKEND_NAMES = {"opencl": "OpenCL", "cuda": "CUDA", PLAIN_BACKEND: ""}
_POCL_PREFIX = re.compile(r"^(?:pthread|cpu|basic)-(?:[a-z0-9_]+-)*")
_NOT_HARDWARE = re.compile(r"\((?:R|TM)\)|\([^()]*\b(?:LLVM|DRM)\b[^()]*\)| \d+-Core| Processor")


@dataclass(frozen=True, slots=True)
class Timing:
    """A case's time on one clock. `median` is positive."""

    median: float
    samples: tuple[float, ...] = ()
    repetitions: int = 1
    variation: float | None = None  # stddev / mean, from a file that holds aggregates only


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    backend: str
    kind: str = "cpu"
    physical_id: str = ""
    driver: str = ""
    compute_units: int | None = None
    memory_bytes: int | None = None
    ceiling: float | None = None
    libraries: tuple[tuple[str, str], ...] = ()

    @cached_property
    def hardware(self) -> str:
        """The hardware and its back end, less the parts of a name that change with the driver."""
        name, pocl = _POCL_PREFIX.subn("", self.name)
        name = " ".join(_NOT_HARDWARE.sub("", name).split())
        backend = "PoCL" if pocl else _BACKEND_NAMES.get(self.backend, self.backend)
        return f"{name} ({backend})" if backend else name


class Problem(NamedTuple):
    """What is reduced, at any size. `layout` lists what was set away from its default."""

    op: str
    type: str
    data: str
    layout: str = ""
    geometry: Geometry = Geometry()

    @property
    def without_geometry(self) -> "Problem":
        return self._replace(geometry=Geometry())

    @property
    def family(self) -> tuple["Problem", str]:
        """What the problems of a sweep over row lengths, column counts or segments share."""
        return self.without_geometry, self.geometry.form

    @property
    def precision(self) -> int:
        """The bits of a floating-point result. Narrower floats give an f32."""
        return 53 if self.type in ("f64", "c128") else 24

    def __str__(self) -> str:
        parts = (f"{self.type} {self.op}", str(self.geometry), self.data, self.layout)
        return ", ".join(filter(None, parts))


@dataclass(slots=True)
class Case:
    name: str
    device: Device
    strategy: str  # in a plain Google Benchmark file, the benchmark's family
    status: str = "ok"
    problem: Problem | None = None  # None in a plain Google Benchmark file
    n: int = 0
    parameters: str = ""  # those that the user chose
    peer: bool = False
    in_python: bool = False  # a user's function, or a framework
    reason: str = ""
    reason_code: str = ""
    value: str = ""
    expected: str = ""
    input_digest: str = ""
    ulp_error: float | None = None
    relative_error: float | None = None
    repeatable: bool | None = None
    wall: Timing | None = None
    on_device: Timing | None = None
    upload_seconds: float | None = None
    reference_seconds: float | None = None
    bytes: float | None = None
    ceiling_fraction: float | None = None
    caveats: tuple[str, ...] = ()  # what a user's code gets wrong beyond the timed input
    load: float | None = None  # cores that other processes kept busy while it was timed
    disturbed: bool = False  # whether that was enough to spoil the timing
    cold: bool = True  # whether each call read its input from memory, and not from a cache
    chosen: tuple[tuple[str, str], ...] = ()  # `parameters`, as names and values
    shape: tuple[int, ...] = ()
    ddof: int = 0
    outputs: int | None = None
    output_index: int | None = None  # of the worst output, which `value` and `ulp_error` describe
    output_digest: str = ""
    batch_invariant: bool | None = None

    @property
    def whole(self) -> bool:
        """Whether it reduces its whole input to one output."""
        return not self.problem or self.problem.geometry.form == WHOLE

    @property
    def bits(self) -> str:
        """Equal where the answers are, bit for bit; empty if there is no answer."""
        return self.value if self.whole else self.output_digest

    @property
    def variant(self) -> str:
        return f"{self.strategy} {self.parameters}" if self.parameters else self.strategy

    @property
    def portable_name(self) -> str:
        """The name without the device's index, which differs from machine to machine."""
        return self.name.replace(f"/{self.device.id}/", "/", 1) if self.problem else self.name

    @property
    def failed(self) -> bool:
        return self.status in ("wrong", "error")

    @property
    def fails_the_run(self) -> bool:
        """A peer library's wrong answer is reported, but is not held against the run."""
        return self.failed and not (self.peer and self.status == "wrong")

    def timing(self, clock: str) -> Timing | None:
        return self.on_device if clock == "device" else self.wall


@dataclass(slots=True)
class Check:
    name: str
    device: Device
    status: str
    reason: str = ""
    expected: str = ""
    got: str = ""
    reproduce: str = ""


@dataclass(eq=False)
class Run:
    path: str
    host: str
    date: datetime | None
    command_line: str = ""
    build: str = ""
    complete: bool = True
    budget: float | None = None
    labels: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    devices: list[Device] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
