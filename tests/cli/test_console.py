"""What a terminal and a pipe are shown."""

import contextlib
import os
import pty
import subprocess

import pytest
from program import BRIEF, HOST_SUM, PROGRAM, load, reducebench, words


def on_a_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm"} | variables
    with subprocess.Popen(
        [PROGRAM, *words(arguments)], stdout=theirs, stderr=theirs, env=env
    ) as child:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # how a terminal says that its other end has closed
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    assert child.returncode == 0
    return shown.decode()


@pytest.mark.parametrize(
    "arguments",
    [
        "list",
        "devices",
        "run --help",
        "reduce --device host --op all --type f64,i64 --size 100",
        f"--device host --op sum --size 1000 {BRIEF}",
        f"--strategy tuned,exact,tree --op sum --size 1..2^12 --stride 3 --seed 123456789 {BRIEF}",
        "reduce --device host --op var --type f64 --data wide --shape 30x40x50 --axis 1",
        f"--device host --op sum --axis 0 --size 2^12,2^14 --seed 123456789 {BRIEF}",
        "check --device opencl --only counter,barrier",
    ],
)
def test_a_pipe_gets_plain_lines_of_100_columns(pocl, arguments):
    done = reducebench(arguments)
    assert done.stdout
    assert [line for line in done.stdout.splitlines() if len(line) > 100] == []
    assert "\x1b" not in done.stdout + done.stderr


def test_a_terminal_gets_colour_and_progress():
    shown = on_a_terminal(HOST_SUM, "--size 10", BRIEF)
    assert "\x1b[0m" in shown
    assert "[1/1]" in shown


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colour_can_be_turned_off(variables):
    shown = on_a_terminal("reduce", HOST_SUM, "--size 10", **variables)
    assert "tuned" in shown
    assert "\x1b[0m" not in shown


def test_a_closed_pipe_does_not_lose_the_result():
    reader, writer = os.pipe()
    os.close(reader)
    command = [PROGRAM, *words(["reduce", HOST_SUM, "--size 10 --out out.json"])]
    subprocess.run(command, stdout=writer, stderr=writer)
    os.close(writer)
    assert load("out.json")["context"]["complete"]
