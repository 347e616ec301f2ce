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
from .drift import Reading, reference_move
from .pairing import Pair

MIN_SAMPLES = 3
_MIN_CASES_TO_POOL = 3
_MIN_CASES_TO_STAND_ALONE = 5
_MIN_STRATEGIES_TO_WITNESS = 6
_BORROWED_FREEDOM = 4
_ENOUGH_WITNESSES = 64
_SHARE_FOR_STRATEGIES = 0.75
_LEAST_VARIANCE = 1e-8
_MOST_SCATTER = 0.1  # more is no noise, but a change that depends on the size
_MOST_RESTLESS = 0.2


@dataclass
class Estimate:
    """The logarithm of new time over old."""

    raw: float
    net: float  # of drift
    variance: float
    freedom: int
    doubt: (
        float  # how far the machine's state may have moved it: a bias, which pooling cannot shrink
    )
    significant: bool = False

    @property
    def change(self) -> float:
        """Drift may excuse a change, but never makes one."""
        return median([0.0, self.raw, self.net])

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
    lag: float = 0.0  # of the median behind the fastest repetitions, on the worse side
    reference: float = 0.0  # the change in the reference kernel beside it
    disturbed: bool = False

    @property
    def drift(self) -> float:
        return self.own.raw - self.own.change


def _noise_within(side: list[Reading]) -> Noise:
    noises = [noise_of(reading.timing) for reading in side]
    return Noise(fmean(n.variance for n in noises) / len(side), sum(n.freedom for n in noises))


