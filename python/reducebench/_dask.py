"""Reduces a Dask array lazily: a partial of each chunk, Dask's own integer sum, and `finish`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import dask.array as da
import numpy as np

from . import _dispatch
from ._rules import WITH_PARTIAL, Request, finishing_of, task_of


def reduce(request: Request, arrays: Sequence[Any], offsets: Any) -> Any:
    if request.op not in WITH_PARTIAL:
        raise TypeError(f"{request.op} has no partial: use Dask's own, or pass x.compute()")
    if offsets is not None:
        raise TypeError("offsets cannot cut a Dask array: pass x.compute()")
    if request.strategy not in (None, "exact"):
        raise ValueError(f"a Dask array is reduced by 'exact', not by {request.strategy!r}")
    arrays = da.broadcast_arrays(*map(da.asarray, arrays))
    x, dtype = arrays[0], np.result_type(*(array.dtype for array in arrays))
    # A length that Dask does not know yet is NaN.
    shape = tuple(1 if np.isnan(length) else length for length in x.shape)
    task = task_of(request, dtype, shape)

    def each_chunk(request: Request) -> Any:
        request = request._replace(axis=task.axes, keepdims=True)
        each = task_of(request, dtype, shape)
        chunks = [(1,) * len(c) if k in task.axes else c for k, c in enumerate(x.chunks)]
        cells = each.shape[x.ndim :]
        return da.map_blocks(
            partial(_reduce_chunk, request),
            *arrays,
            chunks=(*chunks, *cells),
            new_axis=[x.ndim] if cells else None,
            meta=np.empty((0,) * len(each.shape), each.result),
        )

    # A partial is many times an output's size, so it is not made where no output spans chunks.
    if all(x.numblocks[k] == 1 for k in task.axes):
        out = each_chunk(request)
        return out if request.keepdims else out.squeeze(task.axes)
    parts = each_chunk(request._replace(ddof=0, partial=True))
    total = parts.sum(task.axes, keepdims=request.keepdims)
    return total if request.partial else finish(request, dtype, total)


def finish(request: Request, dtype: Any, total: Any) -> Any:
    task = finishing_of(request, dtype, total.dtype, total.shape)
    meta = np.empty((0,) * len(task.shape), task.result)
    return total.map_blocks(
        partial(_dispatch.finish, request, dtype), drop_axis=total.ndim - 1, meta=meta
    )


def _reduce_chunk(request: Request, *chunks: Any) -> Any:
    return _dispatch.reduce(request, chunks)
