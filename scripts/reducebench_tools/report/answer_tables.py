"""Tables that say what is fast."""

from collections.abc import Iterator

from .. import text
from ..geometry import SEGMENTS, WHOLE
from ..grouping import group_by
from ..table import Cell, Table
from . import cells
from .commands import export_command
from .dataset import Dataset, Point, tags, timed
from .fleet import Member
from .ranking import Advice, advise, best_by_size, crossover, hosts_for, recommended
from .sweeps import over_widths
from .winner import tied, too_fast

_ENOUGH_FOR_A_GRID = 6


def _ties(advice: Advice) -> str:
    sizes = [point.n for point in advice.points]

    def where(level: list[int]) -> str:
        if level == sizes:
            return ""
        if level == [n for n in sizes if level[0] <= n <= level[-1]]:
            return f" at {text.size_span(level)}"
        return f" at {len(level)} sizes"

    rivals = sorted(advice.ties.items(), key=lambda tie: -len(tie[1]))
    names = text.listing((name + where(level) for name, level in rivals), 2)
    return f"tie with {names}" if names else ""


def _lead(advice: Advice) -> Cell:
    if advice.points[0].case.peer:
        return Cell("is a library", 1, "quiet")
    names = text.listing((library.variant for _, library in advice.libraries), 2)
    if advice.libraries and all(tied(*pair) for pair in advice.libraries):
        return Cell("tie", 1, detail=f"with {names}")
    leads = (library.seconds / winner.seconds for winner, library in advice.libraries)
    return cells.extent(leads, text.times, f"over {names}")


def _use(advice: Advice) -> list[Cell]:
    if not (won := advice.points):
        return [Cell("no winner", tone="warn", detail=advice.why_none), *[cells.NOTHING] * 4]
    digits = [point.digits for point in won if point.digits is not None]
    return [
        Cell(won[0].variant, tone="strong", detail=_ties(advice), caution=" ".join(advice.caveats)),
        cells.number(won[-1].rate / 1e9, text.figure),
        cells.digits(min(digits, default=None)),
        cells.number(won[-1].share, text.percent),
        _lead(advice),
    ]


def answers(data: Dataset) -> Table:
    columns = ["Problem", "Device", "Elements", "Use", "GB/s", "Correct digits", "Of ceiling"]
    table = Table([*columns, "Lead over best library"], style="cards")
    table.note = (
        "Speed is at the range's largest size, and correct digits are the fewest in it; “all” "
        "means the exact answer, rounded once."
    )
    for problem, models in data.problems.items():
        for model, points in models.items():
            for advice in advise(points, data.digits):
                row = [Cell(str(problem)), Cell(model.label), cells.sizes(advice.sizes)]
                table.add(row + _use(advice), tags(problem, model))
    return table


def export_commands(data: Dataset) -> Table:
    table = Table(["Problem", "Device", "Command"], style="cards")
    for problem, models in data.problems.items():
        for model, points in models.items():
            advice = recommended(advise(points, data.digits))
            if advice and (command := export_command(advice.points[-1])):
                cell = Cell(command, tone="code", caution=" ".join(advice.caveats))
                table.add([str(problem), model.label, cell], tags(problem, model))
    return table


def fleet_table(members: list[Member]) -> Table:
    table = Table(
        ["Group", "Device", "Verdict", "Time, all sizes", "Time, largest", "Driver"], style="cards"
    )
    for member in members:
        row = [
            Cell(member.model.label),
            Cell(member.place, detail=member.unit.physical_id),
            Cell(member.verdict or "in line", tone="bad" if member.verdict else "good"),
            cells.number(member.overall, text.times),
            cells.number(member.largest, text.times),
            Cell(member.model.units[member.unit].driver),
        ]
        table.add(row, tags(None, member.model))
    return table


def _ahead(n: int | None, sizes: list[int]) -> Cell:
    if n is None:
        return Cell(f"not up to {text.size(sizes[-1])}", sizes[-1] + 1, "quiet")
    return Cell(text.size(n), n, "strong", "the smallest size tried" if n == sizes[0] else "")


