"""The rule that names a winner, as docs/measuring.md states it and the program applies it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ..grouping import group_by
from .dataset import ROUNDING_OPERATORS, Point, fastest

_USUAL_DIGITS = 3
_NARROWEST_TIE, _WIDEST_TIE = 0.02, 0.25
_TIE_IN_STANDARD_ERRORS = 2.5
_MOST_OF_CEILING = 2
_ROUNDED_ONCE = 0.5  # ULP


class Decision(NamedTuple):
    """The outcome at one size."""

    points: list[Point]  # all that were selected
    level: list[Point]  # the fastest candidate and those that tie with it
    winner: Point | None
    why_none: str = ""


def correct_digits(point: Point) -> float:
    case = point.case
    if case.relative_error is None:
        differs = point.problem.op in ROUNDING_OPERATORS and case.value != case.expected
        return 0 if differs else math.inf
    return -math.log10(abs(case.relative_error)) if case.relative_error else math.inf


def too_fast(point: Point) -> bool:
    """Whether it cannot have read its input from memory."""
    return point.case.cold and (point.ceiling_fraction or 0) > _MOST_OF_CEILING


def tied(one: Point, other: Point) -> bool:
    noise = _TIE_IN_STANDARD_ERRORS * math.hypot(one.standard_error, other.standard_error)
    gap = max(one.seconds, other.seconds) / min(one.seconds, other.seconds) - 1
    return gap <= min(max(noise, _NARROWEST_TIE), _WIDEST_TIE)


def trusted(points: list[Point]) -> list[Point]:
    """Of one device and problem, those whose time may be believed."""
    wrong = {point.variant for point in points if point.status == "wrong"}
    return [p for p in points if p.timings and p.variant not in wrong and not too_fast(p)]


def contenders(points: list[Point]) -> dict[int, list[Point]]:
    """Of one device and problem, the candidates at each size."""
    return group_by((p for p in trusted(points) if p.status == "ok"), lambda point: point.n)


def accurate(candidates: list[Point], digits: int | None) -> list[Point]:
    if digits is None:
        digits = math.floor(min(_USUAL_DIGITS, max(map(correct_digits, candidates))))
    return [point for point in candidates if correct_digits(point) >= digits]


def level_with_fastest(candidates: list[Point]) -> list[Point]:
    best = fastest(candidates)
    return [point for point in candidates if tied(point, best)]


def most_accurate(level: Iterable[Point]) -> Point:
    def rank(point: Point) -> tuple[float, bool, float]:
        case = point.case  # of several outputs, the worst one's error is a matter of luck
        error = max(case.ulp_error or 0, _ROUNDED_ONCE) if case.whole else case.relative_error or 0
        return error, case.strategy != "exact", point.seconds

    return min(level, key=rank)


def _why_no_candidate(points: list[Point]) -> str:
    def flaw(point: Point) -> str:
        if point.status != "ok":
            return "ended in an error" if point.status == "error" else f"was {point.status}"
        if not point.timings:
            return "has no time on this clock"
        return "ran far above the ceiling" if too_fast(point) else "is wrong at another size"

    ran = [point for point in points if point.status != "skipped"] or points
    return f"every strategy {' or '.join(sorted(set(map(flaw, ran))))}"


def _decide(points: list[Point], candidates: list[Point], digits: int | None) -> Decision:
    if any(point.disturbed for point in points):
        return Decision(points, [], None, "the machine was busy")
    if not candidates:
        return Decision(points, [], None, _why_no_candidate(points))
    if not (enough := accurate(candidates, digits)):
        return Decision(points, [], None, f"no answer has the {digits} correct digits asked for")
    level = level_with_fastest(enough)
    return Decision(points, level, most_accurate(level))


def decide(points: list[Point], digits: int | None = None) -> dict[int, Decision]:
    """Of one device and problem, the outcome at each size, smallest first."""
    candidates = contenders(points)
    sizes = group_by(points, lambda point: point.n)
    return {n: _decide(sizes[n], candidates.get(n, []), digits) for n in sorted(sizes)}
