"""Calls the library, and keeps its plans."""

from functools import lru_cache
from typing import NamedTuple

from . import _library
from ._library import Geometry, Op, Plan, Queue, Type, View

Shape = tuple[int, ...]

TYPES = {
    "int32": Type["i32"],
    "uint32": Type["u32"],
    "int64": Type["i64"],
    "uint64": Type["u64"],
    "float16": Type["f16"],
    "bfloat16": Type["bf16"],
    "float32": Type["f32"],
    "float64": Type["f64"],
}


class Reduction(NamedTuple):
    """The library's, but for its geometry. Types have NumPy's names."""

    op: str
    element: str
    written: str
    strategy: str
    ddof: int
    partial: bool


@lru_cache(maxsize=256)
def over_axes(
    queue: Queue, reduction: Reduction, shape: Shape, axes: Shape, strides: Shape
) -> Plan:
    return _plan(queue, reduction, Geometry.over(shape, axes, strides))


@lru_cache(maxsize=256)
def over_segments(queue: Queue, reduction: Reduction, n: int, count: int, offsets: str) -> Plan:
    return _plan(queue, reduction, Geometry.segments(n, count, TYPES[offsets]))


def _plan(queue: Queue, reduction: Reduction, geometry: Geometry) -> Plan:
    op, element, written, strategy, ddof, partial = reduction
    return Plan(queue, Op[op], TYPES[element], geometry, TYPES[written], strategy, ddof, partial)


def finish(queue: Queue, reduction: Reduction, total: View, out: View) -> None:
    _library.finish(queue, Op[reduction.op], TYPES[reduction.element], total, out, reduction.ddof)
