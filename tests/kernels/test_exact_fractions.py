"""The exact strategy on every device and in both shapes, against Python's exact fractions."""

import json
import math
import os
import subprocess
from fractions import Fraction

import numpy as np
import pytest

DTYPES = {"f32": np.float32, "f64": np.float64}


def rounded(value, dtype):
    """To nearest even, in one step."""
    limits = np.finfo(dtype)
    size = abs(value)
    if size == 0:
        return dtype(0)
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, limits.minexp) - limits.nmant)
    nearest = round(size / unit) * unit
    magnitude = np.inf if nearest >= Fraction(2) ** limits.maxexp else float(nearest)
    return dtype(-magnitude if value < 0 else magnitude)


def hard_sums(dtype):
    limits = np.finfo(dtype)
    big, tiny, half = float(limits.max), float(limits.smallest_subnormal), float(limits.eps) / 2
    last_place = 2.0 ** (limits.maxexp - 1 - limits.nmant)
    ladder = [1.75 * 2.0**e for e in range(limits.minexp, limits.maxexp)]
    return {
        "tie_down_to_even": [1, half],
        "tie_up_to_even": [1 + 2 * half, half],
        "sticky_far_below": [-1, -half, -tiny],
        "just_under_a_tie": [1 + 2 * half, half, -tiny],
        "cancels_over_the_range": [*ladder, 3 * tiny, *(-x for x in ladder)],
        "cancels_to_zero": [-big, -big, big, big],
        "just_overflows": [big, last_place / 2],
        "just_finite": [big, last_place / 2, -tiny],
        "carries_throughout": [2 - 2 * half] * 70_000 + ladder[:-2],
        "fills_a_bin": [*ladder, *[2 - 2 * half] * 70_000, *(-x for x in ladder)],
    }


def hard_products(dtype):
    limits = np.finfo(dtype)
    big, tiny, eps = float(limits.max), float(limits.smallest_subnormal), float(limits.eps)
    return {
        "beyond_the_range": [(big, big), (-big, big), (3, 1)],
        "unrounded": [(1 + eps, 1 - eps), (-1, 1)],
        "half_the_smallest": [(tiny, 0.5)],
        "sticky_below_the_smallest": [(tiny, 0.5), (tiny, tiny)],
    }


def answers(folder, op, arrays):
    command = [os.environ["REDUCEBENCH"], "reduce", "--strategy", "exact", "--op", op]
    for index, array in enumerate(arrays):
        np.save(folder / f"{index}.npy", array)
        command += ["--input", str(folder / f"{index}.npy")]
    command += ["--param", "SHAPE=chunks,grid", "--benchmark_format=json"]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    cases = [case for case in json.loads(output)["cases"] if case["status"] != "skipped"]
    assert len(cases) >= 3
    return {case["name"]: arrays[0].dtype.type(case["value"]).tobytes() for case in cases}


def scattered(terms, dtype, seed):
    """In a random order among zeros, so that the terms fall to different lanes and groups."""
    rows = np.array(terms, dtype)
    zeros = np.zeros((5_000, *rows.shape[1:]), dtype)
    return np.random.default_rng(seed).permutation(np.concatenate([rows, zeros]))


@pytest.mark.parametrize("type_name", DTYPES)
@pytest.mark.parametrize("name", hard_sums(np.float32))
def test_sum(tmp_path, name, type_name):
    dtype = DTYPES[type_name]
    terms = hard_sums(dtype)[name]
    truth = rounded(sum(map(Fraction, terms)), dtype).tobytes()
    for array in (np.array(terms, dtype), scattered(terms, dtype, 1)):
        got = answers(tmp_path, "sum", [array])
        assert got == dict.fromkeys(got, truth)


@pytest.mark.parametrize("type_name", DTYPES)
@pytest.mark.parametrize("name", hard_products(np.float32))
def test_dot(tmp_path, name, type_name):
    dtype = DTYPES[type_name]
    pairs = hard_products(dtype)[name]
    truth = rounded(sum(Fraction(x) * Fraction(y) for x, y in pairs), dtype).tobytes()
    got = answers(tmp_path, "dot", list(scattered(pairs, dtype, 2).T))
    assert got == dict.fromkeys(got, truth)


def root(value):
    """Near enough to round as the root does: its last bit is set if anything was cut off."""
    scaled = value * 4**2400
    whole = math.isqrt(int(scaled))
    return Fraction(2 * whole + (whole * whole != scaled), 2**2401)


def variance(terms):
    mean = sum(terms) / len(terms)
    return sum((term - mean) ** 2 for term in terms) / (len(terms) - 1)


FORMULAS = {
    "sum": sum,
    "mean": lambda terms: sum(terms) / len(terms),
    "nrm2": lambda terms: root(sum(term**2 for term in terms)),
    "var": variance,
    "std": lambda terms: root(variance(terms)),
}


def hard_rows(dtype):
    """Rows of six: ties, equal elements, large means, and both ends of the range."""
    limits, random = np.finfo(dtype), np.random.default_rng(3)
    normal = random.standard_normal((40, 6))
    exponents = [0, limits.minexp - 5, limits.minexp // 2, limits.maxexp // 2, limits.maxexp - 3]
    rows = [np.ldexp(normal, exponent) for exponent in exponents]
    rows += [normal + mean for mean in (1e2, 1e4, 1e9)] + [np.full((1, 6), 271.46)]
    rows.append(np.ldexp(normal, random.integers(limits.minexp, limits.maxexp - 3, (40, 6))))
    rows.append(
        np.ldexp(random.integers(-3, 4, (200, 6)), -limits.nmant * random.integers(0, 3, (200, 6)))
    )
    rows += [
        np.pad([terms], [(0, 0), (0, 6 - len(terms))])
        for terms in hard_sums(dtype).values()
        if len(terms) <= 6
    ]
    return np.concatenate(rows).astype(dtype)


@pytest.mark.parametrize("type_name", DTYPES)
@pytest.mark.parametrize("op", FORMULAS)
@pytest.mark.parametrize("device", ["host", "opencl:0"])
def test_each_row(tmp_path, device, op, type_name):
    dtype = DTYPES[type_name]
    rows = hard_rows(dtype)
    np.save(tmp_path / "in.npy", rows)
    command = f"reduce --device {device} --strategy exact --op {op}"
    command += " --input in.npy --axis 1 --save out.npy"
    command += " --ddof 1" if op in ("var", "std") else ""
    subprocess.run([os.environ["REDUCEBENCH"], *command.split()], cwd=tmp_path, check=True)
    truths = [rounded(FORMULAS[op]([Fraction(x) for x in row]), dtype) for row in rows.tolist()]
    assert np.load(tmp_path / "out.npy").tobytes() == np.array(truths).tobytes()
