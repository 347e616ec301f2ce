"""Which times other work on the machine spoilt, and how much of a change that could explain."""

import math
from statistics import fmean, median

from ..grouping import group_by
from ..model import Timing
from .drift import Reading, reference_move
from .pairing import Pair
from .significance import MIN_SAMPLES, lag

_INTERRUPTED = 1.75  # a repetition that takes this many times its case's fastest
_TOO_MANY_INTERRUPTED = 0.12
_HEAVILY_INTERRUPTED = 1 / 3
_CONTINUOUS_LOAD = 0.5  # cores: what a process that never rests gets beside one of our threads
_ENOUGH_TO_CHOOSE_FROM = 9  # repetitions
_REFERENCE_JUMP = math.log(2)
_SHARED_CORES = math.log(3)  # what sharing its cores may cost a case, beyond what others show


def _interrupted(readings: list[Reading]) -> float:
    """The share of their repetitions."""
    late: list[bool] = []
    for reading in readings:
        limit = _INTERRUPTED * min(reading.timing.samples, default=0)
        late += (sample > limit for sample in reading.timing.samples)
    return fmean(late or [0])


def _suspect(on_cpu: list[Reading]) -> None:
    """Finds what a run did not report: an older one, or a neighbour outside its virtual machine."""
    for group in group_by(on_cpu, lambda r: (r.case.problem, r.case.n)).values():
        strategies = group_by(group, lambda reading: reading.case.strategy)
        shares = {name: _interrupted(readings) for name, readings in strategies.items()}
        for name, readings in strategies.items():
            # The others bear witness, so that a strategy that became erratic is not excused.
            others = [shares[other] for other in shares if other != name] or [shares[name]]
            for reading in readings:
                reading.interrupted = fmean(others)
                reading.disturbed |= reading.interrupted >= _TOO_MANY_INTERRUPTED
    # Where load was not measured and spoilt most cases, the rest are unlikely to have escaped.
    if fmean(reading.disturbed for reading in on_cpu) > 0.5:
        for reading in on_cpu:
            reading.disturbed |= reading.case.load is None


def _partly_escaped(reading: Reading) -> bool:
    """Whether the disturbance came and went, so that some repetitions ran without it."""
    case = reading.case
    return (
        case.device.kind == "cpu"
        and case.load is not None
        and case.load < _CONTINUOUS_LOAD
        and reading.interrupted < _HEAVILY_INTERRUPTED
        and len(reading.timing.samples) >= _ENOUGH_TO_CHOOSE_FROM
    )


def _keep_fastest(reading: Reading) -> None:
    reading.doubt = lag(reading)  # where the rest lag far behind, even these may not have escaped
    if samples := sorted(reading.timing.samples):
        fastest = tuple(samples[: max(len(samples) // 3, MIN_SAMPLES)])
        reading.timing = Timing(median(fastest), fastest, len(fastest))
    reading.disturbed = False


def set_aside_disturbed(pairs: list[Pair[Reading]]) -> None:
    """Marks the readings that were disturbed, and drops those whose side has a calm one.

    Where the rest partly escaped, it keeps the fastest repetitions on both sides instead.
    """
    readings = (reading for pair in pairs for reading in pair.old + pair.new)
    on_cpus = (r for r in readings if r.case.problem and r.case.device.kind == "cpu")
    for on_cpu in group_by(on_cpus, lambda r: (r.run, r.case.device.id)).values():
        _suspect(on_cpu)
    for pair in pairs:
        for side in (pair.old, pair.new):
            side[:] = [reading for reading in side if not reading.disturbed] or side
        disturbed = [reading for reading in pair.old + pair.new if reading.disturbed]
        if disturbed and all(map(_partly_escaped, disturbed)):
            for reading in pair.old + pair.new:
                _keep_fastest(reading)


def _own_move(pair: Pair[Reading]) -> float:
    old, new = (median(r.timing.median for r in side) for side in (pair.old, pair.new))
    return math.log(new / old)


def excuses(pairs: list[Pair[Reading]]) -> dict[Pair[Reading], float]:
    """For each disturbed case, the logarithm of the greatest change that is put down to that."""
    found = {}
    for on_device in group_by(pairs, lambda pair: pair.device).values():
        usual = median(map(reference_move, on_device))
        for group in group_by(
            on_device, lambda p: (p.new[0].case.problem, p.new[0].case.n)
        ).values():
            case = group[0].new[0].case
            if not case.problem:
                continue
            reference = median(map(reference_move, group))
            jumped = case.device.kind == "cpu" and abs(reference - usual) > _REFERENCE_JUMP
            strategies = group_by(group, lambda pair: pair.new[0].case.strategy)
            moved = {name: max(abs(_own_move(p)) for p in own) for name, own in strategies.items()}
            for name, own in strategies.items():
                others = max([abs(reference), *(moved[other] for other in moved if other != name)])
                for pair in own:
                    if jumped or pair.old[0].disturbed or pair.new[0].disturbed:
                        found[pair] = _SHARED_CORES + others
    return found
