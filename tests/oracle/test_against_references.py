"""The oracle against exact fractions, long decimals, NumPy and reference BLAS."""

import ctypes
import decimal
import glob
import math
import os
import subprocess
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

PROGRAM = os.environ.get("PRINT_TRUTH")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="ctest names the program to test")

INTEGERS = {"i32": "i4", "u32": "u4", "i64": "i8", "u64": "u8"}
REALS = {"f16": "f2", "bf16": "f4", "f32": "f4", "f64": "f8"}  # bf16 is the top half of an f32
COMPLEXES = {"c64": "c8", "c128": "c16"}
DTYPES = INTEGERS | REALS | COMPLEXES
POSITIONS = ("argmin", "argmax", "iamax", "iamax_last")
SUMS = [(op, type_) for op in ("sum", "dot", "sumsq", "asum", "nrm2") for type_ in REALS]
SUMS += [(op, type_) for op in ("asum", "nrm2") for type_ in COMPLEXES]
INF, NAN = math.inf, math.nan


def result_dtype(op, type_):
    if op in POSITIONS:
        return np.dtype("i8")
    return np.dtype(INTEGERS.get(type_, "f8" if type_ in ("f64", "c128") else "f4"))


@pytest.fixture(scope="module")
def oracle():
    with subprocess.Popen([PROGRAM], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def ask(op, type_, x, y=None, piece=1 << 20, ddof=0):
            server.stdin.write(f"{op} {type_} {len(x)} {piece} {ddof}\n".encode())
            for values in (x, y) if op == "dot" else (x,):
                array = np.array(values, DTYPES[type_])
                server.stdin.write((array.view("u2")[1::2] if type_ == "bf16" else array).tobytes())
            server.stdin.flush()
            bits, residual, magnitude, has_nan = server.stdout.readline().decode().split()
            value = np.array([int(bits)], "u8").view(result_dtype(op, type_))[0]
            return SimpleNamespace(
                value=value, residual=residual, magnitude=magnitude, has_nan=has_nan == "1"
            )

        yield ask
    assert server.returncode == 0


def same(a, b):
    return (np.isnan(a) and np.isnan(b)) or (a == b and np.signbit(a) == np.signbit(b))


def scalars(array):
    return array.view(array.real.dtype)


def draw(rng, type_, n):
    """Finite numbers, with exponents in a random band of the type's whole range."""
    limits = np.finfo(DTYPES[type_])
    edges = limits.minexp - limits.nmant, limits.maxexp + 1
    low, high = sorted(rng.integers(*edges, 2)) if rng.random() < 0.7 else (edges[0], edges[1] - 1)
    count = n * (2 if type_ in COMPLEXES else 1)
    high = min(high, low + 3) if rng.random() < 0.4 else high
    numbers = np.ldexp(rng.uniform(-0.99, 0.99, count), rng.integers(low, high + 1, count))
    array = numbers.astype(limits.dtype)
    if type_ == "bf16":
        array.view("u2")[::2] = 0
    return array.view(DTYPES[type_])


def terms(op, x, y):
    exact = [Fraction(value) for value in scalars(x).tolist()]
    if op == "dot":
        return [a * Fraction(b) for a, b in zip(exact, y.tolist(), strict=True)]
    return [a if op == "sum" else abs(a) if op == "asum" else a * a for a in exact]


def root(square):
    """Far more digits than any float has, and never a false tie."""
    scaled = square * 4**1200
    floor = math.isqrt(int(scaled))
    return Fraction(2 * floor + (floor * floor != scaled), 2**1201)


def rounded(number, dtype):
    limits = np.finfo(dtype)
    size = abs(number)
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, limits.minexp) - limits.nmant)
    nearest = round(size / unit) * unit  # ties go to even
    return (-1 if number < 0 else 1) * (INF if nearest >= 2**limits.maxexp else float(nearest))


@pytest.mark.parametrize(("op", "type_"), SUMS)
def test_float_sums_equal_exact_fractions(oracle, op, type_):
    rng = np.random.default_rng(1)
    for trial, n in enumerate([0, 1, 1, 2, 2, 3, 5, 17, 100] * 6 + [601, 4203]):
        x, y = draw(rng, type_, n), draw(rng, type_, n)
        if trial % 2:  # all but one term cancel
            x, y = np.concatenate([x, -x[1:]]), np.concatenate([y, y[1:]])
        parts = terms(op, x, y)
        total, magnitude = Fraction(sum(parts)), Fraction(sum(map(abs, parts)))
        if op == "nrm2":
            total = magnitude = root(total)
        truth = oracle(op, type_, x, y, piece=4400 if n > 100 else 7)
        assert same(truth.value, rounded(total, result_dtype(op, type_))), (x, y)
        assert oracle(op, type_, x, y, piece=0) == truth
        assert abs(Fraction(truth.magnitude) - magnitude) <= magnitude / 2**61
        if np.isfinite(truth.value):
            recovered = Fraction(float(truth.value)) + Fraction(truth.residual)
            assert abs(recovered - total) <= abs(total) / 2**61


