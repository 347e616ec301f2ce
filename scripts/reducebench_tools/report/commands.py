"""The command and the call that hand a strategy to the reader."""

import re
import shlex
from itertools import pairwise
from pathlib import PurePosixPath

from .. import text
from .dataset import Point

_KERNEL_FLAGS = ("--entry", "--args", "--finish")
_ROUNDED = ("sum", "dot", "nrm2", "mean", "var", "std", "nansum", "nanmean", "nanvar", "nanstd")
_IN_PYTHON = (*_ROUNDED, "min", "max", "nanmin", "nanmax", "argmin", "argmax", "logsumexp")


def _options(command_line: str) -> list[tuple[str, str]]:
    try:
        words = shlex.split(command_line)
    except ValueError:
        return []
    parts = (word.split("=", 1) if word.startswith("--") else [word] for word in words)
    return list(pairwise(word for part in parts for word in part))


def _kernel_flags(strategy: str, command_line: str) -> list[str]:
    """A user's kernel is a strategy only under the flags that brought it into its run."""
    options = _options(command_line)
    for path in (value for flag, value in options if flag == "--kernel"):
        name = PurePosixPath(re.sub(rb"[^\w./-]", b"_", path.encode()).decode())
        if strategy in (name.stem, name.stem + name.suffix.lower()):
            described = [word for pair in options if pair[0] in _KERNEL_FLAGS for word in pair]
            return ["--kernel", path, *described]
    return []


def _extent_flags(point: Point) -> list[str]:
    """An export is verified, and its launch chosen, for the size or the shape that it is given."""
    if point.case.whole or point.case.outputs == 1:
        return ["--size", text.size(point.n)]
    shape = "x".join(map(text.size, point.case.shape))
    return ["--shape", shape, "--axis", str(point.problem.geometry.axis)]


def _quoted(word: str) -> str:
    """shlex would quote the ^ of a size, which means nothing to a shell."""
    return word if re.fullmatch(r"[0-9^x]+", word) else shlex.quote(word)


def python_call(point: Point) -> str:
    """Empty for what the package lacks, such as OpenCL, complex numbers and chosen parameters."""
    case, (op, element, _, _, geometry) = point.case, point.problem
    if case.strategy not in ("tuned", "exact") or case.device.backend not in ("host", "cuda"):
        return ""
    if op not in _IN_PYTHON or element.startswith("c") or case.chosen:
        return ""
    default = "exact" if op in _ROUNDED and "f" in element else "tuned"
    arguments = ["x", "y"] if op == "dot" else ["x"]
    arguments += [] if geometry.axis is None else [f"axis={geometry.axis}"]
    arguments += ["offsets=offsets"] if geometry.segments else []
    arguments += [f"ddof={case.ddof}"] if case.ddof else []
    arguments += [] if case.strategy == default else [f'strategy="{case.strategy}"']
    return f"rb.{'norm' if op == 'nrm2' else op}({', '.join(arguments)})"


def export_command(point: Point) -> str:
    """Empty for what export does not take: Python, segments, and outputs of under two elements."""
    case, problem = point.case, point.problem
    if case.in_python:
        return ""
    if problem.geometry.segments or not (case.whole or 0 < 2 * (case.outputs or 0) <= case.n):
        return ""
    run = next(sample.run for sample in point.latest if sample.case is case)
    words = ["reducebench", "export", "--device", case.device.id, "--op", problem.op]
    words += ["--type", problem.type, *_extent_flags(point)]
    words += ["--ddof", str(case.ddof)] if case.ddof else []
    words += ["--strategy", case.strategy]
    words += [word for name, value in case.chosen for word in ("--param", f"{name}={value}")]
    return " ".join(map(_quoted, words + _kernel_flags(case.strategy, run.command_line)))
