"""Identical devices held against each other."""

import math
from dataclasses import dataclass
from statistics import median, median_low

from .. import text
from ..grouping import group_by
from ..noise import noise_of_centre, robust_variance
from .dataset import Dataset, Model, Point, Unit, timed

_SLOW = math.log(1.1)
_ENOUGH_TO_SEE_SCATTER = 5


@dataclass
class Member:
    model: Model
    unit: Unit
    wrong: int = 0
    overall: float | None = None  # its time over its group's, at all sizes
    largest: float | None = None  # at the largest sizes, where slow memory shows
    slow: bool = False

    @property
    def place(self) -> str:
        return self.model.place(self.unit)

    @property
    def slowness(self) -> float:
        return max(self.overall or 0, self.largest or 0)

    @property
    def verdict(self) -> str:
        faults = [f"wrong in {text.count(self.wrong, 'case')}"] if self.wrong else []
        faults += [f"{text.times(self.slowness)} slower"] if self.slow else []
        return " and ".join(faults)


def _lags(points: list[Point]) -> dict[Unit, list[float]]:
    """For each device, the logarithm of its time over the group's in each case."""
    lags: dict[Unit, list[float]] = {}
    for point in points:
        # A busy machine is not a slow device.
        times = {s.unit: s.timing.median for s in point.latest if s.timing and not s.case.disturbed}
        if len(times) > 1:
            usual = median_low(times.values())
            for unit, seconds in times.items():
                lags.setdefault(unit, []).append(math.log(seconds / usual))
    return lags


def _slow(lags: dict[Unit, list[float]]) -> set[Unit]:
    """Devices more than 10% behind, beyond their own noise and the scatter of a large group."""
    centres = {unit: median(values) for unit, values in lags.items()}
    scatter = robust_variance([*centres.values()]) if len(lags) >= _ENOUGH_TO_SEE_SCATTER else 0
    return {
        unit
        for unit, lag in centres.items()
        if lag > max(_SLOW, 3 * math.sqrt(max(scatter, noise_of_centre(lags[unit]).variance)))
    }


def _members(model: Model, points: list[Point]) -> list[Member]:
    members = {unit: Member(model, unit) for unit in model.units}
    for point in points:
        # What fails on every device is the strategy's fault.
        if any(sample.case.status in ("ok", "inaccurate") for sample in point.latest):
            for sample in point.latest:
                members[sample.unit].wrong += sample.case.failed
    shared = [point for point in timed(points) if len(point.timings) > 1]
    curves = group_by(shared, lambda point: point.problem).values()
    overall = _lags(shared)
    largest = _lags([point for curve in curves for point in curve if point.n == curve[-1].n])
    slow = _slow(overall) | _slow(largest)
    for unit, member in members.items():
        member.overall = math.exp(median(overall[unit])) if unit in overall else None
        member.largest = math.exp(median(largest[unit])) if unit in largest else None
        member.slow = unit in slow
    return list(members.values())


def fleet(data: Dataset) -> list[Member]:
    """Every device that has a twin, the suspect ones first."""
    members = [
        member
        for model, points in group_by(data.points, lambda point: point.model).items()
        if len(model.units) > 1
        for member in _members(model, points)
    ]
    return sorted(members, key=lambda member: (-member.wrong, not member.slow, -member.slowness))
