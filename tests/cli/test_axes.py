"""--shape, --axis, --ddof and --save, held against NumPy."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from program import BRIEF, HOST_SUM, names_of, reducebench, refusal, result_of, saved

EXACT = "--device host --strategy exact"
STEM = "sum/f32/tuned/host/uniform/"


def array(*shape):
    """Small whole numbers, whose sums are exact in any order."""
    return np.random.default_rng(1).integers(-99, 99, shape).astype(np.float64)


def test_names_and_fields():
    case = result_of("reduce", HOST_SUM, "--shape 4x2^3x1e1 --axis -2").case
    assert case["name"] == STEM + "320/axis:1/shape:4x8x10"
    told = [case[field] for field in ("n", "shape", "axis", "segments", "outputs", "bytes")]
    assert told == [320, [4, 8, 10], 1, None, 40, (320 + 40) * 4]
    assert 0 <= case["output_index"] < 40
    assert case["output_digest"]


def test_without_an_axis_an_array_is_reduced_whole():
    np.save("a.npy", array(3, 4))
    case = result_of("reduce", HOST_SUM, "--input a.npy").case
    assert case["name"] == "sum/f64/tuned/host/file:a/12"
    assert (case["axis"], case["outputs"], case["bytes"]) == (None, 1, 96)
    assert result_of("reduce", HOST_SUM, "--shape 3x4 --data ones").case["value"] == "12"


def test_one_factor_fills_the_size():
    assert names_of(HOST_SUM, "--shape nx3,5xn,2x2 --size 10,100 --axis 1") == [
        STEM + tail
        for tail in (
            "9/axis:1/shape:3x3",
            "99/axis:1/shape:33x3",
            "10/axis:1/shape:5x2",
            "100/axis:1/shape:5x20",
            "4/axis:1/shape:2x2",
        )
    ]


def test_an_axis_alone_sweeps_the_lengths_that_fit():
    lengths = [name.split("x")[-1] for name in names_of(HOST_SUM, "--axis 1 --size 2^12")]
    assert lengths == ["3", "8", "32", "128", "768"]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_a_file_brings_its_shape(order, axis):
    a = np.asarray(array(5, 37, 3), order=order)
    np.save("a.npy", a)
    np.testing.assert_array_equal(saved(HOST_SUM, f"--input a.npy --axis {axis}"), a.sum(axis))


@pytest.mark.parametrize(
    ("device", "op"),
    [("opencl", "var"), *(("host", op) for op in ("mean", "var", "nanstd", "max", "argmin"))],
)
def test_operators(pocl, device, op):
    a = array(40, 9)
    a[3, 4] = np.nan if op.startswith("nan") else 0
    np.save("a.npy", a)
    ddof = {"ddof": 1} if op in ("var", "nanstd") else {}
    flags = f"--device {device} --strategy tuned --op {op} --input a.npy --axis 0"
    got, expected = saved(flags, "--ddof 1" * len(ddof)), getattr(np, op)(a, axis=0, **ddof)
    assert got.dtype == expected.dtype
    np.testing.assert_allclose(got, expected, rtol=1e-13)


def test_dot_and_a_shape_given_to_a_flat_file():
    x, y = array(2, 24)
    np.save("x.npy", x)
    np.save("y.npy", y)
    got = saved(EXACT, "--op dot --input x.npy --input y.npy --shape nx4 --axis 1")
    np.testing.assert_array_equal(got, (x * y).reshape(-1, 4).sum(1))


@pytest.mark.parametrize(("shape", "axis"), [((0, 3), 1), ((3, 0), 1), ((0, 3), 0), ((7,), 0)])
def test_empty_and_flat_arrays(shape, axis):
    np.save("a.npy", array(*shape))
    got, expected = saved(HOST_SUM, f"--input a.npy --axis {axis}"), array(*shape).sum(axis)
    assert (got.shape, got.tolist()) == (expected.shape, expected.tolist())


def test_ddof_on_a_whole_array_and_only_where_it_means_something():
    np.save("a.npy", 1e9 + np.array([4, 7, 13, 16]))
    result = result_of("reduce", EXACT, "--op var,mean --ddof 1 --input a.npy")
    assert result.by("name", "value") == {
        "var/f64/exact/host/file:a/4/ddof:1": "30",
        "mean/f64/exact/host/file:a/4": "1000000010",
    }
    assert saved(EXACT, "--op var --ddof 1 --input a.npy").tolist() == 30


def test_reduce_shows_a_few_outputs_whole_and_many_abridged():
    def shown(flags):
        table = reducebench("reduce", EXACT, "--op sum --data sequence", flags).stdout
        return [line.split() for line in table.split("\n\n")[0].strip().splitlines()[2:]]

    assert shown("--shape 2x2x2 --axis 1") == [
        ["0,0", "4", "4"], ["0,1", "6", "6"], ["1,0", "12", "12"], ["1,1", "14", "14"],
    ]  # fmt: skip
    many = shown("--shape 1000x2 --axis 1")
    assert len(many) < 15
    assert (many[0], many[-1]) == (["0", "3", "3"], ["999", "3999", "3999"])
    assert ["..."] in many


def test_strategies_for_whole_arrays_are_recorded_but_get_no_row():
    result = result_of("--device host --op sum --shape 70x100 --axis 1", BRIEF)
    assert result.by("strategy", "reason_code")["std_accumulate"] == "unsupported"
    assert not re.search(r"^  std_accumulate  ", result.stdout, re.MULTILINE)
    assert re.search(r"^  exact .* yes +ok", result.stdout, re.MULTILINE)


def test_strategies_for_many_outputs_join_a_whole_array_only_if_named(pocl):
    assert not [name for name in names_of("--size 10") if "_per_output" in name]
    assert names_of("--device opencl --op sum --size 10 --strategy item_per_output")


def test_list_says_which_strategies_take_only_whole_arrays():
    listed = " ".join(reducebench("list").stdout.split())
    assert "the host folds the partials [cuda, opencl; whole arrays]" in listed
    assert "for the device [cuda, host, opencl]" in listed


def test_like_repeats_every_geometry():
    Path("cuts.txt").write_text("0\n4\n9\n")
    for flags in (
        "--shape 9x8 --axis 0 --ddof 1",
        "--size 99 --segments uniform:5 --segments cuts.txt",
    ):
        first = result_of("reduce", EXACT, "--op var", flags, out="first.json")
        again = result_of("reduce --like first.json")
        assert again.by("name", "output_digest") == first.by("name", "output_digest")
        assert None not in again.by("name", "output_digest").values()


@pytest.mark.parametrize(("field", "value"), [("axis", 2), ("shape", None), ("shape", [-1, 2])])
def test_like_refuses_a_damaged_geometry(field, value):
    document = result_of("reduce", HOST_SUM, "--shape 9x8 --axis 0").document
    document["cases"][0][field] = value
    Path("bad.json").write_text(json.dumps(document))
    assert field in refusal("--like bad.json")


def test_a_winner_is_for_its_own_form_and_class_of_length():
    def tuned(flags):
        return list(result_of("reduce", common, flags).by("name", "tuned").values())

    common = f"{HOST_SUM} --cache warm --tuning t.json"
    reducebench("tune --time 0.001", common, "--shape 64x64,50x70 --axis 1")
    [winner] = json.loads(Path("t.json").read_text())["winners"]
    assert (winner["key"]["form"], winner["n"]) == ("rows:64", 4096)
    assert tuned("--shape 64x64,41x100,512x8 --axis 1") == [True, True, False]
    assert tuned("--shape 64x64 --axis 0") == tuned("--size 4096") == [False]

    reducebench("tune --time 0.001", common, "--size 4096")
    document = json.loads(Path("t.json").read_text())
    del document["winners"][0], document["winners"][0]["key"]["form"]  # as the first release wrote
    Path("t.json").write_text(json.dumps(document))
    assert (tuned("--size 4096"), tuned("--shape 64x64 --axis 1")) == ([True], [False])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--shape 4x --axis 0", "lacks a factor"),
        ("--shape 4x-3", "'-3' is not a number"),
        ("--shape 4x2.5", "'2.5' is not a number"),
        ("--shape nxn", "more than one n"),
        ("--shape nx0", "factor of 0"),
        ("--shape 2^40x2^40", "too large"),
        ("--shape " + "x".join("1" * 65), "more than 64 dimensions"),
        ("--shape 4x4 --size 16", "leave out --size"),
        ("--shape nx100 --size 10", "at least 100"),
        ("--shape 4x4 --axis 2", "choose from -2 to 1"),
        ("--shape 4x4 --axis -3", "choose from -2 to 1"),
        ("--shape 4x4 --axis one", "--axis 'one'"),
        ("--shape 4x4 --axis ''", "--axis is empty"),
        ("--shape 4x4 --axis 0 --stride 2", "leave out --stride"),
        ("--shape 2^47x0 --axis 1", "has room for"),
        ("--axis 2", "needs a --shape"),
        ("--input a.npy --axis 2", "3x4 has 2 dimensions"),
        ("--input a.npy --shape nx5 --axis 0", "does not fit the 12 elements"),
        ("--input a.npy --input t.npy --op dot --axis 0", "differ in shape"),
        ("--ddof 1", "--ddof is for var"),
        ("--op var --ddof -1", "--ddof '-1'"),
        ("--size 1,2 --save o.npy", "2 are selected"),
        ("--input a.npy --save a.npy", "one of the inputs"),
        ("--size 1 --save absent/o.npy", "cannot write"),
        ("--size 1 --save o --out o", "both name"),
    ],
)
def test_refusals(flags, cause):
    np.save("a.npy", array(3, 4))
    np.save("t.npy", array(4, 3))
    assert cause in refusal("reduce", HOST_SUM, flags)
