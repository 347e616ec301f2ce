"""How much of a change in time is the machine's doing.

Three witnesses speak for each group of cases: "nothing happened", the reference kernel, and the
other strategies. The drift is their median, so it takes two of them to move it. A change that
slows every strategy is not excused, because the reference does not follow; nor is a strategy
blamed when only the reference got faster.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from statistics import median

from ..grouping import group_by
from ..model import Case, Run, Timing
from .pairing import Pair, Seen

DEFAULT_LIMIT_ON_CPU = 1.0  # a shared CPU's memory bandwidth halves with its neighbours' load
DEFAULT_LIMIT_ELSEWHERE = 0.25


@dataclass
class Reading:
    """One run's time for a case. Drift, and how far it may be off, are logarithms."""

    run: Run
    case: Case
    timing: Timing
    drift: float = 0.0
    doubt: float = 0.0
    disturbed: bool = False
    interrupted: float = 0.0  # the share of late repetitions among the other strategies

    @property
    def level(self) -> float:
        return math.log(self.timing.median) - self.drift


def readings(pair: Pair[Seen], clock: str) -> Pair[Reading]:
    """The pair's times on `clock`, or on the wall clock where a side has no other."""

    def on(side: list[Seen], clock: str) -> list[Reading]:
        timings = ((run, case, case.timing(clock)) for run, case in side)
        return [
            Reading(run, case, time, disturbed=case.disturbed)
            for run, case, time in timings
            if time
        ]

    chosen = clock if on(pair.old, clock) and on(pair.new, clock) else "wall"
    return Pair(pair.device, on(pair.old, chosen), on(pair.new, chosen))


def reference_move(pair: Pair[Reading]) -> float:
    """The logarithm of the reference kernel's new time over its old; 0 if unknown."""
    old, new = (
        [seconds for r in side if (seconds := r.case.reference_seconds)]
        for side in (pair.old, pair.new)
    )
    return math.log(median(new) / median(old)) if old and new else 0.0


@dataclass
class _Move:
    """How a reading, and the reference beside it, differ from the baseline's usual."""

    reading: Reading
    own: float
    reference: float


def _moves(pair: Pair[Reading]) -> list[_Move]:
    references = [r.case.reference_seconds for r in pair.old if r.case.reference_seconds]
    if not references:
        return []
    usual, usual_reference = median(r.timing.median for r in pair.old), median(references)
    return [
        _Move(r, math.log(r.timing.median / usual), math.log(reference / usual_reference))
        for r in pair.old + pair.new
        if (reference := r.case.reference_seconds)
    ]


def _group(move: _Move) -> Hashable:
    case = move.reading.case
    return move.reading.run, case.device.id, case.problem, case.n


def estimate_drift(pairs: list[Pair[Reading]], limit: float | None) -> None:
    """Fills in each reading's drift, which is at most `limit`, a fraction, either way."""
    for group in group_by((move for pair in pairs for move in _moves(pair)), _group).values():
        on_cpu = group[0].reading.case.device.kind == "cpu"
        default = DEFAULT_LIMIT_ON_CPU if on_cpu else DEFAULT_LIMIT_ELSEWHERE
        most = math.log1p(default if limit is None else limit)
        reference = median(move.reference for move in group)
        strategies = group_by(group, lambda move: move.reading.case.strategy)
        moved = {name: median(move.own for move in moves) for name, moves in strategies.items()}
        for name, moves in strategies.items():
            others = median([moved[other] for other in moved if other != name] or [moved[name]])
            drift = median([0.0, reference, others])
            for move in moves:
                move.reading.drift = max(-most, min(most, drift))
                # Strategies feel a drift unequally: where the witnesses differ, trust it less.
                move.reading.doubt += min(abs(others - drift), abs(move.reading.drift)) / 2
