"""The result file, and all that reads it."""

import csv
import json
import re
import statistics
import sys
from pathlib import Path

import pytest
from program import (
    BRIEF,
    HOST_SUM,
    ROOT,
    execute,
    fault,
    load,
    names_of,
    parse,
    python_tool,
    reducebench,
    refusal,
    result_of,
)

GOOGLE_COMPARE = Path("/usr/share/benchmark/compare.py")
VERSION_1 = ROOT / "tests" / "fixtures" / "result-v1.json"


def test_a_run_is_recorded_in_full(pocl):
    flags = "--strategy tuned --op sum --size 4096 --benchmark_repetitions=3"
    document = result_of(flags, "--benchmark_min_time=2x --label driver=a=b").document
    context = document["context"]
    assert (context["complete"], context["labels"]) == (True, {"driver": "a=b"})
    assert [device["id"] for device in document["devices"]] == ["host", "opencl:0"]
    assert all(device["ceiling"]["bytes_per_second"] > 0 for device in document["devices"])
    assert len({case["input_digest"] for case in document["cases"]}) == 1
    for case in document["cases"]:
        assert (case["status"], case["bytes"], case["repeatable"]) == ("ok", 4 * 4096, True)
        assert case["ceiling_fraction"] > 0
        rows = [row for row in document["benchmarks"] if row["run_name"] == case["name"]]
        repetitions = [row for row in rows if row["run_type"] == "iteration"]
        assert [row["iterations"] for row in repetitions] == [2, 2, 2]
        median = statistics.median(row["real_time"] for row in repetitions)
        assert case["seconds"] == pytest.approx(median * 1e-9)


def test_reduce_times_nothing_and_writes_only_when_asked():
    flags = "reduce --strategy tuned --op dot --type i32 --data sequence --size 100"
    assert reducebench(flags).stdout.count("338350") == 2
    assert list(Path().iterdir()) == []
    result = result_of(flags)
    assert (result.case["value"], result.case["seconds"]) == ("338350", None)
    assert result.document["benchmarks"] == []


def test_each_run_makes_a_new_file_and_says_where():
    printed = [reducebench(HOST_SUM, "--size 10", BRIEF).stdout.split()[-1] for _ in range(2)]
    assert sorted(printed) == sorted(map(str, Path().iterdir()))
    assert all(load(path)["context"]["complete"] for path in printed)


def test_out_is_filled_in():
    reducebench("reduce", HOST_SUM, "--size 10 --benchmark_out={host}_{rank}_{date}.json")
    [path] = Path().iterdir()
    assert re.fullmatch(r"[\w.-]+_0_\d{8}-\d{6}\.json", path.name)


@pytest.mark.parametrize("given", ["0.001", "0.001s"])
def test_json_format_leaves_the_document_alone_on_standard_output(given):
    flags = f"--size 10 --cache warm --benchmark_format=json --benchmark_min_time={given}"
    result = result_of(HOST_SUM, flags, "--benchmark_out_format=json")
    assert parse(result.stdout) == result.document
    assert result.document["context"]["settings"]["min_time"] == 0.001


@pytest.mark.skipif(not GOOGLE_COMPARE.exists(), reason="libbenchmark-tools is not installed")
def test_google_benchmarks_compare_reads_it():
    [name] = result_of(HOST_SUM, "--size 10", BRIEF).by("name", "status")
    done = execute([sys.executable, "-B", GOOGLE_COMPARE, "benchmarks", "out.json", "out.json"])
    assert done.returncode == 0, done.stderr
    assert f"{name}_median" in done.stdout
    assert "+0.0000" in done.stdout


def test_the_report_and_the_gate_see_a_case_go_wrong(pocl):
    flags = "--device opencl --strategy tree,two_pass --op sum --size 1000"
    result_of(flags, BRIEF, out="old.json")
    result_of("--like old.json", out="new.json", env=fault("idle"), status=1)
    result_of("check --only counter", out="check.json", env=fault("idle", "checks/"), status=1)
    python_tool("compare old.json old.json")
    python_tool("compare old.json new.json --threshold 1000000% --json gate.json", status=1)
    verdicts = json.loads(Path("gate.json").read_text())["cases"]
    assert [case["name"].split("/")[2] for case in verdicts if case["fails"]] == ["tree"]

    python_tool("report new.json check.json -o report.html")
    page = Path("report.html").read_text()
    assert all(word in page for word in ("two_pass", "wrong", "counter"))


def test_like_repeats_cases_parameters_and_settings(pocl):
    flags = "--strategy tree,tuned --op sum --size 10,1000 --stride 2 --seed 5 --param GROUP_SIZE=5"
    old = result_of("reduce", flags, "--tolerance 50", BRIEF, out="old.json")
    new = result_of("reduce --like old.json")
    for field in ("params", "input_digest", "value"):
        assert new.by("name", field) == old.by("name", field)
    assert new.document["context"]["settings"] == old.document["context"]["settings"]
    assert names_of("--like old.json --device opencl --benchmark_filter tree.*/10/") == [
        "sum/f32/tree/opencl:0/uniform/10/GROUP_SIZE:5/cache:warm/seed:5/stride:2"
    ]


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda text: text[: len(text) // 2], "ends too soon"),
        (lambda text: text.replace('"schema_version":1', '"schema_version":2'), "upgrade"),
        (lambda _: '{"context": {}, "benchmarks": []}', "not a result file"),
        (lambda _: "[" * 100_000, "64 levels"),
    ],
)
def test_like_refuses_a_bad_file(spoil, told):
    Path("old.json").write_text(spoil(VERSION_1.read_text()))
    assert told in refusal("--like old.json")


def test_brackets_in_text_are_no_nesting():
    label = 'note=\\"' + "[" * 100
    old = result_of("reduce", HOST_SUM, "--size 10", ["--label", label], out="old.json")
    assert names_of("--like old.json") == [old.case["name"]]


def test_names_and_labels_stay_text():
    hostile = "=1+1 <img src=x onerror=alert(1)> \"'$(touch run)`touch run`{}%s\x1b[31m\n|"
    name = hostile + ".txt"
    Path(name).write_text("1\n2\n")
    result = result_of(HOST_SUM, BRIEF, ["--input", name, "--label", f"note={hostile}"])
    assert result.document["context"]["labels"] == {"note": hostile}
    assert result.case["files"] == [name]
    assert re.fullmatch(r"file:[\w.-]+", result.case["data"])
    assert "\x1b" not in result.stdout + result.stderr + refusal(["--input", hostile])

    echoed = execute(["bash", "-c", "printf '%s\\0' " + result.document["context"]["command_line"]])
    assert name in echoed.stdout.split("\0")
    assert not Path("run").exists()

    python_tool("report out.json -o report.html --csv cases.csv")
    assert "<img src=x" not in Path("report.html").read_text()
    with open("cases.csv", newline="") as table:
        assert not [cell for row in csv.reader(table) for cell in row if cell.startswith("=")]


def test_bytes_that_are_not_utf_8_leave_the_file_valid():
    name = "caf\udce9.txt"
    Path(name).write_text("1\n2\n")
    flags = ["--input", name, "--label", "place=" + name]
    assert result_of("reduce", HOST_SUM, flags, errors="replace").case["value"] == "3"
