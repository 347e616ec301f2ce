"""The verdicts for a terminal, a job summary and a program."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .. import text
from ..cli import coloured
from ..grouping import group_by
from ..table import Cell, Table
from .gate import NOISY, Outcome, Policy, inconclusive
from .strategies import strategy_ratios, strategy_table

_MARKDOWN_ROWS = 300  # keeps a job summary under GitHub's limit of 1 MiB
_UNREMARKABLE = ("unchanged", NOISY, "new")
_SHORT_ENOUGH = 40  # up to this many cases, all are listed
_TONES = {"pass": "good", "inconclusive": "warn", "fail": "bad"}


@dataclass
class Comparison:
    outcomes: list[Outcome]
    notes: list[str]
    policy: Policy
    sides: tuple[str, str] = ("Old", "New")

    @property
    def failures(self) -> int:
        return sum(outcome.fails for outcome in self.outcomes)

    @property
    def result(self) -> str:
        if self.failures:
            return "fail"
        return "inconclusive" if inconclusive(self.outcomes) else "pass"

    @property
    def passed(self) -> bool:
        return self.result == "pass" or not (self.failures or self.policy.strict)

    def counts(self) -> dict[str, int]:
        return dict(Counter(outcome.verdict for outcome in _ranked(self.outcomes)))

    def headline(self) -> str:
        counts = ", ".join(f"{number:,} {verdict}" for verdict, number in self.counts().items())
        only_compared = self.policy.between_devices and self.result == "pass"
        return (
            f"{'Compared' if only_compared else self.result.upper()}: {counts} "
            f"(threshold {self.policy.thresholds.default * 100:g}%, {self.policy.clock} time)"
        )


def _ranked(outcomes: list[Outcome]) -> list[Outcome]:
    def rank(outcome: Outcome) -> tuple[bool, bool, float]:
        change = outcome.change.own.change if outcome.change else math.inf
        return not outcome.fails, outcome.verdict in _UNREMARKABLE, -change

    return sorted(outcomes, key=rank)


def _ratios(outcome: Outcome) -> tuple[float | None, list[float] | None]:
    if not outcome.change:
        return None, None
    own = outcome.change.own
    if not outcome.change.testable:
        return math.exp(own.change), None
    margin = min(own.margin(), 100)
    return math.exp(own.change), [math.exp(own.change - margin), math.exp(own.change + margin)]


def _table(outcomes: list[Outcome], title: str, sides: tuple[str, str]) -> Table:
    table = Table(["Verdict", "Case", *sides, "Ratio", "95% interval", "Note"], title)
    for outcome in _ranked(outcomes):
        change, (ratio, interval) = outcome.change, _ratios(outcome)
        tone = "good" if outcome.verdict in ("faster", "fixed") else ""
        drift = math.exp(change.drift) if change else 1
        remarks = [outcome.reason, f"drift {drift:.2f}×" if abs(drift - 1) >= 0.02 else ""]
        table.add(
            [
                Cell(outcome.verdict, tone="bad" if outcome.fails else tone),
                outcome.name,
                text.duration(change.old_seconds) if change else "",
                text.duration(change.new_seconds) if change else "",
                f"{text.figure(ratio)}×" if ratio else "",
                "–".join(map(text.figure, interval or [])),
                "; ".join(filter(None, remarks)),
            ]
        )
    return table


def _listed(comparison: Comparison, everything: bool) -> list[Outcome]:
    if everything or len(comparison.outcomes) <= _SHORT_ENOUGH:
        return comparison.outcomes
    # Two devices differ in nearly every case, and the table of strategies sums that up.
    expected = ("slower", "faster") if comparison.policy.between_devices else ()
    return [o for o in comparison.outcomes if o.verdict not in _UNREMARKABLE + expected]


def _tables(comparison: Comparison, listed: list[Outcome]) -> Iterator[Table]:
    between_devices, sides = comparison.policy.between_devices, comparison.sides
    if between_devices and (ratios := strategy_ratios(comparison.outcomes)):
        yield strategy_table(ratios, sides)
    for device, on_device in group_by(_ranked(listed), lambda outcome: outcome.device).items():
        yield _table(on_device, "Case by case" if between_devices else device, sides)


def console(comparison: Comparison, everything: bool) -> Iterator[str]:
    listed = _listed(comparison, everything)
    for table in _tables(comparison, listed):
        rows = [[Cell(name) for name in table.columns], *(row.cells for row in table.rows)]
        widths = [max(len(cell.text) for cell in column) for column in zip(*rows, strict=True)]
        yield table.title if comparison.policy.between_devices else f"On {table.title}"
        for row in rows:
            cells = (coloured(c.text.ljust(w), c.tone) for c, w in zip(row, widths, strict=True))
            yield ("  " + "  ".join(cells)).rstrip()
        yield ""
    yield from (f"Note: {note}" for note in comparison.notes)
    if unlisted := len(comparison.outcomes) - len(listed):
        noun = "case" if comparison.policy.between_devices else "unremarkable case"
        yield f"Not listed: {text.count(unlisted, noun)}; --all lists them."
    yield coloured(comparison.headline(), _TONES[comparison.result])


def markdown(comparison: Comparison, everything: bool) -> str:
    parts = [f"## {text.markdown(comparison.headline())}"]
    parts.append("\n".join(f"- {text.markdown(note)}" for note in comparison.notes))
    room = _MARKDOWN_ROWS
    for table in _tables(comparison, _listed(comparison, everything)):
        table.truncate(room)
        room -= len(table.rows)
        parts += [f"### {text.markdown(table.title)}", table.markdown()]
    return "\n\n".join(filter(None, parts)) + "\n"


def _record(outcome: Outcome) -> dict[str, Any]:
    change, (ratio, interval) = outcome.change, _ratios(outcome)
    return {
        "name": outcome.name,
        "device": outcome.device,
        "verdict": outcome.verdict,
        "fails": outcome.fails,
        "reason": outcome.reason or None,
        "old_seconds": change and change.old_seconds,
        "new_seconds": change and change.new_seconds,
        "drift": change and math.exp(change.drift),
        "ratio": ratio,
        "interval": interval,
        "threshold": outcome.threshold,
    }


def as_json(comparison: Comparison) -> str:
    document: dict[str, Any] = {
        "schema_version": 1,
        "passed": comparison.passed,
        "result": comparison.result,
        "clock": comparison.policy.clock,
        "counts": comparison.counts(),
        "notes": comparison.notes,
        "cases": [_record(outcome) for outcome in comparison.outcomes],
    }
    if comparison.policy.between_devices:
        document["devices"] = comparison.sides
        document["strategies"] = [ratio._asdict() for ratio in strategy_ratios(comparison.outcomes)]
    return json.dumps(document, indent=1, allow_nan=False) + "\n"
