"""Tables that say what can be trusted."""

from collections import Counter
from collections.abc import Callable, Hashable

from .. import text
from ..grouping import group_by
from ..model import CHECK_STATUSES, STATUSES, Case
from ..table import Cell, Table
from . import cells
from .dataset import Dataset, Sample, tags

_ROUNDING_OPERATORS = ("sum", "dot", "sumsq", "asum", "nrm2")


def rounds(case: Case) -> bool:
    """Whether the order of the arithmetic can change the answer."""
    problem = case.problem
    return bool(problem and problem.op in _ROUNDING_OPERATORS and problem.type[0] not in "iu")


def _where(samples: list[Sample]) -> Cell:
    model = samples[0].model
    places = [model.place(sample.unit) for sample in samples] if len(model.units) > 1 else []
    return Cell(model.name, detail=text.listing(places))


def findings(data: Dataset) -> Table:
    table = Table(
        ["Status", "Strategy", "Problem", "Device", "Elements", "Worst case"], style="cards"
    )
    flawed = (s for s in data.samples if s.case.failed or s.case.status == "inaccurate")
    groups = group_by(flawed, lambda s: (s.case.status, s.case.variant, s.case.problem, s.model))
    for key in sorted(groups, key=lambda key: -STATUSES.index(key[0])):
        (status, variant, problem, model), samples = key, groups[key]
        worst = max((sample.case for sample in samples), key=lambda case: case.ulp_error or 0)
        values = f"got {worst.value}, expected {worst.expected}" if worst.value else ""
        row = [
            cells.status(status),
            Cell(variant, detail="library" if worst.peer else ""),
            Cell(str(problem) if problem else worst.name),
            _where(samples),
            cells.sizes(sample.case.n for sample in samples) if problem else cells.NOTHING,
            Cell(
                text.shorten(worst.reason, 400),
                detail="" if worst.value in worst.reason else values,
            ),
        ]
        table.add(row, tags(problem, model))
    return table


def check_totals(data: Dataset) -> Table:
    table = Table(
        ["Device", "Machine", "Date", *(s.replace("_", " ").capitalize() for s in CHECK_STATUSES)],
        style="cards",
    )
    for (run, device), checks in group_by(data.checks, lambda rc: (rc[0], rc[1].device)).items():
        counts = Counter(check.status for _, check in checks)
        totals = [
            Cell(
                str(counts[name]),
                counts[name],
                cells.status(name).tone if counts[name] else "quiet",
            )
            for name in CHECK_STATUSES
        ]
        table.add([device.hardware, f"{run.host} {device.id}", cells.date(run), *totals])
    return table


def check_faults(data: Dataset) -> Table:
    table = Table(["Status", "Check", "Device", "What happened", "To reproduce"], style="cards")
    for run, check in sorted(data.checks, key=lambda rc: -CHECK_STATUSES.index(rc[1].status)):
        if check.status not in ("passed", "skipped"):
            values = f"got {check.got}, expected {check.expected}" if check.got else ""
            row = [
                cells.status(check.status),
                Cell(check.name),
                Cell(check.device.hardware, detail=f"{run.host} {check.device.id}"),
                Cell(check.reason, detail=values),
                Cell(check.reproduce, tone="code"),
            ]
            table.add(row)
    return table


def _tally(agreements: list[bool]) -> Cell:
    if not agreements:
        return Cell("not tried", tone="quiet")
    share = sum(agreements) / len(agreements)
    detail = f"{sum(agreements):,} of {len(agreements):,} agree"
    return Cell("same", 1, "good", detail) if share == 1 else Cell("differ", share, "warn", detail)


def _agreements(
    samples: list[Sample],
    within: Callable[[Sample], Hashable],
    across: Callable[[Sample], Hashable],
) -> list[bool]:
    """For each input that met several of `across`, whether the answer was always the same."""
    groups = group_by(samples, lambda s: (s.case.problem, s.case.n, s.case.input_digest, within(s)))
    return [
        len({s.case.value for s in group}) == 1
        and all(s.case.repeatable is not False for s in group)
        for group in groups.values()
        if len(set(map(across, group))) > 1
    ]


def same_bits(data: Dataset) -> Table:
    table = Table(
        ["Strategy", "Worst error, ULP", "From call to call", "Across runs", "Across devices"],
        style="cards",
    )
    answered = (s for s in data.samples if rounds(s.case) and s.case.value and not s.case.failed)
    rows = []
    for variant, samples in group_by(answered, lambda sample: sample.case.variant).items():
        errors = [s.case.ulp_error for s in samples if s.case.ulp_error is not None]
        row = [
            Cell(variant),
            cells.number(max(errors, default=None), text.ulps),
            _tally([s.case.repeatable for s in samples if s.case.repeatable is not None]),
            _tally(_agreements(samples, lambda s: (s.model, s.unit), lambda s: s.run)),
            _tally(_agreements(samples, lambda s: None, lambda s: (s.model, s.unit))),
        ]
        rows.append(row)
    for row in sorted(rows, key=lambda row: (row[1].order is None, row[1].order or 0)):
        table.add(row)
    return table


def skips(data: Dataset) -> Table:
    table = Table(["Strategy", "Device", "Cases", "Why, for example"], style="cards")
    skipped = (sample for sample in data.samples if sample.case.status == "skipped")
    groups = group_by(skipped, lambda s: (s.case.strategy, s.model, s.case.reason_code))
    for (strategy, model, _), samples in groups.items():
        number = Cell(f"{len(samples):,}", len(samples))
        table.add([strategy, model.label, number, samples[0].case.reason], tags(None, model))
    return table
