"""Many runs merged: one point for each kind of device, problem, size and strategy."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import NamedTuple

from ..geometry import FORMS
from ..grouping import group_by
from ..model import STATUSES, Case, Device, Problem, Run, Timing
from ..noise import relative_standard_error

ROUNDING_OPERATORS = (
    *("sum", "dot", "sumsq", "asum", "nrm2", "mean", "var", "std", "logsumexp"),
    *("nansum", "nanmean", "nanvar", "nanstd"),
)
_ORDER = ("sum", "dot", "f32", "f64", "uniform", "normal")


class Unit(NamedTuple):
    """One device in one machine."""

    host: str
    physical_id: str
    twin: int  # tells apart identical devices of a run that report no identity


@dataclass(eq=False)
class Model:
    """A kind of device under one back end. Identical devices in a fleet share one."""

    name: str
    device: Device
    units: dict[Unit, Device] = field(default_factory=dict)
    has_device_clock: bool = False
    ceiling: float | None = None  # the one that every share and chart in the report refers to

    @property
    def label(self) -> str:
        return self.name if len(self.units) == 1 else f"{self.name} ×{len(self.units)}"

    def place(self, unit: Unit) -> str:
        return f"{unit.host} {self.units[unit].id}"

    def same_hardware(self, other: "Model") -> bool:
        """Whether the two are back ends of one card or processor."""
        mine = {(unit.host, unit.physical_id) for unit in self.units if unit.physical_id}
        return any((unit.host, unit.physical_id) in mine for unit in other.units)


class Sample(NamedTuple):
    """A case as one run saw it; `timing` is on the report's clock."""

    run: Run
    model: Model
    unit: Unit
    case: Case
    timing: Timing | None


def median_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if known else None


