"""The targets of the Python functions. Each run is a CSV file of what time_python.py printed."""

import csv
import io
import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from ..cli import write_file
from ..table import Cell

_HEADER = "device,group,case,seconds,rival_seconds\n"


class Target(NamedTuple):
    group: str
    label: str
    rival: str  # without one, the bound is the most seconds that a call may take
    bound: float
    mean: bool = False
    most: float = math.inf


class Experiment(NamedTuple):
    name: str
    needs: str  # a Python expression that is true where it can run
    launcher: tuple[str, ...]
    targets: tuple[Target, ...]

    @property
    def command(self) -> list[str]:
        module = f"{__package__}.time_python"
        return [*self.launcher, sys.executable, "-m", module, self.name.removeprefix("python-")]


_SAME_TIME = Target("timers", "1 GiB, as the suite times it", "its own timer", 0.95, most=1.05)

EXPERIMENTS = (
    Experiment(
        "python-host",
        "True",
        (),
        (
            Target("sum f32", "sum f32, 256 MiB, 8 shapes", "numpy.sum", 1.2),
            Target("sum f32", "the same, mean", "numpy.sum", 3, mean=True),
            Target("var f32", "var f32, the same shapes", "numpy.var", 6),
            Target("nanmean f32", "nanmean f32, the same shapes", "numpy.nanmean", 6),
            Target("sum f64", "sum f64, 256 MiB, 8 shapes", "numpy.sum", 1),
            Target("sum f64", "the same, mean", "numpy.sum", 2.5, mean=True),
            Target("var f64", "var f64, the same shapes", "numpy.var", 4),
            Target("nanmean f64", "nanmean f64, the same shapes", "numpy.nanmean", 5),
            Target("small", "sum f32, 100 elements", "numpy.sum", 0.5),
        ),
    ),
    Experiment(
        "python-mpi",
        "__import__('mpi4py') and __import__('shutil').which('mpirun')",
        ("mpirun", "-n", "2"),
        (
            Target(
                "allreduce", "partial, allreduce, finish; 2^24 f32 a rank", "tuned, allreduce", 0.8
            ),
        ),
    ),
    Experiment(
        "python-cuda",
        "__import__('torch').cuda.is_available()",
        (),
        (
            Target("sum f32", "sum f32, 1 GiB, 23 shapes, mean", "torch.sum", 1.1, mean=True),
            Target("var f32", "var f32, the same, mean", "torch.var", 1, mean=True),
            Target("small", "sum f32, 1024 elements, queued", "torch.sum", 0.5),
            Target("first call, empty", "first call, empty kernel cache", "", 2),
            Target("first call, warm", "first call, warm kernel cache", "", 0.3),
        ),
    ),
    Experiment("python-timers", "True", (), (_SAME_TIME,)),
)


def run(experiment: Experiment, folder: Path) -> bool:
    """False if it failed. It is passed over where this Python lacks what it needs."""
    probe = f"import reducebench; assert {experiment.needs}"
    if subprocess.run([sys.executable, "-c", probe], capture_output=True).returncode != 0:
        print(f"{experiment.name} needs what {sys.executable} lacks", file=sys.stderr)
        return True
    done = subprocess.run(experiment.command, stdout=subprocess.PIPE, text=True)
    if done.returncode == 0:
        write_file(folder / f"{experiment.name}.csv", (_HEADER + done.stdout).encode())
    return done.returncode == 0


def rows(experiment: Experiment, folder: Path) -> Iterator[list[Cell | str]]:
    path = folder / f"{experiment.name}.csv"
    if not path.exists():
        return
    timed = list(csv.DictReader(io.StringIO(path.read_text())))
    for target in experiment.targets:
        cases = [row for row in timed if row["group"] == target.group]
        if target is _SAME_TIME and cases:
            yield from (_row(target, f"{case['case']}, {target.label}", [case]) for case in cases)
        else:
            yield _row(target, f"{target.label}, wall time", cases)


def _row(target: Target, label: str, cases: list[dict[str, str]]) -> list[Cell | str]:
    return [
        cases[0]["device"] if cases else "",
        "Python",
        label,
        target.rival,
        " to ".join(_shown(target, f) for f in (target.bound, target.most) if f < math.inf),
        _outcome(target, cases) if cases else Cell("no case: missed", tone="bad"),
    ]


def _shown(target: Target, figure: float) -> str:
    return f"{figure:.3g}\N{MULTIPLICATION SIGN}" if target.rival else f"{figure:.3g} s"


def _outcome(target: Target, cases: list[dict[str, str]]) -> Cell:
    detail = ""
    if target.rival:
        ratios = {c["case"]: float(c["rival_seconds"]) / float(c["seconds"]) for c in cases}
        figures = [geometric_mean(ratios.values())] if target.mean else sorted(ratios.values())
        missed = figures[0] < target.bound or figures[-1] > target.most
        if len(figures) > 1:
            detail = f"lowest: {min(ratios, key=ratios.__getitem__)}"
    else:
        figures = sorted(float(case["seconds"]) for case in cases)
        missed = figures[-1] > target.bound
    shown = " to ".join(dict.fromkeys(_shown(target, f) for f in (figures[0], figures[-1])))
    return (
        Cell(f"{shown}: missed", tone="bad", detail=detail)
        if missed
        else Cell(shown, detail=detail)
    )
