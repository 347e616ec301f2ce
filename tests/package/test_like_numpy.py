"""Shapes, types, errors and warnings are NumPy's."""

import doctest
import warnings
from pathlib import Path

import draws
import ml_dtypes
import numpy as np
import pytest
import scipy.special
from hypothesis import given
from hypothesis import strategies as st

import reducebench as rb
from reducebench import _functions, _partials

INTEGERS = ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
SHARED = ["sum", "mean", "var", "std", "min", "max", "argmin", "argmax"]
SHARED += ["nansum", "nanmean", "nanvar", "nanstd", "nanmin", "nanmax"]


def outcome(function, *arguments, **keywords):
    """The result or the kind of error, and whether there was a warning."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            return function(*arguments, **keywords), bool(caught)
        except (TypeError, ValueError) as error:
            return type(error), False


def small_elements(name):
    if name.startswith("float"):
        return st.sampled_from([-2.5, -1, 0, 0.5, 3, 3, np.nan])
    return st.booleans() if name == "bool" else st.integers(0 if name[0] == "u" else -3, 3)


@pytest.mark.parametrize("op", SHARED)
@given(st.data(), st.sampled_from([*INTEGERS, "float32", "float64"]), draws.shapes(), st.booleans())
def test_any_array(any_pieces, op, data, name, shape, keepdims):
    x = data.draw(draws.arrays(name, shape, small_elements(name)))
    axis = data.draw(draws.axes(x.ndim, tuples=not op.startswith("arg")) | st.integers(4, 5))
    strategy = data.draw(st.sampled_from([None, "tuned"]))
    expected, numpy_warned = outcome(getattr(np, op), x, axis, keepdims=keepdims)
    answer, warned = outcome(getattr(rb, op), x, axis, keepdims=keepdims, strategy=strategy)
    if isinstance(expected, type):
        assert answer is expected
        return
    assert type(answer) is type(expected)
    assert answer.dtype == expected.dtype.newbyteorder("=")
    assert answer.shape == expected.shape
    np.testing.assert_allclose(answer.astype(float), expected.astype(float), rtol=1e-5, atol=1e-6)
    assert warned == numpy_warned or answer.size == 0


@given(st.data(), st.sampled_from(["int8", "float32", "float64"]), draws.shapes(least=1))
def test_logsumexp(any_pieces, data, name, shape):
    x = data.draw(draws.arrays(name, shape, st.integers(-100, 100)))
    axis = data.draw(draws.axes(x.ndim))
    expected = scipy.special.logsumexp(draws.by_output(x, axis).astype(float), axis=1)
    np.testing.assert_allclose(np.ravel(rb.logsumexp(x, axis)), expected, rtol=1e-5, atol=1e-30)


@given(st.data(), st.sampled_from(INTEGERS), st.sampled_from(["sum", "min", "max", "argmax"]))
def test_segments_of_integers(any_pieces, data, name, op):
    x = data.draw(draws.arrays(name, (20,)))
    offsets = np.array(data.draw(draws.offsets(20)), data.draw(st.sampled_from(INTEGERS[1:])))
    least, most = (0, 1) if name == "bool" else (np.iinfo(name).min, np.iinfo(name).max)
    empty = {"sum": 0, "min": most, "max": least, "argmax": -1}[op]
    pieces = [x[cut] for cut in map(slice, offsets, offsets[1:])]
    answers = getattr(rb, op)(x, offsets=offsets)
    assert answers.dtype == getattr(np, op)(x).dtype
    assert answers.tolist() == [getattr(np, op)(p) if len(p) else empty for p in pieces]


def test_an_index_over_several_axes_counts_in_c_order():
    x = np.zeros((2, 3, 4))
    x[1, :, 2] = 1
    assert rb.argmax(x, axis=(2, 0)).tolist() == [6, 6, 6]


def test_dot_broadcasts_and_promotes():
    answer = rb.dot(np.arange(6, dtype=np.int8).reshape(2, 3), np.float32([1, 10, 100]), axis=1)
    assert answer.dtype == np.float32
    assert answer.tolist() == [210, 543]
    assert rb.dot(np.int32([2**30, 2**30]), np.int32([4, 4])) == 2**33


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn])
@pytest.mark.parametrize("op", ["sum", "max", "var", "logsumexp"])
def test_narrow_floats_give_float32(op, dtype):
    x = np.array([1, 2, 4], dtype)
    answer = getattr(rb, op)(x)
    assert type(answer) is np.float32
    assert answer == getattr(rb, op)(x.astype(np.float32))


def test_a_field_of_a_record_array():
    records = np.zeros(3, [("flag", "i1"), ("price", "f8")])
    records["price"] = [1e30, 1, -1e30]
    assert rb.sum(records["price"]) == 1


def test_a_warning_points_at_the_caller():
    with pytest.warns(RuntimeWarning, match="Mean of empty slice") as caught:
        rb.mean([])
    assert caught[0].filename == __file__


ONES = np.ones((2, 3))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: rb.sum([1j]), TypeError, "x.real and x.imag"),
        (lambda: rb.sum(["a"]), TypeError, "convert them"),
        (lambda: rb.sum(None), TypeError, "no object elements"),
        (lambda: rb.sum(np.ma.array([1.0], mask=[True])), TypeError, "x.filled"),
        (lambda: rb.dot([1.0], np.ma.array([1.0], mask=[True])), TypeError, "x.filled"),
        (lambda: rb.sum(ONES, 1.0), TypeError, "integer"),
        (lambda: rb.sum(ONES, (True,)), TypeError, "integer"),
        (lambda: rb.sum(ONES, (0, -2)), ValueError, "duplicate"),
        (lambda: rb.var(ONES, ddof=-1), ValueError, "ddof must be a count"),
        (lambda: rb.var(ONES, ddof=0.5), ValueError, "ddof must be a count"),
        (lambda: rb.dot([1.0, 2.0], [1.0, 2.0, 3.0]), ValueError, "shape"),
        (lambda: rb.sum(ONES, strategy="best"), ValueError, "choose from tuned"),
        (lambda: rb.max(ONES, strategy="exact"), ValueError, "it is for sums"),
        (lambda: rb.sum(ONES, offsets=[0, 1]), ValueError, r"the shape \(2, 3\)"),
        (lambda: rb.sum([1.0], offsets=[]), ValueError, "one or more"),
        (lambda: rb.sum([1.0], offsets=[0.0, 1.0]), TypeError, "integers, not float64"),
        (lambda: rb.sum([1.0, 2.0], offsets=[0, 2, 1]), ValueError, "offset 2 is"),
        (lambda: rb.sum([True], offsets=[0, 2]), ValueError, "offset 1 is"),
        (lambda: rb.partial(ONES, "max"), ValueError, "choose from sum"),
        (lambda: rb.partial(ONES, "dot"), TypeError, "a pair"),
        (lambda: rb.finish(ONES, "sum", float), TypeError, "int64, not float64"),
        (lambda: rb.finish(rb.partial(ONES, "sum"), "sum", np.float32), ValueError, "cells"),
        (lambda: rb.finish(rb.partial(ONES, "var"), "nanvar", float), ValueError, "var"),
        (lambda: rb.finish(rb.partial(ONES, "sum"), "sum", float, ddof=1), ValueError, "no ddof"),
    ],
)
def test_refusals_name_the_cause(call, error, words):
    rb.sum(ONES, 1)  # so that an equal key is in every cache
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("module", [rb, _functions, _partials])
def test_the_docstrings_examples(module):
    failed, tried = doctest.testmod(module, globs={"rb": rb, "np": np})
    assert failed == 0 < tried


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples(page):
    failed, tried = doctest.testfile(str(Path(__file__).parents[2] / page), module_relative=False)
    assert failed == 0 < tried
