"""Two devices compared strategy by strategy."""

import math
from statistics import geometric_mean
from typing import NamedTuple

from .. import text
from ..grouping import group_by
from ..table import Table
from .gate import Outcome


class StrategyRatio(NamedTuple):
    """The second device's time over the first's, in the cases that both timed."""

    strategy: str
    cases: int
    ratio: float  # the geometric mean
    lowest: float
    highest: float


def strategy_ratios(outcomes: list[Outcome]) -> list[StrategyRatio]:
    changes = (outcome.change for outcome in outcomes if outcome.change)
    found = []
    for name, cases in group_by(changes, lambda change: change.case.variant).items():
        ratios = [math.exp(change.own.change) for change in cases]
        found.append(
            StrategyRatio(name, len(cases), geometric_mean(ratios), min(ratios), max(ratios))
        )
    return sorted(found, key=lambda entry: entry.ratio)


def strategy_table(ratios: list[StrategyRatio], sides: tuple[str, str]) -> Table:
    table = Table(
        ["Strategy", "Cases", "Ratio (geometric mean)", "Range"],
        f"Time on {sides[1]} over time on {sides[0]}",
    )
    for name, cases, ratio, lowest, highest in ratios:
        spread = text.span(lowest, highest, text.figure)
        table.add([name, f"{cases:,}", f"{text.figure(ratio)}×", spread])
    return table
