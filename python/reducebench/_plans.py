"""Calls the library, and keeps its plans."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from . import _library
from ._library import Geometry, Op, Plan, Queue, Type, View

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


class Axes(NamedTuple):
    shape: tuple[int, ...]
    axes: tuple[int, ...]
    strides: tuple[int, ...]


class Segments(NamedTuple):
    n: int
    outputs: int
    offsets_type: str


@lru_cache(maxsize=256)
def _plan(queue: Queue, reduction: Reduction, layout: Axes | Segments) -> Plan:
    if isinstance(layout, Axes):
        geometry = Geometry.over(*layout)
    else:
        geometry = Geometry.segments(layout.n, layout.outputs, TYPES[layout.offsets_type])
    op, element, written, strategy, ddof, partial = reduction
    return Plan(queue, Op[op], TYPES[element], geometry, TYPES[written], strategy, ddof, partial)


def enqueue(
    queue: Queue,
    reduction: Reduction,
    layout: Axes | Segments,
    arrays: Sequence[View],
    out: View,
    offsets: View | None = None,
) -> None:
    _plan(queue, reduction, layout).enqueue(queue, offsets, out, *arrays)


def finish(queue: Queue, reduction: Reduction, total: View, out: View) -> None:
    _library.finish(queue, Op[reduction.op], TYPES[reduction.element], total, out, reduction.ddof)
