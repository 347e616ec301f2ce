"""The rule that names a winner, and that headline and table both follow it."""

import math
import re

import pytest

from markdown_page import first_screen, rows
from reducebench_tools.model import Case, Device, Problem, Run, Timing
from reducebench_tools.reader import read_runs
from reducebench_tools.report.dataset import Dataset
from reducebench_tools.report.ranking import best_by_size, podium
from synthetic import CUDA, HOST, POCL, SIZES, Speed, disturb, find, host_with, result, untimed

CPU, GPU = Device("host", "CPU", "host"), Device("cuda:0", "GPU", "cuda", "gpu")


def case(strategy, seconds, error=0.0, *, device=CPU, op="sum", n=1024, **fields):
    """`error` is the relative standard error that its five repetitions show."""
    deviation = error * math.sqrt(5) / 1.858
    samples = tuple(seconds * (1 + step * deviation) for step in (-1.5, -1, 0, 1, 9))
    fields = {"wall": Timing(seconds, samples), "relative_error": 1e-8, "bytes": 4 * n} | fields
    return Case(strategy, device, strategy, problem=Problem(op, "f64", ""), n=n, **fields)


def models(cases, clock="wall"):
    run = Run("", "", None, devices=[CPU, GPU], cases=list(cases))
    (found,) = Dataset([run], clock).problems.values()
    return found


def winner(*cases, digits=None, clock="wall"):
    (points,) = models(cases, clock).values()
    found = best_by_size(points, digits).get(cases[0].n)
    return found and found.variant


@pytest.mark.parametrize(
    ("errors", "widest"),
    [((0, 0), 0.02), ((0.03, 0.04), 0.125), ((0, 0.04), 0.1), ((0.2, 0), 0.25)],
)
def test_a_tie_is_as_wide_as_the_noise_within_limits(errors, widest):
    fast = case("fast", 1, errors[0], ulp_error=3)
    assert winner(fast, case("fine", 1 + widest - 1e-6, errors[1])) == "fine"
    assert winner(fast, case("fine", 1 + widest + 1e-6, errors[1])) == "fast"


def test_a_time_without_repetitions_has_no_error():
    fast = case("fast", 1, ulp_error=3, wall=Timing(1))
    assert winner(fast, case("fine", 1, wall=Timing(1.021))) == "fast"


def test_a_tie_goes_to_the_accurate_then_to_exact_then_to_the_fast():
    rough, fine = case("rough", 1, ulp_error=0.6), case("fine", 1.005, ulp_error=0.5)
    finer, exact = case("finer", 1.01, ulp_error=0.1), case("exact", 1.015, ulp_error=0.4)
    assert winner(rough, finer, fine) == "fine"
    assert winner(rough, finer, fine, exact) == "exact"
    assert winner(rough, case("near", 1.015, ulp_error=0.6), case("exact", 1.03)) == "rough"


@pytest.mark.parametrize(
    ("errors", "digits", "expected"),
    [
        ((0.05, 0), None, "slow"),
        ((1.01e-3, 1e-9), None, "slow"),
        ((0.99e-3, 0), None, "fast"),
        ((0.05, 0.02), None, "fast"),
        ((0.05, 0.009), None, "slow"),
        ((0.05, 0), 0, "fast"),
        ((1e-8, 1e-15), 12, "slow"),
        ((1e-8, 1e-15), 17, None),
        ((1e-8, 0), 17, "slow"),
    ],
)
def test_a_winner_needs_correct_digits(errors, digits, expected):
    cases = case("fast", 1, relative_error=errors[0]), case("slow", 2, relative_error=errors[1])
    assert winner(*cases, digits=digits) == expected


@pytest.mark.parametrize(
    ("op", "value", "expected"),
    [("sum", "0", "fast"), ("sum", "1e-9", "slow"), ("argmax", "7", "fast")],
)
def test_digits_without_a_relative_error(op, value, expected):
    fast = case("fast", 1, op=op, relative_error=None, value=value, expected="0")
    assert winner(fast, case("slow", 2, op=op)) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"ceiling_fraction": 2}, "fast"),
        ({"ceiling_fraction": 2.01}, "slow"),
        ({"ceiling_fraction": 9, "cold": False}, "fast"),
        ({"status": "inaccurate"}, "slow"),
        ({"caveats": ("It drops NaN.",)}, "fast"),
        ({"disturbed": True}, None),
        ({"disturbed": True, "status": "inaccurate"}, None),
    ],
)
def test_who_is_a_candidate(fields, expected):
    assert winner(case("fast", 1, **fields), case("slow", 2)) == expected


