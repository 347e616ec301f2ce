"""What each chart shows; drawing.py decides how it looks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from .. import text
from ..grouping import group_by
from .dataset import Dataset, Model, Point, Sample, median_of, tags
from .ranking import best_by_size, best_libraries
from .same_bits import rounds
from .sweeps import Sweep, measured, over_sizes, over_widths
from .winner import too_fast

_MOST_SERIES = 18
_MOST_LEADERS = 4
_FLEET_SECONDS = 6 * 3600  # different machines measured within this time are a fleet, not a history


class Axis(NamedTuple):
    label: str
    scale: str  # size, log, ratio, time, error or date


class Mark(NamedTuple):
    x: float
    y: float
    spread: tuple[float, float] | None = None
    inaccurate: bool = False  # or barred from winning for another reason


class Series(NamedTuple):
    name: str
    marks: list[Mark]
    peer: bool = False


@dataclass
class Chart:
    kind: str
    title: str
    subtitle: str
    x: Axis
    y: Axis
    series: list[Series]
    tags: dict[str, str]
    ceiling: float | None = None
    floor: float | None = None  # lines leave the chart below it

    def __post_init__(self) -> None:
        if len(self.series) > _MOST_SERIES:
            self.subtitle += f"; the first {_MOST_SERIES} of {len(self.series)}"
            del self.series[_MOST_SERIES:]


_SIZE = Axis("elements", "size")
_BANDWIDTH = Axis("GB/s", "log")
_TIME = Axis("time for one call", "time")
_RELATIVE = Axis("speed relative to the best library", "ratio")


def _barred(point: Point) -> bool:
    return point.status == "inaccurate" or point.disturbed or too_fast(point)


def _bandwidth(point: Point) -> Mark:
    shortest, longest = point.spread()
    gigabytes = point.rate * point.seconds / 1e9
    spread = gigabytes / longest, gigabytes / shortest
    return Mark(point.n, point.rate / 1e9, spread, _barred(point))


def _latency(point: Point) -> Mark:
    return Mark(point.n, point.seconds, point.spread(), _barred(point))


def _by_strategy(points: Iterable[Point], mark: Callable[[Point], Mark]) -> list[Series]:
    """Fastest first, so that the legend reads as a ranking."""
    curves = group_by(points, lambda point: point.variant).values()
    return [
        Series(curve[0].variant, list(map(mark, curve)), curve[0].case.peer)
        for curve in sorted(curves, key=lambda curve: -curve[-1].rate)
    ]


def _chart(
    kind: str, sweep: Sweep, y: Axis, points: Iterable[Point], mark: Callable[[Point], Mark]
) -> Chart:
    model, x = sweep.model, Axis(sweep.over, "size")
    series = _by_strategy(points, lambda point: mark(point)._replace(x=sweep.x(point)))
    ceiling = model.ceiling / 1e9 if model.ceiling and y is _BANDWIDTH else None
    where = tags(sweep.points[0].problem, model)
    return Chart(kind, model.label, sweep.subject, x, y, series, where, ceiling)


def bandwidth(sweeps: Iterable[Sweep]) -> Iterator[Chart]:
    return (_chart("bandwidth", sweep, _BANDWIDTH, sweep.points, _bandwidth) for sweep in sweeps)


def latency(sweeps: Iterable[Sweep]) -> Iterator[Chart]:
    return (_chart("latency", sweep, _TIME, sweep.points, _latency) for sweep in sweeps)


def _against_libraries(data: Dataset, sweep: Sweep) -> Chart | None:
    """Only the leaders: strategies far behind would squeeze together the lines to be parted."""
    libraries: dict[Point, Point] = {}  # the best that met each point's input
    shown: set[str] = set()
    for problem, points in group_by(sweep.points, lambda point: point.problem).items():
        every = data.problems[problem][sweep.model]
        best, winners = best_libraries(every), best_by_size(every, data.digits)
        libraries |= {p: best[p.n] for p in points if p.n in best and not too_fast(p)}
        shown |= {won[p.n].variant for won in (best, winners) for p in points if p.n in won}

    def mark(point: Point) -> Mark:
        return Mark(0, libraries[point].seconds / point.seconds, None, _barred(point))

    ours = group_by((p for p in libraries if not p.case.peer), lambda point: point.variant)
    if not ours:
        return None
    ranked = sorted(ours, key=lambda name: -median(mark(point).y for point in ours[name]))
    shown.update(ranked[:_MOST_LEADERS])
    chart = _chart("relative", sweep, _RELATIVE, (p for p in libraries if p.variant in shown), mark)
    visible = [max(mark.y for mark in series.marks) for series in chart.series]
    # Over widths, the one that our leader handles worst must show.
    if sweep.points[0].problem != sweep.points[-1].problem:
        visible += (mark(point).y for point in ours[ranked[0]])
    chart.floor = min(0.5, 0.8 * min(visible))
    return chart


def against_libraries(data: Dataset) -> Iterator[Chart]:
    sweeps = (*over_sizes(data), *over_widths(data))
    return filter(None, (_against_libraries(data, sweep) for sweep in sweeps))


def side_by_side(data: Dataset) -> Iterator[Chart]:
    for problem, models in data.problems.items():
        winners = {model: best_by_size(points, data.digits) for model, points in models.items()}
        curves = {model: [p for n, p in won.items() if n] for model, won in winners.items()}
        curves = {model: curve for model, curve in curves.items() if curve}
        if len(curves) > 1 and any(len(curve) > 1 for curve in curves.values()):
            for y, mark, what in ((_BANDWIDTH, _bandwidth, "Bandwidth"), (_TIME, _latency, "Time")):
                series = [Series(m.label, list(map(mark, curve))) for m, curve in curves.items()]
                title = f"{what} of each device's winner"
                yield Chart("devices", title, str(problem), _SIZE, y, series, tags(problem))


def speed_against_error(data: Dataset) -> Iterator[Chart]:
    def mark(point: Point) -> Mark:
        return _bandwidth(point)._replace(x=abs(point.case.ulp_error or 0))

    charts = []
    for problem, model, points in measured(data):
        judged = [
            p for p in points if p.case.whole and p.case.ulp_error is not None and rounds(p.case)
        ]
        by_size = group_by(judged, lambda point: point.n)
        if by_size:
            # Errors grow with the size, so take the largest that most strategies reached.
            most = max(map(len, by_size.values()))
            n = max(n for n, at_size in by_size.items() if len(at_size) >= 0.75 * most)
            x, series = Axis("error, ULP", "error"), _by_strategy(by_size[n], mark)
            subtitle = f"{problem}, {text.size(n)} elements"
            chart = Chart(
                "error", model.label, subtitle, x, _BANDWIDTH, series, tags(problem, model)
            )
            charts.append((problem[:2], chart))
    # The kinds of data of one operator and type belong together.
    for together in group_by(charts, lambda entry: entry[0]).values():
        yield from (chart for _, chart in together)


def _dated(name: str, samples: list[Sample]) -> list[Series]:
    """The case over time, if it has a history."""
    moments = group_by(
        (s for s in samples if s.timing and s.run.date),
        lambda s: s.run.date.timestamp() if s.run.date else 0,
    )
    units = [sample.unit for moment in moments.values() for sample in moment]
    repeated = len(set(units)) < len(units)
    if len(moments) < 2 or not (repeated or max(moments) - min(moments) > _FLEET_SECONDS):
        return []
    marks = [
        Mark(
            date,
            median_of(s.timing.median for s in moment if s.timing) or 0,
            inaccurate=moment[0].case.status == "inaccurate",
        )
        for date, moment in moments.items()
    ]
    return [Series(name, marks, samples[0].case.peer)]


def history(data: Dataset) -> Iterator[Chart]:
    x = Axis("date of the run, UTC", "date")
    for problem, model, points in measured(data):
        for n, at_size in reversed(group_by(points, lambda point: point.n).items()):
            if series := [s for point in at_size for s in _dated(point.variant, point.history)]:
                subtitle = f"{problem}, {text.size(n)} elements"
                yield Chart(
                    "history", model.label, subtitle, x, _TIME, series, tags(problem, model)
                )
                break
    for (model, family), samples in _plain_families(data).items():
        cases = group_by(samples, lambda sample: sample.case.name).items()
        if series := [s for name, seen in cases for s in _dated(name, seen)]:
            yield Chart("history", family, model.label, x, _TIME, series, {})


def _plain_families(data: Dataset) -> dict[tuple[Model, str], list[Sample]]:
    plain = (sample for sample in data.samples if not sample.case.problem)
    return group_by(plain, lambda sample: (sample.model, sample.case.strategy))


def plain_benchmarks(data: Dataset) -> Iterator[Chart]:
    """Time against the first numeric argument in the name, for each Google Benchmark file."""
    for run in reversed(data.runs):
        curves: dict[str, list[Mark]] = {}
        for case in run.cases:
            parts = case.name.split("/")
            at = next((i for i, part in enumerate(parts) if i and part.isdecimal()), None)
            if case.wall and not case.problem and at and 0 < float(parts[at]) < 1e19:
                name = "/".join([*parts[:at], "N", *parts[at + 1 :]])
                curves.setdefault(name, []).append(Mark(float(parts[at]), case.wall.median))
        if series := [Series(name, sorted(marks)) for name, marks in curves.items() if marks[1:]]:
            yield Chart("benchmarks", run.host, run.path, Axis("N", "size"), _TIME, series, {})
