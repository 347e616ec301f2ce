"""Runs the library on arrays that a CUDA device holds. It never copies or converts them."""

import warnings
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

from . import _host, _plans
from ._frameworks import DLPack, framework_of
from ._library import Queue, View
from ._plans import Shape
from ._rules import Request, Task, finishing_of, task_of, type_name

_type_name = lru_cache(maxsize=64)(type_name)


def reduce(
    framework: DLPack, gpu: int, request: Request, arrays: Sequence[Any], offsets: Any
) -> Any:
    x, y = arrays[0], arrays[-1]
    shape = tuple(x.shape)
    if y is not x:
        _require_beside(framework, gpu, y, "y")
        if y.dtype != x.dtype or tuple(y.shape) != shape:
            raise TypeError("on a GPU, x and y must have one type and one shape: convert one")
    if offsets is not None:
        offsets = _offsets_on(framework, gpu, offsets, x)
    task = task_of(request, x.dtype, shape, None if offsets is None else tuple(offsets.shape))
    if _type_name(x.dtype) != task.reduction.element:
        raise TypeError(
            f"on a GPU, {request.op} takes no {type_name(x.dtype)} elements:"
            f" convert them to {task.reduction.element}"
        )
    if task.warning:
        warnings.warn(task.warning, RuntimeWarning, stacklevel=4)

    if offsets is None:
        return framework.run(gpu, arrays, task.shape, task.result, partial(_over_axes, task, shape))
    work = partial(_over_segments, task, shape[0], _type_name(offsets.dtype))
    return framework.run(gpu, [*arrays, offsets], task.shape, task.result, work)


def _over_axes(task: Task, shape: Shape, queue: Queue, views: list[View]) -> None:
    out = views.pop()
    strides = views[0].strides
    if len(views) > 1 and views[1].strides != strides:
        raise ValueError("on a GPU, x and y must have the same strides: make both contiguous")
    plan = _plans.over_axes(queue, task.reduction, shape, task.axes, strides)
    plan.enqueue(queue, None, out, *views)


def _over_segments(task: Task, n: int, offsets_type: str, queue: Queue, views: list[View]) -> None:
    *inputs, cuts, out = views
    _require_contiguous(views, "the arrays and offsets of segments")
    plan = _plans.over_segments(queue, task.reduction, n, task.shape[0], offsets_type)
    plan.enqueue(queue, cuts, out, *inputs)


def finish(framework: DLPack, gpu: int, request: Request, dtype: Any, total: Any) -> Any:
    task = finishing_of(request, dtype, total.dtype, tuple(total.shape))

    def work(queue: Queue, views: list[View]) -> None:
        _require_contiguous(views, "a total")
        _plans.finish(queue, task.reduction, *views)

    return framework.run(gpu, [total], task.shape, task.result, work)


def _require_beside(framework: DLPack, gpu: int, array: Any, name: str) -> None:
    if type(framework_of(array)) is not type(framework) or framework.gpu_of(array) != gpu:
        raise TypeError(f"x is on GPU {gpu}, so {name} must be there too, and of the same library")


def _require_contiguous(views: Sequence[View], what: str) -> None:
    if not all(view.is_contiguous for view in views):
        raise ValueError(f"on a GPU, {what} must be contiguous")


def _offsets_on(framework: DLPack, gpu: int, offsets: Any, x: Any) -> Any:
    """Offsets that are on the host are checked there, and then sent to the GPU."""
    owner = framework_of(offsets)
    if owner.gpu_of(offsets) is None:
        n = x.shape[0] if len(x.shape) == 1 else 2**63  # task_of refuses any other shape
        return framework.from_numpy(_host.checked_offsets(owner.to_numpy(offsets), n), x)
    _require_beside(framework, gpu, offsets, "offsets")
    if type_name(offsets.dtype) not in ("int32", "int64", "uint32", "uint64"):
        raise TypeError(f"on a GPU, offsets are int32 or int64, not {type_name(offsets.dtype)}")
    return offsets
