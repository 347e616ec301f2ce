"""The sentences that say how far a report can be trusted."""

from collections import Counter
from typing import NamedTuple

from .. import text
from ..grouping import group_by
from .dataset import Dataset
from .fleet import Member
from .same_bits import exact_answers
from .winner import too_fast

_LOAD_WARNINGS = ("the machine is busy", "the machine was busy")
_MOST_LOAD_WARNINGS = 2  # to quote; the list of runs has them all
_SKIP_CAUSES = {
    "budget": "too slow for the time budget",
    "memory": "too large for the memory",
    "not_built": "of libraries not built in",
    "unsupported": "unsupported",
}


class Sentence(NamedTuple):
    text: str
    tone: str = ""


def load_warnings(data: Dataset) -> list[Sentence]:
    """Whether other work on the machine may have spoilt the times."""
    disturbed = [sample for sample in data.samples if sample.case.disturbed]
    warned = [(r, w) for r in data.runs for w in r.warnings if w.startswith(_LOAD_WARNINGS)]
    if not (busy := dict.fromkeys([*(run for run, _ in warned), *(s.run for s in disturbed)])):
        return []
    said = list(dict.fromkeys(warning.rstrip(".") for _, warning in warned))
    if not 1 <= len(said) <= _MOST_LOAD_WARNINGS:
        said = ["the machine was busy"]
    says_it_all = any("run again" in warning for warning in said)
    if disturbed and not says_it_all:
        load = max(sample.case.load or 0 for sample in disturbed)
        cores = f" took up to {text.figure(load, 2)} cores, and" if load else ""
        cases = text.count(len(disturbed), "case")
        said.append(f"other processes{cores} spoilt the timing of {cases}")
    if len(data.runs) > 1:
        paths = text.listing(run.path for run in busy)
        said[0] = f"in {len(busy):,} of {len(data.runs):,} runs ({paths}) {said[0]}"
    if not says_it_all:
        said.append("run again on an idle machine")
    return [Sentence(" ".join(f"{part[0].upper()}{part[1:]}." for part in said), "warn")]


def _doubts(data: Dataset) -> list[str]:
    """What is amiss with cases whose status says nothing of it."""
    clauses = []
    if names := text.listing(s.case.strategy for s in data.samples if s.case.caveats):
        clauses.append(f"there are caveats on {names}")
    if names := text.listing(point.case.strategy for point in data.points if too_fast(point)):
        clauses.append(f"{names} read cold input far faster than the ceiling allows")
    if differing := sum(len(answers) > 1 for answers in exact_answers(data)):
        clauses.append(f"exact differs between devices on {text.count(differing, 'input')}")
    return clauses


def _correctness_sentence(data: Dataset) -> Sentence:
    ran = [sample.case for sample in data.samples if sample.case.status != "skipped"]
    by_status = group_by(ran, lambda case: case.status)
    faults = [
        f"{len(cases):,} {verb if len(cases) == 1 else verb.replace('was', 'were')} "
        f"({text.listing(case.strategy for case in cases)})"
        for status, verb in (
            ("wrong", "was wrong"),
            ("error", "ended in an error"),
            ("inaccurate", "was inaccurate"),
        )
        if (cases := by_status.get(status))
    ]
    results = text.count(len(ran), "result")
    verified = sum(case.problem is not None for case in ran)
    clauses = []
    if faults:
        none_wrong = [] if "wrong" in by_status or not verified else ["none was wrong"]
        clauses.append(f"of {results}, {text.listing(none_wrong + faults)}")
    elif verified:
        clauses.append(
            f"all {verified:,} results were correct"
            if verified > 1
            else "the one result was correct"
        )
    clauses += (doubts := _doubts(data))
    if plain := len(ran) - verified:
        clauses.append(
            f"no answer is verified in the {text.count(plain, 'Google Benchmark timing')}"
        )
    failed_on = text.listing(
        f"{r.host} {c.device.id}" for r, c in data.checks if c.status == "failed"
    )
    checks = Counter(check.status for _, check in data.checks if check.status != "skipped")
    if checks:
        status, where = ("failed", f" on {failed_on}") if failed_on else ("passed", "")
        clauses.append(
            f"{checks[status]:,} of {text.count(checks.total(), 'device check')} {status}{where}"
        )
    sentence = "; ".join(clauses) or "nothing ran"
    bad = failed_on or any(case.failed for case in ran)
    tone = "bad" if bad else "warn" if faults or doubts or not (verified or checks) else "good"
    return Sentence(f"{sentence[0].upper()}{sentence[1:]}.", tone)


def _fleet_sentence(members: list[Member]) -> Sentence:
    suspects = group_by((member for member in members if member.verdict), lambda m: m.place)
    if not suspects:
        return Sentence("No device stands out from those identical to it.", "good")
    faults = text.listing(f"{place} is {found[0].verdict}" for place, found in suspects.items())
    return Sentence(f"Among identical devices, {faults}.", "bad")


def _coverage_sentence(data: Dataset) -> Sentence:
    gaps = []
    if interrupted := sum(not run.complete for run in data.runs):
        gaps.append(f"the rest of {text.count(interrupted, 'interrupted run')}")
    skipped = Counter(
        _SKIP_CAUSES.get(sample.case.reason_code, "skipped")
        for sample in data.samples
        if sample.case.status == "skipped"
    )
    if skipped:
        gaps.append(", ".join(f"{text.count(n, 'case')} {why}" for why, n in skipped.most_common()))
    if data.points:
        if all(model.device.kind == "cpu" for model in data.models):
            gaps.append("any GPU")
        ops = list(dict.fromkeys(problem.op for problem in data.problems))
        types = list(dict.fromkeys(problem.type for problem in data.problems))
        if len(ops) <= 3 and len(types) <= 3:
            gaps.append(f"anything but {text.listing(ops)} over {text.listing(types)}")
        if not any(point.timings for point in data.points):
            gaps.append("speed")
    if not gaps:
        return Sentence("No selected case was skipped.")
    return Sentence(f"Not tested: {'; '.join(gaps)}.", "warn" if interrupted else "")


def summarise(data: Dataset, members: list[Member]) -> list[Sentence]:
    sentences = [_correctness_sentence(data)]
    if members:
        sentences.append(_fleet_sentence(members))
    return [*sentences, _coverage_sentence(data)]
