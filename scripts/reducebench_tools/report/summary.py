"""The five sentences, at most, that open a report."""

from collections import Counter
from typing import NamedTuple

from .. import text
from ..grouping import group_by
from .dataset import Dataset, Model, Point, fastest
from .fleet import Member
from .ranking import best_by_size, contenders, tied

_SKIP_CAUSES = {
    "budget": "too slow for the time budget",
    "memory": "too large for the memory",
    "not_built": "of libraries not built in",
    "unsupported": "unsupported",
}


class Sentence(NamedTuple):
    text: str
    tone: str = ""


def _podium(models: dict[Model, list[Point]]) -> list[Point]:
    """Each device's best, fastest first, at the largest of the sizes that most devices ran."""
    curves = [best_by_size(points) for points in models.values()]
    sizes = Counter(n for curve in curves for n in curve)
    if not sizes:
        return []
    n = max(sizes, key=lambda n: (sizes[n], n))
    return sorted((curve[n] for curve in curves if n in curve), key=lambda point: point.seconds)


def _against(winner: Point, rival: Point, name: str) -> str:
    if tied(winner, rival):
        return f"level with {name}"
    return f"{text.times(rival.seconds / winner.seconds)} as fast as {name}"


def _device_sentence(podium: list[Point]) -> Sentence:
    winner, *others = podium
    problem, name = winner.problem, winner.model.name
    job = f"the {problem.type} {problem.op} of {text.size(winner.n)} elements"
    if not others:
        return Sentence(f"{name} runs {job} at {text.rate(winner.rate)}.")
    rival = next((p for p in others if not p.model.same_hardware(winner.model)), others[0])
    lead = _against(winner, rival, rival.model.name)
    return Sentence(f"{name} is the fastest device for {job}: {text.rate(winner.rate)}, {lead}.")


def _strategy_sentence(winner: Point, points: list[Point]) -> Sentence:
    others = [point for point in contenders(points)[winner.n] if point is not winner]
    peers = [] if winner.case.peer else [point for point in others if point.case.peer]
    facts = []
    if share := winner.ceiling_fraction:
        facts.append(f"reaches {text.percent(share)} of the measured memory ceiling")
    if others:
        rival = fastest(peers or others)
        name = f"the {'best library' if peers else 'runner-up'}, {rival.variant}"
        facts.append(f"is {_against(winner, rival, name)}")
    which = f", which {' and '.join(facts)}" if facts else ""
    return Sentence(f"The strategy to use there is “{winner.variant}”{which}.")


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
    tone = "bad" if bad else "warn" if faults or not (verified or checks) else "good"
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
        ops, types = (list(dict.fromkeys(p[part] for p in data.problems)) for part in (0, 1))
        if len(ops) <= 3 and len(types) <= 3:
            gaps.append(f"anything but {text.listing(ops)} over {text.listing(types)}")
        if not any(point.timings for point in data.points):
            gaps.append("speed")
    if not gaps:
        return Sentence("No selected case was skipped.")
    return Sentence(f"Not tested: {'; '.join(gaps)}.", "warn" if interrupted else "")


def summarise(data: Dataset, members: list[Member]) -> list[Sentence]:
    sentences = []
    for models in data.problems.values():
        if podium := _podium(models):
            winner = podium[0]
            sentences += [
                _device_sentence(podium),
                _strategy_sentence(winner, models[winner.model]),
            ]
            break
    sentences.append(_correctness_sentence(data))
    if members:
        sentences.append(_fleet_sentence(members))
    return [*sentences, _coverage_sentence(data)]
