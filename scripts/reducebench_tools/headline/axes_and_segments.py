"""The experiments on rows, columns and segments. Each is short: a GiB takes seconds to verify."""

from collections.abc import Iterator
from typing import NamedTuple

from .targets import CEILING, SAME_BITS, Experiment, Target, on_device


class Sweep(NamedTuple):
    """Matrices of several widths, reduced along one axis."""

    name: str
    axis: int
    widths: str

    @property
    def flags(self) -> str:
        shapes = ",".join(f"nx{width}" for width in self.widths.split())
        return f"--axis {self.axis} --shape {shapes}"

    def __str__(self) -> str:
        return f"{len(self.widths.split())} {'row lengths' if self.axis else 'column counts'}"


# The f32 sum gets every width, and odd neighbours of the round ones. Other operators get a few.
_SHORT_ROWS = Sweep("rows", 1, "2 3 7 8 32 33 100 128 768 1023 1024 4096 4097 50257")
_ROWS = _SHORT_ROWS._replace(widths=f"{_SHORT_ROWS.widths} 2^17 2^20 2^24")
_COLUMNS = Sweep("columns", 0, "2 3 7 8 32 33 128 1023 1024 4096 50257 2^17 2^20 2^24")
_FEW_ROWS = Sweep("rows", 1, "3 32 100 1024 50257 2^24")
_FEW_COLUMNS = Sweep("columns", 0, "3 32 1023 2^17 2^24")
_CPU_ROWS = Sweep("rows", 1, "2 3 8 32 33 100 1024 2^20 2^22")
_CPU_COLUMNS = Sweep("columns", 0, "2 3 8 32 33 100 1024 2^20")
_SEGMENTS = "--segments uniform:16,uniform:256,uniform:8192,power_law,one_giant"

_ON_GPU = "--data normal --benchmark_repetitions 3"
_ON_CPU = "--data normal --size 2^26 --benchmark_repetitions 15"
_HARD_SUMS = "--data normal,wide,cancel --benchmark_filter=-^var.*/cancel/"
_FROM_32, _BELOW_32 = (32, 2**48), (1, 31)


def _cuda(name: str, flags: str, *targets: Target) -> Experiment:
    return Experiment(f"cuda-{name}", "cuda", "gpu", flags, targets)


def _exact_keeps_up(label: str, ops: str) -> tuple[Target, Target]:
    return (
        on_device(label, "tuned", 0.75, strategy="exact", ops=ops),
        on_device("the same, mean", "tuned", 0.93, strategy="exact", ops=ops, mean=True),
    )


# fmt: off
def _cuda_sums() -> Iterator[Experiment]:
    sums = f"--op sum --size 2^28 {_ON_GPU}"
    yield _cuda("rows-sum", f"--strategy tuned,exact,cub {sums} {_ROWS.flags}",
        Target(f"sum f32, 1 GiB, {_ROWS}", CEILING, 0.92),
        on_device("the same", "cub", 0.97),
        on_device("the same, mean", "cub", 1.18, mean=True),
        *_exact_keeps_up(f"sum f32, 1 GiB, {_ROWS}", "sum"))
    yield _cuda("columns-sum", f"--strategy tuned,exact {sums} {_COLUMNS.flags}",
        Target(f"sum f32, 1 GiB, {_COLUMNS}", CEILING, 0.85),
        Target("the same, mean", CEILING, 0.9, mean=True),
        *_exact_keeps_up(f"sum f32, 1 GiB, {_COLUMNS}", "sum"))
    yield _cuda("segments-sum", f"--strategy tuned,exact,cub {sums} {_SEGMENTS}",
        Target("sum f32, 1 GiB, 5 kinds of segments", CEILING, 0.85),
        on_device("the same", "cub", None),
        on_device("the same", "tuned", 0.6, strategy="exact"))
    yield _cuda("rows-small",
        f"--strategy tuned,cub --op sum --size 2^16..2^22 {_ON_GPU} {_SHORT_ROWS.flags}",
        on_device(f"sum f32, mean over 2^16..2^22 and {_SHORT_ROWS}", "cub", 1.0, mean=True),
        Target("the same", "cub", None, mean=True))
    in_doubt = _FEW_ROWS._replace(widths="32 100 1024 50257 2^24")  # as cancel leaves every row
    yield _cuda("rows-cancel",
        "--strategy tuned,exact --op sum --size 2^28 --data cancel --benchmark_repetitions 3 "
        + in_doubt.flags,
        on_device(f"sum f32, 1 GiB, cancel, {in_doubt} from 32", "tuned", 0.1, strategy="exact"))