def crossovers(data: Dataset) -> Table:
    table = Table(["Problem", "GPU", "Host", "Data already there", "With upload"], style="cards")
    for problem, models in data.problems.items():
        for gpu in (model for model in models if model.device.kind != "cpu"):
            for host in hosts_for(gpu, list(models)):
                found = crossover(models[gpu], models[host], data.digits)
                if not found or len(found.sizes) < 2:
                    continue
                upload = (
                    _ahead(found.uploaded, found.sizes) if found.upload_known else cells.NOTHING
                )
                row = [str(problem), gpu.label, host.label]
                table.add([*row, _ahead(found.resident, found.sizes), upload], tags(problem, gpu))
    return table


def _heat_cell(points: list[Point], best: float) -> Cell:
    if failed := [point for point in points if point.case.failed]:
        return cells.status(failed[0].status)
    if not (measured := timed(points)):
        return cells.NOTHING
    point = measured[-1]
    if too_fast(point):
        return cells.TOO_FAST
    detail = text.size(point.n) + (", inaccurate" if point.status == "inaccurate" else "")
    return Cell(text.figure(point.rate / 1e9), point.rate, "", detail, point.rate / best)


def _heat_map(title: str, named: list[tuple[str, list[Point]]], where: dict[str, str]) -> Table:
    """Strategies against the named sets of points."""
    table = Table(["Strategy", *(name for name, _ in named)], title, "heat", where)
    columns = []
    for _, points in named:
        curves = group_by(points, lambda point: point.variant)
        last = (point for curve in curves.values() for point in timed(curve)[-1:])
        best = max((point.rate for point in last if not too_fast(point)), default=0)
        columns.append({variant: _heat_cell(curve, best) for variant, curve in curves.items()})
    rows = {
        variant: [column.get(variant, cells.NOTHING) for column in columns]
        for variant in sorted({variant for column in columns for variant in column})
    }
    for variant in sorted(rows, key=lambda v: -max(cell.order or 0 for cell in rows[v])):
        if any(cell is not cells.NOTHING for cell in rows[variant]):
            table.add([variant, *rows[variant]])
    return table


def device_heat_maps(data: Dataset) -> Iterator[Table]:
    """Less the problems that a sweep over widths or a table of segments shows."""
    drawn = {point.problem for sweep in over_widths(data) for point in sweep.points}
    for problem, models in data.problems.items():
        if problem not in drawn and problem.geometry.form != SEGMENTS:
            named = [(model.label, points) for model, points in models.items()]
            yield _heat_map(str(problem), named, tags(problem))


def segment_heat_maps(data: Dataset) -> Iterator[Table]:
    for (subject, form), problems in data.families.items():
        for model in data.models if form == SEGMENTS else []:
            found = ((p.geometry.segments, data.problems[p].get(model)) for p in problems)
            named = [(kind, points) for kind, points in found if points]
            yield _heat_map(f"{model.label}: {subject}", named, tags(problems[0], model))


def operator_grids(data: Dataset) -> Iterator[Table]:
    """For each device that ran many problems, operators against types."""
    for model in data.models:
        best: dict[tuple[str, str], Point] = {}
        for problem, models in data.problems.items():
            curve = best_by_size(models.get(model, []), data.digits)
            if curve and problem.geometry.form == WHOLE:
                best.setdefault((problem.op, problem.type), curve[max(curve)])
        shares = {key: share for key, point in best.items() if (share := point.share)}
        if len(shares) < _ENOUGH_FOR_A_GRID:
            continue
        types = list(dict.fromkeys(type_ for _, type_ in shares))
        table = Table(["Operator", *types], model.label, "heat", tags(None, model))
        for op in dict.fromkeys(op for op, _ in shares):
            row = (shares.get((op, type_)) for type_ in types)
            shaded = [cells.number(share, text.percent)._replace(shade=share) for share in row]
            table.add([op, *shaded], {"op": op})
        yield table
