"""Google Benchmark's rows, versions 1.3 to 1.9, gathered into one entry a benchmark."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from statistics import median

from .document import Fields
from .model import Timing

_UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
_AGGREGATE_SUFFIX = re.compile(r"(.+)_(mean|median|stddev|cv|min|max)")


@dataclass
class Benchmark:
    wall: list[float] = field(default_factory=list)
    on_device: list[float] = field(default_factory=list)
    aggregates: dict[str, float] = field(default_factory=dict)
    repetitions: int = 0
    bytes: float | None = None
    status: str = "ok"
    reason: str = ""

    def timing(self) -> Timing | None:
        if self.wall:
            return Timing(median(self.wall), tuple(self.wall), len(self.wall))
        mean, stddev = self.aggregates.get("mean"), self.aggregates.get("stddev")
        if not (centre := self.aggregates.get("median") or mean):
            return None
        if stddev is None:
            return Timing(centre)
        # Old versions do not say how many repetitions there were; a deviation implies a few.
        return Timing(centre, (), self.repetitions or 3, stddev / (mean or centre))

    def add(self, row: Fields, aggregate: str) -> None:
        if row.flag("error_occurred"):
            self.status, self.reason = "error", row.text("error_message")
            return
        if row.flag("skipped"):
            if self.status == "ok":
                self.status, self.reason = "skipped", row.text("skip_message")
            return
        unit = _UNITS[row.choice("time_unit", tuple(_UNITS))] if "time_unit" in row else 1e-9
        seconds = (row.positive("real_time") or 0.0) * unit
        if aggregate:
            self.aggregates[aggregate] = seconds
            self.repetitions = row.integer("repetitions") or 0
        elif seconds:
            self.wall.append(seconds)
            if device_time := row.positive("device_time"):
                self.on_device.append(device_time * unit)
        if aggregate in ("", "median") and (rate := row.positive("bytes_per_second")):
            self.bytes = rate * seconds


def _identify(row: Fields, names: set[str]) -> tuple[str, str]:
    """The benchmark that a row belongs to, and which aggregate it is, if any."""
    name, run_type = row.required("name"), row.text("run_type")
    if run_type == "iteration":
        return name, ""
    if "aggregate_name" in row and "run_name" in row:
        return row.text("run_name"), row.text("aggregate_name")
    # A suffix alone proves nothing, as in BM_running_mean; real aggregates come as a set.
    suffixed = _AGGREGATE_SUFFIX.fullmatch(name)
    if suffixed and (run_type or {f"{suffixed[1]}_mean", f"{suffixed[1]}_stddev"} <= names):
        return suffixed[1], suffixed[2]
    return name, ""


def _namesakes(rows: list[tuple[Fields, str]]) -> list[Benchmark]:
    """The benchmarks that share one name, in the order in which the program registered them."""
    found: dict[tuple[int, int], Benchmark] = {}
    unnumbered, seen = 0, set[str | int]()
    for row, aggregate in rows:
        if (family := row.integer("family_index")) is not None:
            place = family, row.integer("per_family_instance_index") or 0
        else:
            # Before 1.5.4, a benchmark's rows are together: each repetition, then each aggregate.
            step = aggregate or row.integer("repetition_index")
            if step in seen or (not aggregate and "mean" in seen):
                unnumbered, seen = unnumbered + 1, set()
            if step is not None:
                seen.add(step)
            place = unnumbered, 0
        if place not in found:
            found[place] = Benchmark()
        found[place].add(row, aggregate)
    return [found[place] for place in sorted(found)]


def gather(rows: list[Fields]) -> dict[str, Benchmark]:
    """Later benchmarks of one name become "NAME #2" and so on. Complexity fits are left out."""
    names = {row.text("name") for row in rows}
    by_name: dict[str, list[tuple[Fields, str]]] = defaultdict(list)
    for row in rows:
        if "big_o" not in row and "rms" not in row:
            name, aggregate = _identify(row, names)
            by_name[name].append((row, aggregate))
    benchmarks: dict[str, Benchmark] = {}
    for name, named in by_name.items():
        benchmarks[name], *others = _namesakes(named)
        free = (label for n in count(2) if (label := f"{name} #{n}") not in by_name)
        benchmarks.update(zip(free, others, strict=False))
    return benchmarks
