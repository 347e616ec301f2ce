"""What the first release wrote and accepted, which every later version must still take."""

import json
import re
from pathlib import Path

import pytest
from program import BRIEF, ROOT, load, python_tool, reducebench, result_of

FIXTURES = ROOT / "tests" / "fixtures"
RESULT, CHECKS = FIXTURES / "result-v1.json", FIXTURES / "checks-v1.json"
FLAGS = json.loads((FIXTURES / "flags-v1.json").read_text())


def fields(value, path=""):
    """The path of every key, except in the objects whose keys are names."""
    if isinstance(value, list):
        return {field for item in value for field in fields(item, path)}
    if not isinstance(value, dict) or path.endswith(("params", "notes", "labels", "libraries")):
        return {path}
    return {path}.union(*(fields(item, f"{path}/{key}") for key, item in value.items()))


@pytest.mark.parametrize("command", FLAGS)
def test_every_flag_is_still_there(command):
    run = python_tool if command in ("report", "compare") else reducebench
    assert set(FLAGS[command]) <= set(re.findall(r"--\w[\w-]*", run(command, "--help").stdout))


def test_a_result_can_be_repeated(pocl):
    old = load(RESULT)["cases"]
    new = result_of("reduce --like", [RESULT])
    for field in ("input_digest", "expected"):
        assert new.by("name", field) == {case["name"]: case[field] for case in old}


def test_every_field_is_still_written(pocl):
    timed = result_of("--device host --strategy tuned --op sum --size 10", BRIEF).document
    checked = result_of("check --device opencl --only counter").document
    # These two depend on what the machine tells of its caches and its event timer.
    optional = ("/context/caches/", "/benchmarks/device_time")
    lost = fields([load(RESULT), load(CHECKS)]) - fields([timed, checked])
    assert [field for field in lost if not field.startswith(optional)] == []


@pytest.mark.parametrize(("path", "shown"), [(RESULT, "two_pass"), (CHECKS, "Device checks")])
def test_the_report_and_the_gate_open_it(path, shown):
    python_tool("compare", [path, path])
    python_tool("report", [path], "-o report.md")
    assert shown in Path("report.md").read_text().replace("\\", "")


def test_a_kernel_still_runs_with_its_tuning(pocl):
    flags = ["--kernel", FIXTURES / "kernel-v1.cl", "--strategy=kernel-v1", "--op=dot"]
    run = ["reduce --device opencl --size 2^20 --cache warm", flags]
    [device] = result_of(*run).document["devices"]
    tuning = json.loads((FIXTURES / "tuning-v1.json").read_text())
    [winner] = tuning["winners"]
    winner["key"]["device"], winner["driver"] = device["name"], device["driver"]
    Path("tuning.json").write_text(json.dumps(tuning))

    case = result_of(*run, "--tuning tuning.json").case
    assert (case["status"], case["tuned"]) == ("ok", True)
    assert winner["params"]
    assert {name: str(case["params"][name]) for name in winner["params"]} == winner["params"]


def test_a_tuning_of_our_strategies_opens_and_loses_no_entry(pocl):
    old = FIXTURES / "tuning-ours-v1.json"
    Path("tuning.json").write_text(old.read_text())
    flags = "--strategy tuned --op sum --cache warm --tuning tuning.json"
    assert set(result_of("reduce --size 2^16", flags).by("device", "status").values()) == {"ok"}
    reducebench("tune --device host --size 10 --time 0.001", flags)
    kept = json.loads(Path("tuning.json").read_text())["winners"]
    assert [winner for winner in json.loads(old.read_text())["winners"] if winner not in kept] == []


def test_the_manuals_strategy_file_still_runs(pocl):
    flags = ["--kernel", FIXTURES / "strategy-v1.cl", "--strategy=strategy-v1"]
    run = result_of("reduce --device opencl --op sum,iamax --size 100000", flags)
    assert run.by("op", "status") == {"sum": "ok", "iamax": "ok"}
