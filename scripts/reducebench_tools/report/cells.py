"""Table cells that several sections share. Each sorts by its value, not by its text."""

import math
from collections.abc import Callable, Iterable

from .. import text
from ..model import Run
from ..table import Cell

NOTHING = Cell("–", tone="quiet")
TOO_FAST = Cell("too fast", tone="bad")
_TONES = {
    "ok": "good",
    "passed": "good",
    "inaccurate": "warn",
    "caveat": "warn",
    "warning": "warn",
    "known_failure": "warn",
    "skipped": "quiet",
}


def number(value: float | None, show: Callable[[float], str]) -> Cell:
    return NOTHING if value is None else Cell(show(value), value)


def extent(values: Iterable[float | None], show: Callable[[float], str], detail: str = "") -> Cell:
    if not (known := [value for value in values if value is not None]):
        return NOTHING
    return Cell(text.span(min(known), max(known), show), max(known), detail=detail)


def sizes(values: Iterable[int]) -> Cell:
    known = list(values)
    return Cell(text.size_span(known), min(known))


def status(name: str) -> Cell:
    return Cell(name.replace("_", " "), tone=_TONES.get(name, "bad"))


def digits(value: float | None) -> Cell:
    if value == math.inf:
        return Cell("all", 99)
    return number(value, lambda known: f"{known:.1f}")


def date(run: Run) -> Cell:
    return Cell(f"{run.date:%Y-%m-%d %H:%M}", run.date.timestamp()) if run.date else NOTHING
