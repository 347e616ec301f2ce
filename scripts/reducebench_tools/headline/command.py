"""Runs the experiments on the devices at hand, and prints each target beside the figure reached."""

import argparse
import gzip
import os
import shlex
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path

from .. import text
from ..cli import Parser, make_folder, say, write_file
from ..errors import InputError
from ..grouping import group_by
from ..model import Case, Device, Run
from ..reader import read_run
from ..table import Cell, Table
from . import atlas, axes_and_segments, python_calls, whole_arrays
from .atlas_chart import atlas_chart
from .measure import Reached, agreement, reached, selected
from .targets import BANDWIDTH, CEILING, HOST_CEILING, SAME_BITS, Experiment, Target

EXPERIMENTS = (*whole_arrays.EXPERIMENTS, *axes_and_segments.EXPERIMENTS, *atlas.EXPERIMENTS)

_NAMES = [e.name for e in EXPERIMENTS] + [e.name for e in python_calls.EXPERIMENTS]
_EPILOG = f"""experiments:
{textwrap.indent(textwrap.fill(" ".join(_NAMES), 96, break_on_hyphens=False), "  ")}

examples:
  scripts/headline runs                       run everything that this machine has devices for
  scripts/headline runs --only cuda-rows-sum  one experiment; the folder keeps the others' runs
  scripts/headline runs --only cuda,host      the experiments whose names start so
  scripts/headline --list                     the flags of each
  scripts/headline --read results/h100        the table of earlier runs

The exit status is 1 if a target is missed, or one of its cases was skipped. It is 2 if reducebench
refused an experiment; the others still run."""
_INTERRUPTED = Cell("interrupted: missed", tone="bad")


def _reducebench(program: Path, arguments: list[str], out: Path) -> bool:
    """Whether it left a run, which is then gzipped as `out`, ready to be published."""
    plain = out.with_suffix("")
    plain.unlink(missing_ok=True)
    try:
        subprocess.run(
            [program, *arguments, "--out", plain],
            stdout=subprocess.DEVNULL,
            env=os.environ | {"REDUCEBENCH_PYTHON": sys.executable},  # for the frameworks
            check=False,
        )
    except OSError as error:
        raise InputError(f"cannot run {program}: {error.strerror}") from None
    if not plain.exists():
        return False
    write_file(out, gzip.compress(plain.read_bytes(), mtime=0))
    plain.unlink()
    return True


def _devices(program: Path) -> list[Device]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "devices.json.gz"
        if not _reducebench(program, ["reduce", "--strategy", "tuned", "--size", "1"], out):
            raise InputError(f"{program} could not list the devices")
        return read_run(out).devices


@contextmanager
def _busy_core() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        try:
            yield
        finally:
            spinner.kill()


def _run(program: Path, experiments: list[Experiment], folder: Path) -> list[str]:
    """Returns the names of those that left no run."""
    make_folder(folder)
    devices, refused = _devices(program), []
    for experiment in experiments:
        name, wanted = experiment.name, (experiment.backend, experiment.kind)
        if not (ids := [d.id for d in devices if wanted in ((d.backend, d.kind), ("", ""))]):
            continue
        flags = [*shlex.split(experiment.flags), "--device", ",".join(ids), "--tuning", "none"]
        start = time.monotonic()
        with _busy_core() if experiment.busy else nullcontext():
            if not _reducebench(program, flags, folder / f"{name}.json.gz"):
                refused.append(name)
        print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return refused


def _shown(target: Target, figure: float, digits: int) -> str:
    if target.against == BANDWIDTH:
        return f"{figure:.0f} GB/s"
    if target.against == CEILING:
        return f"{figure:.{digits - 2}%}"
    return f"{figure:.{digits if figure < 2 else 1}f}\N{MULTIPLICATION SIGN}"


def _outcome(target: Target, found: Reached | None, busy: bool) -> Cell:
    if found is None:
        return Cell("no case: missed", tone="bad")
    least, weakest = target.least or 0, found.weakest
    if not found.lowest:
        why = weakest.status if weakest.status != "ok" else "no figure"
        return Cell("missed", tone="bad", detail=f"{why}: {weakest.portable_name}")
    # One more digit where rounding would hide on which side of the target a figure lies.
    shown = (_shown(target, f, 3 if abs(f - least) < 0.01 else 2) for f in found[:2])
    figures, missed = " to ".join(dict.fromkeys(shown)), found.lowest < least
    remarks = ["on a busy machine"] if busy else []
    if (problem := weakest.problem) and (missed or not weakest.whole) and not target.mean:
        where = str(problem.geometry) or text.size(weakest.n)
        remarks.insert(0, f"lowest: {problem.op} {problem.type}, {where}")
    cell = Cell(figures, detail="; ".join(remarks))
    return cell._replace(text=f"{figures}: missed", tone="bad") if missed else cell


