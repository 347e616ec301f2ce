"""The public reductions. The package's docstring describes the arguments that they share."""

from typing import Any

from . import _dispatch
from ._rules import Axis, request_for


def sum(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The sum, correctly rounded. Integers are summed in 64 bits.

    >>> float(rb.sum([1e30, 1.0, -1e30]))
    1.0
    >>> rb.sum([[1, 2], [3, 4]], axis=0)
    array([4, 6])
    >>> rb.sum([1.0, 2.0, 4.0], offsets=[0, 2, 2, 3])
    array([3., 0., 4.])
    """
    return _dispatch.reduce(request_for("sum", axis, keepdims, strategy), (x,), offsets)


def mean(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The mean, correctly rounded.

    >>> float(rb.mean([1e308, 1e308]))
    1e+308
    """
    return _dispatch.reduce(request_for("mean", axis, keepdims, strategy), (x,), offsets)


def var(
    x: Any,
    axis: Axis = None,
    *,
    ddof: int = 0,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The variance, correctly rounded: the squared deviations, summed, over count - `ddof`.

    >>> float(rb.var([1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16], ddof=1))
    30.0
    """
    return _dispatch.reduce(request_for("var", axis, keepdims, strategy, ddof), (x,), offsets)


def std(
    x: Any,
    axis: Axis = None,
    *,
    ddof: int = 0,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The root of the variance, correctly rounded.

    >>> float(rb.std([0.1, 0.1, 0.1]))
    0.0
    """
    return _dispatch.reduce(request_for("std", axis, keepdims, strategy, ddof), (x,), offsets)


def nansum(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """`sum` of the elements that are not NaN.

    >>> float(rb.nansum([1.0, np.nan, 2.0]))
    3.0
    """
    return _dispatch.reduce(request_for("nansum", axis, keepdims, strategy), (x,), offsets)


def nanmean(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """`mean` of the elements that are not NaN.

    >>> float(rb.nanmean([1.0, np.nan, 2.0]))
    1.5
    """
    return _dispatch.reduce(request_for("nanmean", axis, keepdims, strategy), (x,), offsets)


def nanvar(
    x: Any,
    axis: Axis = None,
    *,
    ddof: int = 0,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """`var` of the elements that are not NaN.

    >>> float(rb.nanvar([1.0, np.nan, 2.0]))
    0.25
    """
    return _dispatch.reduce(request_for("nanvar", axis, keepdims, strategy, ddof), (x,), offsets)


def nanstd(
    x: Any,
    axis: Axis = None,
    *,
    ddof: int = 0,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """`std` of the elements that are not NaN.

    >>> float(rb.nanstd([1.0, np.nan, 2.0]))
    0.5
    """
    return _dispatch.reduce(request_for("nanstd", axis, keepdims, strategy, ddof), (x,), offsets)


def min(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The least element, or NaN if there is one.

    >>> rb.min([[3, 1], [2, 5]], axis=1)
    array([1, 2])
    """
    return _dispatch.reduce(request_for("min", axis, keepdims, strategy), (x,), offsets)


def max(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The greatest element, or NaN if there is one.

    >>> rb.max([[3, 1], [2, 5]], axis=1)
    array([3, 5])
    """
    return _dispatch.reduce(request_for("max", axis, keepdims, strategy), (x,), offsets)


def nanmin(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The least element that is not NaN.

    >>> float(rb.nanmin([np.nan, 2.0, 3.0]))
    2.0
    """
    return _dispatch.reduce(request_for("nanmin", axis, keepdims, strategy), (x,), offsets)


def nanmax(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The greatest element that is not NaN.

    >>> float(rb.nanmax([np.nan, 2.0, 3.0]))
    3.0
    """
    return _dispatch.reduce(request_for("nanmax", axis, keepdims, strategy), (x,), offsets)


def argmin(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The index of the first NaN, or else of the first least element.

    >>> int(rb.argmin([3, 1, 1]))
    1
    """
    return _dispatch.reduce(request_for("argmin", axis, keepdims, strategy), (x,), offsets)


def argmax(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The index of the first NaN, or else of the first greatest element.

    >>> rb.argmax([[1, 9], [5, 9], [5, 2]], axis=0)
    array([1, 0])
    """
    return _dispatch.reduce(request_for("argmax", axis, keepdims, strategy), (x,), offsets)


def logsumexp(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The logarithm of the sum of the exponentials, with no overflow on the way.

    >>> round(float(rb.logsumexp([1000.0, 1000.0])), 4)
    1000.6931
    """
    return _dispatch.reduce(request_for("logsumexp", axis, keepdims, strategy), (x,), offsets)


def norm(
    x: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The Euclidean length, correctly rounded.

    >>> float(rb.norm([3 * 2.0**600, 4 * 2.0**600]) / 2.0**600)
    5.0
    """
    return _dispatch.reduce(request_for("norm", axis, keepdims, strategy), (x,), offsets)


def dot(
    x: Any,
    y: Any,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    offsets: Any = None,
    strategy: str | None = None,
) -> Any:
    """The sum of the products of `x` and `y` along the axis, correctly rounded.

    >>> rb.dot([[1.0, 2.0], [3.0, 4.0]], [10.0, 1.0], axis=1)
    array([12., 34.])
    """
    return _dispatch.reduce(request_for("dot", axis, keepdims, strategy), (x, y), offsets)
