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


def _rivals(target: Target, case: Case, cases: list[Case]) -> list[Case]:
    names = target.against.split(",")
    return [r for r in cases if (r.problem, r.n) == (case.problem, case.n) and r.strategy in names]


def _figure(target: Target, case: Case, rivals: list[Case]) -> float | None:
    own = case.timing(target.clock)
    if target.against == CEILING:
        return case.ceiling_fraction
    if target.against == BANDWIDTH:
        return case.bytes / own.median / 1e9 if own and case.bytes else None
    times = [timing.median for rival in rivals if (timing := rival.timing(target.clock))]
    return min(times) / own.median if times and own else None


def disturbed(target: Target, cases: list[Case]) -> bool:
    return any(case.disturbed for case in cases if _selected(target, case))


def reached(target: Target, cases: list[Case]) -> tuple[float, float] | None:
    """The lowest and the highest figure among one device's cases; None if there is none.

    A case that is not `ok`, or whose rivals were all skipped, counts as 0 and so misses the target.
    """
    series = defaultdict(list)
    for case in cases:
        if not _selected(target, case):
            continue
        rivals = _rivals(target, case, cases)
        if case.status != "ok" or {rival.status for rival in rivals} == {"skipped"}:
            return 0, 0
        if (figure := _figure(target, case, rivals)) is not None:
            series[case.problem].append(figure)
    if target.mean:
        figures = [geometric_mean(over_sizes) for over_sizes in series.values()]
    else:
        figures = [figure for over_sizes in series.values() for figure in over_sizes]
    return (min(figures), max(figures)) if figures else None
