"""The manual's examples, as they are written."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def python(*arguments):
    return subprocess.run(
        [sys.executable, "-B", *arguments], capture_output=True, text=True, timeout=600
    )


def test_the_first_function():
    [example] = blocks("your-function.md", "python")
    done = python("-c", example)
    assert done.returncode == 0, done.stderr
    assert "row_sum" in done.stdout and Path("run.json").exists()


def test_the_triton_tutorial(request):
    """With TRITON_INTERPRET=1 it needs no GPU, and leaves out the timing."""
    is_interpreted = os.environ.get("TRITON_INTERPRET") == "1"
    if not is_interpreted:
        request.getfixturevalue("gpu")
    pytest.importorskip("torch")
    pytest.importorskip("triton")
    page = "triton-tutorial.md"
    usual_test, our_test = blocks(page, "python")
    tail, whole_blocks, timed = (["-m", *shlex.split(line)] for line in blocks(page, "sh"))
    kernel = Path("triton_rows.py")
    kernel.write_text((ROOT / "kernels/examples" / kernel).read_text())

    assert python("-c", usual_test).returncode == 0
    done = python(*tail)
    assert done.returncode == 1, done.stderr
    assert "on a few small numbers it gave 9.69" in done.stdout
    done = python(*whole_blocks)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "at --shape 257x1" in " ".join(done.stdout.split())
    assert "on a few small numbers" in python("-c", our_test).stderr

    [fix] = blocks(page, "diff")
    before, after = (line[1:] for line in fix.splitlines())
    kernel.write_text(kernel.read_text().replace(before, after))
    done = python("-c", our_test)
    assert done.returncode == 0, done.stderr
    if not is_interpreted:
        done = python(*timed)
        assert "Cases: 6 ok" in done.stdout, done.stdout + done.stderr