@pytest.mark.parametrize(("op", "type_"), SUMS)
def test_many_full_mantissas_carry_across_threads(oracle, op, type_):
    full = 2 - 2.0 ** -(7 if type_ == "bf16" else np.finfo(DTYPES[type_]).nmant)
    x = np.full(300_001, full * (1 + 1j) if type_ in COMPLEXES else full, DTYPES[type_])
    total = sum(terms(op, x[:1], x[:1])) * len(x)
    expected = rounded(root(total) if op == "nrm2" else total, result_dtype(op, type_))
    assert oracle(op, type_, x, x).value == expected


@pytest.mark.parametrize("padding", [0, 5000])
@pytest.mark.parametrize(
    ("op", "type_", "x", "y", "expected"),
    [
        ("sum", "f32", [1, 2**-24], None, 1),
        ("sum", "f32", [1, 2**-24, 2**-149], None, 1 + 2**-23),
        ("sum", "f32", [1 + 2**-23, 2**-24], None, 1 + 2**-22),
        ("sum", "f64", [1 + 2**-52, 2**-53, -5e-324], None, 1 + 2**-52),
        ("sum", "f32", [2**127, 2**127, -(2**127)], None, 2**127),
        ("sum", "f32", [2**128 - 2**104, 2**103], None, INF),
        ("sum", "f32", [2**128 - 2**104, 2**103, -(2**-149)], None, 2.0**128 - 2**104),
        ("sum", "f32", [-0.0], None, 0.0),
        ("sum", "f16", [INF, -INF], None, NAN),
        ("sum", "bf16", [1, -INF], None, -INF),
        ("dot", "f64", [1e300, 1e300, 3], [1e300, -1e300, 2], 6),
        ("dot", "f64", [5e-324, 5e-324], [0.5, 5e-324], 5e-324),
        ("dot", "f32", [-(2**-100)], [2**-100], -0.0),
        ("dot", "f32", [INF], [0], NAN),
        ("dot", "f32", [-2], [INF], -INF),
        ("dot", "f32", [1], [NAN], NAN),
        ("sumsq", "f32", [-INF, INF], None, INF),
        ("asum", "c64", [complex(-INF, INF)], None, INF),
        ("nrm2", "f32", [INF, NAN], None, NAN),
        ("nrm2", "f64", [3 * 2.0**1021, 4 * 2.0**1021], None, 5 * 2.0**1021),
        ("nrm2", "c128", [15e-324 + 20e-324j], None, 25e-324),
        ("nrm2", "f32", [2**24, 2**12, 2**12, 1], None, 2**24),
        ("nrm2", "f32", [2**24, 2**12, 2**12, 1, 2**-149], None, 2**24 + 2),
    ],
)
def test_ties_limits_and_special_values(oracle, op, type_, x, y, expected, padding):
    truth = oracle(op, type_, x + [0] * padding, y and y + [0] * padding)
    assert same(truth.value, float(expected))
    assert truth.has_nan == any(value is NAN for value in x + (y or []))


def statistic(op, x, ddof):
    """None where it is undefined."""
    exact = [Fraction(value) for value in x.tolist() if not math.isnan(value)]
    if op == "sum":
        return Fraction(sum(exact))
    if len(exact) <= ddof:
        return None
    mean = sum(exact) / len(exact)
    variance = sum((value - mean) ** 2 for value in exact) / (len(exact) - ddof)
    return {"mean": mean, "var": variance, "std": root(variance)}[op]


