"""NumPy's rules: which types, shape, errors and warnings a call has."""

import operator
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np

from . import _library
from ._plans import TYPES, Reduction, Shape

Axis = int | tuple[int, ...] | None

VARIANCES = ("var", "std", "nanvar", "nanstd")
MOMENTS = ("mean", "nanmean", *VARIANCES)
EXTREMES = ("min", "max", "nanmin", "nanmax")
POSITIONS = ("argmin", "argmax")
WITH_PARTIAL = ("sum", "nansum", "dot", "norm", *MOMENTS)

# The library has kernels for these integers, and none for the narrower ones.
_WIDENED = {
    **dict.fromkeys(("int8", "int16", "int32"), "int32"),
    **dict.fromkeys(("bool", "uint8", "uint16", "uint32"), "uint32"),
    "int64": "int64",
    "uint64": "uint64",
}

# What a NaN among the outputs means, where the operator passes over NaN.
NAN_WARNINGS = {
    **dict.fromkeys(("nanmin", "nanmax"), "All-NaN slice encountered"),
    "nanmean": "Mean of empty slice, or of infinities of both signs",
    **dict.fromkeys(("nanvar", "nanstd"), "Degrees of freedom <= 0 for slice, or an infinity"),
}


class Request(NamedTuple):
    """The arguments of a call, but for its arrays."""

    op: str
    axis: Axis
    keepdims: bool
    strategy: str | None
    ddof: int
    partial: bool


class Task(NamedTuple):
    """What a request comes to, for arrays of one type and shape."""

    reduction: Reduction
    axes: Shape
    shape: Shape  # of the result
    result: str  # its type
    warning: str | None


def type_name(dtype: Any) -> str:
    """NumPy's name for the element type of any library."""
    try:
        return str(np.dtype(dtype).name)
    except TypeError:
        return str(dtype).rpartition(".")[2]  # such as torch.float32


def types_of(request: Request, dtype: Any) -> tuple[Reduction, str]:
    """The library's reduction for such elements, and the type of the result."""
    op, name = request.op, type_name(dtype)
    if name in _WIDENED and op not in (*MOMENTS, "norm", "logsumexp"):
        op, element = op.removeprefix("nan"), _WIDENED[name]
        if op in EXTREMES:
            written, result = element, name
        else:
            written = result = "uint64" if name.startswith("uint") else "int64"
        if name == "bool" and op not in EXTREMES:
            element = "int32"
    else:
        element = _real_type(op, name)
        written = result = "float64" if element == "float64" else "float32"
    if op in POSITIONS or request.partial:
        written = result = "int64"
    op = "nrm2" if op == "norm" else op
    strategy = request.strategy or ""
    return Reduction(op, element, written, strategy, request.ddof, request.partial), result


def _real_type(op: str, name: str) -> str:
    if name in _WIDENED:
        return "float64"
    if name in TYPES:
        return name
    if name.startswith("float8"):
        return "float32"
    if name.startswith("complex"):
        raise TypeError(f"{op} takes no {name} elements: reduce x.real and x.imag apart")
    raise TypeError(f"{op} takes no {name} elements: convert them to float64 or to integers")


def request_for(
    op: str,
    axis: Any = None,
    keepdims: Any = False,
    strategy: Any = None,
    ddof: Any = 0,
    partial: bool = False,
) -> Request:
    """Checks the arguments' types, since a cache would mistake an axis of 1.0 or True for 1."""
    if axis is not None:
        axis = tuple(map(_whole_number, axis)) if isinstance(axis, tuple) else _whole_number(axis)
    if ddof != 0 and not (0 < ddof < 2**63 and ddof == int(ddof)):
        raise ValueError(f"ddof must be a count of elements, not {ddof}")
    if strategy is not None and not isinstance(strategy, str):
        raise TypeError(f"strategy must be a name, such as 'tuned', not {strategy!r}")
    return _request(op, axis, bool(keepdims), strategy, int(ddof), partial)


_request = lru_cache(maxsize=256)(Request)  # finding one is quicker than making it


def _whole_number(number: Any) -> int:
    if isinstance(number, bool):
        raise TypeError(f"an integer is required, not {number}")
    return operator.index(number)


def _axes_of(request: Request, rank: int) -> Shape:
    axis = request.axis
    if axis is None or (rank == 0 and axis in (0, -1) and request.op not in MOMENTS):
        return tuple(range(rank))
    given = axis if isinstance(axis, tuple) else (axis,)
    for each in given:
        if not -rank <= each < rank:
            raise np.exceptions.AxisError(each, rank)
    axes = {each % rank for each in given}
    if len(axes) < len(given):
        raise ValueError("duplicate value in 'axis'")
    return tuple(sorted(axes))


def _warning_for(request: Request, length: int) -> str | None:
    if length == 0 and request.op in EXTREMES + POSITIONS:
        raise ValueError(f"zero-size array to reduction operation {request.op} has no answer")
    if request.partial:
        return None  # other shards may have the elements
    if request.op in VARIANCES and length <= request.ddof:
        return "Degrees of freedom <= 0 for slice"
    return "Mean of empty slice" if request.op in MOMENTS and length == 0 else None


def cells_of(reduction: Reduction) -> int:
    return _library.partial_cells(_library.Op[reduction.op], TYPES[reduction.element])


@lru_cache(maxsize=256)
def task_of(request: Request, dtype: Any, shape: Shape, offsets: Shape | None = None) -> Task:
    """`offsets` is their shape, if there are any."""
    reduction, result = types_of(request, dtype)
    axes = _axes_of(request, len(shape))
    warning = None
    if offsets is None:
        warning = _warning_for(request, prod(shape[k] for k in axes))
        kept = [k for k in range(len(shape)) if request.keepdims or k not in axes]
        outputs = tuple(1 if k in axes else shape[k] for k in kept)
    elif len(shape) != 1 or not axes:
        raise ValueError(f"offsets cut the one axis of an array, and x has the shape {shape}")
    elif len(offsets) != 1 or offsets == (0,):
        raise ValueError(f"offsets must be a list of one or more, not of the shape {offsets}")
    else:
        outputs = (offsets[0] - 1,)
    if request.partial:
        outputs += (cells_of(reduction),)
    return Task(reduction, axes, outputs, result, warning)


@lru_cache(maxsize=256)
def finishing_of(request: Request, dtype: Any, total_type: Any, shape: Shape) -> Task:
    """The task of finishing a total of that type and shape."""
    reduction, result = types_of(request, dtype)
    if type_name(total_type) != "int64":
        raise TypeError(f"a total of partials holds int64, not {type_name(total_type)}")
    if request.ddof != 0 and request.op not in VARIANCES:
        raise ValueError(f"{request.op} takes no ddof")
    cells = cells_of(reduction)
    if shape[-1:] != (cells,):
        raise ValueError(
            f"a partial {request.op} of {type_name(dtype)} has {cells} cells along its last axis,"
            f" and this total has the shape {shape}"
        )
    return Task(reduction, (), shape[:-1], result, None)
