"""The default strategy gives the true result, rounded once."""

import math
from fractions import Fraction

import draws
import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reducebench as rb

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

OPS = ["sum", "dot", "norm", "mean", "var", "std", "nansum", "nanmean", "nanvar", "nanstd"]


def rounded(exact, dtype):
    """To nearest even, in one step: a Fraction would go through float64."""
    info, size = np.finfo(dtype), abs(exact)
    if size == 0:
        return dtype(0)
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    size = round(size / unit) * unit
    answer = dtype(float(size) if size <= Fraction(float(info.max)) else math.inf)
    return -answer if exact < 0 else answer


def root(exact):
    """Exact if it can be; otherwise too close to the root for a rounding to tell them apart."""
    scaled = exact * 4**1200
    whole = math.isqrt(math.floor(scaled))
    return (whole + Fraction(whole * whole != scaled, 2)) / 2**1200


def truth(op, xs, ys, ddof, dtype):
    xs = [Fraction(float(x)) for x in xs if not np.isnan(x)]
    op = op.removeprefix("nan")
    if op == "sum":
        return rounded(sum(xs, Fraction()), dtype)
    if op == "dot":
        return rounded(
            sum((x * Fraction(float(y)) for x, y in zip(xs, ys, strict=True)), Fraction()), dtype
        )
    if op == "norm":
        return rounded(root(sum((x * x for x in xs), Fraction())), dtype)
    if len(xs) <= ddof:
        return dtype(math.nan)
    mean = sum(xs) / len(xs)
    if op == "mean":
        return rounded(mean, dtype)
    variance = sum((x - mean) ** 2 for x in xs) / (len(xs) - ddof)
    return rounded(variance if op == "var" else root(variance), dtype)


@st.composite
def calls(draw, op, shape):
    """Arrays and keywords for `op`, and the type of its result."""
    name = draw(st.sampled_from(["float16", "bfloat16", "float32", "float64"]))
    width = {"float16": 16, "float64": 64}.get(name, 32)
    elements = st.floats(width=width, allow_infinity=False, allow_nan=op.startswith("nan"))
    arrays = [
        draw(draws.arrays(f"float{width}", shape, elements)) for _ in range(1 + (op == "dot"))
    ]
    if name == "bfloat16":
        arrays = [draw(draws.laid_out(np.array(x / 2).astype(ml_dtypes.bfloat16))) for x in arrays]
    keywords = {"ddof": draw(st.integers(0, 2))} if op.endswith(("var", "std")) else {}
    return arrays, keywords, np.float64 if width == 64 else np.float32


def assert_same_bits(answers, truths, dtype):
    assert answers.dtype == dtype
    assert np.ravel(answers).tobytes() == np.array(truths, dtype).tobytes(), (answers, truths)


@given(st.data(), st.sampled_from(OPS), draws.shapes())
def test_along_any_axes(any_pieces, data, op, shape):
    arrays, keywords, dtype = data.draw(calls(op, shape))
    axis = data.draw(draws.axes(len(shape)))
    rows = zip(draws.by_output(arrays[0], axis), draws.by_output(arrays[-1], axis), strict=True)
    truths = [truth(op, xs, ys, keywords.get("ddof", 0), dtype) for xs, ys in rows]
    assert_same_bits(getattr(rb, op)(*arrays, axis, **keywords), truths, dtype)


@given(st.data(), st.sampled_from(OPS), st.integers(0, 40))
def test_over_segments(any_pieces, data, op, n):
    arrays, keywords, dtype = data.draw(calls(op, (n,)))
    offsets = data.draw(draws.offsets(n))
    truths = [
        truth(op, arrays[0][cut], arrays[-1][cut], keywords.get("ddof", 0), dtype)
        for cut in map(slice, offsets, offsets[1:])
    ]
    assert_same_bits(getattr(rb, op)(*arrays, offsets=offsets, **keywords), truths, dtype)


@given(st.data(), st.sampled_from(OPS), draws.shapes(least=1).filter(len))
def test_however_it_is_cut_into_shards(any_pieces, data, op, shape):
    arrays, keywords, dtype = data.draw(calls(op, shape))
    cut_axis = data.draw(st.integers(0, len(shape) - 1))
    axis = data.draw(st.sampled_from([None, cut_axis]))
    cuts = data.draw(draws.offsets(shape[cut_axis]))
    shards = zip(*(np.split(x, cuts, cut_axis) for x in arrays), strict=True)
    total = sum(rb.partial(shard if op == "dot" else shard[0], op, axis) for shard in shards)
    whole = getattr(rb, op)(*arrays, axis, **keywords)
    assert_same_bits(rb.finish(total, op, arrays[0].dtype, **keywords), np.ravel(whole), dtype)


def test_column_means_of_many_ones():
    assert rb.mean(np.ones((2**25, 2), np.float32), axis=0).tolist() == [1, 1]
