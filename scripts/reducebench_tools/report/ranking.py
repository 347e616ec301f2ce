"""Which strategy to use on a device, and which device to use."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ..grouping import group_by
from .dataset import Model, Point, fastest, median_of, timed

_LEAST_LEAD = 0.02  # a smaller lead does not survive from one run to the next


def tied(one: Point, other: Point) -> bool:
    gap = abs(math.log(one.seconds / other.seconds))
    return gap <= max(_LEAST_LEAD, 2 * math.sqrt(one.variance + other.variance))


def contenders(points: list[Point]) -> dict[int, list[Point]]:
    """By size, what may win. A strategy that is wrong at one size is not trusted at another."""
    distrusted = {point.variant for point in points if point.status == "wrong"}
    sound = [p for p in timed(points) if p.status == "ok" and p.variant not in distrusted]
    return group_by(sound, lambda point: point.n)


@dataclass
class Advice:
    """The strategy to use over a range of sizes."""

    points: list[Point]
    ties: dict[str, list[int]]  # the sizes at which each rival is level with it
    libraries: list[tuple[Point, Point]]  # at each size with a library: the winner, and the best


def _advice(stretch: list[list[Point]], leaders: set[str]) -> Advice:
    curves = group_by((p for at_size in stretch for p in at_size), lambda point: point.variant)
    choice = min(leaders, key=lambda v: (sum(math.log(p.seconds) for p in curves[v]), v))
    advice = Advice(curves[choice], {}, [])
    for point, at_size in zip(advice.points, stretch, strict=True):
        for rival in at_size:
            if rival is not point and tied(point, rival):
                advice.ties.setdefault(rival.variant, []).append(point.n)
        if peers := [rival for rival in at_size if rival.case.peer]:
            advice.libraries.append((point, fastest(peers)))
    return advice


def advise(points: list[Point]) -> list[Advice]:
    """Neighbouring sizes share a range for as long as one strategy wins or ties at them all."""
    advice = []
    stretch: list[list[Point]] = []
    leaders: set[str] = set()
    for at_size in contenders(points).values():
        best = fastest(at_size)
        here = {point.variant for point in at_size if tied(point, best)}
        if stretch and not leaders & here:
            advice.append(_advice(stretch, leaders))
            stretch = []
        leaders = leaders & here if stretch else here
        stretch.append(at_size)
    return [*advice, _advice(stretch, leaders)] if stretch else []


def best_by_size(points: list[Point]) -> dict[int, Point]:
    return {n: fastest(at_size) for n, at_size in contenders(points).items()}


class Crossover(NamedTuple):
    """The sizes from which a GPU stays ahead; None where it is behind at the largest."""

    sizes: list[int]
    resident: int | None
    uploaded: int | None
    upload_known: bool


def _wall_times(points: list[Point]) -> dict[int, float]:
    """The best wall time by size: device time leaves out the latency that decides a crossover."""
    times = {
        n: [median_of(s.case.wall.median for s in p.latest if s.case.wall) for p in at_size]
        for n, at_size in contenders(points).items()
    }
    return {n: min(filter(None, known)) for n, known in times.items() if any(known)}


def crossover(gpu: list[Point], cpu: list[Point]) -> Crossover | None:
    on_gpu, on_cpu = _wall_times(gpu), _wall_times(cpu)
    if not (sizes := sorted(on_gpu.keys() & on_cpu.keys())):
        return None
    by_size = group_by(gpu, lambda point: point.n)
    uploads = {n: median_of(point.case.upload_seconds for point in by_size[n]) for n in sizes}

    def ahead_from(extra: dict[int, float | None]) -> int | None:
        behind = [n for n in sizes if on_gpu[n] + (extra.get(n) or 0) >= on_cpu[n]]
        return next((n for n in sizes if not behind or n > behind[-1]), None)

    return Crossover(sizes, ahead_from({}), ahead_from(uploads), all(uploads.values()))


def hosts_for(gpu: Model, models: list[Model]) -> list[Model]:
    """The CPUs to hold a GPU against: its own machine's if measured, natively if possible."""
    machines = {unit.host for unit in gpu.units}
    cpus = [model for model in models if model.device.kind == "cpu"]
    cpus = [m for m in cpus if any(unit.host in machines for unit in m.units)] or cpus
    return [model for model in cpus if model.device.backend == "host"] or cpus
