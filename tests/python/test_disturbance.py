"""The gate on a machine that has other work."""

import random
import statistics

import pytest

from synthetic import CUDA, POCL, result

DEVICE = POCL._replace(strategies=dict(list(POCL.strategies.items())[:4]))
PROBLEMS = [("sum", "f32", data) for data in ("uniform", "normal", "ones")]


def run(seed=0, tree=1.0, device=DEVICE, **more):
    """With the GitHub Action's settings. `tree` slows that strategy."""
    settings = {"problems": PROBLEMS, "sizes": [2**18, 2**19, 2**20], "repetitions": 15}
    settings["slowdown"] = lambda case: tree if case["strategy"] == "tree" else 1
    return result([device], seed=seed, **settings | more)


def reported(document, where=lambda case: True):
    for case in document["cases"]:
        case.update(load=1.0 if where(case) else 0.0, disturbed=where(case))
    return document


def delayed(document, factor):
    """Multiplies each repetition by factor(case, its index)."""
    for case in document["cases"]:
        rows = [row for row in document["benchmarks"] if row["name"] == case["name"]]
        for index, row in enumerate(rows):
            row["real_time"] *= factor(case, index)
        case["seconds"] = statistics.median(row["real_time"] for row in rows) / 1e9
    return document


@pytest.fixture
def gate(compare):
    return lambda old, new: compare(old, new, "--threshold", "10%")


def blamed(outcome):
    return {name.split("/")[2] for name in outcome.failures}


@pytest.mark.parametrize("device", [DEVICE, CUDA])
def test_a_disturbed_run_on_either_side_is_inconclusive(gate, device):
    old, new = run(device=device), run(1, tree=2, device=device)
    assert blamed(gate(old, new)) == {"tree"}
    for sides in (
        (old, reported(run(1, tree=2, device=device))),
        (reported(run(device=device)), new),
    ):
        outcome = gate(*sides)
        assert outcome.status == 0
        assert "Other work on the machine disturbed" in outcome.out
        assert "\nINCONCLUSIVE: " in outcome.out


def test_a_slowdown_that_no_load_explains_still_fails(gate):
    assert blamed(gate(run(), reported(run(1, tree=10)))) == {"tree"}


def test_the_calm_cases_of_a_disturbed_run_are_judged(gate):
    outcome = gate(run(), reported(run(1, tree=1.25), lambda case: case["data"] != "ones"))
    assert sorted(name.split("/")[2:5:2] for name in outcome.failures) == [["tree", "ones"]] * 3


def test_a_folder_is_judged_by_its_calm_runs(gate):
    busy = [reported(run(seed, tree=2)) for seed in (2, 3)]
    outcome = gate(run(), [*busy, run(1)])
    assert {case["verdict"] for case in outcome.cases.values()} == {"unchanged"}
    assert blamed(gate([*busy, run()], run(1, tree=1.25))) == {"tree"}


@pytest.mark.parametrize(("load", "one_in"), [(None, 5), (0.0, 2)])
def test_interrupted_repetitions_betray_a_load_that_was_not_reported(gate, load, one_in):
    """Long calls share their core in every repetition, and short ones in some."""
    new = delayed(run(1, tree=1.8), lambda case, index: 3 if index % one_in == 0 else 1)
    for case in new["cases"]:
        case["load"] = load
    assert "\nINCONCLUSIVE: " in gate(run(), new).out


@pytest.mark.parametrize(("load", "marked"), [(0.1, False), (0.4, True)])
def test_a_load_that_comes_and_goes_leaves_the_fastest_repetitions_to_judge(gate, load, marked):
    """As on a virtual machine, whose hypervisor takes a core away for milliseconds at a time."""

    def shaken(seed, tree=1.0, lag=1.0):
        def hiccups(case, index):
            return 3 if index % 4 == 0 else lag if case["strategy"] == "tree" and index < 9 else 1

        document = delayed(run(seed, tree), hiccups)
        for case in document["cases"]:
            case.update(load=load, disturbed=marked)
        return document

    assert blamed(gate(run(), shaken(1, tree=1.25))) == {"tree"}
    assert blamed(gate(shaken(0), run(1, tree=1.25))) == {"tree"}
    for sides in ((run(), shaken(1)), (shaken(0), run(1))):
        assert {case["verdict"] for case in gate(*sides).cases.values()} == {"unchanged"}
    assert gate(run(), shaken(1, tree=1.25, lag=1.3)).status == 0


def test_a_strategy_that_became_slow_and_erratic_does_not_excuse_itself(gate):
    def erratic(case, index):
        return 3 if case["strategy"] == "tree" and index % 5 == 0 else 1

    assert blamed(gate(run(), delayed(run(1, tree=1.8), erratic))) == {"tree"}


def test_a_slowdown_that_the_fastest_repetitions_lack_is_not_shown(gate):
    def mostly(case, index):
        return 1.4 if case["strategy"] == "tree" and index > 2 else 1

    assert gate(run(), delayed(run(1), mostly)).status == 0


def test_an_input_on_which_the_reference_stalled_too_proves_nothing(gate):
    def stalled(case):
        return 200 if (case["data"], case["n"], case["strategy"]) == ("ones", 2**19, "tuned") else 1

    new = run(1, slowdown=stalled)
    assert blamed(gate(run(), new)) == {"tuned"}
    for case in new["cases"]:
        case["reference_seconds"] *= stalled(case | {"strategy": "tuned"})
    assert gate(run(), new).status == 0


def test_a_restless_strategy_needs_a_wider_margin_and_a_steady_one_does_not(gate):
    """The changes are like those of `tree` and the reference between two runs of one build."""
    changes = iter([1.31, 1.05, 1.13, 1.08, 1.21, 1.40, 1.21, 1.29, 1.10])
    references = [1.09, 0.96, 0.80, 0.98, 1.12, 1.30, 1.46, 1.23, 0.99]
    rng = random.Random(1)

    def jitter(case, index):
        return rng.uniform(1, 1.2) if case["strategy"] == "tree" else 1

    def slowdown(case):
        return next(changes) if case["strategy"] == "tree" else steady.get(case["strategy"], 1)

    steady = {"exact": 1.25}
    old, new = delayed(run(), jitter), delayed(run(1, slowdown=slowdown), jitter)
    assert blamed(gate(old, new)) == {"exact", "tree"}
    for index, case in enumerate(new["cases"]):
        case["reference_seconds"] *= references[index // len(DEVICE.strategies)]
    assert blamed(gate(old, new)) == {"exact"}