def lag(reading: Reading) -> float:
    """Of the median behind the fastest repetitions."""
    samples = sorted(reading.timing.samples)
    return math.log(median(samples) / samples[len(samples) // 8]) if samples else 0.0


def measure(pair: Pair[Reading], excuse: float = 0.0) -> Change:
    """The change as far as this case's own repetitions and runs show it.

    `excuse` is the most that a disturbance could account for.
    """
    sides = (pair.old, pair.new)
    old, new = ([reading.level for reading in side] for side in sides)
    within = [_noise_within(side) for side in sides]
    noise = Noise(sum(n.variance for n in within), sum(n.freedom for n in within))
    if freedom := len(old) + len(new) - 2:
        between_runs = (squares_about_mean(old) + squares_about_mean(new)) / freedom
        variance = between_runs * (1 / len(old) + 1 / len(new))
        noise = Noise(max(noise.variance, variance), max(noise.freedom, freedom))
    old_seconds, new_seconds = (median(r.timing.median for r in side) for side in sides)
    raw = math.log(new_seconds / old_seconds)
    testable = all(sum(r.timing.repetitions for r in side) >= MIN_SAMPLES for side in sides)
    # Other work only adds time, so a change that the fastest repetitions lack may be its doing.
    old_lag, new_lag = (median(map(lag, side)) for side in sides)
    unshared = min(abs(raw), (new_lag - old_lag) * math.copysign(1, raw))
    doubt = max(excuse, unshared, *(median(r.doubt for r in side) for side in sides))
    return Change(
        device=pair.device,
        case=pair.new[-1].case,
        old_seconds=old_seconds,
        new_seconds=new_seconds,
        own=Estimate(raw, median(new) - median(old), *noise, doubt),
        testable=testable,
        lag=max(old_lag, new_lag),
        reference=reference_move(pair),
        disturbed=excuse > 0,
    )


def _lean(noise: Noise, other: Noise) -> Noise:
    """`noise`, raised to the pooled estimate where `other` shows more."""
    freedom = noise.freedom + other.freedom
    pooled = (noise.variance * noise.freedom + other.variance * other.freedom) / freedom
    return Noise(max(noise.variance, pooled), freedom)


def _shared_noise(changes: list[Change], strategies: list[list[Change]]) -> tuple[float, float]:
    """The typical variance among repetitions, and how far that between runs exceeds it."""
    typical = median(change.own.variance for change in changes)
    # Runs differ by more than repetitions do. That shows as scatter among a strategy's cases,
    # which a real change to the strategy, moving them together, does not add to.
    deviations = [
        (one.own.net - other.own.net) / math.sqrt(2)
        for cases in strategies
        for step in (1, 2)
        for one, other in zip(cases, cases[step:], strict=False)
    ]
    return typical, max(0.0, robust_variance(deviations) - typical)


def _widen(changes: list[Change], strategies: list[list[Change]], most_scatter: float) -> None:
    """Corrects one device's variances by what its cases show together."""
    of_device = _shared_noise(changes, strategies)
    # A strategy that shows itself steadier than the rest is not charged with their noise.
    of_strategy = {
        cases[0].case.strategy: min(of_device, _shared_noise(cases, [cases]), key=sum)
        for cases in strategies
        if len(cases) >= _MIN_CASES_TO_STAND_ALONE
    }
    borrowed = min(_BORROWED_FREEDOM, len(changes) - 1)
    for change in changes:
        own, (typical, excess) = change.own, of_strategy.get(change.case.strategy, of_device)
        # A handful of repetitions can agree by luck, so lean on the typical noise.
        variance, own.freedom = _lean(Noise(own.variance, own.freedom), Noise(typical, borrowed))
        own.variance = variance + min(excess, most_scatter**2)


def _scatter(values: list[float]) -> float:
    centre = median(values)
    return math.sqrt(robust_variance([value - centre for value in values]))


def _restlessness(cases: list[Change]) -> float:
    """A state of the machine that moves single cases can last for a run, and move them all.

    Scatter that the reference and the repetitions lack is a change that depends on the case.
    """
    return min(
        _scatter([change.own.raw for change in cases]),
        _scatter([change.own.net for change in cases]),
        2 * _scatter([change.reference for change in cases]),
        2 * median(change.lag for change in cases),
        _MOST_RESTLESS,
    )


def _pool(cases: list[Change]) -> Estimate:
    raw, net = [change.own.raw for change in cases], [change.own.net for change in cases]
    typical = median(change.own.variance for change in cases)
    expected = Noise(typical / len(cases), min(change.own.freedom for change in cases))
    doubt = median(change.own.doubt for change in cases) + _restlessness(cases)
    noise = _lean(expected, noise_of_centre(net))
    return Estimate(trimmed_mean(raw), trimmed_mean(net), *noise, doubt)


def _allow_for_other_strategies(estimates: list[Estimate]) -> None:
    """Whole strategies move between runs too, by as much as those not under test show."""
    if len(estimates) < _MIN_STRATEGIES_TO_WITNESS:
        return
    typical = median(estimate.variance for estimate in estimates)
    witnesses = estimates[:: len(estimates) // _ENOUGH_WITNESSES + 1]
    for estimate in estimates:
        others = [other.net for other in witnesses if other is not estimate]
        centre = median(others)
        deviations = sorted(abs(other - centre) for other in others)[1:]  # the first is the centre
        estimate.variance += min(max(0.0, robust_variance(deviations) - typical), _MOST_SCATTER**2)


def _allow_for_unsettled_groups(changes: list[Change]) -> None:
    """A passing state, such as two threads on one core, can double some of a group's times.

    Where two other strategies jumped apart from the rest, a case's own jump proves little.
    """
    for group in group_by(changes, lambda change: (change.case.problem, change.case.n)).values():
        jumps = [(c, c.own.net - c.of_strategy.net) for c in group if c.of_strategy]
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
        calm = [change for change in on_device if not change.disturbed]
        by_strategy = group_by(calm, lambda change: change.case.strategy).values()
        strategies = [cases for cases in by_strategy if len(cases) >= _MIN_CASES_TO_POOL]
        estimates = [_pool(cases) for cases in strategies]
        _widen(calm or on_device, strategies, _MOST_SCATTER if of_one_device else 0.0)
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
