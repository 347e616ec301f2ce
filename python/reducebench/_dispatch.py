"""Sends a call to the host, a GPU or Dask, by where its arrays are."""

import warnings
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from . import _gpu, _host, _pieces
from ._frameworks import DLPack, framework_of
from ._host import Array
from ._rules import NAN_WARNINGS, Request, finishing_of, task_of


def reduce(request: Request, arrays: Sequence[Any], offsets: Any = None) -> Any:
    x = arrays[0]
    framework = framework_of(x)
    if framework.is_lazy or (len(arrays) > 1 and framework_of(arrays[1]).is_lazy):
        from . import _dask

        return _dask.reduce(request, arrays, offsets)
    if request.partial:
        framework.require_int64()
    if (gpu := framework.gpu_of(x)) is not None:
        return _gpu.reduce(cast(DLPack, framework), gpu, request, arrays, offsets)
    on_host = [framework.to_numpy(x)]
    if len(arrays) > 1:
        on_host = [*np.broadcast_arrays(*on_host, _beside_host(arrays[1], "y"))]
    return framework.from_numpy(_reduce_on_host(request, on_host, offsets), x)


def finish(request: Request, dtype: Any, total: Any) -> Any:
    framework = framework_of(total)
    if framework.is_lazy:
        from . import _dask

        return _dask.finish(request, dtype, total)
    if (gpu := framework.gpu_of(total)) is not None:
        return _gpu.finish(cast(DLPack, framework), gpu, request, dtype, total)
    cells = framework.to_numpy(total)
    task = finishing_of(request, dtype, cells.dtype, cells.shape)
    return framework.from_numpy(_host.finish(task.reduction, cells), total)


def _beside_host(array: Any, name: str) -> Array:
    framework = framework_of(array)
    if framework.gpu_of(array) is not None:
        raise TypeError(f"x is on the host, so {name} must be there too")
    return framework.to_numpy(array)


def _reduce_on_host(request: Request, arrays: Sequence[Array], offsets: Any) -> Array:
    x = arrays[0]
    dtype = x.dtype if len(arrays) == 1 else np.result_type(*arrays)
    if offsets is not None:
        offsets = _beside_host(offsets, "offsets")
        task = task_of(request, dtype, x.shape, offsets.shape)
        offsets = _host.checked_offsets(offsets, x.size)
        if _host.has_kernel(task.reduction, arrays, segments=True):
            return _host.reduce_segments(task.reduction, arrays, offsets, task.shape)
        return _pieces.reduce_segments(task, arrays, offsets)

    task = task_of(request, dtype, x.shape)
    if _host.has_kernel(task.reduction, arrays, segments=False):
        out = _host.reduce_axes(task.reduction, arrays, task.axes, task.shape)
    else:
        out = _pieces.reduce_axes(task, arrays)
    warning = task.warning
    if not warning and request.op in NAN_WARNINGS and np.isnan(out.max(initial=0)):
        warning = NAN_WARNINGS[request.op]
    if warning:
        warnings.warn(warning, RuntimeWarning, stacklevel=4)
    return out
