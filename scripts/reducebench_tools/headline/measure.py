"""The figure that a run reaches for a target."""

from collections import defaultdict
from statistics import geometric_mean

from ..model import Case
from .targets import BANDWIDTH, CEILING, Target


def _selected(target: Target, case: Case) -> bool:
    if case.problem is None or case.strategy != target.strategy:
        return False
    choices = zip((target.ops, target.types, target.data), case.problem, strict=False)
    low, high = target.powers
    return 2**low <= case.n <= 2**high and all(not ok or x in ok.split(",") for ok, x in choices)


def _figure(target: Target, case: Case, cases: list[Case]) -> float | None:
    own = case.timing(target.clock)
    if target.against == CEILING:
        return case.ceiling_fraction
    if target.against == BANDWIDTH:
        return case.bytes / own.median / 1e9 if own and case.bytes else None
    rivals = [
        timing.median
        for rival in cases
        if (rival.problem, rival.n) == (case.problem, case.n)
        and rival.strategy in target.against.split(",")
        and (timing := rival.timing(target.clock))
    ]
    return min(rivals) / own.median if rivals and own else None


def reached(target: Target, cases: list[Case]) -> tuple[float, float] | None:
    """The lowest and the highest figure among one device's cases; None if there is no rival.

    A case of ours that is not `ok` counts as 0, and so misses the target.
    """
    series = defaultdict(list)
    for case in cases:
        if not _selected(target, case) or case.status == "skipped":
            continue
        if case.status != "ok":
            return 0, 0
        if (figure := _figure(target, case, cases)) is not None:
            series[case.problem].append(figure)
    if target.mean:
        figures = [geometric_mean(over_sizes) for over_sizes in series.values()]
    else:
        figures = [figure for over_sizes in series.values() for figure in over_sizes]
    return (min(figures), max(figures)) if figures else None
