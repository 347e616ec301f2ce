"""--segments, from files and generated."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from program import HOST_SUM, PROGRAM, execute, refusal, result_of, saved

OFFSETS = [1, 3, 3, 4]


@pytest.fixture(autouse=True)
def elements():
    np.save("x.npy", 2.0 ** np.arange(5))


@pytest.mark.parametrize("dtype", ["i4", "u4", "i8", "u8", ">i4", "u1"])
def test_offsets_in_a_numpy_file(dtype):
    np.save("cuts.npy", np.array(OFFSETS, dtype))
    assert saved(HOST_SUM, "--input x.npy --segments cuts.npy").tolist() == [6, 0, 8]


@pytest.mark.parametrize(
    "text",
    ["1\n3\n3\n4\n", "1 3 3 4", "1,3,3,4\r\n", "\ufeffoffset\n1\n3\n3\n4", "1.0e+00\n3.0\n3\n4\n"],
)
def test_offsets_as_text(text):
    Path("cuts.txt").write_text(text)
    assert saved(HOST_SUM, "--input x.npy --segments cuts.txt").tolist() == [6, 0, 8]


def test_it_says_which_lines_gave_no_offset():
    Path("cuts.txt").write_text("0\n\n4\n")
    said = " ".join(result_of("reduce", HOST_SUM, "--segments cuts.txt").stdout.split())
    assert "Read cuts.txt: 2 numbers" in said
    assert "passed over line 2 (empty)" in said


def test_elements_outside_the_segments_do_not_count_as_read():
    Path("cuts.txt").write_text("10\n20\n30\n")
    case = result_of("reduce", HOST_SUM, "--segments cuts.txt --size 1000").case
    assert case["bytes"] == 4 * (20 + 3 + 2)


def test_offsets_from_a_pipe():
    script = f'echo 0,2 | "$0" reduce {HOST_SUM} --input x.npy --segments - --save o.npy'
    assert execute(["sh", "-c", script, PROGRAM]).returncode == 0
    assert np.load("o.npy").tolist() == [3]


def test_a_file_of_offsets_sets_the_size_of_generated_data():
    Path("cuts.txt").write_text("2000\n2500\n9000\n")
    case = result_of("reduce", HOST_SUM, "--segments cuts.txt").case
    assert case["name"] == "sum/f32/tuned/host/uniform/9000/segments:file:cuts"
    assert (case["outputs"], case["bytes"]) == (2, (7000 + 3 + 2) * 4)  # no segment has the rest


def test_an_index_counts_from_the_start_of_its_segment():
    x, cuts = np.random.default_rng(1).normal(size=5000), [0, 1, 40, 4000, 5000]
    np.save("x.npy", x)
    np.save("cuts.npy", cuts)
    got = saved("--device host --strategy tuned --op argmax --input x.npy --segments cuts.npy")
    assert got.tolist() == [x[start:end].argmax() for start, end in pairwise(cuts)]


def lengths(kind, n):
    found = saved(HOST_SUM, f"--type i32 --data ones --size {n} --segments {kind}")
    assert found.sum() == n
    return found


def test_generated_lengths():
    counts = np.bincount(lengths("uniform:16", 10**6))
    assert len(counts) == 17
    assert counts.min() > 0.9 * counts.max()

    tail = lengths("power_law", 10**6)
    for least in (1, 2, 10, 50):
        assert (tail >= least).mean() == pytest.approx(least**-1.1, rel=0.1)

    assert sorted(lengths("one_giant", 2**16)) == [1024] * 32 + [2**15]


def test_the_type_of_the_offsets_changes_only_the_bytes():
    narrow, wide = (
        result_of("reduce", HOST_SUM, "--size 1000 --segments power_law", flags).case
        for flags in ("", "--offsets-type i64")
    )
    assert narrow["name"].endswith("/1000/segments:power_law")
    assert wide["output_digest"] == narrow["output_digest"]
    assert wide["bytes"] - narrow["bytes"] == 4 * (narrow["outputs"] + 1)


@pytest.mark.parametrize(
    ("offsets", "cause"),
    [
        (np.array([0, 3, 2]), "offset 2 is 2, less than the 3 before it"),
        (np.array([0, 6]), "offset 1 is 6, outside the array of 5 elements"),
        (np.array([-1, 2], "i4"), "offset 0 is -1"),
        (np.array([0, 2**63], "u8"), f"offset 1 is {2**63}"),
        (np.array([0.0, 2.0]), "must be integers"),
        (np.array([[0, 1], [2, 3]]), "one dimension"),
        (np.array([], int), "it is empty"),
        ("0\n1.5\n", "line 2: '1.5'"),
        ("0\nNA\n3\n", "line 2: 'NA'"),
        ("0,1\n2,3\n", "one dimension"),
        ("", "no numbers"),
    ],
)
def test_bad_offsets(offsets, cause):
    path = "cuts.txt" if isinstance(offsets, str) else "cuts.npy"
    Path(path).write_text(offsets) if isinstance(offsets, str) else np.save(path, offsets)
    line = refusal("reduce", HOST_SUM, "--input x.npy --segments", path)
    assert f"--segments {path}" in line
    assert cause in line


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--segments powerlaw", "no such file; give a file of offsets, uniform:MAX"),
        ("--segments uniform", "MAX is from 1"),
        ("--segments uniform:0", "MAX is from 1"),
        ("--segments uniform:many", "'many' is not a number"),
        ("--segments uniform:1 --size 2^40", "over 2^30 segments"),
        ("--segments one_giant --size 2^32 --offsets-type i32", "choose i64"),
        ("--segments power_law --axis 0", "leave out --axis"),
        ("--segments power_law --stride 2", "leave out --stride"),
        ("--segments a/cuts.txt --segments b/cuts.npy", "the same name"),
        ("--segments falling.txt", "offset 2 is 3, less than the 5"),
        ("--offsets-type i64", "needs --segments"),
    ],
)
def test_refusals(flags, cause):
    Path("falling.txt").write_text("0\n5\n3\n")
    assert cause in refusal("reduce", HOST_SUM, flags)
