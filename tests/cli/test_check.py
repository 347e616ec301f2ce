"""reducebench check, on sound drivers and on faulty ones."""

import os
import re
from pathlib import Path

import pytest
from program import PROGRAM, execute, fault, reducebench, refusal, result_of

OPENCL = "check --device opencl"
BASICS = "checks/basics.cl"


@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
def test_a_sound_driver_passes(request, driver):
    request.getfixturevalue(driver)
    checks = result_of(OPENCL).checks
    for name in ("counter", "barrier", "atomic/local/cmpxchg/32", "strategy/tuned/sum/f32"):
        assert checks[name] == "passed"


def test_the_host_passes():
    assert result_of("check").checks["strategy/exact/sum/f32"] == "passed"


def test_only(pocl):
    def listed(flags):
        return reducebench(OPENCL, "--list", flags).stdout.split()[1::2]

    assert listed("--only counter,barrier") == ["counter", "barrier"]
    assert listed("--only atomic/local/add") == ["atomic/local/add/32", "atomic/local/add/64"]
    assert listed("--only atomic/*/xor/3?") == ["atomic/global/xor/32", "atomic/local/xor/32"]
    assert set(listed("")) < set(listed("--full"))


def test_repeat_finds_a_rare_fault(pocl):
    rare = fault("idle", BASICS, after=5)
    reducebench(OPENCL, "--only counter", env=rare)
    done = reducebench(OPENCL, "--only counter --repeat 10", env=rare, status=1)
    assert "--repeat 10" in done.stdout


@pytest.mark.parametrize(
    ("name", "source", "flags"),
    [
        ("counter", BASICS, ""),
        ("atomic/global/add/32", "checks/atomics.cl", ""),
        ("strategy/tree/sum/f32", "strategies/tree.cl", "--strategy tree --param GROUP_SIZE=5"),
    ],
)
def test_a_failure_is_ready_for_a_bug_report(pocl, name, source, flags):
    broken = fault("idle", source)
    result = result_of(OPENCL, "--only", name, flags, env=broken, status=1)
    [check], [device] = result.document["checks"], result.document["devices"]
    report = dict(re.findall(r"^  (\w+): +(.*)", result.stdout, re.MULTILINE))
    assert f"FAILED {check['name']}" in result.stdout
    assert report["expected"] == check["expected"] != check["got"] == report["got"]
    assert device["name"] in report["device"]
    assert report["driver"] == device["driver"]

    path = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    again = execute(["sh", "-c", report["reproduce"]], path | broken)
    assert (again.returncode, again.stdout) == (
        1,
        result.stdout.removesuffix("Results: out.json\n"),
    )
    assert execute(["sh", "-c", report["reproduce"]], path).returncode == 0


def test_a_crash_costs_one_check(pocl):
    flags = "--only counter,atomic/global/add/32"
    result = result_of(OPENCL, flags, env=fault("crash", BASICS), status=1)
    assert result.checks == {"counter": "failed", "atomic/global/add/32": "passed"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_known_failures_excuse_only_what_they_name(pocl, encoding):
    known = "# since the last release\r\n\r\n  counter  loses increments\r\n"
    Path("known.txt").write_bytes(known.encode(encoding))
    flags, broken = f"{OPENCL} --known-failures known.txt", fault("idle", BASICS)
    assert result_of(flags, "--only counter").checks == {"counter": "passed"}
    assert result_of(flags, "--only counter", env=broken).checks == {"counter": "known_failure"}
    both = result_of(flags, "--only counter,barrier", env=broken, status=1)
    assert both.checks == {"counter": "known_failure", "barrier": "failed"}


def test_a_known_failure_that_could_match_nothing_is_refused():
    Path("known.txt").write_text("barrier\natomic\u2215local\n")
    assert "line 2" in refusal("check --known-failures known.txt")