@pytest.mark.parametrize("type_", REALS)
@pytest.mark.parametrize("op", ["mean", "var", "std", "nansum", "nanmean", "nanvar", "nanstd"])
def test_statistics_equal_exact_fractions(oracle, op, type_):
    rng = np.random.default_rng(4)
    for trial, n in enumerate([0, 1, 2, 2, 3, 5, 17] * 6 + [100, 601]):
        x = draw(rng, type_, n)
        if trial % 3 == 1:  # neighbours of one number, whose mean swamps their spread
            step = 1 << 16 if type_ == "bf16" else 1
            words = x.view(f"u{x.itemsize}")
            words[:] = words[:1] ^ (rng.integers(0, 4, n) * step).astype(words.dtype)
        if op.startswith("nan"):
            x[rng.random(n) < 0.3] = NAN
        ddof = trial % 4 if op.endswith(("var", "std")) else 0
        true = statistic(op.removeprefix("nan"), x, ddof)
        expected = NAN if true is None else rounded(true, result_dtype(op, type_))
        for piece in (0, 7, 4400):
            truth = oracle(op, type_, x, piece=piece, ddof=ddof)
            assert same(truth.value, expected), (x, ddof, piece)
            assert not truth.has_nan
            if np.isfinite(expected):
                recovered = Fraction(float(truth.value)) + Fraction(truth.residual)
                assert abs(recovered - true) <= abs(true) / 2**61


@pytest.mark.parametrize("type_", REALS)
def test_logsumexp_equals_long_decimals(oracle, type_):
    rng = np.random.default_rng(5)
    dtype = result_dtype("logsumexp", type_)
    for n in [1, 2, 3, 17, 300] * 4:
        x = rng.integers(-255, 256, n) * 2.0 ** rng.integers(-8, 4)
        with decimal.localcontext(prec=60):
            true = Fraction(sum(decimal.Decimal(value).exp() for value in x.tolist()).ln())
        for piece in (0, 7):
            truth = oracle("logsumexp", type_, x, piece=piece)
            error = Fraction(float(truth.value)) + Fraction(truth.residual) - true
            assert abs(error) <= Fraction(truth.magnitude) / 2 ** (np.finfo(dtype).nmant + 8)


@pytest.mark.parametrize("piece", [0, 1, 2])
@pytest.mark.parametrize(
    ("op", "type_", "x", "ddof", "expected"),
    [
        ("var", "f64", [1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16], 1, 30),
        ("std", "f32", [271.46] * 1500, 0, 0),
        ("std", "f32", [2.0**66, 3 * 2.0**66], 0, 2.0**66),
        ("var", "f32", [2.0**66, 3 * 2.0**66], 0, INF),
        ("var", "f32", [8194, 0], 0, 4097**2 - 1),
        ("var", "f32", [8194, -(2**-149)], 0, 4097**2 + 1),
        ("var", "f32", [1, INF], 0, NAN),
        ("nanvar", "f32", [7, NAN], 1, NAN),
        ("mean", "f32", [2.0**127, 2.0**127], 0, 2.0**127),
        ("mean", "f32", [INF, 1, 2], 0, INF),
        ("mean", "f32", [INF, -INF], 0, NAN),
        ("mean", "f32", [1, NAN], 0, NAN),
        ("nanmean", "f32", [NAN, NAN, 2], 0, 2),
        ("nansum", "f32", [NAN], 0, 0),
        ("nanmax", "f32", [NAN, NAN, -2], 0, -2),
        ("nanmax", "f16", [NAN, -INF], 0, -INF),
        ("nanmin", "f64", [3, -NAN, 0, -0.0], 0, -0.0),
        ("nanmin", "f32", [NAN], 0, NAN),
        ("nanmax", "f32", [], 0, NAN),
        ("logsumexp", "f64", [0, -40], 0, 4.248354255291589e-18),
        ("logsumexp", "f32", [1000, 1000], 0, np.float32(1000 + math.log(2))),
        ("logsumexp", "f32", [-INF, -INF], 0, -INF),
        ("logsumexp", "f32", [INF, 0, INF], 0, INF),
        ("logsumexp", "f32", [INF, 0, NAN], 0, NAN),
        ("logsumexp", "f32", [], 0, -INF),
    ],
)
def test_statistics_at_their_limits(oracle, op, type_, x, ddof, expected, piece):
    assert same(oracle(op, type_, x, piece=piece, ddof=ddof).value, float(expected))


@pytest.mark.parametrize("type_", INTEGERS)
@pytest.mark.parametrize("n", [1, 5, 1000, 200_001])
def test_integers_equal_numpy(oracle, type_, n):
    x, y = np.frombuffer(np.random.default_rng(n).bytes(16 * n), DTYPES[type_])[: 2 * n].reshape(
        2, n
    )
    references = {
        "sum": x.sum(dtype=x.dtype),
        "dot": (x * y).sum(dtype=x.dtype),
        "sumsq": (x * x).sum(dtype=x.dtype),
        "and": np.bitwise_and.reduce(x),
        "or": np.bitwise_or.reduce(x),
        "xor": np.bitwise_xor.reduce(x),
    } | {op: getattr(x, op)() for op in ("min", "max", "argmin", "argmax")}
    assert {op: oracle(op, type_, x, y, 150_000).value for op in references} == references


