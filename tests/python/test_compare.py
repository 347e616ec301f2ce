import json
import random

import pytest

from synthetic import CUDA, HOST, POCL, ROOT, SIZES, checks, find, plain, result, untimed

TREE = "sum/f32/tree/opencl:0/uniform/262144"
GATE_FILES = ROOT.parent / "shared" / "faults" / "gate"


def slowing(strategy, factor=1.25, n=None):
    return lambda case: factor if case["strategy"] == strategy and n in (None, case["n"]) else 1


def strategies(failures):
    return {name.split("/")[2] for name in failures}


def changed(strategy="tree", **fields):
    document = result()
    find(document, strategy).update(fields)
    return document


def without_time(status, strategy="tree", n=SIZES[2], code="pattern"):
    document = result()
    untimed(find(document, strategy, n), status, code=code)
    return document


def test_the_same_build_passes(compare):
    outcome = compare(result(), result(seed=1))
    assert outcome.status == 0
    assert {case["verdict"] for case in outcome.cases.values()} == {"unchanged"}


def test_one_slower_case_fails_with_its_ratio_and_interval(compare):
    outcome = compare(result(), result(seed=1, slowdown=slowing("tree", n=SIZES[2])))
    assert (outcome.status, outcome.failures) == (1, {TREE: "slower"})
    low, high = outcome.cases[TREE]["interval"]
    assert 1.2 < low < outcome.cases[TREE]["ratio"] < high < 1.3
    assert TREE in outcome.out


@pytest.mark.parametrize(("factor", "verdict"), [(0.8, "faster"), (1.03, "unchanged")])
def test_gains_and_small_losses_pass(compare, factor, verdict):
    outcome = compare(result(), result(seed=1, slowdown=slowing("tree", factor)))
    assert (outcome.status, outcome.cases[TREE]["verdict"]) == (0, verdict)


def test_noise_is_not_called_a_slowdown(compare):
    def timed(*times):
        return plain(*(("a", time) for time in times))

    outcome = compare(timed(60, 80, 100, 130, 170), timed(70, 90, 120, 150, 190))
    assert (outcome.status, outcome.cases["a"]["verdict"]) == (0, "too noisy")


@pytest.mark.parametrize("flags", [[], ["--devices", "host,opencl"]])
@pytest.mark.parametrize("strict", [[], ["--strict"]])
def test_runs_that_are_all_noise_are_inconclusive(compare, tmp_path, flags, strict):
    like_host = POCL._replace(strategies=HOST.strategies)
    old, new = (result([HOST, like_host], seed=seed, noise=0.6) for seed in (1, 2))
    for side in (old, new):
        side["checks"] = checks(a="passed")["checks"]
    outcome = compare(old, new, "--markdown", tmp_path / "out.md", *flags, *strict)
    assert (outcome.status, outcome.failures) == (len(strict), {})
    assert outcome.out.splitlines()[-1].startswith("INCONCLUSIVE: ")
    assert (tmp_path / "out.md").read_text().startswith("## INCONCLUSIVE: ")
    verdicts = json.loads((tmp_path / "verdicts.json").read_text())
    assert (verdicts["result"], verdicts["passed"]) == ("inconclusive", not strict)


def test_what_is_conclusive(compare):
    def headline(old, new):
        outcome = compare(old, new, "--strict")
        return outcome.status, outcome.out.splitlines()[-1].partition(":")[0]

    broken = plain({"name": "a", "error_occurred": True})
    assert headline(broken, broken) == (1, "INCONCLUSIVE")
    assert headline(plain(("a", 5)), broken) == (1, "FAIL")
    assert headline(result(), result(seed=1)) == (0, "PASS")
    assert headline(checks(a="passed"), checks(a="passed")) == (0, "PASS")


def test_a_device_with_nothing_to_judge_is_named(compare):
    def run(seed):
        steady, noisy = result([HOST], seed=seed), result([CUDA], seed=seed, noise=0.6)
        return steady | {
            key: steady[key] + noisy[key] for key in ("devices", "cases", "benchmarks")
        }

    out = compare(run(1), run(2)).out
    assert "On NVIDIA H100 80GB HBM3 (CUDA), every time was too noisy" in out
    assert "\nPASS: " in out


def test_significance_is_corrected_for_the_number_of_cases(compare):
    def run(first, others):
        rows = [("a", first + step) for step in (-4, -2, 0, 2, 4)]
        return plain(*rows, *((f"b{i}", 100 + s) for i in range(others) for s in (-4, -2, 0, 2, 4)))

    assert compare(run(100, 0), run(109, 0)).failures == {"a": "slower"}
    assert compare(run(100, 500), run(109, 500)).cases["a"]["verdict"] == "too noisy"