def test_wrong_at_one_size_bars_only_the_same_parameters():
    cases = case("k", 1, parameters="A=1"), case("k", 2, parameters="A=2")
    assert winner(*cases, case("k", 1, n=64, parameters="A=1", status="wrong")) == "k A=2"
    assert winner(*cases, case("k", 1, n=64, parameters="A=1", status="error")) == "k A=1"


def test_the_clock_decides_and_an_empty_input_has_a_winner():
    cases = case("a", 2, on_device=Timing(1.5)), case("b", 3, on_device=Timing(1)), case("c", 1)
    assert (winner(*cases), winner(*cases, clock="device")) == ("c", "b")
    assert winner(case("a", 1, n=0, bytes=None)) == "a"


@pytest.mark.parametrize(
    ("fields", "on_cpu", "expected"),
    [({}, 1.01, GPU), ({"ulp_error": 2}, 1.01, CPU), ({"relative_error": 0.05}, 50, CPU)],
)
def test_devices_are_compared_by_the_same_rule(fields, on_cpu, expected):
    found = podium(models([case("a", 1, device=GPU, **fields), case("b", on_cpu)]))
    assert found.first.case.device == expected


@pytest.mark.parametrize("seed", range(12))
def test_headline_and_rows_name_the_winner_at_their_largest_size(report, save, seed):
    document = result([HOST, POCL], seed=seed, noise=0.1, scatter=0.25)
    disturb(document, lambda case: case["n"] == SIZES[seed % 5] and case["device"] == "host")
    (found,) = Dataset(read_runs([save(document)]), "wall").problems.values()
    winners = {model.name: best_by_size(points) for model, points in found.items()}
    page = report(document).page
    for row in rows(page, "What to use"):
        won = winners[row["Device"]].get(2 ** int(row["Elements"].rpartition("^")[2]))
        assert row["Use"].startswith(f"**{won.variant}**" if won else "no winner")
    strategy, device = re.search(r"use “(.*)” on (.*)\.\*\*", page).groups()
    assert strategy == winners[device][max(winners[device])].variant


def test_the_headline_is_for_the_largest_size_though_devices_meet_at_a_smaller(report):
    gpu = CUDA._replace(strategies={"small": Speed(0, 1e12), "large": Speed(1e-4, 3e12)})
    page = report([result([gpu], sizes=[2**20, 2**30]), result([HOST], sizes=[2**20])]).page
    assert "2^30 elements: use “large”" in first_screen(page)[1]
    assert "At 2^20 elements this device is" in first_screen(page)[2]


def test_one_correct_digit_is_not_recommended(report):
    document = host_with(std_reduce=Speed(0, 5e10, 0), exact=Speed(0, 1e10, 0))
    for n in SIZES:
        find(document, "std_reduce", n).update(relative_error=0.04, ulp_error=3e14, value="1")
    page = report(document).page
    assert "use “exact”" in page
    assert "0.200× as fast as std_reduce, the best library (too few correct digits)" in page
    assert "use “std_reduce”" in report(document, "--digits", "1").page


def test_sizes_without_a_winner_say_why(report):
    document = disturb(host_with(tuned=Speed(0, 1e10)), lambda case: case["n"] >= SIZES[3])
    untimed(find(document, "tuned", SIZES[0]), "error")
    find(document, "tuned", SIZES[1]).update(relative_error=1e-3)
    page = report(document, "--digits", "4").page
    assert [(row["Elements"], row["Use"]) for row in rows(page, "What to use")] == [
        ("2^10", "no winner (every strategy ended in an error)"),
        ("2^14", "no winner (no answer has the 4 correct digits asked for)"),
        ("2^18", "**tuned**"),
        ("2^22 – 2^26", "no winner (the machine was busy)"),
    ]
    assert "2^18 elements: use “tuned”" in page
    assert "There is no winner at 2^22 – 2^26: the machine was busy." in page
    page = report(disturb(document)).page
    assert first_screen(page)[2:4] == ["**f32 sum, uniform: no winner.**", "The machine was busy."]
    assert "reducebench export" not in page
