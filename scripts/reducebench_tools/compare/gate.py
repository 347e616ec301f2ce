"""The verdict on each case and check."""

import math
from dataclasses import dataclass

from .. import text
from ..model import CHECK_STATUSES, STATUSES, Case, Check
from .disturbance import excuses, set_aside_disturbed
from .drift import estimate_drift, readings
from .pairing import Pair, Pairing, Seen
from .significance import Change, Estimate, mark_significant, measure
from .thresholds import Thresholds

NOISY = "too noisy"
DISTURBED = "the machine was busy"
_BURST = 0.05
_NEAR_BUDGET = 0.25  # the budget judges a prediction from smaller sizes, which can be this far off


@dataclass
class Policy:
    thresholds: Thresholds
    alpha: float
    clock: str
    max_drift: float | None
    allow_missing: bool
    between_devices: bool  # two devices differ by nature: only a wrong answer is a failure
    strict: bool = False


@dataclass
class Outcome:
    name: str
    device: str
    verdict: str
    fails: bool = False
    reason: str = ""
    compared: bool = True  # False where there was nothing on one side to compare with
    change: Change | None = None
    threshold: float | None = None


def _gravest(side: list[Seen]) -> Case | None:
    """The case in the run where it fared worst, among those that did not skip it."""
    ran = [case for _, case in side if case.status != "skipped"]
    return max(ran, key=lambda c: (STATUSES.index(c.status), _error(c) or 0), default=None)


def _error(case: Case) -> float | None:
    """In ULPs. Of several outputs the worst is a matter of luck, so all count together."""
    if case.whole or not case.problem:
        return case.ulp_error
    if case.relative_error is None:
        return None
    return math.ldexp(min(abs(case.relative_error), 1), case.problem.precision - 1)


def _accuracy_loss(old: Case, new: Case) -> str:
    """Why `new` is clearly less accurate, if it is. An answer that varies gets more room."""
    steady = old.repeatable is not False and new.repeatable is not False
    crossed = old.status == "ok" and new.status == "inaccurate"
    before, after = _error(old), _error(new)
    if before is None or after is None or old.input_digest != new.input_digest:
        return (new.reason or "now inaccurate") if crossed else ""
    limit = 10 * max(before, 1) if steady else 100 * max(before, 10)
    if after > limit or (crossed and (steady or after > 4 * before)):
        what = "the error" if new.whole else "the error over all outputs"
        return f"{what} went from {text.ulps(before)} to {text.ulps(after)} ULP"
    return ""


def _burst(change: Change) -> float:
    """On a CPU, a neighbour's burst can slow all repetitions of one case, and no other case."""
    if not (change.case.problem and change.case.device.kind == "cpu"):
        return 0.0
    return change.lag + (_BURST + 2 * change.of_strategy.doubt if change.of_strategy else 0.0)


def _speed_verdict(change: Change, threshold: float) -> tuple[str, str]:
    own, limit = change.own, math.log1p(threshold) + 1e-12
    direction = "slower" if own.change > 0 else "faster"

    def shows_it(estimate: Estimate | None, margin: float = 0) -> bool:
        if estimate is None or not estimate.significant:
            return False
        return estimate.change * math.copysign(1, own.change) - estimate.doubt > limit + margin

    if change.disturbed and abs(own.change) - own.doubt <= limit:
        return NOISY, DISTURBED
    if abs(own.change) <= limit:
        # A faster machine can hide a slowdown: that is not blamed, but neither is it cleared.
        margin = own.margin() if change.testable else 0.0
        sure = abs(own.net) + margin <= 2 * limit
        return "unchanged" if sure or not (own.raw or own.net) else NOISY, ""
    if not change.testable:
        return direction, "by the threshold alone"
    if shows_it(own, _burst(change)):
        return direction, ""
    if shows_it(change.of_strategy):
        return direction, "with the strategy's other cases"
    return NOISY, ""


