"""Rows, columns and segments in the reader, the gate and the report."""

import csv

import pytest

from markdown_page import first_screen, rows, section, summary
from reducebench_tools.errors import InputError
from reducebench_tools.reader import read_run, read_runs
from reducebench_tools.report import charts, sweeps
from reducebench_tools.report.dataset import Dataset
from synthetic import CUDA, HOST, POCL, Speed, find, result, untimed

SIZE = 2**24
LENGTHS = (3, 32, 100, 1024, 2**20)
ROWS = [(length, 1) for length in LENGTHS]
GPU = CUDA._replace(
    strategies={"tuned": Speed(0, 3e12), "exact": Speed(0, 2e12, 0), "cub": Speed(0, 1.5e12, 2)}
)


def run(geometries, devices=(GPU,), sizes=(SIZE,), noise=0, **options):
    return result(devices, geometries=geometries, sizes=sizes, noise=noise, **options)


def slower_at(width, factor):
    return lambda case: factor if (case["strategy"], case["shape"][1]) == ("tuned", width) else 1


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"shape": None, "axis": None, "segments": None, "ddof": None}, "f32 sum, uniform"),
        ({"shape": [4, 256], "axis": -1}, "f32 sum, rows of 256, uniform"),
        ({"shape": [4, 256], "axis": 0, "ddof": 1}, "f32 sum, 256 columns, uniform, ddof 1"),
        ({"shape": [4, 8, 32], "axis": 1}, "f32 sum, axis 1 of nx8x32, uniform"),
        ({"shape": [3, 0], "axis": 1}, "f32 sum, axis 1 of 3x0, uniform"),
        ({"shape": [4, 256]}, "f32 sum, all of nx256, uniform"),
        ({"segments": "uniform:16"}, "f32 sum, segments uniform:16, uniform"),
    ],
)
def test_a_problem_is_named_by_its_geometry(save, fields, name):
    document = run([None])
    document["cases"][0].update(fields)
    assert str(read_run(save(document)).cases[0].problem) == name


@pytest.mark.parametrize(
    "fields", [{"shape": "4x4"}, {"shape": [4, -1]}, {"shape": [1.5]}, {"shape": [4], "axis": 1}]
)
def test_a_malformed_shape_is_refused(save, fields):
    document = run([None])
    document["cases"][0].update(fields)
    with pytest.raises(InputError, match="shape"):
        read_run(save(document))


def test_shapes_of_one_size_never_pool(report, compare):
    geometries = [None, (32, 1), (1024, 1), (32, 0), "power_law", "one_giant"]

    def slowdown(case):
        return 2 if case["name"].endswith("axis:0/shape:524288x32") and not case["peer"] else 1

    old, new = run(geometries, noise=0.005), run(geometries, noise=0.005, slowdown=slowdown)
    assert compare(old, new).failures == {
        f"sum/f32/{name}/cuda:0/uniform/{SIZE}/axis:0/shape:524288x32": "slower"
        for name in ("tuned", "exact")
    }
    page = report(run(geometries, slowdown=slowdown)).page
    assert [(row["Problem"][9:], row["GB/s"]) for row in rows(page, "What to use")] == [
        ("uniform", "3,000"),
        ("rows of 32, uniform", "3,000"),
        ("rows of 2^10, uniform", "3,000"),
        ("32 columns, uniform", "1,500"),
        ("segments power_law, uniform", "3,000"),
        ("segments one_giant, uniform", "3,000"),
    ]


def test_the_gate_judges_the_error_of_all_outputs_and_not_the_luck_of_the_worst(compare):
    old, new = run(ROWS[:1]), run(ROWS[:1])
    new["cases"][0]["ulp_error"] *= 1000
    assert compare(old, new).failures == {}
    new["cases"][0]["relative_error"] *= 20
    assert list(compare(old, new).failures.values()) == ["less accurate"]


def test_the_gate_mentions_lost_batch_invariance_without_failing(compare):
    old, new = run(ROWS[:1]), run(ROWS[:1])
    find(new, "exact", SIZE - 1)["batch_invariant"] = False
    outcome = compare(old, new)
    assert outcome.status == 0
    assert "now depend on the batch around it, for exact on NVIDIA" in outcome.out
    assert "batch" not in compare(new, old).out + compare(new, new).out


def test_speed_is_drawn_against_row_length_and_column_count(report, save, tmp_path):
    document = run([*ROWS, (8, 0), (2, 0)], sizes=[2**22, SIZE], slowdown=slower_at(100, 3))
    data = Dataset(read_runs([save(document)]), "wall")
    large, columns, small, _ = charts.bandwidth(sweeps.over_widths(data))
    assert large.subtitle == "f32 sum, uniform, rows, up to 2^24 elements"
    assert small.subtitle == "f32 sum, uniform, rows, up to 2^22 elements"
    assert (large.x.label, columns.x.label) == ("row length", "columns")
    assert [(mark.x, round(mark.y)) for mark in large.series[0].marks] == [
        *((3, 3000), (32, 3000), (100, 1000), (1024, 3000), (2**20, 3000))
    ]
    assert [mark.x for mark in columns.series[0].marks] == [2, 8]
    (relative,) = (c for c in charts.against_libraries(data) if c.subtitle == large.subtitle)
    assert [mark.y for mark in relative.series[0].marks] == pytest.approx([2, 2, 2 / 3, 2, 2])
    page = report(run(ROWS), "--plots", tmp_path).page
    assert section(page, "Rows").count("![") == 1
    assert "## Bandwidth" not in page


