"""The peers that are called through Python: each framework's own reduction for a job."""

import importlib
import types
from collections.abc import Callable
from functools import partial
from typing import Any

from .faults import Fault
from .job import Job

Function = Callable[..., Any]

_PLAIN = ("min", "max", "argmin", "argmax", "mean", "nansum", "nanmean", "nanmin", "nanmax")
_SPREADS = ("var", "std", "nanvar", "nanstd")


def _like_numpy(xp: Any, special: str, job: Job) -> dict[str, Function]:
    """`special` is the module that has the library's logsumexp."""
    axis = job.axis
    wraps = job.type[0] in "iu"  # so the sum need not be widened

    def total(x: Any) -> Any:
        return xp.sum(x, axis=axis, dtype=x.dtype if wraps else None)

    dot = xp.dot if axis is None else lambda x, y: total(x * y)
    table: dict[str, Function] = {
        "sum": total,
        "dot": dot,
        "asum": partial(xp.linalg.norm, ord=1, axis=axis),
        "nrm2": partial(xp.linalg.norm, axis=axis),
        **{op: partial(getattr(xp, op), axis=axis) for op in _PLAIN},
        **{op: partial(getattr(xp, op), axis=axis, ddof=job.ddof) for op in _SPREADS},
    }
    if job.op == "logsumexp":
        table[job.op] = partial(importlib.import_module(special).logsumexp, axis=axis)
    return table


def _numpy(np: Any, job: Job) -> dict[str, Function]:
    table = _like_numpy(np, "scipy.special", job)
    if job.axis is not None:  # einsum makes no array of the products
        axes = list(range(len(job.shape)))
        kept = [axis for axis in axes if axis != job.axis]
        table["dot"] = lambda x, y: np.einsum(x, axes, y, axes, kept)
    return table


def _torch(torch: Any, job: Job) -> dict[str, Function]:
    dim = job.axis or 0
    wraps = job.type[0] in "iu"
    plain = ("argmin", "argmax", "mean", "logsumexp", "nansum", "nanmean")
    return {
        "sum": lambda x: torch.sum(x, dim, dtype=x.dtype if wraps else None),
        "dot": torch.dot if job.axis is None else partial(torch.linalg.vecdot, dim=dim),
        "asum": partial(torch.linalg.vector_norm, ord=1, dim=dim),
        "nrm2": partial(torch.linalg.vector_norm, dim=dim),
        "min": partial(torch.amin, dim=dim),
        "max": partial(torch.amax, dim=dim),
        "var": partial(torch.var, dim=dim, correction=job.ddof),
        "std": partial(torch.std, dim=dim, correction=job.ddof),
        **{op: partial(getattr(torch, op), dim=dim) for op in plain},
    }


def _compiled(torch: Any, function: Function, job: Job) -> Function:
    def call(*arrays: Any) -> Any:
        return function(*arrays)

    # PyTorch compiles one code object only a few times, so each job gets its own.
    own = types.FunctionType(call.__code__.replace(), globals(), closure=call.__closure__)
    mode = "default" if job.gpu is None else "max-autotune-no-cudagraphs"
    compiled: Function = torch.compile(own, fullgraph=True, dynamic=False, mode=mode)
    return compiled


def reduction(framework: str, module: Any, job: Job) -> Function:
    """`module` is the framework's array library."""
    if framework == "numpy":
        table = _numpy(module, job)
    elif framework == "cupy":
        table = _like_numpy(module, "cupyx.scipy.special", job)
    elif framework == "jax":
        table = _like_numpy(module.numpy, "jax.nn", job)
    else:
        table = _torch(module, job)
    dot = table["dot"]
    table["sumsq"] = lambda x: dot(x, x)
    # A library's magnitude of a complex number is not asum's.
    if job.op not in table or (job.type[0] == "c" and job.op != "nrm2"):
        raise Fault("unsupported", f"{module.__name__} offers no {job.op} of {job.type}")
    function = table[job.op]
    if framework == "jax":
        function = module.jit(function)
    return _compiled(module, function, job) if framework == "torch_compile" else function
