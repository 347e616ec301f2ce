"""Functions that return fewer digits than the operator has: right ones pass, and others cannot."""

import ml_dtypes
import numpy as np
import pytest

BF16 = ml_dtypes.bfloat16
WIDE = {
    "sum": lambda x: x.sum(-1),
    "dot": lambda x, y: (x * y).sum(-1),
    "sumsq": lambda x: (x * x).sum(-1),
    "asum": lambda x: abs(x).sum(-1),
    "nrm2": lambda x: np.linalg.norm(x, axis=-1),
    "nansum": lambda x: np.nansum(x, -1),
    "mean": lambda x: x.mean(-1),
    "var": lambda x: x.var(-1),
    "std": lambda x: x.std(-1),
    "logsumexp": lambda x: np.logaddexp.reduce(x, -1),
    "max": lambda x: x.max(-1),
}
WHOLE = {"size": 3000}
ROWS = {"shape": (50, 90), "axis": 1}
TYPES = [("bf16", BF16), ("f16", np.float16), ("f32", BF16), ("f64", np.float32)]


def narrowed(op, returned, kept=slice(None)):
    return lambda *arrays: WIDE[op](*(x[..., kept].astype(float) for x in arrays)).astype(returned)


@pytest.mark.parametrize(
    ("op", "flags", "element", "returned"),
    [
        *(
            (op, WHOLE, *types)
            for op in WIDE
            for types in (TYPES if op in ("sum", "max") else TYPES[:1])
        ),
        *((op, ROWS, *TYPES[k % 3]) for k, op in enumerate(WIDE)),
    ],
)
def test_rounding_at_the_end_is_right_and_losing_the_last_element_is_wrong(
    case_of, op, flags, element, returned
):
    flags = {"op": op, "type": element, **flags}
    right = case_of(narrowed(op, returned), **flags)
    assert right["status"] == "ok", right["reason"]
    assert (
        right["notes"]["returns"] == {BF16: "bf16", np.float16: "f16", np.float32: "f32"}[returned]
    )
    wrong = case_of(narrowed(op, returned, slice(-1)), **flags)
    assert (wrong["status"], wrong["reason_code"]) == ("wrong", "pattern")


def test_adding_in_the_narrow_type_is_inaccurate_but_not_wrong(case_of):
    case = case_of(lambda x: np.cumsum(x)[-1], type="bf16", **WHOLE)
    assert case["status"] == "inaccurate"


@pytest.mark.parametrize(("ulps", "status"), [(0, "ok"), (2, "inaccurate")])
def test_the_bound_grows_by_one_ulp_and_no_more(case_of, ulps, status):
    def total(x):
        answer = x.sum(dtype=float).astype(BF16)
        is_a_pattern = np.array_equal(x, x.round())
        return (answer.view(np.uint16) + np.uint16(0 if is_a_pattern else ulps)).view(BF16)

    assert case_of(total, **WHOLE)["status"] == status


def test_a_total_beyond_the_types_range_is_inaccurate(case_of):
    case = case_of(lambda x: x.sum().astype(np.float16), size=70_000, data="ones")
    assert (case["status"], case["value"]) == ("inaccurate", "inf")
