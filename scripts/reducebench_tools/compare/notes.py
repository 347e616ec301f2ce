"""What a reader should know before trusting the verdicts."""

import math
from collections.abc import Iterator
from statistics import median

from .. import text
from ..grouping import group_by
from ..model import Device, Run
from .gate import DISTURBED, NOISY, Outcome, Policy, inconclusive
from .pairing import Pair, Pairing, Seen
from .significance import MIN_SAMPLES


def _device_notes(pair: Pair[Device]) -> Iterator[str]:
    if not (pair.old and pair.new):
        yield f"Only the {'baseline' if pair.old else 'new side'} has {pair.device}."
        return
    old, new = (
        {"driver": d.driver, "number of compute units": d.compute_units, **dict(d.libraries)}
        for d in (pair.old[-1], pair.new[-1])
    )
    for what in old:
        if what in new and old[what] != new[what]:
            yield f"On {pair.device}, the {what} changed from {old[what]} to {new[what]}."


def _reference_notes(pairs: list[Pair[Seen]], threshold: float) -> Iterator[str]:
    for device, on_device in group_by(pairs, lambda pair: pair.device).items():
        ratios = []
        for pair in on_device:
            old, new = (
                [case.reference_seconds for _, case in side if case.reference_seconds]
                for side in (pair.old, pair.new)
            )
            if old and new:
                ratios.append(median(new) / median(old))
        if ratios and abs(math.log(median(ratios))) > math.log1p(threshold):
            yield (
                f"On {device}, the reference kernel took {text.times(median(ratios))} its baseline "
                "time, so the machine or its driver changed speed. Ratios allow for that as far "
                "as the other strategies moved too; --max-drift 0 makes no allowance."
            )


def _lost_batch_invariance(pairs: list[Pair[Seen]]) -> Iterator[str]:
    for pair in pairs:
        old, new = ({case.batch_invariant for _, case in side} for side in (pair.old, pair.new))
        if True in old and False in new - old:
            yield f"{pair.new[-1].case.variant} on {pair.device}"


def notes(
    runs: list[Run], pairing: Pairing, outcomes: list[Outcome], policy: Policy
) -> Iterator[str]:
    if busy := sum(outcome.reason == DISTURBED for outcome in outcomes):
        yield (
            f"Other work on the machine disturbed {text.count(busy, 'case')}, in one run or both. "
            "Repeat the runs when it is quiet."
        )
    elif policy.between_devices and any(
        c.disturbed for p in pairing.cases for _, c in p.old + p.new
    ):
        yield "Other work on the machine disturbed some of these times."
    for device, on_device in group_by(outcomes, lambda outcome: outcome.device).items():
        if any(outcome.verdict == NOISY for outcome in on_device) and inconclusive(on_device):
            yield f"On {device}, every time was too noisy to judge. More runs or repetitions help."
    for run in runs:
        if not run.complete:
            yield f"The run in {run.path} was interrupted."
    if not policy.between_devices:
        for pair in pairing.devices:
            yield from _device_notes(pair)
        yield from _reference_notes(pairing.cases, policy.thresholds.default)
        if lost := text.listing(_lost_batch_invariance(pairing.cases)):
            yield f"A row's bits now depend on the batch around it, for {lost}."
    changes = [outcome.change for outcome in outcomes if outcome.change]
    if few := sum(not change.testable for change in changes):
        yield (
            f"Too few samples to reach significance in {text.count(few, 'case')}: judged by the "
            f"threshold alone. Use --benchmark_repetitions={MIN_SAMPLES} or more."
        )
    if policy.clock == "device" and (wall := sum(not c.case.on_device for c in changes)):
        yield f"No device time in {text.count(wall, 'case')}: judged by wall time."
    for glob in policy.thresholds.unused([outcome.name for outcome in outcomes]):
        yield f"The threshold pattern {glob} matches no case."