def test_a_slower_machine_is_excused_and_mentioned(compare):
    old, new = result(), result(seed=1, drift=1.6)
    outcome = compare(old, new)
    assert outcome.status == 0
    assert "reference kernel took 1.60×" in outcome.out
    assert compare(old, new, "--max-drift", "0").status == 1


def test_a_gpu_is_allowed_less_drift(compare):
    assert compare(result([CUDA]), result([CUDA], drift=1.2)).status == 0
    assert compare(result([CUDA]), result([CUDA], drift=1.6)).status == 1


@pytest.mark.parametrize("drift", [0.9, 1, 1.5])
def test_drift_hides_no_slower_strategy(compare, drift):
    outcome = compare(result(), result(seed=1, drift=drift, slowdown=slowing("tuned")))
    assert strategies(outcome.failures) == {"tuned"}


@pytest.mark.parametrize("drift", [1, 1.1])
def test_a_change_that_slows_every_strategy_fails(compare, drift):
    outcome = compare(result(), result(seed=1, drift=drift, slowdown=lambda case: 1.25))
    assert strategies(outcome.failures) == {*HOST.strategies, *POCL.strategies}


def test_a_jump_that_several_strategies_share_on_one_input_proves_nothing(compare):
    def jump(case):
        return (
            2 if case["n"] == SIZES[2] and case["strategy"] in ("tree", "atomic", "clblast") else 1
        )

    outcome = compare(result(), result(seed=1, slowdown=jump))
    assert (outcome.status, outcome.cases[TREE]["verdict"]) == (0, "too noisy")


def test_two_slower_strategies_do_not_excuse_each_other(compare):
    new = result(seed=1, slowdown=lambda case: slowing("tree")(case) * slowing("atomic")(case))
    assert strategies(compare(result(), new).failures) == {"tree", "atomic"}


def test_added_latency_is_not_taken_for_scatter(compare):
    lone = [POCL._replace(strategies={"tuned": POCL.strategies["tuned"]})]
    outcome = compare(
        result(lone), result(lone, slowdown=lambda case: 1 + 2 / (1 + case["n"] / 2**17))
    )
    assert "sum/f32/tuned/opencl:0/uniform/1024" in outcome.failures


def test_a_faster_reference_alone_blames_nobody(compare):
    assert compare(result(), result(seed=1, drift=0.6, slowdown=lambda case: 1 / 0.6)).status == 0


@pytest.mark.parametrize("measured", [0.875, 1, 1.08])
def test_a_faster_machine_makes_no_slowdown_and_clears_none(compare, measured):
    new = result(seed=1, drift=0.6, slowdown=slowing("tree", measured / 0.6))
    for sides in ((result(), new), ([result(), result(seed=2)], [new, new])):
        outcome = compare(*sides, "--threshold", "10%")
        assert (outcome.status, outcome.cases[TREE]["verdict"]) == (0, "too noisy")
        assert outcome.cases[TREE]["ratio"] == pytest.approx(max(1, measured), abs=0.01)


def test_a_slower_machine_makes_no_gain(compare):
    outcome = compare(result(), result(seed=1, drift=1.6, slowdown=slowing("tree", 1 / 1.6)))
    assert outcome.cases[TREE]["ratio"] == pytest.approx(1, abs=0.01)


def test_a_slowdown_on_a_faster_machine_is_given_as_measured(compare):
    outcome = compare(result(), result(seed=1, drift=0.7, slowdown=slowing("tree", 2)))
    assert outcome.failures[TREE] == "slower"
    assert outcome.cases[TREE]["ratio"] == pytest.approx(1.4, abs=0.02)


@pytest.mark.skipif(not GATE_FILES.is_dir(), reason="no folder of recorded runs")
@pytest.mark.parametrize("order", ["ab", "ba"])
def test_two_recorded_runs_of_one_build_pass(compare, order):
    old, new = (GATE_FILES / f"same_build_{side}.json.gz" for side in order)
    outcome = compare(old, new, "--threshold", "10%", "--strict")
    assert outcome.status == 0
    assert {case["verdict"] for case in outcome.cases.values()} == {"unchanged", "too noisy"}


