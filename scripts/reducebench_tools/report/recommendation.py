"""The answers that open a report: what to use, where, how fast it is, and how to get it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .. import text
from ..geometry import COLUMNS, ROWS, SEGMENTS
from ..model import Problem
from .commands import export_command, python_call
from .dataset import Dataset, Point
from .ranking import Advice, Podium, advise, contests, podium, recommended
from .winner import accurate, tied

_KINDS = {ROWS: "row lengths", COLUMNS: "column counts", SEGMENTS: "kinds of segments"}


class Fact(NamedTuple):
    value: str
    meaning: str

    def __str__(self) -> str:
        return f"{self.value} {self.meaning}"


@dataclass
class Recommendation:
    job: str
    strategy: str = ""  # empty where nothing won
    device: str = ""
    facts: list[Fact] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    caveats: tuple[str, ...] = ()
    command: str = ""
    call: str = ""  # in Python

    @property
    def headline(self) -> str:
        verdict = f"use “{self.strategy}” on {self.device}" if self.strategy else "no winner"
        return f"{self.job}: {verdict}."

    @property
    def details(self) -> str:
        figures = [f"{'; '.join(map(str, self.facts))}."] if self.facts else []
        return " ".join(figures + self.notes)


def _shortfall(rival: Point, winner: Point, digits: int | None) -> str:
    """Why a faster rival lost."""
    if rival.status == "inaccurate":
        return " (inaccurate)"
    if rival not in accurate([rival, winner], digits):
        return " (too few correct digits)"
    return " (a tie)" if tied(winner, rival) else ""


def _facts(advice: Advice, digits: int | None) -> Iterator[Fact]:
    winner = advice.points[-1]
    yield Fact(text.rate(winner.rate), f"at {text.duration(winner.seconds)} a call")
    for point, library in advice.libraries[-1:]:
        if point is winner and library is not winner:
            name = f"{library.variant}, the best library{_shortfall(library, winner, digits)}"
            lead = text.times(library.seconds / winner.seconds)
            yield Fact(lead, f"as fast as {name}")
    if winner.share and (ceiling := winner.model.ceiling):
        yield Fact(text.percent(winner.share), f"of the {text.rate(ceiling)} ceiling")
    if winner.digits is not None:
        correct = "all" if winner.digits == math.inf else f"{winner.digits:.1f}"
        yield Fact(correct, "digits correct")


def _among_devices(found: Podium, digits: int | None) -> str:
    first = found.first
    rival = next((p for p in found.rest if not p.model.same_hardware(first.model)), found.rest[0])
    return (
        f"At {text.size(first.n)} elements this device is "
        f"{text.times(rival.seconds / first.seconds)} as fast as "
        f"{rival.model.name}{_shortfall(rival, first, digits)}."
    )


def _notes(advice: Advice, rows: list[Advice]) -> Iterator[str]:
    winner = advice.points[-1]
    if winner.case.peer:
        yield "It is a library."
    elif winner.case.in_python:
        yield "It is your own function."
    elif winner.problem.geometry.form == SEGMENTS:
        yield "To use it, make a Plan of the C++ library with Geometry::segments()."
    if rivals := [name for name, sizes in advice.ties.items() if winner.n in sizes]:
        yield f"It ties with {text.listing(rivals)}, and is at least as accurate."
    if advice is not rows[-1]:
        last = rows[-1]
        yield f"There is no winner at {text.size_span(last.sizes)}: {last.why_none}."


def _in_its_family(data: Dataset, winner: Point) -> Iterator[str]:
    """How the winner fares on the other shapes of a sweep, each at its largest size."""
    family = (data.problems[p].get(winner.model, []) for p in data.families[winner.problem.family])
    outcomes = [last for points in family for last in contests(points, data.digits)[-1:]]
    if len(outcomes) < 2:
        return
    lost = [o for o in outcomes if all(point.variant != winner.variant for point in o.level)]
    kinds = f"{len(outcomes)} {_KINDS.get(winner.problem.geometry.form, 'shapes')}"
    if not lost:
        yield f"It wins or ties at all {kinds}."
        return
    others = text.listing(
        f"{o.points[0].problem.geometry} ({o.winner.variant if o.winner else 'no winner'})"
        for o in lost
    )
    yield f"It wins or ties at {len(outcomes) - len(lost)} of {kinds}, but not at {others}."


def _recommend(data: Dataset, problem: Problem) -> Recommendation | None:
    models, digits = data.problems[problem], data.digits
    found = podium(models, digits)
    rows = advise(models[found.first.model], digits) if found else []
    if not found or not (advice := recommended(rows)):
        reasons = [row.why_none for points in models.values() for row in advise(points, digits)]
        notes = [f"{reason.capitalize()}." for reason in dict.fromkeys(reasons)]
        return Recommendation(str(problem), notes=notes) if notes else None
    winner = advice.points[-1]
    return Recommendation(
        job=f"{problem}, {text.size(winner.n)} elements",
        strategy=winner.variant,
        device=winner.model.name,
        facts=list(_facts(advice, digits)),
        notes=[
            *_notes(advice, rows),
            *_in_its_family(data, winner),
            *([_among_devices(found, digits)] if found.rest else []),
        ],
        caveats=advice.caveats,
        command=export_command(winner),
        call=python_call(winner),
    )


def recommendations(data: Dataset) -> Iterator[Recommendation]:
    """One for each family of problems: from its middle on, the first that has a winner."""
    for problems in data.families.values():
        middle = len(problems) // 2
        tried = [_recommend(data, problem) for problem in problems[middle:] + problems[:middle]]
        if found := [recommendation for recommendation in tried if recommendation]:
            yield max(found, key=lambda recommendation: bool(recommendation.strategy))