def _judge_absence(pair: Pair[Seen], old: Case, policy: Policy) -> tuple[str, bool, str]:
    fails = not (policy.allow_missing or policy.between_devices)
    if not pair.new:
        return "missing", fails, "in the baseline only"
    run, new = pair.new[-1]
    budget = run.budget if new.reason_code == "budget" else None
    if budget and old.wall and old.wall.median >= budget * _NEAR_BUDGET:
        return "skipped", False, f"took {text.duration(old.wall.median)}, near the budget"
    return (
        ("skipped", fails, new.reason) if new.status == "skipped" else ("missing", fails, "untimed")
    )


def _judge_case(pair: Pair[Seen], change: Change | None, policy: Policy) -> Outcome | None:
    old, new = _gravest(pair.old), _gravest(pair.new)
    name = (pair.new or pair.old)[-1].case.name

    def outcome(verdict: str, fails: bool = False, reason: str = "", both: bool = True) -> Outcome:
        return Outcome(name, pair.device, verdict, fails, reason, both, change)

    if policy.between_devices:
        for case in (new, old):
            if case and case.failed:
                return outcome(case.status, case.fails_the_run, f"{case.device.id}: {case.reason}")
    if new and new.failed:
        if old and all(case.failed for _, case in pair.old if case.status != "skipped"):
            return outcome(f"still {new.status}", reason=new.reason)
        return outcome(new.status, new.fails_the_run, new.reason, both=old is not None)
    if old is None:
        return outcome("new", both=False) if new else None
    if new is None or (old.wall and not new.wall and new.problem):
        return outcome(*_judge_absence(pair, old, policy), both=False)
    if loss := _accuracy_loss(old, new):
        return outcome("less accurate", not policy.between_devices, loss)
    if change is None:
        if old.failed:
            return outcome("fixed", reason=f"was {old.status}")
        if new.problem:
            return outcome("unchanged", reason="the answer only: not timed")
        return outcome(NOISY, reason="a time is zero or not a number", both=False)
    threshold = policy.thresholds.of(name)
    verdict, reason = _speed_verdict(change, threshold)
    judged = outcome(verdict, verdict == "slower" and not policy.between_devices, reason)
    judged.threshold = threshold
    return judged


def _judge_check(pair: Pair[Check], policy: Policy) -> Outcome | None:
    old, new = (
        max(side, key=lambda check: CHECK_STATUSES.index(check.status), default=None)
        for side in (pair.old, pair.new)
    )
    name = f"check {(pair.new or pair.old)[0].name}"
    before, after = (check.status if check else "skipped" for check in (old, new))
    reason = new.reason if new else "in the baseline only"
    if after == "skipped":
        if before == "skipped":
            return None
        fails = not (policy.allow_missing or policy.between_devices)
        return Outcome(name, pair.device, "skipped" if new else "missing", fails, reason, False)
    if after == "failed":
        verdict = "still failed" if before == "failed" else "failed"
    elif after == before:
        verdict = "unchanged"
    elif after == "passed":
        verdict = "new" if before == "skipped" else "fixed"
    else:
        verdict = after.replace("_", " ")
    return Outcome(name, pair.device, verdict, verdict == "failed", reason, before != "skipped")


def inconclusive(outcomes: list[Outcome]) -> bool:
    """Whether nothing could be judged. Where speed is compared, a right answer is not enough."""
    timed = [o for o in outcomes if o.verdict in ("slower", "faster", "unchanged") and o.change]
    if timed or any(outcome.verdict == NOISY for outcome in outcomes):
        return not timed
    return all(o.verdict.startswith("still ") for o in outcomes if o.compared)


def judge(pairing: Pairing, policy: Policy) -> list[Outcome]:
    timed = {pair: readings(pair, policy.clock) for pair in pairing.cases}
    timed = {pair: times for pair, times in timed.items() if times.old and times.new}
    pairs, excused = list(timed.values()), {}
    if not policy.between_devices:
        set_aside_disturbed(pairs)
        estimate_drift(pairs, policy.max_drift)
        excused = excuses(pairs)
    changes = {pair: measure(times, excused.get(times, 0.0)) for pair, times in timed.items()}
    mark_significant(list(changes.values()), policy.alpha, not policy.between_devices)
    outcomes = [_judge_case(pair, changes.get(pair), policy) for pair in pairing.cases]
    outcomes += [_judge_check(pair, policy) for pair in pairing.checks]
    return [outcome for outcome in outcomes if outcome]
