"""Runs the experiments on the devices at hand, and prints each target beside the figure reached."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from ..cli import Parser, make_folder, say
from ..errors import InputError
from ..model import Device
from ..reader import read_run
from ..table import Cell, Table
from .measure import disturbed, reached
from .targets import BANDWIDTH, CEILING, EXPERIMENTS, Experiment, Target

_EXAMPLES = """examples:
  scripts/headline runs                 run everything that this machine has devices for
  scripts/headline runs --only cuda     only the experiments whose names start so
  scripts/headline --read results/h100  the table of earlier runs

The exit status is 1 if a target is missed, or one of its cases was skipped."""


def _reducebench(program: Path, arguments: list[str], out: Path) -> None:
    command = [str(program), *arguments, "--out", str(out)]
    finished = subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    if finished.returncode not in (0, 1):
        raise InputError(f"reducebench {' '.join(arguments)} ended with {finished.returncode}")


def _devices(program: Path) -> list[Device]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "devices.json"
        _reducebench(program, ["reduce", "--strategy", "tuned", "--size", "1"], out)
        return read_run(out).devices


@contextmanager
def _busy_core() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        try:
            yield
        finally:
            spinner.kill()


def _run(program: Path, experiments: list[Experiment], folder: Path) -> None:
    make_folder(folder)
    devices = _devices(program)
    for experiment in experiments:
        ids = [
            d.id for d in devices if (d.backend, d.kind) == (experiment.backend, experiment.kind)
        ]
        if ids:
            flags = ["--device", ",".join(ids), "--tuning", "none", *experiment.flags.split()]
            with _busy_core() if experiment.busy else nullcontext():
                _reducebench(program, flags, folder / f"{experiment.name}.json")


def _shown(target: Target, figure: float, digits: int) -> str:
    if target.against == BANDWIDTH:
        return f"{figure:.0f} GB/s"
    if target.against == CEILING:
        return f"{figure:.{digits - 2}%}"
    return f"{figure:.{digits if figure < 2 else 1}f}\N{MULTIPLICATION SIGN}"


def _outcome(target: Target, figures: tuple[float, float] | None, note: str) -> Cell:
    least = target.least or 0
    if figures is None or figures[1] == 0:
        return Cell("skipped or not ok: missed", tone="bad")
    # One more digit where rounding would hide on which side of the target a figure lies.
    shown = (_shown(target, f, 3 if abs(f - least) < 0.01 else 2) for f in figures)
    text = " to ".join(dict.fromkeys(shown)) + note
    return Cell(text) if figures[0] >= least else Cell(f"{text}: missed", tone="bad")


def _rows(experiment: Experiment, folder: Path) -> Iterator[list[Cell | str]]:
    paths = sorted(folder.glob(f"{experiment.name}.json*"))
    if not paths:
        return
    run = read_run(paths[0])
    for device in run.devices:
        cases = [case for case in run.cases if case.device == device]
        for target in experiment.targets:
            timed = target.against != CEILING  # that is on the clock of the device's ceiling
            busy = disturbed(target, cases) and not experiment.busy
            yield [
                device.hardware,
                target.strategy,
                target.label + (f", {target.clock} time" if timed else ""),
                "" if target.against == BANDWIDTH else target.against.replace(",", ", "),
                "" if target.least is None else _shown(target, target.least, 2),
                _outcome(target, reached(target, cases), " (on a busy machine)" if busy else ""),
            ]


def _job(options: argparse.Namespace) -> int:
    experiments = [e for e in EXPERIMENTS if e.name.startswith(tuple(options.only.split(",")))]
    if not experiments:
        raise InputError(f"--only: choose from {', '.join(e.name for e in EXPERIMENTS)}")
    if not options.read:
        _run(options.program, experiments, options.folder)
    table = Table(["Device", "Strategy", "Cases", "Against", "Target", "Reached"])
    for experiment in experiments:
        for cells in _rows(experiment, options.folder):
            table.add(cells)
    if not table.rows:
        raise InputError(f"{options.folder} holds no run of these experiments")
    say([table.markdown()])
    return int(any(row.cells[-1].tone == "bad" for row in table.rows))


def main(argv: Sequence[str] | None = None) -> int:
    parser = Parser("scripts/headline", __doc__, _EXAMPLES, clock=False)
    parser.add_argument("folder", type=Path, nargs="?", default="headline", help="for the runs")
    parser.add_argument("--only", default="", help="the starts of experiments' names, with commas")
    parser.add_argument("--read", action="store_true", help="run nothing; read the folder")
    parser.add_argument("--program", type=Path, default="reducebench", help="the one to run")
    return parser.run(_job, argv)
