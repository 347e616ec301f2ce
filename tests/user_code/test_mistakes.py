import re
import shlex
from pathlib import Path

import pytest

RACY = ["--args=x,y,out", "--finish=direct"]
SPLIT = ["--args=x,y,n,out", "--finish=direct"]


def reason(bench, kernel, *flags):
    (case,) = bench.reduce(kernel, *flags, status=1)
    assert case["status"] == "wrong"
    assert case["seconds"] is None
    return case["reason"]


def test_a_race_on_one_cell(bench, two_cpus):
    text = reason(bench, "racy_dot.cl", *RACY, "--size=2^24")
    assert "different on each run" in text
    assert "the driver may be to blame" not in text  # it has no barrier to miscompile


def test_a_kernel_that_spoils_its_input_spoils_no_other_case(bench):
    selection = ["--kernel=split_range.cl", "--device=opencl:0", "--size=1000"]
    bench("reduce", *selection, *SPLIT, "--out=out.json", status=1)
    ours, theirs = bench.cases()
    assert (ours["status"], theirs["status"]) == ("ok", "wrong")
    assert "writes to its input, at x[0]" in theirs["reason"]


def test_reading_past_the_end(bench):
    text = reason(bench, "no_bounds_check.cl", "--size=1000")
    assert re.search(r"smallest failing size found: n = 1, expected \S+, got nan", text)
    assert "reads beyond the buffer" in text
    assert "no multiple of the group's 256" in text
    assert "several groups" not in text


def test_a_lost_tail_is_not_taken_for_reading_past_the_end(bench):
    kernel = bench.edit("starter.cl", "i < n", "i < n / size * size", "tail.cl")
    text = reason(bench, kernel, "--size=1000")
    assert "no multiple" in text
    assert "beyond" not in text


def test_a_fault_between_groups(bench):
    kernel = bench.edit("starter.cl", "(ulong)get_group_id(0) * size * ITEMS + ", "", "same.cl")
    text = reason(bench, kernel, "--size=4096")
    assert "n = 257," in text
    assert "only with several groups" in text
    assert "no multiple" not in text


def test_writing_past_the_output(bench):
    kernel = bench.edit("starter.cl", "if (me == 0) out[get_group_id(0)]", "out[me]", "wide.cl")
    assert "beyond the buffer: to out[4]" in reason(bench, kernel, "--size=1000")


def test_an_answer_in_the_wrong_place_gets_a_hint(bench):
    flags = ["--args=x,y,out", "--finish=host", "--size=512"]
    assert "--finish direct" in reason(bench, "racy_dot.cl", *flags)


def test_check_gives_a_command_that_reproduces_the_fault(bench):
    output = bench("check", "--kernel=no_bounds_check.cl", "--small", status=1)
    assert "reads beyond the buffer" in output
    command = re.search(r"reproduce: reducebench (.*?) opencl:0 [^-]", output)[1]
    assert "reads beyond the buffer" in bench(*shlex.split(command), status=1)


@pytest.mark.parametrize(
    ("kernel", "flags", "fault", "line"),
    [
        ("racy_dot.cl", RACY, "data race at global memory", "sum[0] += a[i] * b[i];"),
        ("split_range.cl", SPLIT, "data race at global memory", "a[i] *= b[i];"),
        ("missing_barrier.cl", [], "data race at local memory", "total += scratch[k];"),
        ("uninitialised_local.cl", [], "Uninitialized value", "+= scratch[me + reach];"),
    ],
)
def test_races_point_at_the_line(bench, oclgrind, kernel, flags, fault, line):
    lines = (bench.folder / kernel).read_text().splitlines()
    number = next(k for k, text in enumerate(lines, 1) if line in text)
    output = bench("check", "--races", "--kernel", kernel, *flags, status=1)
    assert fault in output
    assert f"{kernel}:{number}: {lines[number - 1].strip()}" in output


def test_a_report_is_not_charged_to_the_next_check(bench, oclgrind):
    kernels = ["--kernel=missing_barrier.cl", "--kernel=starter.cl"]
    assert "1 passed, 1 failed" in bench("check", "--races", *kernels, status=1)


def test_races_without_oclgrind(bench):
    bench.env["PATH"] = str(bench.folder)
    assert "install oclgrind" in bench("check", "--races", status=2)


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink() == folder:
                found.append(process.name)
        except OSError:
            continue
    return found


@pytest.mark.parametrize(
    ("statement", "code"),
    [("while (n) *(volatile __global float*)out = 1;", "timeout"), ("out[n << 40] = 1;", "crash")],
)
def test_a_hang_or_a_crash_costs_one_case(bench, statement, code):
    kernel = bench.edit("starter.cl", "float mine", statement + "\nfloat mine", "fatal.cl")
    selection = ["--kernel", kernel, "--kernel=starter.cl", "--strategy=starter", "--size=100"]
    bench("reduce", *selection, "--device=opencl:0", "--timeout=2", "--out=out.json", status=1)
    assert [case["reason_code"] for case in bench.cases()] == [None, code]
    assert processes_in(bench.folder) == []