def test_the_relative_chart_shows_the_leaders_worst_width(save):
    data = Dataset(read_runs([save(run(ROWS, slowdown=slower_at(100, 20)))]), "wall")
    assert next(charts.against_libraries(data)).floor == pytest.approx(0.08)


def test_a_tie_goes_by_the_error_of_all_outputs(report):
    twins = GPU._replace(strategies={"lucky": Speed(0, 3e12, 5), "fine": Speed(0, 2.98e12, 2)})
    document = run(ROWS[1:2], devices=[twins])
    find(document, "fine", SIZE)["ulp_error"] = 400
    assert "use “fine”" in report(document).out


def test_a_sweep_gets_one_answer_on_the_first_screen(report):
    screen = first_screen(report(run(ROWS, slowdown=slower_at(3, 3))).page)
    (answer,) = (line for line in screen if line.startswith("**"))
    assert answer.startswith("**f32 sum, rows of 100, uniform, 16777200 elements: use “tuned”")
    assert "wins or ties at 4 of 5 row lengths, but not at rows of 3 (exact)." in screen[2]
    assert screen[4].endswith("--type f32 --shape 167772x100 --axis 1 --strategy tuned")


def test_shapes_that_were_only_verified_take_no_part_in_a_sweep(report):
    verified = run([(7, 1)])
    for case in verified["cases"]:
        case.update(seconds=None, device_seconds=None)
    assert "wins or ties at all 5 row lengths." in report([run(ROWS), verified]).page


def test_the_export_command_keeps_ddof_and_a_users_kernel(report):
    document = run([(1024, 0)], problems=[("var", "f32", "normal")])
    for case in document["cases"]:
        case.update(ddof=1, strategy=case["strategy"].replace("tuned", "mine"))
    document["context"]["command_line"] = "reducebench --kernel 'my dir/mine.cu' --args=x,n,out"
    assert first_screen(report(document).page)[4].endswith(
        " --shape 2^14x2^10 --axis 0 --ddof 1 --strategy mine --kernel 'my dir/mine.cu' "
        "--args x,n,out"
    )


def test_segments_get_a_table_and_no_export_command(report):
    document = run(["uniform:16", "power_law"])
    untimed(document["cases"][-1], "wrong")
    page = report(document).page
    assert [list(row.values()) for row in rows(page, "Segments")] == [
        ["tuned", "3,000 (2^24)", "3,000 (2^24)"],
        ["exact", "2,000 (2^24)", "2,000 (2^24)"],
        ["cub", "1,500 (2^24)", "**wrong**"],
    ]
    assert "reducebench export" not in page
    assert "Geometry::segments()" in first_screen(page)[2]


@pytest.mark.parametrize(
    ("geometry", "op", "element", "call"),
    [
        ((1024, 0), "nrm2", "f32", 'rb.norm(x, axis=0, strategy="tuned")'),
        ((1024, 1), "dot", "i32", "rb.dot(x, y, axis=1)"),
        ("power_law", "max", "f64", "rb.max(x, offsets=offsets)"),
        ((1024, 1), "iamax", "f32", None),
    ],
)
def test_a_recommendation_shows_its_python_call(report, geometry, op, element, call):
    page = report(run([geometry], problems=[(op, element, "normal")])).page
    assert next((line for line in first_screen(page) if line.startswith("rb.")), None) == call


def test_a_users_function_is_not_offered_for_export(report):
    document = run([(1024, 0)])
    for case in document["cases"]:
        case.update(strategy=case["strategy"].replace("tuned", "mine"), notes={"arrays": "torch"})
    page = report(document).page
    assert "It is your own function." in page
    assert "reducebench export" not in page


def test_no_command_is_one_that_export_would_refuse(report):
    assert " --size 2^24 --strategy " in first_screen(report(run([(SIZE, 1)])).page)[4]
    assert "reducebench export" not in report(run([(1, 1)])).page


def test_batch_invariance_is_shown_for_each_strategy(report, tmp_path):
    document = run(ROWS)
    find(document, "tuned", SIZE)["batch_invariant"] = True
    find(document, "exact", SIZE)["batch_invariant"] = None
    page = report(document, "--csv", tmp_path / "cases.csv").page
    assert {row["Strategy"]: row["Alone and in a batch"] for row in rows(page, "Same bits")} == {
        "exact": "same (4 of 4 agree)",
        "tuned": "differ (1 of 5 agree)",
        "cub": "differ (0 of 5 agree)",
    }
    first = next(csv.DictReader((tmp_path / "cases.csv").read_text().splitlines()))
    assert (first["shape"], first["axis"], first["batch_invariant"]) == ("5592405x3", "1", "False")


def test_exact_is_compared_across_devices_by_its_digests(report):
    document = run(ROWS[:2], devices=[HOST, POCL, GPU], sizes=[2**16])
    page = report(document).page
    assert [row["Bits"] for row in rows(page, "Exact on every device")] == ["same", "same"]
    assert "differs" not in summary(page)[0]

    find(document, "exact", 2**16, "opencl:0")["output_digest"] = "0" * 16
    page = report(document).page
    table = rows(page, "Exact on every device")
    assert [row["Bits"] for row in table] == ["**differ**", "**differ**", "same"]
    assert table[1]["Devices"] == "AMD EPYC 9B14 (PoCL)"
    assert "exact differs between devices on 1 input" in summary(page)[0]
    exact = next(row for row in rows(page, "Same bits") if row["Strategy"] == "exact")
    assert exact["Across devices"] == "differ (1 of 2 agree)"
