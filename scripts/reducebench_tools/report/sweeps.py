"""The points of one device that a chart joins by lines: over sizes, or over widths of a matrix."""

from collections.abc import Callable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from .. import text
from ..geometry import COLUMNS, ROWS
from ..grouping import group_by
from ..model import Problem
from .dataset import Dataset, Model, Point, timed

_WIDTHS = {ROWS: "row length", COLUMNS: "columns"}


class Sweep(NamedTuple):
    model: Model
    subject: str
    over: str
    x: Callable[[Point], int]
    points: list[Point]  # in the order of x


def measured(data: Dataset) -> Iterator[tuple[Problem, Model, list[Point]]]:
    for problem, models in data.problems.items():
        for model, points in models.items():
            if drawable := [point for point in timed(points) if point.n]:
                yield problem, model, drawable


def _width(point: Point) -> int:
    return point.problem.geometry.width


def _at_each_size(points: list[Point]) -> Iterator[Sweep]:
    """Largest first. Whole rows seldom fill a size exactly, so sizes round up to a power of two."""
    problem, form = points[0].problem.family
    by_size = group_by(points, lambda point: (point.n - 1).bit_length())
    for _, alike in sorted(by_size.items(), reverse=True):
        largest = {point.problem: point.n for point in alike}
        if len(largest) > 1:
            about = "up to " if len(set(largest.values())) > 1 else ""
            subject = f"{problem}, {form}, {about}{text.size(max(largest.values()))} elements"
            drawn = sorted((p for p in alike if p.n == largest[p.problem]), key=_width)
            yield Sweep(points[0].model, subject, _WIDTHS[form], _width, drawn)


def over_widths(data: Dataset, forms: tuple[str, ...] = (ROWS, COLUMNS)) -> Iterator[Sweep]:
    """Each family on each device at its largest size, and then at the smaller ones."""
    drawable = (point for _, _, points in measured(data) for point in points)
    matrices = (point for point in drawable if point.problem.geometry.form in forms)
    families = group_by(matrices, lambda point: (point.problem.family, point.model))
    return filter(None, chain(*zip_longest(*map(_at_each_size, families.values()))))


def over_sizes(data: Dataset) -> list[Sweep]:
    """Where some problems are swept, tables and the sweeps over widths serve those that are not."""
    every = [
        Sweep(model, str(problem), "elements", lambda point: point.n, points)
        for problem, model, points in measured(data)
    ]
    swept = [sweep for sweep in every if sweep.points[0].n != sweep.points[-1].n]
    return swept or [sweep for sweep in every if sweep.points[0].case.whole]
