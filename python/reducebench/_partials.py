"""Reductions of an array that is cut into shards, with the same bits however it is cut."""

from typing import Any

from . import _dispatch
from ._rules import WITH_PARTIAL, Axis, request_for


def partial(
    shard: Any, op: str, axis: Axis = None, *, keepdims: bool = False, offsets: Any = None
) -> Any:
    """What a shard adds to a reduction: int64 cells, along a new last axis.

    Add the partials of all shards element by element, by any means, and pass the total to
    `finish`. `op` is "sum", "dot", "norm", "mean", "var", "std", or a nan form of one. For "dot",
    the shard is a pair of arrays.

    >>> total = rb.partial([1e30, 1.0], "sum") + rb.partial([-1e30], "sum")
    >>> float(rb.finish(total, "sum", np.float64))
    1.0
    """
    _require_partial(op)
    if op == "dot" and not (isinstance(shard, tuple) and len(shard) == 2):
        raise TypeError('a partial "dot" takes a pair of arrays: pass (x, y)')
    request = request_for(op, axis, keepdims, partial=True)
    return _dispatch.reduce(request, shard if op == "dot" else (shard,), offsets)


def finish(total: Any, op: str, dtype: Any, *, ddof: int = 0) -> Any:
    """The correctly rounded result, from a total of partials of `op` over elements of `dtype`.

    A total that holds partials of another operator, type or layout is a ValueError.

    >>> total = rb.partial([4.0, 7.0], "var") + rb.partial([13.0, 16.0], "var")
    >>> float(rb.finish(total, "var", np.float64, ddof=1))
    30.0
    """
    _require_partial(op)
    return _dispatch.finish(request_for(op, ddof=ddof), dtype, total)


def _require_partial(op: str) -> None:
    if op not in WITH_PARTIAL:
        raise ValueError(f"{op!r} has no partial: choose from {', '.join(WITH_PARTIAL)}")
