"""Kernels that are subtly wrong, and kernels that are unusual but right."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

CORPUS = Path(__file__).with_name("corpus")
FOLDS = {
    "sum": ("0", "total + v"),
    "asum": ("0", "total + fabs(v)"),
    "nrm2": ("0", "total + v * v"),
    "max": ("-INFINITY", "isnan(v) || v > total ? v : total"),
}
THROUGH_F16 = "({ushort h; vstore_half(v, 0, (half*)&h); vload_half(0, (half*)&h);})"


def kernel(bench, op, name, ignores="", loaded="", beats=""):
    macros = {"IGNORES(i)": ignores, "LOADED(v)": loaded, "BEATS(v, best)": beats}
    if op != "argmax":
        macros["START"], macros["FOLD(total, v)"] = FOLDS[op]
    head = "".join(f"#define {macro} ({text})\n" for macro, text in macros.items() if text)
    body = (CORPUS / ("argmax.cl" if op == "argmax" else "fold.cl")).read_text()
    return bench.write(f"{name}.cl", head + body)


@pytest.mark.parametrize("op", [*FOLDS, "argmax"])
def test_each_kind_of_fault_is_wrong_under_each_operator(bench, op):
    kernels = {
        "right": {},
        "one_in_61": {"ignores": "i % 61 == 40"},
        "a_32nd": {"ignores": "i >= 70001 && i < 70001 + n / 32"},
        "whole_part": {"loaded": "trunc(v)"},
        "low_bits": {"loaded": "as_float(as_uint(v) & ~15u)"},
        "f16": {"loaded": THROUGH_F16},
    }
    files = [f"--kernel={kernel(bench, op, name, **fault)}" for name, fault in kernels.items()]
    selection = ["--strategy=right", "--device=opencl:0", f"--op={op}", "--size=2^17", "--seed=5"]
    bench("reduce", *files, *selection, "--out=out.json", status=1)
    statuses = {case["strategy"]: case["status"] for case in bench.cases()}
    assert statuses == {name: "wrong" if fault else "ok" for name, fault in kernels.items()}
    assert bench.cases()[0]["caveats"] == []


def test_a_maximum_that_ignores_one_item_in_64_is_wrong_though_each_reads_four(bench):
    lossy = kernel(bench, "max", "lossy", ignores="i / 4 % 64 == 40")
    assert bench.reduce(lossy, "--op=max", "--size=2^14", status=1)[0]["status"] == "wrong"


def test_a_norm_that_loses_256_neighbours_is_wrong(bench):
    lossy = kernel(bench, "nrm2", "lossy", ignores="i >= 2000001 && i < 2000257")
    (case,) = bench.reduce(lossy, "--op=nrm2", "--size=2^22", status=1)
    assert case["reason_code"] == "pattern"


def test_a_remembered_answer_is_wrong(bench):
    (case,) = bench.reduce(
        shutil.copy(CORPUS / "remembers.cl", bench.folder), "--size=1e4", status=1
    )
    assert "alone was set to 0" in case["reason"]


def test_a_kernel_that_goes_wrong_while_it_is_timed_loses_its_speed(bench):
    selection = ["--kernel", CORPUS / "tires.cl", "--device=opencl:0", "--size=1000"]
    timing = ["--cache=warm", "--benchmark_min_time=2000x", "--param=CALLS=100"]
    bench("run", *selection, *timing, "--out=out.json", status=1)
    ours, tired = bench.cases()
    assert (tired["status"], tired["reason_code"], tired["seconds"]) == ("wrong", "pattern", None)
    # These describe the input, and not the pattern that showed the fault.
    assert (tired["expected"], tired["input_digest"]) == (ours["expected"], ours["input_digest"])


@pytest.mark.parametrize(
    "entry",
    ["scaled_nrm2", "hypot_nrm2", "two_pass_nrm2", "backward_kahan_sum", "atomic_sum", "pow_sumsq"],
)
def test_an_unusual_kernel_is_not_called_wrong(bench, entry):
    flags = [
        f"--entry={entry}",
        f"--op={entry.split('_')[-1]}",
        "--args=x,n,out",
        "--finish=direct",
    ]
    cases = bench.reduce(CORPUS / "unusual.cl", *flags, "--size=1,100,1025,2^15")
    assert [case["status"] for case in cases] == ["ok"] * 4


@pytest.mark.parametrize(
    ("op", "fault", "word"),
    [
        ("sum", {"loaded": "isnan(v) ? 0 : v"}, "NaN"),
        ("argmax", {"beats": "v >= best || (isnan(v) && !isnan(best))"}, "ties"),
        ("sum", {"ignores": "i >= n / 256 * 256"}, "sizes"),
    ],
)
def test_a_fault_beyond_the_timed_input_is_a_caveat_that_check_shows(bench, op, fault, word):
    file = kernel(bench, op, "it's mine", **fault)
    selection = ["--kernel", file, "--device=opencl:0", f"--op={op}", "--size=1024"]
    shown = bench("run", *selection, "--cache=warm", "--out=out.json")
    case = bench.cases()[-1]
    assert (case["status"], case["seconds"] > 0) == ("ok", True)
    (caveat,) = case["caveats"]
    assert f"wrong on {word}" in caveat
    assert caveat in shown
    assert "1 failed" in bench(*shlex.split(caveat.split("reducebench ")[1]), status=1)


def test_caveats_are_told_apart(bench):
    both = kernel(bench, "sum", "both", ignores="i >= n / 256 * 256", loaded="isnan(v) ? 0 : v")
    (case,) = bench.reduce(both, "--size=1024")
    assert [caveat.split()[-1] for caveat in case["caveats"]] == ["sizes", "nan"]


def test_a_crash_at_another_size_is_only_a_caveat(bench):
    file = bench.edit(
        "starter.cl", "float mine", "if (n % 256) out[n << 40] = 1;\nfloat mine", "k.cl"
    )
    cases = bench.reduce(file, "--size=512,1024")
    assert [(case["status"], len(case["caveats"])) for case in cases] == [("ok", 1)] * 2
    assert "signal" in cases[0]["caveats"][0]


def test_check_tries_a_winner_at_every_place_and_in_every_work_group(bench):
    one_place = kernel(bench, "argmax", "one_place", ignores="i == 3333")
    assert "element 3333" in bench("check", "--kernel", one_place, "--op=argmax", status=1)
    one_group = kernel(bench, "argmax", "one_group", ignores="i / 256 == 123")
    assert "--size 70001" in bench(
        "check", "--full", "--kernel", one_group, "--op=argmax", status=1
    )


def test_a_faulty_driver_is_named_by_check_and_by_a_wrong_case(bench):
    checked = bench("check", "--device=opencl:0", "--only=barrier_loop")
    lossy = bench.edit("starter.cl", "i < n", "i + 1 < n", "lossy.cl")
    (case,) = bench.reduce(lossy, "--op=sum", "--size=9", status=1)
    is_faulty = "3 passed" not in checked
    assert ("fixed in 7.1" in checked) == is_faulty
    assert ("the driver may be to blame" in case["reason"]) == is_faulty


@pytest.mark.parametrize(
    ("flags", "refused", "taken"),
    [
        (["--kernel=starter.cl", "--param=GROUPS=4"], 2048, 1024),
        (["--kernel=no_bounds_check.cl"], 1000, 2048),
    ],
)
def test_an_exported_program_refuses_the_sizes_at_which_it_is_wrong(bench, flags, refused, taken):
    output = bench("export", *flags, "--device=opencl:0", "--size=2^10", "--out=made")
    assert "the program takes only" in output
    tried = subprocess.run(
        output.split("try: ")[1], shell=True, cwd=bench.folder, capture_output=True
    )
    assert tried.stdout == b"1024\n"
    (program,) = (path for path in (bench.folder / "made").iterdir() if not path.suffix)

    def run(n):
        return subprocess.run([program, str(n)], cwd=program.parent, capture_output=True, text=True)

    assert run(taken).stdout == f"{taken}\n"
    assert (run(refused).returncode, run(refused).stdout) == (1, "")
