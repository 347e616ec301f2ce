"""Each case's change in time, its interval, and whether it is more than noise."""

import math
from dataclasses import dataclass
from itertools import islice
from statistics import fmean, median

from scipy.special import stdtr, stdtrit

from ..grouping import group_by
from ..model import Case
from ..noise import (
    Noise,
    noise_of,
    noise_of_centre,
    robust_variance,
    squares_about_mean,
    trimmed_mean,
)
from .drift import Reading
from .pairing import Pair

MIN_SAMPLES = 3
_MIN_CASES_TO_POOL = 3
_BORROWED_FREEDOM = 4
_ENOUGH_WITNESSES = 64
_SHARE_FOR_STRATEGIES = 0.75
_LEAST_VARIANCE = 1e-8
_MOST_SCATTER = 0.1  # more is no noise, but a change that depends on the size


@dataclass
class Estimate:
    """The logarithm of new time over old."""

    change: float
    variance: float
    freedom: int
    doubt: float  # how far the allowance for drift may be off: a bias, which pooling cannot shrink
    significant: bool = False

    def p_value(self) -> float:
        """One-sided, as only one direction can fail the gate."""
        deviation = math.sqrt(max(self.variance, _LEAST_VARIANCE))
        return float(stdtr(self.freedom, -abs(self.change) / deviation))

    def margin(self) -> float:
        """Half of the 95% interval."""
        return float(stdtrit(self.freedom, 0.975)) * math.sqrt(self.variance) + self.doubt


@dataclass
class Change:
    device: str
    case: Case
    old_seconds: float
    new_seconds: float
    own: Estimate
    testable: bool
    of_strategy: Estimate | None = None

    @property
    def drift(self) -> float:
        return math.log(self.new_seconds / self.old_seconds) - self.own.change


def _noise_within(side: list[Reading]) -> Noise:
    noises = [noise_of(reading.timing) for reading in side]
    return Noise(fmean(n.variance for n in noises) / len(side), sum(n.freedom for n in noises))


def measure(pair: Pair[Reading]) -> Change:
    """The change as far as this case's own repetitions and runs show it."""
    sides = (pair.old, pair.new)
    old, new = ([reading.level for reading in side] for side in sides)
    within = [_noise_within(side) for side in sides]
    noise = Noise(sum(n.variance for n in within), sum(n.freedom for n in within))
    if freedom := len(old) + len(new) - 2:
        between_runs = (squares_about_mean(old) + squares_about_mean(new)) / freedom
        variance = between_runs * (1 / len(old) + 1 / len(new))
        noise = Noise(max(noise.variance, variance), max(noise.freedom, freedom))
    doubt = max(median(reading.doubt for reading in side) for side in sides)
    return Change(
        device=pair.device,
        case=pair.new[-1].case,
        old_seconds=median(reading.timing.median for reading in pair.old),
        new_seconds=median(reading.timing.median for reading in pair.new),
        own=Estimate(median(new) - median(old), *noise, doubt),
        testable=all(sum(r.timing.repetitions for r in side) >= MIN_SAMPLES for side in sides),
    )


def _lean(noise: Noise, other: Noise) -> Noise:
    """`noise`, raised to the pooled estimate where `other` shows more."""
    freedom = noise.freedom + other.freedom
    pooled = (noise.variance * noise.freedom + other.variance * other.freedom) / freedom
    return Noise(max(noise.variance, pooled), freedom)


def _widen(changes: list[Change], strategies: list[list[Change]], most_scatter: float) -> None:
    """Corrects one device's variances by what its cases show together."""
    typical = median(change.own.variance for change in changes)
    borrowed = min(_BORROWED_FREEDOM, len(changes) - 1)
    # Runs differ by more than repetitions do. That shows as scatter among a strategy's cases,
    # which a real change to the strategy, moving them together, does not add to.
    deviations = [
        (one.own.change - other.own.change) / math.sqrt(2)
        for cases in strategies
        for step in (1, 2)
        for one, other in zip(cases, cases[step:], strict=False)
    ]
    excess = min(max(0.0, robust_variance(deviations) - typical), most_scatter**2)
    for change in changes:
        own = change.own
        # A handful of repetitions can agree by luck, so lean on the device's typical noise.
        variance, own.freedom = _lean(Noise(own.variance, own.freedom), Noise(typical, borrowed))
        own.variance = variance + excess


