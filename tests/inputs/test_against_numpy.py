"""The readers, on files that NumPy wrote and on decimals that exact fractions round."""

import os
import subprocess
from decimal import Decimal, localcontext

import numpy as np
import pytest

PROGRAM = os.environ.get("PRINT_INPUT")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="ctest names the program to test")

TYPES = {"i4": "i32", "u4": "u32", "i8": "i64", "u8": "u64", "f2": "f16", "f4": "f32"}
TYPES |= {"f8": "f64", "c8": "c64", "c16": "c128"}
WIDENED = {"b1": "i8", "i1": "i8", "i2": "i8", "u1": "u8", "u2": "u8"}


def run(path, type_=""):
    return subprocess.run([PROGRAM, path, type_], capture_output=True, text=True, check=False)


def read(path, type_=""):
    result = run(path, type_)
    assert result.returncode == 0, result.stderr
    name, digits = result.stdout.split(" ")
    return name, bytes.fromhex(digits.strip())


def refusal(path, type_=""):
    result = run(path, type_)
    assert result.returncode == 2
    return result.stderr


@pytest.fixture
def save(tmp_path):
    def write(array, version=None):
        with open(tmp_path / "a.npy", "wb") as file:
            np.lib.format.write_array(file, np.asanyarray(array), version)
        return tmp_path / "a.npy"

    return write


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("endian", "<>")
@pytest.mark.parametrize("code", [*TYPES, *WIDENED])
def test_every_dtype_in_either_order(save, code, endian, order):
    numbers = np.random.default_rng(1).integers(-300, 300, (2, 5, 7, 3))
    values = numbers[0] + 1j * numbers[1] if code[0] == "c" else numbers[0]
    array = values.astype(endian + code, order=order)
    wide = WIDENED.get(code, code)
    assert read(save(array)) == (TYPES[wide], array.astype("<" + wide).tobytes())


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (1, 1, 4)])
def test_versions_and_odd_shapes(save, version, shape):
    array = np.full(shape, 2.5)
    assert read(save(array, version)) == ("f64", array.tobytes())


@pytest.mark.parametrize(
    "shape",
    [
        (2, 200_003),
        (200_003, 2),
        (613, 617),
        (2000, 3, 101),
        (3, 1, 2000, 70),
        (2,) * 18,
        (5000, 77),
    ],
)
def test_fortran_order_over_several_bands(save, shape):
    array = np.arange(np.prod(shape), dtype="<i8").reshape(shape)
    assert read(save(np.asfortranarray(array)))[1] == array.tobytes()


@pytest.mark.parametrize("code", ["f2", "f4", "c8"])
def test_conversion_matches_astype(save, code):
    array = np.random.default_rng(2).normal(size=600_000) * np.logspace(-9, 4, 600_000)
    array[:3] = np.inf, -np.inf, -0.0
    assert read(save(array), TYPES[code])[1] == array.astype(code).tobytes()


def test_conversion_of_integers_rounds_once(save):
    # Through f64, the last 1 would be lost and leave a tie.
    assert read(save([2**60 + 2**52 + 1]), "bf16")[1] == np.uint16(0x5D81).tobytes()
    assert read(save([2**60 + 2**36 + 1]), "f32")[1] == np.float32(2**60 + 2**37).tobytes()


@pytest.mark.parametrize(
    ("values", "type_", "message"),
    [
        ([1, 2.5], "i32", "element 1 is 2.5, which does not fit i32; use --type f64"),
        ([2**31], "i32", "element 0 is 2147483648,"),
        ([-1], "u64", "element 0 is -1,"),
        ([2.0**63], "i64", "does not fit i64"),
        ([np.nan], "i64", "element 0 is nan,"),
        ([65520.0], "f16", "does not fit f16"),
        ([1e39], "f32", "does not fit f32"),
        ([1, 1 + 2j], "f64", "element 1 is 1+2j,"),
        (np.array([{}]), "", "pickled Python objects, which are never loaded"),
        (np.array(["ab"]), "", "dtype 'U2' (text)"),
        (np.zeros(1, "M8[s]"), "", "datetime64"),
        (np.zeros(1, np.longdouble), "", "long double"),
        (np.zeros(1, [("a", "f4")]), "", "structured dtype"),
    ],
)
def test_refusals_name_the_cause(save, values, type_, message):
    assert message in refusal(save(values), type_)


def test_an_archive_is_named(tmp_path):
    np.savez(tmp_path / "a.npz", [1])
    assert ".npz" in refusal(tmp_path / "a.npz").split(": ")[1]


def test_savetxt_reads_back(tmp_path):
    array = np.random.default_rng(3).normal(size=2000) * np.logspace(-320, 300, 2000)
    np.savetxt(tmp_path / "a.txt", array, header="x")
    assert read(tmp_path / "a.txt", "f64")[1] == array.tobytes()


def widened(type_, bits):
    if type_ == "bf16":
        return np.uint32(bits << 16).view("f4")
    width = int(type_[1:]) // 8
    return np.array(bits, f"u{width}").view(f"f{width}")


@pytest.mark.parametrize(
    ("type_", "infinity"),
    [("f16", 0x7C00), ("bf16", 0x7F80), ("f32", 0xFF << 23), ("f64", 0x7FF << 52)],
)
def test_decimals_beside_ties_are_rounded_once(tmp_path, type_, infinity):
    lines, expected = [], []
    with localcontext() as context:
        context.prec = 1200
        for low in [
            0,
            1,
            infinity - 2,
            *np.random.default_rng(4).integers(infinity - 1, size=300).tolist(),
        ]:
            tie = sum(Decimal(float(widened(type_, bits))) for bits in (low, low + 1)) / 2
            lines += [tie - tie / 10**40, tie, tie + tie / 10**40]
            expected += [low, low + low % 2, low + 1]
    (tmp_path / "a.txt").write_text("\n".join(map(str, lines)))
    words = f"<u{(infinity.bit_length() + 1) // 8}"
    assert np.frombuffer(read(tmp_path / "a.txt", type_)[1], words).tolist() == expected
