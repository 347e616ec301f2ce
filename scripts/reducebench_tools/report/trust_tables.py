"""Tables that say what can be trusted."""

from collections import Counter
from collections.abc import Iterable, Iterator

from .. import text
from ..grouping import group_by
from ..model import CHECK_STATUSES
from ..table import Cell, Table
from . import cells
from .dataset import Dataset, Sample, tags
from .winner import too_fast


def _where(samples: list[Sample]) -> Cell:
    model = samples[0].model
    places = [model.place(sample.unit) for sample in samples] if len(model.units) > 1 else []
    return Cell(model.name, detail=text.listing(places))


_Finding = tuple[Cell, list[Sample], Cell]  # its kind, the cases, and what happened


def _by_strategy(samples: Iterable[Sample]) -> Iterable[list[Sample]]:
    return group_by(samples, lambda s: (s.case.variant, s.case.problem, s.model)).values()


def _failures(data: Dataset, status: str) -> Iterator[_Finding]:
    for samples in _by_strategy(s for s in data.samples if s.case.status == status):
        worst = max((sample.case for sample in samples), key=lambda case: case.ulp_error or 0)
        values = f"got {worst.value}, expected {worst.expected}" if worst.value else ""
        if values and not worst.whole and worst.output_index is not None:
            values = f"output {worst.output_index}: {values}"
        detail = "" if worst.value in worst.reason else values
        yield cells.status(status), samples, Cell(text.shorten(worst.reason, 400), detail=detail)


def _impossible_speeds(data: Dataset) -> Iterator[_Finding]:
    for samples in _by_strategy(s for p in data.points if too_fast(p) for s in p.latest):
        most = text.times(max(sample.case.ceiling_fraction or 0 for sample in samples))
        what = f"read cold input at {most} the ceiling: it skips data, or a timing is off"
        yield cells.TOO_FAST, samples, Cell(what)


def _caveats(data: Dataset) -> Iterator[_Finding]:
    for samples in _by_strategy(s for s in data.samples if s.case.caveats):
        for caveat in dict.fromkeys(caveat for s in samples for caveat in s.case.caveats):
            affected = [sample for sample in samples if caveat in sample.case.caveats]
            yield cells.status("caveat"), affected, Cell(caveat)


def findings(data: Dataset) -> Table:
    table = Table(
        ["Status", "Strategy", "Problem", "Device", "Elements", "Worst case"], style="cards"
    )
    for kind, samples, what in (
        *_failures(data, "error"),
        *_failures(data, "wrong"),
        *_impossible_speeds(data),
        *_caveats(data),
        *_failures(data, "inaccurate"),
    ):
        case = samples[0].case
        row = [
            kind,
            Cell(case.variant, detail="library" if case.peer else ""),
            Cell(str(case.problem) if case.problem else case.name),
            _where(samples),
            cells.sizes(sample.case.n for sample in samples) if case.problem else cells.NOTHING,
            what,
        ]
        table.add(row, tags(case.problem, samples[0].model))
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


def skips(data: Dataset) -> Table:
    table = Table(["Strategy", "Device", "Cases", "Why, for example"], style="cards")
    skipped = (sample for sample in data.samples if sample.case.status == "skipped")
    groups = group_by(skipped, lambda s: (s.case.strategy, s.model, s.case.reason_code))
    for (strategy, model, _), samples in groups.items():
        number = Cell(f"{len(samples):,}", len(samples))
        table.add([strategy, model.label, number, samples[0].case.reason], tags(None, model))
    return table
