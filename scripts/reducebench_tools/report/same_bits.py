"""Tables that say whose answers repeat to the last bit."""

from collections.abc import Callable, Hashable

from .. import text
from ..grouping import group_by
from ..model import Case
from ..table import Cell, Table
from . import cells
from .dataset import ROUNDING_OPERATORS, Dataset, Sample, tags


def rounds(case: Case) -> bool:
    """Whether the order of the arithmetic can change the answer."""
    problem = case.problem
    return bool(problem and problem.op in ROUNDING_OPERATORS and problem.type[0] not in "iu")


def _tally(agreements: list[bool]) -> Cell:
    if not agreements:
        return Cell("not tried", tone="quiet")
    share = sum(agreements) / len(agreements)
    detail = f"{sum(agreements):,} of {len(agreements):,} agree"
    return Cell("same", 1, "good", detail) if share == 1 else Cell("differ", share, "warn", detail)


def _input(sample: Sample) -> Hashable:
    return sample.case.problem, sample.case.n, sample.case.input_digest


def _agreements(
    samples: list[Sample],
    within: Callable[[Sample], Hashable],
    across: Callable[[Sample], Hashable],
) -> list[bool]:
    """For each input that met several of `across`, whether the answer was always the same."""
    groups = group_by(samples, lambda sample: (_input(sample), within(sample)))
    return [
        len({s.case.bits for s in group}) == 1
        and all(s.case.repeatable is not False for s in group)
        for group in groups.values()
        if len(set(map(across, group))) > 1
    ]


def _on_shared_input(samples: list[Sample]) -> list[Sample]:
    """The answers to the input that most strategies met, and the largest such."""
    inputs = group_by((s for s in samples if s.case.ulp_error is not None), _input).values()

    def rank(met: list[Sample]) -> tuple[int, bool, int]:
        return len({s.case.strategy for s in met}), met[0].case.whole, met[0].case.n

    return max(inputs, key=rank, default=[])


def same_bits(data: Dataset) -> Table:
    across = [f"Across {what}" for what in ("parameters", "runs", "devices")]
    columns = ["Strategy", "From call to call", *across, "Alone and in a batch", "Error, ULP"]
    table = Table(columns, style="cards")
    answered = [s for s in data.samples if rounds(s.case) and s.case.bits and not s.case.failed]
    if shared := _on_shared_input(answered):
        case = shared[0].case
        job = f"{case.problem}, {text.size(case.n)} elements"
        table.note = f"Errors are each strategy's worst on one and the same input: {job}."
    rows = []
    for strategy, own in group_by(answered, lambda sample: sample.case.strategy).items():
        errors = [s.case.ulp_error or 0 for s in shared if s.case.strategy == strategy]
        row = [
            Cell(strategy),
            _tally([s.case.repeatable for s in own if s.case.repeatable is not None]),
            _tally(_agreements(own, lambda s: (s.model, s.unit), lambda s: s.case.chosen)),
            _tally(_agreements(own, lambda s: (s.model, s.unit, s.case.chosen), lambda s: s.run)),
            _tally(_agreements(own, lambda s: s.case.chosen, lambda s: (s.model, s.unit))),
            _tally([s.case.batch_invariant for s in own if s.case.batch_invariant is not None]),
            cells.number(max(errors, default=None), text.ulps),
        ]
        rows.append(row)
    for row in sorted(rows, key=lambda row: (row[-1].order is None, row[-1].order or 0)):
        table.add(row)
    return table


def exact_answers(data: Dataset) -> list[dict[str, list[Sample]]]:
    """For each input that `exact` met on several devices, its answers by their bits."""
    exact = (s for s in data.samples if s.case.strategy == "exact" and s.case.bits)
    return [
        group_by(met, lambda sample: sample.case.bits)
        for met in group_by(exact, _input).values()
        if len({(sample.model, sample.unit) for sample in met}) > 1
    ]


def exact_digests(data: Dataset) -> Table:
    table = Table(
        ["Bits", "Problem", "Elements", "Devices", "Answer, or digest of the outputs"],
        style="cards",
    )
    for answers in sorted(exact_answers(data), key=lambda answers: -len(answers)):
        verdict = Cell("same", tone="good") if len(answers) == 1 else Cell("differ", tone="bad")
        for bits, samples in answers.items():
            case, devices = samples[0].case, text.listing((s.model.name for s in samples), 4)
            row = [verdict, Cell(str(case.problem)), cells.sizes([case.n]), Cell(devices)]
            table.add([*row, Cell(bits, tone="code")], tags(case.problem))
    return table
