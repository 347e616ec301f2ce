"""rb.verify and rb.bench on NumPy functions, in this process."""

import functools
import json
import os
import signal
from pathlib import Path

import jsonschema
import numpy as np
import pytest

import reducebench as rb

ROWS = {"shape": (16, 100), "axis": 1}
SCHEMA = json.loads((Path(__file__).parents[2] / "docs/result.schema.json").read_text())


@pytest.mark.parametrize(
    ("function", "flags"),
    [
        (lambda x: x.sum(), {}),
        (lambda x: float(x.sum(dtype=np.float64)), {"size": 1000}),
        (lambda x: x.sum(keepdims=True), {"size": 1000, "type": "i32"}),
        (lambda x, y: x @ y, {"op": "dot", "size": 1000, "type": "f64"}),
        (np.linalg.norm, {"op": "nrm2", "size": 1000, "type": "c64"}),
        (lambda x: x.max(0).max(0), {"op": "max", "shape": (30, 20)}),
        (lambda x: x.sum(1), ROWS),
        (lambda x: list(x.argmax(0)), {"op": "argmax", "shape": (100, 16), "axis": 0}),
        (lambda x, dim: x.mean(dim), {"op": "mean", "shape": (4, 50, 6), "axis": -2}),
        (functools.partial(np.var, ddof=1), {"op": "var", "ddof": 1, **ROWS}),
        (lambda x: x.std(1, ddof=1), {"op": "std", "ddof": 1, **ROWS}),
        (
            lambda x, offsets: [part.sum() for part in np.split(x, offsets)[1:-1]],
            {"size": 2000, "segments": "uniform:100"},
        ),
    ],
)
def test_a_right_function_is_ok_with_no_caveat(function, flags):
    result = rb.verify(function, **flags)
    assert result.ok, result
    assert [case["caveats"] for case in result.cases] == [[]]


def test_a_file_of_offsets_sets_the_size():
    np.save("cuts.npy", [0, 7, 150_000])
    result = rb.verify(lambda x, offsets: rb.sum(x, offsets=offsets), segments="cuts.npy")
    assert result.ok and result.cases[0]["n"] == 150_000


@pytest.mark.parametrize(("shape", "axis"), [((1, 9), 1), ((9, 1), 0), ((3, 1, 4, 5), 2)])
def test_every_call_keeps_the_rank_and_the_axis(shape, axis):
    seen = []

    def total(x, axis):
        seen.append((x.shape, axis))
        return x.sum(axis)

    assert rb.verify(total, shape=shape, axis=axis).ok
    assert seen[0] == (shape, axis)
    assert {(len(other), given) for other, given in seen} == {(len(shape), axis)}


def writes_to_its_input(x):
    total = x.sum()
    x[-2] = np.inf
    return total


@pytest.mark.parametrize(
    ("function", "flags", "reason"),
    [
        (lambda x: x[:, :96].sum(1), ROWS, "on whole numbers that add up exactly it gave"),
        (lambda x: x.sum(1)[::-1], ROWS, "for output 0"),
        (lambda x: x[1:].max(), {"op": "max"}, "on a winner planted first"),
        (lambda x: x.sum(1, keepdims=True), ROWS, "returns the shape (16, 1), where (16,) is"),
        (lambda x: None, ROWS, "it returns None"),
        (lambda x: (x.max(1), x.argmax(1)), {"op": "max", **ROWS}, "it returns a tuple"),
        (lambda x: [[1], [1, 2]], {}, "what it returns makes no array"),
        (lambda x: "7", {}, "it returns <U1, where f32 is right"),
        (lambda x: x.argmax() + 0.5, {"op": "argmax"}, "float64 numbers that are no i64"),
        (writes_to_its_input, {"size": 1000}, "it writes to its input, at x[998]"),
        (writes_to_its_input, {"size": 3_000_000}, "it writes to its input, at x[2999998]"),
        (
            lambda x, offsets: (offsets.fill(1), x[: len(offsets) - 1])[1],
            {"size": 2000, "segments": "uniform:100"},
            "it writes to its offsets",
        ),
    ],
)
def test_a_wrong_function_is_told_why(function, flags, reason):
    result = rb.verify(function, **flags)
    [case] = result.cases
    assert (case["status"], result.ok, bool(result)) == ("wrong", False, False)
    assert reason in case["reason"]


def test_an_inaccurate_function_is_not_ok():
    result = rb.verify(lambda x: np.cumsum(x)[-1], size=2**16, data="sequence", tolerance=1)
    assert [case["status"] for case in result.cases] == ["inaccurate"]
    assert not result.ok


