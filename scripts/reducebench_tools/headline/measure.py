"""The figure that a run reaches for a target."""

from statistics import geometric_mean
from typing import NamedTuple

from ..grouping import group_by
from ..model import Case
from .targets import BANDWIDTH, CEILING, HOST_CEILING, Target


class Reached(NamedTuple):
    lowest: float
    highest: float
    weakest: Case  # the case with the lowest figure of all


def selected(target: Target, cases: list[Case]) -> list[Case]:
    def wanted(case: Case) -> bool:
        if case.problem is None or case.strategy != target.strategy:
            return False
        choices = zip((target.ops, target.types, target.data), case.problem, strict=False)
        return (
            2 ** target.powers[0] <= case.n <= 2 ** target.powers[1]
            and target.widths[0] <= case.problem.geometry.width <= target.widths[1]
            and all(not allowed or name in allowed.split(",") for allowed, name in choices)
        )

    return list(filter(wanted, cases))


def _ceiling_beside(case: Case) -> float:
    timing, fraction = case.timing("wall"), case.ceiling_fraction
    return (case.bytes or 0) / timing.median / fraction if timing and fraction else 0


def _figure(target: Target, case: Case, others: list[Case]) -> float | None:
    """0 for a case that is not `ok` or has no rival that ran; None if its rivals all failed."""
    own = case.timing(target.clock)
    if case.status != "ok" or not own:
        return 0
    if target.against == CEILING:
        return case.ceiling_fraction or 0
    if target.against == BANDWIDTH:
        return (case.bytes or 0) / own.median / 1e9
    if target.against == HOST_CEILING:
        hosts = max(map(_ceiling_beside, others), default=0)
        return _ceiling_beside(case) / hosts if hosts else 0
    names = target.against.split(",")
    rivals = [
        r for r in others if (r.problem, r.n) == (case.problem, case.n) and r.strategy in names
    ]
    if times := [timing.median for rival in rivals if (timing := rival.timing(target.clock))]:
        return min(times) / own.median
    return None if any(rival.status == "wrong" for rival in rivals) else 0


def reached(target: Target, cases: list[Case], rivals: list[Case]) -> Reached | None:
    """Over one device's cases; None if the target selects none that has a figure."""
    every = ((case, _figure(target, case, rivals)) for case in selected(target, cases))
    if not (known := [(case, figure) for case, figure in every if figure is not None]):
        return None
    weakest, lowest = min(known, key=lambda entry: entry[1])
    figures = [figure for _, figure in known]
    if target.mean and lowest:
        families = group_by(known, lambda entry: entry[0].problem and entry[0].problem.family)
        groups = [known] if target.pooled else list(families.values())
        figures = [geometric_mean(figure for _, figure in own) for own in groups]
    return Reached(min(figures), max(figures), weakest)


def agreement(target: Target, cases: list[Case]) -> tuple[int, int]:
    """The inputs on which every device, of two or more, gave one `ok` answer; and all inputs."""
    devices = {case.device for case in cases}
    inputs = group_by(selected(target, cases), lambda case: (case.problem, case.n)).values()
    agreed = sum(
        len(met) == len(devices) > 1
        and all(case.status == "ok" and case.bits for case in met)
        and len({case.bits for case in met}) == 1
        for met in inputs
    )
    return agreed, len(inputs)