def test_simulated_shared_runners(compare):
    """With many short cases, as in the documented CI settings."""
    problems = [("sum", "f32", data) for data in ("uniform", "normal", "ones")]
    sizes = [2**16, 2**18, 2**20, 2**22]
    rng = random.Random(1)

    def run(most_drift=1.8, **more):
        noise = {"noise": 0.08, "scatter": 0.04, "drift": rng.uniform(1, most_drift)}
        return result([POCL], problems=problems, sizes=sizes, seed=rng.random(), **noise, **more)

    flags = ("--threshold", "10%")
    alarms = sum(compare(run(), run(), *flags).status for _ in range(20))
    slowed = [compare(run(1), run(slowdown=slowing("tuned")), *flags) for _ in range(20)]
    assert alarms <= 1
    assert sum("tuned" in strategies(outcome.failures) for outcome in slowed) >= 19


def test_a_folder_shows_how_much_runs_differ(compare):
    def runs(*factors):
        return [
            result(seed=i, slowdown=slowing("tree", f, SIZES[2])) for i, f in enumerate(factors)
        ]

    assert compare(runs(1, 1.3, 0.8, 1), runs(1.25)).status == 0
    assert compare(runs(1, 1, 1, 1), runs(1.25, 1.25)).failures == {TREE: "slower"}


def test_too_few_samples_are_judged_by_the_threshold_and_said(compare):
    outcome = compare(plain(("a", 100), ("b", 100)), plain(("a", 106), ("b", 104)))
    assert (outcome.status, outcome.failures) == (1, {"a": "slower"})
    assert "Too few samples" in outcome.out


@pytest.mark.parametrize("status", ["wrong", "error", "skipped"])
def test_a_case_that_stopped_working_fails(compare, status):
    assert compare(result(), without_time(status)).failures == {TREE: status}
    assert compare(result(), [without_time(status)] * 2).failures == {TREE: status}


def test_old_and_fixed_faults_and_a_librarys_pass(compare):
    broken = without_time("wrong")
    assert compare(broken, broken).cases[TREE]["verdict"] == "still wrong"
    assert compare(broken, result()).cases[TREE]["verdict"] == "fixed"
    library = compare(result(), without_time("wrong", "clblast"))
    assert library.status == compare(broken, broken).status == 0
    assert "1 wrong" in library.out


def test_missing_cases_fail_unless_allowed(compare):
    fewer = result(sizes=SIZES[1:])
    assert set(compare(result(), fewer).failures.values()) == {"missing"}
    assert compare(result(), fewer, "--allow-missing").status == 0
    assert compare(fewer, result()).status == 0
    assert compare(result(), without_time("wrong"), "--allow-missing").status == 1


def test_a_budget_skip_passes_only_near_the_budget(compare):
    assert compare(result(), without_time("skipped", "atomic", 2**22, "budget")).status == 0
    assert compare(result(), without_time("skipped", "atomic", 2**14, "budget")).status == 1


@pytest.mark.parametrize(
    ("strategy", "fields", "fails"),
    [
        ("tree", {"ulp_error": 6}, False),
        ("tree", {"ulp_error": 200}, True),
        ("tree", {"ulp_error": 200, "input_digest": "f" * 16}, False),
        ("tree", {"status": "inaccurate", "ulp_error": None}, True),
        ("atomic", {"ulp_error": 900}, False),
        ("atomic", {"ulp_error": 90_000}, True),
    ],
)
def test_a_clear_loss_of_accuracy_fails(compare, strategy, fields, fails):
    failures = compare(result(), changed(strategy, **fields)).failures
    assert list(failures.values()) == ["less accurate"] * fails


def test_checks(compare):
    old = checks(a="passed", b="failed", c="passed", d="passed", e="failed")
    outcome = compare(old, checks(a="failed", b="failed", d="known_failure", e="passed"))
    assert outcome.failures == {"check a": "failed", "check c": "missing"}
    assert outcome.cases["check e"]["verdict"] == "fixed"


def test_devices_pair_by_hardware_and_a_new_driver_is_printed(compare):
    gpu = CUDA._replace(id="opencl:1")
    renamed = POCL._replace(id="opencl:1", name=POCL.name.replace("pthread", "cpu"))
    new = result([gpu._replace(id="opencl:0"), renamed], host="beta")
    new["devices"][1]["driver"] = "5.0"
    outcome = compare(result([POCL, gpu]), new)
    assert {case["verdict"] for case in outcome.cases.values()} == {"unchanged"}
    assert "driver changed from 3.1 to 5.0" in outcome.out


