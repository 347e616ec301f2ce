"""The figures of the headline table, from cases whose ratios are known."""

import pytest

from reducebench_tools.headline.measure import reached
from reducebench_tools.headline.targets import BANDWIDTH, CEILING, Target
from reducebench_tools.model import Case, Device, Problem, Timing

DEVICE = Device("cuda:0", "A GPU", "cuda")


def case(strategy, n, seconds, op="sum", **fields):
    problem = Problem(op, "f32", "uniform")
    return Case("", DEVICE, strategy, problem=problem, n=n, wall=Timing(seconds), **fields)


CASES = [
    case("tuned", 2**10, 1, bytes=4e9, ceiling_fraction=0.5),
    case("a", 2**10, 4),
    case("b", 2**10, 8),
    case("tuned", 2**12, 2),
    case("a", 2**12, 6),
    case("b", 2**12, 2),
    case("tuned", 2**10, 1, op="max"),
    case("a", 2**10, 9, op="max"),
]


def test_each_case_is_held_against_its_fastest_rival():
    assert reached(Target("", "a,b", 1), CASES) == (1, 9)
    assert reached(Target("", "a,b", 1, ops="sum", powers=(10, 10)), CASES) == (4, 4)


def test_a_mean_is_taken_for_each_operator_apart():
    assert reached(Target("", "a,b", 1, mean=True), CASES) == pytest.approx((2, 9))


def test_ceiling_and_bandwidth_need_no_rival():
    assert reached(Target("", CEILING, 1), CASES) == (0.5, 0.5)
    assert reached(Target("", BANDWIDTH, 1), CASES) == (4, 4)


def test_an_absent_library_is_not_measured():
    assert reached(Target("", "c", 1), CASES) is None


@pytest.mark.parametrize("status", ["inaccurate", "skipped", "wrong"])
def test_a_case_of_ours_that_is_not_ok_misses_the_target(status):
    cases = [*CASES, case("tuned", 2**14, 1, status=status)]
    assert reached(Target("", "a", 1), cases) == (0, 0)


def test_a_case_whose_rivals_were_all_skipped_misses_the_target():
    cases = [*CASES, case("tuned", 2**14, 1), case("a", 2**14, 1, status="skipped")]
    assert reached(Target("", "a", 1), cases) == (0, 0)
