"""Users' arrays, all the way through the program."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from program import BRIEF, HOST_SUM, PROGRAM, execute, load, refusal, result_of


def answer(*arguments, **options):
    case = result_of("reduce --device host --strategy tuned", *arguments, **options).case
    assert case["status"] == "ok"
    return float(case["value"])


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f4", ">f8", "<i4", ">i8"])
def test_npy_is_taken_in_c_order(dtype, order):
    array = np.array([[1, 2, 9], [4, 5, 6]], dtype=dtype, order=order)
    np.save("a.npy", array)
    assert answer("--input a.npy --op argmax") == np.argmax(array) == 2


def test_one_file_is_summed_and_timed_on_every_device(pocl):
    np.save("readings.npy", np.arange(1, 101, dtype="f4"))
    result = result_of("--input readings.npy --strategy tuned", BRIEF)
    assert result.by("name", "expected") == {
        f"sum/f32/tuned/{device}/file:readings/100/cache:warm": "5050"
        for device in ("host", "opencl:0")
    }
    assert all(result.by("name", "seconds").values())


def test_raw_files_and_dot():
    np.arange(1, 101, dtype="i4").tofile("a.bin")
    assert answer("--input a.bin --input a.bin --type i32 --op dot") == 338350


def test_stride_and_offset():
    np.save("a.npy", np.arange(10.0))
    assert answer("--input a.npy --stride 4 --offset 1") == 1 + 5 + 9


def test_type_converts():
    np.save("a.npy", np.array([1 + 2.0**-30]))
    assert answer("--input a.npy") == 1 + 2.0**-30
    assert answer("--input a.npy --type f32") == 1


@pytest.mark.parametrize(("array", "total"), [(np.zeros(0), 0), (np.array(7.0), 7)])
def test_empty_and_scalar_arrays(array, total):
    np.save("a.npy", array)
    assert answer("--input a.npy") == total


@pytest.mark.parametrize("column", ["price", "2"])
@pytest.mark.parametrize(
    "content",
    [
        b"id,price\n1,1.5\n2,2.25\n",
        'Sales\r\n\r\nid;"Price"\r\n1;1,5\r\n2;2,25\r\n'.encode("utf-8-sig"),
        "id\tprice\n1\t1.5\n2\t2.25".encode("utf-16"),
    ],
)
def test_csv(content, column):
    Path("a.csv").write_bytes(content)
    assert answer("--input a.csv --column", column) == 3.75


@pytest.mark.parametrize(("text", "value"), [("1\nNaN\n", "nan"), ("1\n-INF\n", "-inf")])
def test_special_values_leave_the_json_strict(text, value):
    Path("a.txt").write_text(text)
    assert result_of(HOST_SUM, "--input a.txt", BRIEF).case["value"] == value


def test_the_locale_changes_nothing(tmp_path):
    if not shutil.which("localedef") or not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("the package locales is not installed")
    assert execute(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE"]).returncode == 0
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    assert execute(["locale", "decimal_point"], german).stdout == ",\n"

    Path("a.txt").write_text("1.5\n1234.25\n")
    flags = f"reduce {HOST_SUM} --input a.txt --tolerance 10.5"
    plain, local = (result_of(flags, env=env) for env in ({"LC_ALL": "C"}, german))
    assert local.case["value"] == "1235.75"
    assert local.document["context"]["settings"]["tolerance"] == 10.5
    assert local.stdout == plain.stdout


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        ("--input cut.npy", "cut.npy"),
        ("--input objects.npy", "object"),
        ("--input words.npy", "U4"),
        ("--input odd.bin", "--type"),
        ("--input odd.bin --type f32", "odd.bin"),
        ("--input three.npy --input four.npy", "same length"),
        ("--input three.npy --op dot", "--input twice"),
        ("--input three.npy --size 2", "leave out --size"),
        ("--input three.npy --offset 4", "past the end"),
        ("--input four.npy --type u32", "u32"),
        ("--input table.csv", "--column"),
        ("--input table.csv --column cost", "price"),
        ("--input gap.csv --column price", "line 3"),
        ("--input .", "folder"),
        ("--input table.csv --column 1 --column 2 --column 1", "twice"),
        ("reduce table.csv", "--input"),
        ("table.csv", "--input"),
    ],
)
def test_a_bad_file_gets_one_line(flags, told):
    np.save("three.npy", np.ones(3))
    np.save("four.npy", -np.ones(4))
    np.save("objects.npy", np.array([{}]))
    np.save("words.npy", np.array(["text"]))
    Path("cut.npy").write_bytes(Path("three.npy").read_bytes()[:-1])
    Path("odd.bin").write_bytes(bytes(7))
    Path("table.csv").write_text("id,price\n1,1.5\n2,2.5\n")
    Path("gap.csv").write_text("id,price\n1,1.5\n2,N/A\n")
    assert told in refusal(flags, "--out out.json")
    assert not Path("out.json").exists()


@pytest.mark.parametrize(
    "flags",
    [
        "--input t.csv --column a --column b",
        "--input t.csv --column a --input t.csv --column 2",
        "--input t.csv --column a --input b.npy --column ''",
    ],
)
def test_each_array_of_dot_has_its_own_column(flags):
    Path("t.csv").write_text("a,b\n1,2\n3,4\n")
    np.save("b.npy", np.array([2, 4], dtype="f4"))
    old = result_of("reduce --device host --strategy tuned", flags, out="old.json")
    assert old.by("op", "value") == {"sum": "4", "dot": "14"}
    assert result_of("reduce --like old.json").by("name", "value") == old.by("name", "value")


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_a_pipe(name):
    command = f'seq 1000 | "$0" reduce {HOST_SUM} --type i32 --input {name} --out out.json'
    assert execute(["sh", "-c", command, PROGRAM]).returncode == 0
    assert load("out.json")["cases"][0]["value"] == "500500"