def _read(name: str, folder: Path) -> Run | None:
    paths = sorted(folder.glob(f"{name}.json*"))
    return read_run(paths[0]) if paths else None


def _rivals(target: Target, device: Device, cases: list[Case], folder: Path) -> list[Case]:
    if not target.rivals_from:
        return cases
    run = _read(target.rivals_from, folder)
    others = run.cases if run else []
    return [c for c in others if device.kind == "cpu" or c.device.name == device.name]


def _agreement_row(target: Target, run: Run) -> list[Cell | str]:
    agreed, inputs = agreement(target, run.cases)
    outcome = Cell(f"{agreed} of {inputs} inputs")
    if agreed < max(inputs, 1) or not run.complete:
        outcome = Cell(f"{outcome.text}: missed", tone="bad")
    devices = ", ".join(device.hardware for device in run.devices)
    return [devices, target.strategy, target.label, "each other", SAME_BITS, outcome]


def _rows(experiment: Experiment, folder: Path) -> Iterator[list[Cell | str]]:
    if not (run := _read(experiment.name, folder)):
        return
    if not experiment.backend:
        yield from (_agreement_row(target, run) for target in experiment.targets)
        return
    for device in run.devices:
        cases = [case for case in run.cases if case.device == device]
        for target in experiment.targets:
            timed = target.against not in (CEILING, HOST_CEILING)  # those have their own clock
            against = target.against.replace(",", ", ")
            found = reached(target, cases, _rivals(target, device, cases, folder))
            busy = any(case.disturbed for case in selected(target, cases)) and not experiment.busy
            yield [
                device.hardware,
                target.strategy,
                target.label + (f", {target.clock} time" if timed else ""),
                Cell("" if against == BANDWIDTH else against, detail=target.rivals_from),
                "" if target.least is None else _shown(target, target.least, 2),
                _outcome(target, found, busy) if run.complete else _INTERRUPTED,
            ]


def _draw_atlases(folder: Path, plots: Path) -> None:
    runs = filter(None, (_read(experiment.name, folder) for experiment in atlas.EXPERIMENTS))
    cases = [case for run in runs for case in run.cases]
    for hardware, own in group_by(cases, lambda case: case.device.hardware).items():
        make_folder(plots)
        write_file(plots / f"atlas-{text.slug(hardware)}.svg", atlas_chart(own))


def _job(options: argparse.Namespace) -> int:
    starts, folder = tuple(options.only.split(",")), options.folder
    experiments = [e for e in EXPERIMENTS if e.name.startswith(starts)]
    in_python = [e for e in python_calls.EXPERIMENTS if e.name.startswith(starts)]
    if not experiments and not in_python:
        raise InputError(f"--only: choose from {', '.join(_NAMES)}")
    if options.list:
        lines = [f"{experiment.name}: {experiment.flags}" for experiment in experiments]
        say(lines + [f"{e.name}: {shlex.join(e.command)}" for e in in_python])
        return 0
    if options.atlas:
        _draw_atlases(folder, options.atlas)
        return 0
    refused = []
    if not options.read:
        refused = _run(options.program, experiments, folder)
        refused += [e.name for e in in_python if not python_calls.run(e, folder)]
    table = Table(["Device", "Strategy", "Cases", "Against", "Target", "Reached"])
    rows = [_rows(e, folder) for e in experiments if e.name not in refused]
    rows += [python_calls.rows(e, folder) for e in in_python if e.name not in refused]
    for cells in chain.from_iterable(rows):
        table.add(cells)
    if table.rows:
        say([table.markdown()])
    if refused:
        raise InputError(f"reducebench wrote no result for {', '.join(refused)}")
    if not table.rows:
        raise InputError(f"{options.folder} holds no run of these experiments")
    return int(any(row.cells[-1].tone == "bad" for row in table.rows))


def main(argv: Sequence[str] | None = None) -> int:
    parser = Parser("scripts/headline", __doc__, _EPILOG, clock=False)
    parser.add_argument("folder", type=Path, nargs="?", default="headline", help="for the runs")
    parser.add_argument("--only", default="", help="the starts of experiments' names, with commas")
    parser.add_argument("--list", action="store_true", help="run nothing; list the experiments")
    parser.add_argument("--read", action="store_true", help="run nothing; read the folder")
    parser.add_argument("--atlas", type=Path, help="run nothing; draw the atlas into this folder")
    parser.add_argument("--program", type=Path, default="reducebench", help="the one to run")
    return parser.run(_job, argv)