@pytest.mark.parametrize("type_", INTEGERS)
def test_integer_identities_and_extremes(oracle, type_):
    limits = np.iinfo(DTYPES[type_])
    empty = {
        "min": limits.max,
        "max": limits.min,
        "argmin": -1,
        "and": limits.max | limits.min,
        "or": 0,
        "xor": 0,
    }
    assert {op: int(oracle(op, type_, []).value) for op in empty} == empty
    assert oracle("argmax", type_, [limits.min] * 3, piece=1).value == 0
    assert oracle("argmin", type_, [limits.max] * 3, piece=1).value == 0
    assert not oracle("max", type_, [limits.max]).has_nan


def test_float_identities(oracle):
    empty = {"min": INF, "max": -INF, "argmin": -1, "argmax": -1, "iamax": 0, "iamax_last": 0}
    assert {op: oracle(op, "f16", []).value for op in empty} == empty


def selection(op, x):
    if op in ("argmin", "argmax"):
        return getattr(x, op)()
    if op in ("min", "max"):
        value = getattr(x, op)()
        if value != 0:
            return value
        return (
            -0.0
            if getattr(np.signbit(x[x == 0]), op.replace("min", "any").replace("max", "all"))()
            else 0.0
        )
    sizes = abs(x.real) + abs(x.imag)
    if op == "iamax" or np.isnan(sizes).any():
        return sizes.argmax() + 1
    return len(x) - sizes[::-1].argmax()


@pytest.mark.parametrize("type_", REALS | COMPLEXES)
def test_selections_equal_numpy(oracle, type_):
    rng = np.random.default_rng(2)
    specials = np.array(
        [0, -0.0, 1, -1, 2**-14, INF, -INF, NAN, -NAN], np.finfo(DTYPES[type_]).dtype
    )
    for trial, n in enumerate([1, 2, 3, 9, 70] * 40 + [200_001] * 4):
        x = draw(rng, type_, n)
        if trial % 4:
            scalars(x)[:] = rng.choice(rng.choice(specials, 3), scalars(x).size)
        for op in POSITIONS[2:] if type_ in COMPLEXES else ("min", "max", *POSITIONS):
            truth = oracle(op, type_, x, piece=150_000 if n > 70 else 1 + trial % 70)
            with np.errstate(over="ignore", invalid="ignore"):
                assert same(truth.value, selection(op, x)), (op, x)
            assert truth.has_nan == np.isnan(x).any()


@pytest.mark.parametrize(
    ("type_", "iamax", "asum", "nrm2", "dot"),
    [
        ("f32", "isamax", "sasum", "snrm2", "sdot"),
        ("f64", "idamax", "dasum", "dnrm2", "ddot"),
        ("c64", "icamax", "scasum", "scnrm2", None),
        ("c128", "izamax", "dzasum", "dznrm2", None),
    ],
)
def test_agrees_with_reference_blas(oracle, type_, iamax, asum, nrm2, dot):
    paths = glob.glob("/usr/lib/*/blas/libblas.so.3")
    if not paths:
        pytest.skip("libblas3 is not installed")
    library = ctypes.CDLL(paths[0])
    real = result_dtype("asum", type_)

    def blas(name, *arrays):
        function = getattr(library, name + "_")
        function.restype = ctypes.c_int if name == iamax else np.ctypeslib.as_ctypes_type(real)
        arguments = [ctypes.byref(ctypes.c_int(len(arrays[0])))]
        for array in arrays:
            arguments += [ctypes.c_void_p(array.ctypes.data), ctypes.byref(ctypes.c_int(1))]
        return function(*arguments)

    rng = np.random.default_rng(3)
    for n in [0, 1, 2, 7, 100, 1000] * 5:
        # Small whole numbers: ties abound, and BLAS rounds nothing but the root.
        x, y = rng.integers(-9, 10, (2, 2 * n)).astype(real).view(DTYPES[type_])
        assert oracle("iamax", type_, x).value == blas(iamax, x)
        assert oracle("asum", type_, x).value == blas(asum, x)
        assert oracle("nrm2", type_, x).value == blas(nrm2, x)
        assert not dot or oracle("dot", type_, x, y).value == blas(dot, x, y)
        wide = draw(rng, type_, n) / 64
        assert oracle("iamax", type_, wide).value == blas(iamax, wide)
        limits = np.finfo(real)
        norm = pytest.approx(
            blas(nrm2, wide), (n + 2) * float(limits.eps), float(limits.smallest_subnormal)
        )
        assert float(oracle("nrm2", type_, wide).value) == norm