@dataclass(eq=False)
class Point:
    """The latest result of one case on each device of a model."""

    model: Model
    problem: Problem
    n: int
    variant: str
    history: list[Sample]

    def __post_init__(self) -> None:
        # A later skip or untimed answer does not replace a measurement; a later failure does.
        self.latest = [
            max(
                reversed(samples),
                key=lambda s: (bool(s.timing or s.case.failed), s.case.value > ""),
            )
            for samples in group_by(self.history, lambda sample: sample.unit).values()
        ]
        ran = [s.case for s in self.latest if s.case.status != "skipped"] or [self.latest[0].case]
        self.case = sorted(ran, key=lambda case: STATUSES.index(case.status))[len(ran) // 2]
        self.timings = [s.timing for s in self.latest if s.timing and not self.case.failed]

    @property
    def status(self) -> str:
        return self.case.status

    @cached_property
    def seconds(self) -> float:
        return median(timing.median for timing in self.timings)

    @property
    def rate(self) -> float:
        return (self.case.bytes or 0) / self.seconds

    def spread(self) -> tuple[float, float]:
        """The middle 80% or so of the repetitions, over all devices."""
        samples = sorted(s for timing in self.timings for s in timing.samples or [timing.median])
        cut = len(samples) // 10
        return min(samples[cut], self.seconds), max(samples[-1 - cut], self.seconds)

    @cached_property
    def standard_error(self) -> float:
        """Of `seconds`, relative to it."""
        within = median(relative_standard_error(timing.samples) for timing in self.timings)
        among_devices = relative_standard_error([timing.median for timing in self.timings])
        return max(within / math.sqrt(len(self.timings)), among_devices)

    @property
    def variance(self) -> float:
        return self.standard_error**2

    @cached_property
    def disturbed(self) -> bool:
        """Whether load spoilt the median: a minority of busy machines leaves it sound."""
        measured = [sample for sample in self.latest if sample.timing] or self.latest
        return 2 * sum(sample.case.disturbed for sample in measured) >= len(measured)

    @cached_property
    def ceiling_fraction(self) -> float | None:
        """As the run saw it: of the ceiling at that moment, and on the ceiling's clock."""
        return median_of(sample.case.ceiling_fraction for sample in self.latest)

    @property
    def share(self) -> float | None:
        """Of the device's ceiling, on the report's clock."""
        return self.rate / self.model.ceiling if self.timings and self.model.ceiling else None

    @property
    def caveats(self) -> tuple[str, ...]:
        return next((sample.case.caveats for sample in self.latest if sample.case.caveats), ())

    @property
    def digits(self) -> float | None:
        """Correct decimal digits; infinite for the exact answer, or the float nearest to it."""
        case = self.case
        speaks_for_all = case.whole or case.strategy == "exact" or not case.relative_error
        if speaks_for_all and (case.ulp_error == 0 or (case.value and case.value == case.expected)):
            return math.inf
        if not case.relative_error:
            return None
        most = self.problem.precision * math.log10(2)
        return min(most, max(0.0, -math.log10(abs(case.relative_error))))


def timed(points: Iterable[Point]) -> list[Point]:
    return [point for point in points if point.timings and point.case.bytes]


def fastest(points: Iterable[Point]) -> Point:
    return min(points, key=lambda point: point.seconds)


def _usual_first(problem: Problem) -> list[tuple[int, str]]:
    parts = (problem.layout, problem.data, problem.type, problem.op)
    return [(_ORDER.index(part) if part in _ORDER else len(_ORDER), part) for part in parts]


def _samples(runs: list[Run], clock: str) -> list[Sample]:
    models: dict[tuple[str, int | None], Model] = {}
    placed = []
    for run in runs:
        places = {}
        for twins in group_by(run.devices, lambda d: (d.hardware, d.physical_id)).values():
            for twin, device in enumerate(twins):
                key = device.hardware, device.compute_units
                model = models.setdefault(key, Model(device.hardware, device))
                places[device.id] = model, Unit(run.host, device.physical_id, twin)
        for case in run.cases:
            model, unit = places[case.device.id]
            if case.device.ceiling or unit not in model.units:  # untimed runs measure none
                model.units[unit] = case.device
            model.has_device_clock |= case.on_device is not None
            placed.append((run, model, unit, case))
    for namesakes in group_by((m for m in models.values() if m.units), lambda m: m.name).values():
        for model in namesakes if len(namesakes) > 1 else []:
            model.name += f", {model.device.compute_units} units"
    # Within a device the clocks never mix: a library that blocks would lose by its latency alone.
    return [
        Sample(run, model, unit, case, case.timing(clock if model.has_device_clock else "wall"))
        for run, model, unit, case in placed
    ]


def _ceiling(points: list[Point]) -> float | None:
    """Runs count by the cases that they supply, so that one odd run does not set the ceiling."""
    return median_of(sample.case.device.ceiling for point in points for sample in point.latest)


class Dataset:
    def __init__(self, runs: list[Run], clock: str, digits: int | None = None) -> None:
        self.runs = runs
        self.clock = clock
        self.digits = digits  # the fewest correct digits of a winner, if the user gave a number
        self.samples = _samples(runs, clock)
        self.checks = [(run, check) for run in runs for check in run.checks]
        cases = group_by(
            self.samples, lambda s: (s.model, s.case.problem, s.case.n, s.case.variant)
        )
        points = [
            Point(model, problem, n, variant, history)
            for (model, problem, n, variant), history in cases.items()
            if problem
        ]
        for model, own in group_by(points, lambda point: point.model).items():
            model.ceiling = _ceiling(own)
        self.models = sorted({p.model for p in points}, key=lambda m: (-(m.ceiling or 0), m.name))
        rank = {model: index for index, model in enumerate(self.models)}
        self.points = sorted(points, key=lambda point: (rank[point.model], point.n))
        problems = group_by(self.points, lambda point: point.problem)

        def place(problem: Problem) -> tuple[object, ...]:
            sizes = {point.n for point in timed(problems[problem])}
            geometry = problem.geometry
            form, swept = FORMS.index(geometry.form), min(len(sizes), 3)
            return form, -swept, _usual_first(problem), geometry.width

        self.problems = {
            problem: group_by(problems[problem], lambda point: point.model)
            for problem in sorted(problems, key=place)
        }
        self.families = group_by(self.problems, lambda problem: problem.family)


def tags(problem: Problem | None, model: Model | None = None) -> dict[str, str]:
    """What the page's filters match."""
    found = {}
    if problem:
        found = {"op": problem.op, "type": problem.type, "data": problem.data}
        found["form"] = problem.geometry.form
    return {**found, "device": model.label} if model else found
