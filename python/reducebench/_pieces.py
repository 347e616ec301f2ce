"""Reduces host arrays for which there is no kernel, by converting one small piece at a time."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

import numpy as np

from . import _host
from ._host import Array
from ._plans import Reduction, Shape
from ._rules import EXTREMES, POSITIONS, Task, cells_of

PIECE = 1 << 18  # elements
# Long outputs are taken this many at a time, since neighbouring columns share a cache line.
_SIDE_BY_SIDE = 64


def reduce_axes(task: Task, arrays: Sequence[Array]) -> Array:
    kept = [k for k in range(arrays[0].ndim) if k not in task.axes]
    arrays = [array.transpose(*kept, *task.axes) for array in arrays]
    outputs, reduced = arrays[0].shape[: len(kept)], arrays[0].shape[len(kept) :]
    out = np.empty(outputs + _cells(task.reduction), task.result)
    for block in _blocks(outputs, max(PIECE // max(prod(reduced), 1), _SIDE_BY_SIDE)):
        out[block] = _reduce_last(task.reduction, _sliced(arrays, (*block, ...)), len(kept))
    return out.reshape(task.shape)


def reduce_segments(task: Task, arrays: Sequence[Array], offsets: Array) -> Array:
    out = np.empty(task.shape, task.result)
    first = 0
    while first < len(out):
        start = int(offsets[first])
        cuts = offsets[first : first + PIECE // prod(task.shape[1:]) + 2].astype(np.int64) - start
        count = max(int(np.searchsorted(cuts, PIECE, "right")) - 1, 1)
        piece = _sliced(arrays, slice(start, start + cuts[count]))
        if cuts[count] > PIECE:
            answers = _reduce_last(task.reduction, piece, 0)
        else:
            shape = (count, *task.shape[1:])
            piece = _converted(task.reduction, piece)
            answers = _host.reduce_segments(task.reduction, piece, cuts[: count + 1], shape)
        if out.dtype.kind == "i":  # an empty segment's extreme is that of the narrow type
            answers = answers.clip(np.iinfo(out.dtype).min, np.iinfo(out.dtype).max)
        out[first : first + count] = answers
        first += count
    return out


def _blocks(shape: Shape, most: int) -> Iterator[tuple[slice, ...]]:
    """Cuts an array into blocks of at most `most` elements, which follow one another in C order."""
    if prod(shape) <= most:
        yield (slice(None),) * len(shape)
        return
    step = max(most // prod(shape[1:]), 1)
    for start in range(0, shape[0], step):
        for rest in _blocks(shape[1:], most):
            yield (slice(start, start + step), *rest)


def _sliced(arrays: Sequence[Array], index: Any) -> list[Array]:
    return [array[index] for array in arrays]


def _cells(reduction: Reduction) -> Shape:
    return (cells_of(reduction),) if reduction.partial else ()


def _converted(reduction: Reduction, arrays: Sequence[Array]) -> list[Array]:
    element = _host.dtype_of(reduction.element)
    # The two arrays of a dot product must lie alike.
    return [array.astype(element, order="K" if len(arrays) == 1 else "C") for array in arrays]


def _reduce_piece(reduction: Reduction, arrays: Sequence[Array], kept: int) -> Array:
    x = arrays[0]
    axes, shape = tuple(range(kept, x.ndim)), x.shape[:kept] + _cells(reduction)
    return _host.reduce_axes(reduction, _converted(reduction, arrays), axes, shape)


def _reduce_last(reduction: Reduction, arrays: Sequence[Array], kept: int) -> Array:
    """Reduces every axis after the first `kept`, however long they are."""
    x = arrays[0]
    if x.size <= PIECE:
        return _reduce_piece(reduction, arrays, kept)
    pieces = [
        _sliced(arrays, (..., *block))
        for block in _blocks(x.shape[kept:], PIECE // prod(x.shape[:kept]))
    ]
    if reduction.op in POSITIONS:
        return _merge_positions(reduction, pieces, kept)
    if reduction.op in (*EXTREMES, "logsumexp"):
        answers = np.stack([_reduce_piece(reduction, piece, kept) for piece in pieces], axis=-1)
        return _reduce_piece(reduction._replace(element=reduction.written), [answers], kept)
    partial = reduction._replace(written="int64", strategy="", ddof=0, partial=True)
    total = _reduce_piece(partial, pieces[0], kept)
    for piece in pieces[1:]:
        total += _reduce_piece(partial, piece, kept)
    return total if reduction.partial else _host.finish(reduction, total)


def _merge_positions(reduction: Reduction, pieces: list[list[Array]], kept: int) -> Array:
    """The winner of the pieces' winners. Of equal ones, the first piece's comes first."""
    value_type = "float32" if reduction.element.endswith("float16") else reduction.element
    extreme = reduction._replace(op=reduction.op.removeprefix("arg"), written=value_type)
    values, places, start = [], [], 0
    for piece in pieces:
        values.append(_reduce_piece(extreme, piece, kept))
        places.append(_reduce_piece(reduction, piece, kept) + start)
        start += prod(piece[0].shape[kept:])
    winner = _reduce_piece(reduction._replace(element=value_type), [np.stack(values, -1)], kept)
    return np.take_along_axis(np.stack(places, -1), winner[..., None], -1)[..., 0]