def _cuda_operators(sweep: Sweep) -> Iterator[Experiment]:
    name, flags = sweep.name, f"{_ON_GPU} {sweep.flags}"
    yield _cuda(f"{name}-moments", f"--strategy tuned,exact --op mean,var --size 2^28 {flags}",
        Target(f"var f32, 1 GiB, {sweep}", CEILING, 0.85, ops="var"),
        *_exact_keeps_up(f"mean, var f32, 1 GiB, {sweep}", "mean,var"))
    yield _cuda(f"{name}-operators", f"--strategy tuned --op argmax,logsumexp --size 2^28 {flags}",
        Target(f"argmax f32, 1 GiB, {sweep}", CEILING, 0.85, ops="argmax"),
        Target(f"logsumexp f32, 1 GiB, {sweep}", CEILING, 0.85, ops="logsumexp"))
    yield _cuda(f"{name}-bf16", f"--strategy tuned --op sum --type bf16 --size 2^29 {flags}",
        Target(f"sum bf16, 1 GiB, {sweep}", CEILING, 0.85))
    yield _cuda(f"{name}-f64",
        f"--strategy tuned,exact --op sum,mean,var --type f64 --size 2^27 {flags}",
        *_exact_keeps_up(f"sum, mean, var f64, 1 GiB, {sweep}", "sum,mean,var"))


def _cuda_segment_operators() -> Iterator[Experiment]:
    flags = f"--strategy tuned,exact {_ON_GPU} {_SEGMENTS}"
    yield _cuda("segments-moments", f"--op mean,var --size 2^28 {flags}",
        on_device("mean, var f32, 1 GiB, 5 kinds of segments", "tuned", 0.6, strategy="exact"))
    yield _cuda("segments-f64", f"--op sum,mean,var --type f64 --size 2^27 {flags}",
        on_device("sum, mean, var f64, 1 GiB, 5 kinds of segments", "tuned", 0.6, strategy="exact"))


def _opencl_gpu(sweep: Sweep) -> Experiment:
    return Experiment(f"opencl-gpu-{sweep.name}", "opencl", "gpu",
        f"--strategy tuned --op sum --size 2^28 {_ON_GPU} {sweep.flags}", (
        on_device(f"sum f32, 1 GiB, {sweep}", "tuned", 0.9, rivals_from=f"cuda-{sweep.name}-sum"),
    ))


def _cpu(sweep: Sweep) -> Iterator[Experiment]:
    name, flags, sums = sweep.name, f"{_ON_CPU} {sweep.flags}", f"sum f32, 256 MiB, {sweep}"
    yield Experiment(f"opencl-cpu-{name}", "opencl", "cpu", f"--strategy tuned --op sum {flags}", (
        Target(sums, CEILING, 0.5),
    ))
    yield Experiment(f"host-{name}-sum", "host", "cpu",
        f"--strategy tuned,exact --op sum {flags}", (
        Target(sums, CEILING, 0.5),
        Target("those from 32", CEILING, 0.8, widths=_FROM_32),
        Target(f"{sums}, mean", "tuned", 0.75, strategy="exact", mean=True),
        Target("those from 32", "tuned", 0.6, strategy="exact", widths=_FROM_32),
        Target("those below 32", "tuned", 0.4, strategy="exact", widths=_BELOW_32),
    ))
    yield Experiment(f"host-{name}-operators", "host", "cpu",
        f"--strategy tuned --op var,argmax {flags}", (
        Target(f"var f32, 256 MiB, {sweep}", CEILING, 0.5, ops="var"),
        Target(f"argmax f32, 256 MiB, {sweep}", CEILING, 0.5, ops="argmax"),
    ))


def _agreement(name: str, ops: str, flags: str) -> Experiment:
    """Untimed, and small: compiling for each device is nearly all of its cost."""
    return Experiment(f"agreement-{name}", "", "",
        f"reduce --strategy exact --op {ops} --type f32,f64 --size 1000003 {flags}", (
        Target(f"{ops.replace(',', ', ')} of f32 and f64, {name}", SAME_BITS, 1, strategy="exact"),
    ))


EXPERIMENTS = (
    *_cuda_sums(), *_cuda_operators(_FEW_ROWS), *_cuda_operators(_FEW_COLUMNS),
    *_cuda_segment_operators(),
    _opencl_gpu(_ROWS), _opencl_gpu(_COLUMNS),
    *_cpu(_CPU_ROWS), *_cpu(_CPU_COLUMNS),
    _agreement("arrays", "mean,std,nrm2", "--data normal,wide"),
    _agreement("rows", "sum,var", f"{_HARD_SUMS} --axis 1 --shape nx3,nx1000,nx100003"),
    _agreement("columns", "sum,var", f"{_HARD_SUMS} --axis 0 --shape nx3,nx1000"),
    _agreement("segments", "sum,var", "--data normal,wide --segments uniform:16,power_law"),
)
# fmt: on