def test_identical_cards_meet_themselves(compare):
    def run(slow_id, fast_id):
        cards = [CUDA._replace(id=slow_id, physical_id="slow"), CUDA._replace(id=fast_id)]
        cards.sort()
        return result(cards, slowdown=lambda case: 2 if case["device"] == slow_id else 1)

    assert compare(run("cuda:0", "cuda:1"), run("cuda:1", "cuda:0")).status == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (result([POCL]), result([CUDA._replace(id="opencl:0")])),
        (result(sizes=[8]), result(sizes=[16])),
        (plain(), plain()),
        (plain(("a", 0)), plain(("a", 0))),
    ],
)
def test_nothing_in_common_is_never_a_pass(compare, old, new):
    for flags in ([], ["--allow-missing"]):
        outcome = compare(old, new, *flags)
        assert outcome.status == 2
        assert "nothing in common" in outcome.err


def test_thresholds_from_a_file(compare, tmp_path):
    rules = tmp_path / "thresholds"
    rules.write_text("# noisy\r\n*/tree/*  50%\r\n*/262144 0.1 # but not this\r\ntypo 1%", "utf-16")
    outcome = compare(result(), result(slowdown=slowing("tree")), "--thresholds", rules)
    assert outcome.failures == {TREE: "slower"}
    assert "typo matches no case" in outcome.out
    rules.write_text("a 1%\nb\n")
    assert "line 2" in compare(result(), result(), "--thresholds", rules).err
    rules.write_text("* 5%")
    assert "inputs" in compare(result(), result(), "--thresholds", rules, "--markdown", rules).err


def test_the_device_clock(compare):
    new = result([CUDA])
    case = find(new, "tuned")
    case["device_seconds"] *= 1.5
    assert compare(result([CUDA]), new).status == 0
    outcome = compare(result([CUDA]), new, "--clock", "device")
    assert outcome.failures == {case["name"]: "slower"}
    assert "No device time in 5 cases" in outcome.out


def test_two_devices_case_by_case(compare):
    outcome = compare(result([HOST, POCL, CUDA]), None, "--devices", "h100,HOST")
    assert (outcome.status, len(outcome.cases)) == (0, 2 * len(SIZES))
    assert outcome.cases[f"sum/f32/tuned/host/uniform/{2**26}"]["ratio"] == pytest.approx(50, 0.02)
    assert outcome.cases["sum/f32/tuned/host/uniform/1024"]["verdict"] == "faster"
    assert compare(without_time("wrong", "tuned"), None, "--devices", "host,opencl").status == 1


def test_two_devices_go_by_name_with_each_strategy_first(compare, tmp_path):
    twin = CUDA._replace(id="cuda:1", physical_id="twin")
    factors = {"tuned": 2, "tree": 0.5}
    both = result(
        [CUDA, twin],
        sizes=[2**e for e in range(10, 20)],
        noise=0,
        slowdown=lambda case: factors.get(case["strategy"], 1) if case["device"] == twin.id else 1,
    )
    first, second = (f"NVIDIA H100 80GB HBM3 (CUDA), cuda:{index}" for index in (0, 1))
    flags = ("--devices", "cuda:0,cuda:1", "--markdown", tmp_path / "out.md")
    lines = compare(both, None, *flags).out.splitlines()
    assert lines[0] == f"Time on {second} over time on {first}"
    assert [lines[row].split()[:3] for row in (2, 9)] == [
        ["tree", "10", "0.500×"],
        ["tuned", "10", "2.00×"],
    ]
    assert lines[11:-1] == ["Not listed: 80 cases; --all lists them."]
    verdicts = json.loads((tmp_path / "verdicts.json").read_text())
    assert verdicts["devices"] == [first, second]
    assert verdicts["strategies"][-1]["ratio"] == pytest.approx(2)
    assert compare(both, None, *flags, "--all").out.count("sum/f32/") == 80
    page = (tmp_path / "out.md").read_text()
    assert page.index("| tuned | 10 | 2.00× |") < page.index(f"| Case | {first} | {second} |")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--threshold", "5"], "like 5%"),
        (["--threshold=nan%"], "like 5%"),
        (["--alpha", "0"], "between"),
        (["--devices", "host"], "two devices"),
        (["--devices", "EPYC,host"], "several devices"),
        (["--devices", "host,cuda:3"], "choose among host = "),
        (["--bogus"], "--help"),
    ],
)
def test_bad_usage_gets_one_line(compare, flags, cause):
    outcome = compare(result(), result(), *flags)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert cause in outcome.err


def test_markdown_keeps_names_as_text(compare, tmp_path):
    name, out = "a|<b>[c](d) *e*\n\x1b[2J", tmp_path / "out.md"
    outcome = compare(plain((name, 1)), plain((name, 2)), "--markdown", out)
    assert (
        "| **slower** | a\\|&lt;b&gt;\\[c\\](d) \\*e\\* \ufffd\\[2J | 1.00 ns |" in out.read_text()
    )
    assert "\x1b" not in outcome.out
