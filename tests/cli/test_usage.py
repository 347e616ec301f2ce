"""Help, and what bad usage is told."""

import re
import shutil
from pathlib import Path

import pytest
from program import BRIEF, HOST_SUM, ROOT, reducebench, refusal


def test_version():
    assert re.fullmatch(r"reducebench \d+\.\d+\.\d+ \(\S+\)\n", reducebench("--version").stdout)


@pytest.mark.parametrize(
    "command", ["", "run", "reduce", "devices", "list", "check", "tune", "export"]
)
def test_help_has_examples(command):
    done = reducebench(command, "--help")
    assert "Examples:" in done.stdout
    assert done.stderr == ""
    assert reducebench("help", command).stdout == done.stdout


def test_list_describes_every_name():
    names = """atomic host_partials tree two_pass single_pass local_atomic tuned compensated exact
        cub cub_deterministic cub_atomic cublas clblast boost_compute std_accumulate std_reduce
        openblas sum dot sumsq asum nrm2 min max argmin argmax iamax iamax_last and or xor i32 u32
        i64 u64 f16 bf16 f32 f64 c64 c128 uniform normal ones sequence wide cancel"""
    described = re.findall(r"^  (\w+)  +\S", reducebench("list").stdout, re.MULTILINE)
    assert set(names.split()) <= set(described)


@pytest.mark.parametrize(
    ("arguments", "cause", "fix"),
    [
        ("bench", "'bench'", "reduce"),
        ("all", "'all'", "reduce"),
        ("--sise 10", "--sise", "--help"),
        ("--size", "--size", "--help"),
        ("--device fpga", "'fpga'", "host"),
        ("--device opencl", "'opencl'", "reducebench devices"),
        ("--strategy fast", "'fast'", "two_pass"),
        ("--op median", "'median'", "iamax"),
        ("--type float", "'float'", "f32"),
        ("--data zipf", "'zipf'", "uniform"),
        ("--cache hot", "'hot'", "warm"),
        ("--clock cpu", "'cpu'", "device"),
        ("--size lots", "'lots'", "2^20"),
        ("--size 1,000,000", "commas", "1e6"),
        ("--size 1.5", "'1.5'", "2^20"),
        ("--size=-1", "'-1'", "2^20"),
        ("--size 2^20..2^10", "backwards", "smaller end first"),
        ("--size 2^99", "too large", "2^48"),
        ("--size 2^44", "room", "smaller --size"),
        ("--stride 0", "--stride", "at least 1"),
        ("--stride 2^3", "'2^3'", "whole number"),
        ("--offset=-1", "'-1'", "from 0"),
        ("--seed 1.5", "'1.5'", "whole number"),
        ("--budget nan", "'nan'", "number from"),
        ("--timeout 0", "'0'", "number from"),
        ("--tolerance=-1", "'-1'", "number from"),
        ("--label commit", "'commit'", "KEY=VALUE"),
        ("--param GROUP_SIZE", "'GROUP_SIZE'", "NAME=VALUE"),
        ("--strategy tuned --param COLOUR=red", "COLOUR", "THREADS"),
        ("--column 2", "--column", "--input"),
        ("--op xor --type f32", "xor", "not defined on f32"),
        ("--strategy tree", "tree", "does not run on the host"),
        ("--benchmark_filter '('", "--benchmark_filter", "regular expression"),
        ("--benchmark_filter nothing", "no case", "widen --benchmark_filter"),
        ("--benchmark_repetitions=0", "'0'", "from 1"),
        ("--benchmark_min_time=soon", "'soon'", "number from"),
        ("--benchmark_format=csv", "'csv'", "json"),
        ("--benchmark_out_format=csv", "--benchmark_out_format", "json"),
        ("--input absent.npy", "absent.npy", "No such file"),
        ("--like absent.json", "absent.json", "No such file"),
        ("--like kept.json", "kept.json", "JSON"),
        ("--like kept.json --op sum", "--like", "--benchmark_filter"),
        ("--like kept.json --column 2", "--like", "--benchmark_filter"),
        ("check --only nothing", "nothing", "--list"),
        ("check --repeat 0", "'0'", "from 1"),
        ("check --known-failures absent.txt", "absent.txt", "given to --known-failures"),
    ],
)
def test_bad_usage_gets_one_line_and_touches_nothing(arguments, cause, fix):
    kept = Path("kept.json")
    kept.write_text("an earlier result")
    command, _, flags = ("run", "", arguments) if arguments[0] == "-" else arguments.partition(" ")
    line = refusal(command, "--out kept.json", flags)
    assert cause in line
    assert fix in line
    assert kept.read_text() == "an earlier result"
    assert list(Path().iterdir()) == [kept]


@pytest.mark.parametrize("out", ["absent/out.json", ".", "file/out.json", "/proc/out.json"])
def test_an_unwritable_out_is_refused_before_any_work(out):
    Path("file").touch()
    assert f"cannot write {out}" in refusal(HOST_SUM, "--size 10", BRIEF, "--out", out)


@pytest.mark.parametrize(
    "flags",
    [
        "--op all --type all --size {0}",
        "--op all --type all --data all --size {0},{0}0",
        "--strategy tree --op sum --size 1..2^20 --param GROUP_SIZE={0} --param LOADS=1,2,3,4,5",
        "check --strategy tree --param GROUP_SIZE={0}",
    ],
)
def test_too_many_cases_are_refused(pocl, flags):
    assert "100000" in refusal(flags.format(",".join(map(str, range(1, 2000)))))


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (f"reduce {HOST_SUM} --input data.txt", "data.txt"),
        (f"reduce {HOST_SUM} --input data.txt", "link.txt"),
        ("reduce --kernel starter.cl --size 10", "starter.cl"),
        ("reduce --like old.json", "old.json"),
        ("reduce --like old.json", "data.txt"),
        ("check --known-failures data.txt", "data.txt"),
        (f"reduce {HOST_SUM} --size 10 --tuning old.json", "old.json"),
    ],
)
def test_the_result_never_replaces_an_input(pocl, flags, kept):
    Path("data.txt").write_text("1\n2\n")
    Path("link.txt").symlink_to("data.txt")
    shutil.copy(ROOT / "kernels/examples/starter.cl", ".")
    reducebench("reduce", HOST_SUM, "--input data.txt --out old.json")
    before = Path(kept).read_bytes()
    assert "one of the inputs" in refusal(flags, "--out", kept)
    assert Path(kept).read_bytes() == before
