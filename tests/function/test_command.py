"""--function, in a worker process."""

import shlex
import sys
from pathlib import Path

import pytest

SMALL = "--shape 16x100 --axis 1"
BRIEF = "--cache warm --benchmark_min_time=2x"


def test_an_exception_a_crash_and_a_hang_each_cost_one_case(command):
    names = ["raises", "crashes", "hangs", "exits", "row_sum"]
    done = command(
        f"reduce {SMALL} --timeout 0.5 " + " ".join(f"--function mine.py:{name}" for name in names),
        """
        import ctypes, sys, time

        def raises(x):
            return x.summ(1)

        def crashes(x):
            ctypes.string_at(0)

        def hangs(x, calls=[]):
            time.sleep(600 * len(calls))
            calls.append(x)
            return x.sum(1)

        def exits(x):
            sys.exit(0)

        def row_sum(x):
            return x.sum(1)
        """,
        status=1,
    )
    assert {name: case["reason_code"] for name, case in done.cases.items()} == {
        "tuned": None,
        "raises": "crash",
        "crashes": "crash",
        "hangs": "timeout",
        "exits": "crash",
        "row_sum": None,
    }
    assert "mine.py:4: return x.summ(1)" in done.stdout
    assert '"mine.py", line 7 in crashes' in done.stderr


def test_it_is_timed_without_its_first_call_and_can_be_repeated(command):
    Path("beside.py").write_text("AXIS = 1")
    source = """
        import functools, time
        from beside import AXIS

        @functools.cache
        def compile_for(shape):
            print("compiling")
            time.sleep(0.5 if shape == (16, 100) else 0)

        def row_sum(x):
            compile_for(x.shape)
            return x.sum(AXIS)

        if __name__ == "__main__":
            raise SystemExit("it was run as a script")
        """
    done = command(f"--function mine.py:row_sum {SMALL} {BRIEF}", source)
    assert "compiling" in done.stderr and "compiling" not in done.stdout
    rows = [row for row in done.document["benchmarks"] if row["run_type"] == "iteration"]
    assert 0 < max(row["real_time"] * row["iterations"] for row in rows) < 0.5e9

    Path("out.json").rename("baseline.json")
    again = command("reduce --like baseline.json --function mine.py:row_sum", source)
    assert again.cases["row_sum"]["output_digest"] == done.cases["row_sum"]["output_digest"]


@pytest.mark.parametrize(
    ("flags", "source"),
    [
        ("--op var --ddof 1 --shape 2x3x40 --axis 2", "def f(x): return np.nanvar(x, 2, ddof=1)"),
        (
            "--size 999 --segments uniform:99",
            "def f(x, offsets): return [np.nansum(s) for s in np.split(x, offsets)[1:-1]]",
        ),
    ],
)
def test_a_caveats_command_shows_the_fault(command, flags, source):
    source = "import numpy as np\n" + source
    [caveat] = command(f"reduce --function mine.py:f {flags}", source).cases["f"]["caveats"]
    [check] = command(caveat.split("To see it: reducebench ")[1], source, 1).document["checks"]
    assert f"({check['reason']})" in caveat


def test_a_file_that_does_not_load_is_an_error_of_its_case(command):
    done = command(f"reduce --function mine.py:f {SMALL}", "import no_such_module", status=1)
    assert (done.cases["f"]["reason_code"], done.cases["tuned"]["status"]) == ("build", "ok")
    assert "mine.py:1: import no_such_module" in done.cases["f"]["reason"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--function mine.py", "write FILE.py:NAME"),
        ("--function other.py:f", "other.py"),
        ("--function mine.py:g --size 9", "has no function called g: choose from f"),
        ("--function mine.py:f --function ./mine.py:f", "two functions are called f"),
        ("--arrays torch", "name one with --function"),
        ("--function mine.py:f --python /bin/false", "/bin/false cannot run functions"),
    ],
)
def test_bad_usage_is_refused(command, arguments, message):
    assert message in command(f"reduce {arguments}", "def f(x): pass", status=2).stderr


def test_python_names_the_workers_interpreter(command):
    wrapper = Path("other-python").resolve()
    wrapper.write_text(f'#!/bin/sh\nWRAPPED=1 exec {shlex.quote(sys.executable)} "$@"\n')
    wrapper.chmod(0o755)
    source = "import os\nf = lambda x: x.sum() * int(os.environ['WRAPPED'])"
    done = command(f"reduce --function mine.py:f --size 9 --python {wrapper}", source)
    assert done.cases["f"]["status"] == "ok"