def _pool(cases: list[Change]) -> Estimate:
    changes = [change.own.change for change in cases]
    expected = Noise(
        median(change.own.variance for change in cases) / len(cases),
        min(change.own.freedom for change in cases),
    )
    doubt = median(change.own.doubt for change in cases)
    return Estimate(trimmed_mean(changes), *_lean(expected, noise_of_centre(changes)), doubt)


def _allow_for_other_strategies(estimates: list[Estimate]) -> None:
    """Whole strategies move between runs too, by as much as those not under test show."""
    if len(estimates) <= _MIN_CASES_TO_POOL:
        return
    typical = median(estimate.variance for estimate in estimates)
    witnesses = estimates[:: len(estimates) // _ENOUGH_WITNESSES + 1]
    for estimate in estimates:
        others = [other.change for other in witnesses if other is not estimate]
        centre = median(others)
        deviations = sorted(abs(other - centre) for other in others)[1:]  # the first is the centre
        estimate.variance += min(max(0.0, robust_variance(deviations) - typical), _MOST_SCATTER**2)


def _allow_for_unsettled_groups(changes: list[Change]) -> None:
    """A passing state, such as two threads on one core, can double some of a group's times.

    Where two other strategies jumped apart from the rest, a case's own jump proves little.
    """
    for group in group_by(changes, lambda change: (change.case.problem, change.case.n)).values():
        jumps = [(c, c.own.change - c.of_strategy.change) for c in group if c.of_strategy]
        if len(jumps) < _MIN_CASES_TO_POOL or not group[0].case.problem:
            continue
        # Nearest to zero, so that the jump is measured from those that kept still.
        rest = min((jump for _, jump in jumps), key=abs)
        by_size = sorted(jumps, key=lambda entry: -abs(entry[1] - rest))
        for change in group:
            others = (j for c, j in by_size if c.case.strategy != change.case.strategy)
            second = next(islice(others, 1, None), rest)
            change.own.variance = max(change.own.variance, (second - rest) ** 2 / 4)


def _holm(estimates: list[Estimate], alpha: float) -> None:
    for rank, estimate in enumerate(sorted(estimates, key=Estimate.p_value)):
        if estimate.p_value() > alpha / (len(estimates) - rank):
            break
        estimate.significant = True


def mark_significant(changes: list[Change], alpha: float, of_one_device: bool) -> None:
    """Tests each case, and each strategy's cases together, under Holm's correction."""
    testable = [change for change in changes if change.testable]
    pooled: list[Estimate] = []
    for on_device in group_by(testable, lambda change: change.device).values():
        by_strategy = group_by(on_device, lambda change: change.case.strategy).values()
        strategies = [cases for cases in by_strategy if len(cases) >= _MIN_CASES_TO_POOL]
        _widen(on_device, strategies, _MOST_SCATTER if of_one_device else 0.0)
        estimates = [_pool(cases) for cases in strategies]
        for cases, estimate in zip(strategies, estimates, strict=True):
            for change in cases:
                change.of_strategy = estimate
        if of_one_device:
            _allow_for_other_strategies(estimates)
            _allow_for_unsettled_groups(on_device)
        pooled += estimates
    # The few tests of strategies get most of the risk, so that many cases do not drown them.
    for_strategies = alpha * _SHARE_FOR_STRATEGIES if pooled else 0.0
    _holm(pooled, for_strategies)
    _holm([change.own for change in testable], alpha - for_strategies)
