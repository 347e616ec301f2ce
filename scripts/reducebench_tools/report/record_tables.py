"""The measurements and the runs behind a report, as tables and as CSV."""

import csv
import io
from collections.abc import Callable

from .. import text
from ..table import Cell, Table
from . import cells
from .dataset import Dataset, Point, Sample, tags
from .winner import too_fast


def _status(point: Point) -> Cell:
    remarks = {"too fast": too_fast(point), "disturbed": point.disturbed, "caveat": point.caveats}
    detail = ", ".join(remark for remark, holds in remarks.items() if holds)
    return cells.status(point.status)._replace(detail=detail)


def measurements(data: Dataset, most: int) -> Table:
    columns = ["Strategy", "Elements", "Time", "GB/s", "Error, ULP", "Of ceiling", "Status"]
    table = Table([*columns, "Problem", "Device"])
    points = [
        point
        for models in data.problems.values()
        for points in models.values()
        for point in points
        if point.status != "skipped"
    ]
    table.omitted = len(points[most:])
    for point in points[:most]:
        row = [
            Cell(point.variant),
            cells.sizes([point.n]),
            cells.number(point.seconds if point.timings else None, text.duration),
            cells.number(point.rate / 1e9 if point.timings else None, text.figure),
            cells.number(point.case.ulp_error, text.ulps),
            cells.number(point.share, text.percent),
            _status(point),
            Cell(str(point.problem)),
            Cell(point.model.label),
        ]
        table.add(row, tags(point.problem, point.model))
    return table


def plain_benchmarks(data: Dataset) -> Table:
    table = Table(["Benchmark", "Time", "Repetitions", "GB/s", "Status", "Machine", "Date"])
    for run, _, _, case, timing in (s for s in data.samples if not s.case.problem):
        speed = case.bytes / timing.median / 1e9 if timing and case.bytes else None
        row = [
            Cell(case.name),
            cells.number(timing.median if timing else None, text.duration),
            cells.number(timing.repetitions if timing else None, str),
            cells.number(speed, text.figure),
            cells.status(case.status),
            Cell(run.host),
            cells.date(run),
        ]
        table.add(row)
    return table


def hardware(data: Dataset) -> Table:
    columns = ["Device", "Where", "Compute units", "Memory, GiB", "Ceiling, GB/s"]
    table = Table([*columns, "Driver and libraries"], style="cards")
    for model in data.models:
        devices = model.units.values()
        libraries = dict.fromkeys(" ".join(pair) for d in devices for pair in d.libraries)
        row = [
            Cell(model.label),
            Cell(text.listing(map(model.place, model.units), 4)),
            cells.number(model.device.compute_units, str),
            cells.extent((d.memory_bytes and d.memory_bytes / 2**30 for d in devices), text.figure),
            cells.number(model.ceiling and model.ceiling / 1e9, text.figure),
            Cell(text.listing(d.driver for d in devices), detail=", ".join(libraries)),
        ]
        table.add(row, tags(None, model))
    return table


def runs(data: Dataset) -> Table:
    table = Table(["Date, UTC", "Machine", "Devices", "Command", "Remarks"], style="cards")
    for run in reversed(data.runs):
        remarks = [] if run.complete else ["Interrupted."]
        labels = ", ".join(f"{key}={value}" for key, value in run.labels.items())
        row = [
            cells.date(run),
            Cell(run.host, detail=run.path),
            Cell(text.listing((device.hardware for device in run.devices), 4)),
            Cell(run.command_line, tone="code", detail=run.build),
            Cell(" ".join(remarks + run.warnings), detail=labels),
        ]
        table.add(row)
    return table


_CSV_COLUMNS: dict[str, Callable[[Sample], object]] = {
    "file": lambda s: s.run.path,
    "host": lambda s: s.run.host,
    "date": lambda s: s.run.date and s.run.date.isoformat(),
    "device": lambda s: s.case.device.id,
    "hardware": lambda s: s.case.device.hardware,
    "op": lambda s: s.case.problem and s.case.problem.op,
    "type": lambda s: s.case.problem and s.case.problem.type,
    "data": lambda s: s.case.problem and s.case.problem.data,
    "n": lambda s: s.case.problem and s.case.n,
    "shape": lambda s: "x".join(map(str, s.case.shape)),
    "axis": lambda s: s.case.problem and s.case.problem.geometry.axis,
    "segments": lambda s: s.case.problem and s.case.problem.geometry.segments,
    "seconds": lambda s: s.case.wall and s.case.wall.median,
    "device_seconds": lambda s: s.case.on_device and s.case.on_device.median,
    "bytes_per_second": lambda s: s.timing and s.case.bytes and s.case.bytes / s.timing.median,
}
_CSV_CASE_FIELDS = (
    *("name", "strategy", "parameters", "peer", "status", "reason", "value", "expected"),
    *("ulp_error", "relative_error", "repeatable", "upload_seconds", "ceiling_fraction"),
    *("load", "disturbed", "ddof", "outputs", "output_index", "output_digest", "batch_invariant"),
)


def _inert(value: object) -> object:
    """Stops a spreadsheet from running text as a formula; a negative number stays a number."""
    if not isinstance(value, str) or not value.lstrip().startswith(("=", "+", "-", "@")):
        return value
    return value if value[0] == "-" and not value.strip("0123456789.e+-") else f"'{value}"


def as_csv(data: Dataset) -> str:
    """Every case of every run, one a line."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow([*_CSV_COLUMNS, *_CSV_CASE_FIELDS, "caveats"])
    for sample in data.samples:
        values = [column(sample) for column in _CSV_COLUMNS.values()]
        values += [getattr(sample.case, name) for name in _CSV_CASE_FIELDS]
        values.append(" ".join(sample.case.caveats))
        writer.writerow(map(_inert, values))
    return out.getvalue()
