"""The one reader of result files: reducebench's own, and any Google Benchmark file."""

import re
from collections.abc import Iterable
from datetime import datetime, timezone
from pathlib import Path

from . import document, gbench
from .document import Fields
from .errors import InputError
from .geometry import Geometry
from .model import (
    CHECK_STATUSES,
    PLAIN_BACKEND,
    STATUSES,
    Case,
    Check,
    Device,
    Problem,
    Run,
    Timing,
)
from .text import printable

SCHEMA_VERSION = 1
_LAYOUT_DEFAULTS = {
    "ddof": 0,
    "offsets_type": "",
    "column": "",
    "second_column": "",
    "stride": 1,
    "offset": 0,
    "cache": "cold",
    "seed": 1,
}


def read_runs(paths: Iterable[Path]) -> list[Run]:
    """The runs in files and folders, oldest first; a file named twice counts once."""
    files = {file.resolve(): file for path in paths for file in _files(path)}
    runs = [read_run(file) for file in files.values()]
    return sorted(runs, key=lambda run: run.date.timestamp() if run.date else 0)


def read_run(path: Path) -> Run:
    try:
        return _run(document.load(path), printable(str(path)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted([*path.rglob("*.json"), *path.rglob("*.json.gz")])
    if not files:
        raise InputError(f"{path}: the folder holds no .json or .json.gz file")
    return files


def _run(top: Fields, path: str) -> Run:
    if "benchmarks" not in top and not ("cases" in top and "context" in top):
        raise InputError('not a reducebench or Google Benchmark result: it has no "benchmarks"')
    context = top.child("context")
    for key in ("schema_version", "json_schema_version"):
        if (version := context.integer(key) or 0) > SCHEMA_VERSION:
            raise InputError(
                f"its {key} is {version}, newer than the {SCHEMA_VERSION} that this version "
                "reads; upgrade reducebench-tools"
            )
    build = ("reducebench_version", "commit", "compiler", "build_type")
    run = Run(
        path=path,
        host=context.text("host_name") or "unnamed machine",
        date=_date(context.text("date")),
        command_line=context.text("command_line") or context.text("executable"),
        build=", ".join(filter(None, map(context.text, build))),
        complete=context.flag("complete") is not False,
        budget=context.child("settings").positive("budget"),
        labels=context.child("labels").pairs(),
        warnings=context.texts("warnings"),
    )
    if "date" in context and not run.date:
        run.warnings.append(f"Its date, {context.text('date')}, is not ISO 8601 and was ignored.")
    benchmarks = gbench.gather(top.children("benchmarks"))
    if "cases" in top:
        devices = {entry.required("id"): _device(entry) for entry in top.children("devices")}
        run.devices = list(devices.values())
        run.cases = [_case(entry, devices, benchmarks) for entry in top.children("cases")]
        run.checks = [_check(entry, devices) for entry in top.children("checks")]
    else:
        cpus = context.integer("num_cpus")
        run.devices = [Device("host", "Google Benchmark", PLAIN_BACKEND, compute_units=cpus)]
        run.cases = [_plain_case(name, entry, run.devices[0]) for name, entry in benchmarks.items()]
    return run


def _date(text: str) -> datetime | None:
    try:
        if re.match(r"\d\d/\d\d/\d\d ", text):  # old Google Benchmark on Windows
            date = datetime.strptime(text, "%m/%d/%y %H:%M:%S")
        else:
            date = datetime.fromisoformat(text.replace("Z", "+00:00"))
        return date.astimezone(timezone.utc) if date.tzinfo else date.replace(tzinfo=timezone.utc)
    except (ValueError, OverflowError):
        return None


def _device(entry: Fields) -> Device:
    limits = entry.child("limits")
    return Device(
        id=entry.text("id"),
        name=entry.text("name") or entry.text("id"),
        backend=entry.text("backend") or entry.text("id").partition(":")[0],
        kind=entry.text("kind"),
        physical_id=entry.text("physical_id"),
        driver=entry.text("driver"),
        compute_units=limits.integer("compute_units"),
        memory_bytes=limits.integer("memory_bytes"),
        ceiling=entry.child("ceiling").positive("bytes_per_second"),
        libraries=tuple(entry.child("libraries").pairs().items()),
    )


def _device_of(entry: Fields, devices: dict[str, Device]) -> Device:
    if (device := devices.get(entry.text("device"))) is None:
        raise entry.error("device", 'an id listed under "devices"')
    return device


def _timing(seconds: float | None, samples: list[float]) -> Timing | None:
    return Timing(seconds, tuple(samples), len(samples) or 1) if seconds else None


def _geometry(entry: Fields) -> Geometry:
    shape, axis = entry.counts("shape"), entry.integer("axis")
    if axis is not None and shape:
        if not -len(shape) <= axis < len(shape):
            raise entry.error("axis", 'an axis of its "shape"')
        axis %= len(shape)
    return Geometry.of(shape, axis, entry.text("segments"))


def _problem(entry: Fields) -> Problem:
    layout = ", ".join(
        f"{key} {value}"
        for key, default in _LAYOUT_DEFAULTS.items()
        if key in entry
        and (value := entry.text(key) if isinstance(default, str) else entry.integer(key))
        != default
    )
    op, type_ = entry.required("op"), entry.required("type")
    return Problem(op, type_, entry.text("data"), layout, _geometry(entry))


def _case(
    entry: Fields, devices: dict[str, Device], benchmarks: dict[str, gbench.Benchmark]
) -> Case:
    chosen = sorted(entry.child("chosen_params").pairs().items())
    case = Case(
        name=entry.required("name"),
        device=_device_of(entry, devices),
        strategy=entry.required("strategy"),
        status=entry.choice("status", STATUSES),
        problem=_problem(entry),
        n=max(entry.integer("n") or 0, 0),
        parameters=" ".join(f"{key}={value}" for key, value in chosen),
        peer=bool(entry.flag("peer")),
        reason=entry.text("reason"),
        reason_code=entry.text("reason_code"),
        value=entry.text("value"),
        expected=entry.text("expected"),
        input_digest=entry.text("input_digest"),
        ulp_error=entry.number("ulp_error"),
        relative_error=entry.number("relative_error"),
        repeatable=entry.flag("repeatable"),
        upload_seconds=entry.positive("upload_seconds"),
        reference_seconds=entry.positive("reference_seconds"),
        bytes=entry.positive("bytes"),
        in_python="arrays" in entry.child("notes"),
        caveats=tuple(entry.texts("caveats")),
        load=entry.number("load"),
        disturbed=bool(entry.flag("disturbed")),
        cold=entry.text("cache") != "warm",
        chosen=tuple(chosen),
        shape=entry.counts("shape"),
        ddof=entry.integer("ddof") or 0,
        outputs=entry.integer("outputs"),
        output_index=entry.integer("output_index"),
        output_digest=entry.text("output_digest"),
        batch_invariant=entry.flag("batch_invariant"),
    )
    if case.status in ("ok", "inaccurate"):
        rows = benchmarks.get(case.name) or gbench.Benchmark()
        case.wall = _timing(entry.positive("seconds"), rows.wall)
        case.on_device = _timing(entry.positive("device_seconds"), rows.on_device)
        case.ceiling_fraction = entry.positive("ceiling_fraction")
    return case


def _plain_case(name: str, benchmark: gbench.Benchmark, device: Device) -> Case:
    # Skipping some repetitions leaves the others valid; an error in any taints them all.
    timing = None if benchmark.status == "error" else benchmark.timing()
    return Case(
        name=name,
        device=device,
        strategy=name.partition("/")[0],
        status="ok" if timing else benchmark.status,
        reason="" if timing else benchmark.reason,
        wall=timing,
        bytes=benchmark.bytes,
    )


def _check(entry: Fields, devices: dict[str, Device]) -> Check:
    return Check(
        entry.required("name"),
        _device_of(entry, devices),
        entry.choice("status", CHECK_STATUSES),
        *map(entry.text, ("reason", "expected", "got", "reproduce")),
    )
