"""Which strategy to use on a device, and which device to use."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ..grouping import group_by
from .dataset import Model, Point, fastest, median_of
from .winner import Decision, accurate, decide, level_with_fastest, most_accurate, trusted
from .winner import contenders as contenders
from .winner import tied as tied


@dataclass
class Advice:
    """The strategy to use over a range of sizes, or why there is none."""

    points: list[Point] = field(default_factory=list)
    ties: dict[str, list[int]] = field(default_factory=dict)  # the sizes where each rival is level
    libraries: list[tuple[Point, Point]] = field(default_factory=list)  # it, and the best library
    sizes: list[int] = field(default_factory=list)
    why_none: str = ""

    @property
    def caveats(self) -> tuple[str, ...]:
        return next((point.caveats for point in reversed(self.points) if point.caveats), ())


def best_libraries(points: list[Point]) -> dict[int, Point]:
    """An inaccurate library wins nothing, but is still what the reader would have called."""
    peers = group_by((p for p in trusted(points) if p.case.peer), lambda point: point.n)
    return {n: fastest(at_size) for n, at_size in peers.items()}


def _was_a_contest(points: list[Point]) -> bool:
    """Not so where answers were only verified, as by reducebench reduce."""
    answered = [point for point in points if point.status in ("ok", "inaccurate")]
    return not answered or any(s.case.wall for point in answered for s in point.latest)


def contests(points: list[Point], digits: int | None) -> list[Decision]:
    """The outcome at each size where speed was at stake, smallest first."""
    found = [d for d in decide(points, digits).values() if _was_a_contest(d.points)]
    return found if any(p.status != "skipped" for d in found for p in d.points) else []


def _continues(top: Decision, smaller: Decision) -> bool:
    if not top.winner:
        return smaller.why_none == top.why_none
    return any(point.variant == top.winner.variant for point in smaller.level)


def _advice(stretch: list[Decision], libraries: dict[int, Point]) -> Advice:
    top = stretch[-1]
    advice = Advice(sizes=[decision.points[0].n for decision in stretch], why_none=top.why_none)
    for point in (point for decision in stretch for point in decision.level):
        if top.winner and point.variant == top.winner.variant:
            advice.points.append(point)
        else:
            advice.ties.setdefault(point.variant, []).append(point.n)
    advice.libraries = [(p, libraries[p.n]) for p in advice.points if p.n in libraries]
    return advice


def advise(points: list[Point], digits: int | None = None) -> list[Advice]:
    """A range names the winner at its largest size, and goes down while that wins or ties."""
    stretches: list[list[Decision]] = []
    for decision in reversed(contests(points, digits)):
        if stretches and _continues(stretches[0][-1], decision):
            stretches[0].insert(0, decision)
        else:
            stretches.insert(0, [decision])
    libraries = best_libraries(points)
    return [_advice(stretch, libraries) for stretch in stretches]


def recommended(rows: list[Advice]) -> Advice | None:
    """The range that holds the largest size with a winner."""
    return next((advice for advice in reversed(rows) if advice.points), None)


def best_by_size(points: list[Point], digits: int | None = None) -> dict[int, Point]:
    return {n: d.winner for n, d in decide(points, digits).items() if d.winner}


class Podium(NamedTuple):
    """The devices' winners at one size."""

    first: Point
    rest: list[Point]  # fastest first


def podium(models: dict[Model, list[Point]], digits: int | None = None) -> Podium | None:
    """At the largest of the sizes where most devices have a winner."""
    curves = [best_by_size(points, digits) for points in models.values()]
    if not (sizes := Counter(n for curve in curves for n in curve)):
        return None
    n = max(sizes, key=lambda n: (sizes[n], n))
    winners = sorted((curve[n] for curve in curves if n in curve), key=lambda p: p.seconds)
    first = most_accurate(level_with_fastest(accurate(winners, digits)))
    return Podium(first, [point for point in winners if point is not first])


class Crossover(NamedTuple):
    """The sizes from which a GPU stays ahead; None where it is behind at the largest."""

    sizes: list[int]
    resident: int | None
    uploaded: int | None
    upload_known: bool


def _wall_time(point: Point) -> float:
    """Device time leaves out the latency that decides a crossover."""
    return median_of(s.case.wall.median for s in point.latest if s.case.wall) or point.seconds


def crossover(gpu: list[Point], cpu: list[Point], digits: int | None = None) -> Crossover | None:
    on_gpu, on_cpu = best_by_size(gpu, digits), best_by_size(cpu, digits)
    if not (sizes := sorted(on_gpu.keys() & on_cpu.keys())):
        return None
    by_size = group_by(gpu, lambda point: point.n)
    uploads = {n: median_of(point.case.upload_seconds for point in by_size[n]) for n in sizes}

    def is_ahead(n: int, extra: float) -> bool:
        enough = accurate([on_gpu[n], on_cpu[n]], digits)
        if len(enough) == 1:
            return on_gpu[n] in enough
        return _wall_time(on_gpu[n]) + extra < _wall_time(on_cpu[n])

    def ahead_from(extra: dict[int, float | None]) -> int | None:
        behind = [n for n in sizes if not is_ahead(n, extra.get(n) or 0)]
        return next((n for n in sizes if not behind or n > behind[-1]), None)

    return Crossover(sizes, ahead_from({}), ahead_from(uploads), all(uploads.values()))


def hosts_for(gpu: Model, models: list[Model]) -> list[Model]:
    """The CPUs to hold a GPU against: its own machine's if measured, natively if possible."""
    machines = {unit.host for unit in gpu.units}
    cpus = [model for model in models if model.device.kind == "cpu"]
    cpus = [m for m in cpus if any(unit.host in machines for unit in m.units)] or cpus
    return [model for model in cpus if model.device.backend == "host"] or cpus
