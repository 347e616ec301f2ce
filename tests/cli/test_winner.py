"""The console, the report and export recommend by one rule."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from program import BRIEF, HOST_SUM, PROGRAM, ROOT, load, reducebench, refusal, result_of, words

sys.path.insert(0, str(ROOT / "scripts"))
from reducebench_tools.reader import read_run
from reducebench_tools.report.dataset import Dataset
from reducebench_tools.report.ranking import best_by_size

CANCELLING = "--device host --type f64 --input a.txt"


def console_winners(shown):
    return [line.split()[0] for line in shown.splitlines() if "ok, recommended" in line]


def report_winners(path, digits):
    """In the order of the file's cases."""
    run = read_run(Path(path))
    problems = Dataset([run], "wall").problems.values()
    names = {
        point.case.name
        for devices in problems
        for points in devices.values()
        for point in best_by_size(points, digits).values()
    }
    return [case.strategy for case in run.cases if case.name in names]


def quiet_result(*arguments):
    """A run that nothing disturbed, since a disturbed one names no winner."""
    for _ in range(5):
        result = result_of(*arguments)
        if not any(case["disturbed"] for case in result.document["cases"]):
            return result
    pytest.skip("the machine is busy")


@pytest.mark.parametrize("digits", [None, 7])
def test_the_console_and_the_report_name_the_same_winners(digits):
    flags = "" if digits is None else f"--digits {digits}"
    result = quiet_result(
        "--device host --op sum,max --type f32,f64 --data uniform,normal --size 100,5000 --tables",
        "--cache warm --benchmark_min_time=20x",
        flags,
    )
    assert len(console_winners(result.stdout)) >= 14
    assert console_winners(result.stdout) == report_winners("out.json", digits)


def test_they_agree_along_an_axis_too():
    flags = "--device host --op sum,var --data normal,cancel --shape 70x9,9x70 --axis 1 --tables"
    result = quiet_result(flags, "--cache warm --benchmark_min_time=20x")
    assert len(console_winners(result.stdout)) == 6
    assert console_winners(result.stdout) == report_winners("out.json", None)


def test_geometries_with_one_winner_share_a_recommendation():
    shown = quiet_result(HOST_SUM, "--shape 70x8,70x9 --axis 1", BRIEF).stdout
    assert "  sum of f32, uniform, cache warm on host: tuned for rows of 8, rows of 9\n" in shown


def test_an_answer_with_few_digits_is_not_recommended_or_exported():
    Path("a.txt").write_text("1e15\n1.03\n-1e15\n")
    result = quiet_result(CANCELLING, "--strategy tuned,exact", BRIEF)
    assert result.by("strategy", "relative_error")["tuned"] > 1e-3
    assert console_winners(result.stdout) == ["exact"]
    assert "\nexact on host" in reducebench("export", CANCELLING, "--strategy tuned,exact").stdout
    done = reducebench("export", CANCELLING, "--strategy tuned --digits 5", status=2)
    assert "no answer has 5 correct digits" in done.stderr
    assert "--digits" in refusal("--digits 18")


def test_a_long_run_fits_a_screen_and_ends_with_what_to_use():
    selection = f"--device host --size 2^4..2^14 {BRIEF}"
    lines = quiet_result(selection).stdout.splitlines()
    assert len(lines) <= 24
    lines = [line for line in lines if "in Python" not in line]  # only some winners have a call
    lines = re.sub(r"(?m)^(    .*)\n    ", r"\1 ", "\n".join(lines)).splitlines()  # a note may wrap
    assert lines[-6] == "What to use"
    assert re.match(r"  dot of f32, .* on host: \w+, [\d.]+ GB/s at n = 2\^14", lines[-3])
    assert "max ULP" in reducebench(selection, "--tables --out out.json").stdout


@pytest.mark.parametrize(
    ("selection", "call"),
    [
        ("--strategy exact --op nrm2 --size 99", "rb.norm(x)"),
        ("--strategy tuned --op max --size 99 --segments power_law", "rb.max(x, offsets=offsets)"),
        (
            "--strategy tuned --op var --ddof 1 --shape 9x9 --axis 0",
            'rb.var(x, axis=0, ddof=1, strategy="tuned")',
        ),
    ],
)
def test_a_recommendation_shows_its_python_call(selection, call):
    assert f"    in Python: {call}\n" in quiet_result(f"--device host {selection} {BRIEF}").stdout


def test_a_long_note_on_how_to_call_a_library_is_wrapped():
    dot = f"--device host --op dot --size 1000 {BRIEF} --strategy"
    if result_of(dot, "tuned,openblas").by("strategy", "reason_code")["openblas"] == "not_built":
        pytest.skip("OpenBLAS is not built in")
    shown = quiet_result(dot, "openblas").stdout
    assert "?gemv with a vector of ones" in " ".join(shown.split())
    assert max(map(len, shown.splitlines())) <= 100


def test_load_that_begins_during_a_run_is_told_first_and_names_no_winner():
    command = [PROGRAM, *words([HOST_SUM, "--size 1000 --cache warm --benchmark_repetitions 400"])]
    with subprocess.Popen(
        [*command, "--out=out.json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        run.stderr.readline()
        spin = [sys.executable, "-c", "while True: pass"]
        rivals = [subprocess.Popen(spin) for _ in os.sched_getaffinity(0)]
        try:
            shown = run.stdout.read()
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()
    assert shown.startswith("warning: the machine was busy")
    assert console_winners(shown) == []
    document = load("out.json")
    assert document["cases"][0]["disturbed"]
    assert document["context"]["warnings"][0].startswith("the machine was busy")


@pytest.mark.parametrize("out", [[], ["--out=run-{date}.json"]])
def test_runs_that_begin_together_keep_their_own_files(out):
    command = [PROGRAM, *words([HOST_SUM, "--size 10", BRIEF]), *out]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [run.wait() for run in runs] == [0] * 3
    assert [load(path)["context"]["complete"] for path in Path().glob("*.json")] == [True] * 3
