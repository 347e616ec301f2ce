"""Correctly rounded reductions for NumPy, PyTorch, JAX and CuPy.

>>> import reducebench as rb
>>> float(rb.sum([1e30, 1.0, -1e30]))
1.0

A result is of the same library as the input, and on the same device. The reductions share these
arguments:

x         any array that speaks DLPack, on the host or a CUDA device, or what numpy.asarray takes
axis      None for every axis, an integer, or a tuple
keepdims  leaves each reduced axis in the result, with a length of 1
offsets   cuts a one-dimensional x into segments: output k reduces x[offsets[k]:offsets[k + 1]]
strategy  "exact" where there is one, and otherwise "tuned"; name "tuned" to allow rounding errors
"""

from typing import TYPE_CHECKING, Any

from ._functions import (
    argmax,
    argmin,
    dot,
    logsumexp,
    max,
    mean,
    min,
    nanmax,
    nanmean,
    nanmin,
    nanstd,
    nansum,
    nanvar,
    norm,
    std,
    sum,
    var,
)
from ._partials import finish, partial

if TYPE_CHECKING:
    from ._bench import bench, verify

__all__ = [
    "argmax",
    "argmin",
    "bench",
    "dot",
    "finish",
    "logsumexp",
    "max",
    "mean",
    "min",
    "nanmax",
    "nanmean",
    "nanmin",
    "nanstd",
    "nansum",
    "nanvar",
    "norm",
    "partial",
    "std",
    "sum",
    "var",
    "verify",
]


def __getattr__(name: str) -> Any:
    if name not in ("bench", "verify"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import _bench  # the suite is large, and most programs never need it

    return getattr(_bench, name)