@pytest.mark.parametrize("good_calls", [0, 3])
def test_an_exception_is_shown_with_the_users_line(case_of, good_calls):
    calls = iter(range(good_calls))

    def total(x):
        return x.sum() if next(calls, None) is not None else np.reshape(x, 7)

    case = case_of(total, size=100)
    assert (case["strategy"], case["status"], case["reason_code"]) == ("total", "error", "crash")
    assert case["reason"].startswith("it raised ValueError: cannot reshape")
    assert f"{__file__}:{total.__code__.co_firstlineno + 1}: return x.sum() if" in case["reason"]


def whole_blocks_only(x):
    assert x.shape[1] % 4 == 0
    return x.sum(1)


@pytest.mark.parametrize(
    ("function", "op", "caveat"),
    [
        (whole_blocks_only, "sum", "--shape 257x1 --axis 1 --offset 0: it raised AssertionError"),
        (lambda x: np.nanmax(x, 1), "max", "It goes wrong on NaN"),
        (lambda x: x.shape[1] - 1 - x[:, ::-1].argmax(1), "argmax", "It goes wrong on ties"),
        (lambda x: (x * x).mean(1) - x.mean(1) ** 2, "var", "a mean that is far larger"),
    ],
)
def test_a_fault_on_other_inputs_is_a_caveat(case_of, function, op, caveat):
    case = case_of(function, op=op, **ROWS)
    assert case["status"] == "ok"
    assert any(caveat in found for found in case["caveats"]), case["caveats"]


def test_batch_invariance_is_measured(case_of):
    def depends_on_the_batch(x):
        return (x if len(x) > 1 else x[:, ::-1]).cumsum(1)[:, -1]

    assert case_of(lambda x: x.cumsum(1)[:, -1], **ROWS)["batch_invariant"] is True
    assert case_of(depends_on_the_batch, **ROWS)["batch_invariant"] is False


def test_the_input_is_a_view_that_outlives_the_run():
    kept = []

    def total(x):
        kept.append(x)
        return x.sum()

    assert rb.verify(total, size=2**20, data="ones").ok
    assert not kept[0].flags.owndata
    assert np.shares_memory(kept[0], kept[1])
    kept[0][:] = 2  # it would crash, had the memory been unmapped
    assert kept[0].sum() == 2**21


@pytest.mark.parametrize(
    "flags", [{"size": 0}, {"stride": 2}, {"op": "xor"}, {"size": 99, "segments": "power_law"}]
)
def test_a_function_that_did_not_run_is_not_ok(flags):
    result = rb.verify(lambda x: x.sum(), **flags)
    assert [case["status"] for case in result.cases] == ["skipped"]
    assert not result.ok


def test_only_the_functions_own_cases_decide():
    flags = {"size": 2**16, "data": "sequence", "tolerance": 1, "strategy": "std_accumulate"}
    result = rb.verify(lambda x: x.sum(dtype=np.float64), **flags)
    assert [case["status"] for case in result.cases] == ["inaccurate", "ok"]
    assert result.ok


def test_bench_times_it_beside_tuned_and_leaves_no_trace(capfd):
    def exact(x):
        return x.sum(1)

    handler = signal.getsignal(signal.SIGINT)
    result = rb.bench(
        exact,
        shape=[(16, 100), "8x50"],
        axis=1,
        cache="warm",
        benchmark_min_time="2x",
        label={"who": "a, b"},
    )
    assert [case["strategy"] for case in result.cases] == ["tuned", "exact.py"] * 2
    assert all(case["seconds"] > 0 for case in result.cases)
    assert "exact.py" in str(result) and "GB/s" in str(result)
    assert (os.listdir(), *capfd.readouterr()) == ([], "", "")
    assert signal.getsignal(signal.SIGINT) is handler

    result.save("run.json")
    document = json.loads(Path("run.json").read_text())
    jsonschema.validate(document, SCHEMA)
    assert document["context"]["labels"] == {"who": "a, b"}
    assert document["devices"][0]["libraries"]["numpy"] == np.__version__


def test_a_notebook_shows_the_users_text_as_text():
    def fails(x):
        raise ValueError("\0\udc80<script>")

    page = rb.verify(fails)._repr_html_()
    assert page.startswith("<table>") and "&lt;script&gt;" in page and "<script>" not in page


def test_an_interruption_ends_the_run_and_spoils_no_other():
    def interrupted(x):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rb.verify(interrupted)
    assert rb.verify(np.sum, size=10).ok


@pytest.mark.parametrize(
    ("flags", "error", "message"),
    [
        ({"op": "total"}, ValueError, "unknown --op 'total'"),
        ({"op": ["sum", "max"]}, ValueError, "give one --op"),
        ({"arrays": "tensorflow"}, ValueError, "choose from numpy, torch, jax, cupy"),
        ({"shpae": 7}, ValueError, "--shpae"),
        ({"python": "python3"}, TypeError, "only for the command line"),
    ],
)
def test_bad_keywords_are_refused(flags, error, message):
    with pytest.raises(error, match=message):
        rb.verify(np.sum, **flags)
