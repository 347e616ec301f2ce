"""Runs the library on NumPy arrays as they lie in memory."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _library, _plans
from ._library import Queue, View
from ._plans import TYPES, Reduction, Shape

Array = NDArray[Any]

_QUEUE = Queue.open("host")


@cache
def dtype_of(name: str) -> np.dtype[Any]:
    if name == "bfloat16":
        import ml_dtypes  # noqa: F401 - it teaches NumPy that name
    return np.dtype(name)


def view_of(x: Array) -> View:
    # NumPy exports no type that another package defines, such as bfloat16.
    return View(x.view(np.uint16) if x.dtype.kind == "V" else x)


def checked_offsets(offsets: Array, n: int) -> Array:
    if offsets.dtype.kind not in "iu" and offsets.size > 0:
        raise TypeError(f"offsets must be integers, not {offsets.dtype.name}")
    name = offsets.dtype.name if offsets.dtype.name in TYPES else "int64"
    offsets = np.require(offsets, name, ["C_CONTIGUOUS", "ALIGNED"])
    _library.check_offsets(View(offsets), TYPES[name], n)
    return offsets


def has_kernel(reduction: Reduction, arrays: Sequence[Array], segments: bool) -> bool:
    x, y = arrays[0], arrays[-1]
    element = dtype_of(reduction.element)
    return (
        x.dtype == element
        and x.flags.aligned
        and (y is x or (y.dtype == element and y.flags.aligned and y.strides == x.strides))
        and (not segments or x.flags.c_contiguous)
    )


def reduce_axes(reduction: Reduction, arrays: Sequence[Array], axes: Shape, shape: Shape) -> Array:
    out = np.empty(shape, reduction.written)
    x, y = view_of(arrays[0]), view_of(arrays[1]) if len(arrays) > 1 else None
    plan = _plans.over_axes(_QUEUE, reduction, arrays[0].shape, axes, x.strides)
    plan.enqueue(_QUEUE, None, View(out), x, y)
    return out


def reduce_segments(
    reduction: Reduction, arrays: Sequence[Array], offsets: Array, shape: Shape
) -> Array:
    out = np.empty(shape, reduction.written)
    plan = _plans.over_segments(_QUEUE, reduction, arrays[0].size, shape[0], offsets.dtype.name)
    plan.enqueue(_QUEUE, View(offsets), View(out), *map(view_of, arrays))
    return out


def finish(reduction: Reduction, total: Array) -> Array:
    total = np.require(total, np.int64, ["C_CONTIGUOUS", "ALIGNED"])
    out = np.empty(total.shape[:-1], reduction.written)
    _plans.finish(_QUEUE, reduction, View(total), View(out))
    return out
