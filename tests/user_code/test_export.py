import array
import re
import shlex
import subprocess

import pytest


def export(bench, *flags):
    """Builds the program with the command that was printed, and returns a way to run it."""
    output = bench("export", "--device=opencl:0", "--size=1000", "--out=far away", *flags)
    build, program = re.search(r"try: (.*) && (\./\S+) 1024", output).groups()
    subprocess.run(build.replace("-O2", "-O0"), shell=True, cwd=bench.folder, check=True)
    folder = bench.folder / "far away"

    def run(*arrays):
        for k, elements in enumerate(arrays):
            (folder / f"{k}.bin").write_bytes(elements.tobytes())
        files = [f"{k}.bin" for k in range(len(arrays))]
        return float(subprocess.check_output([program, *files], cwd=folder))

    return run


def floats(n):
    return array.array("f", (k * 37 % 101 - 50 for k in range(n)))


def test_the_program_takes_any_n(bench):
    run = export(bench, "--strategy=tuned", "--op=dot")
    for n in (0, 1, 1000, 300_001):
        x, y = floats(n), array.array("f", (k % 3 for k in range(n)))
        assert run(x, y) == sum(a * b for a, b in zip(x, y, strict=True))
    assert "#include" not in (bench.folder / "far away/dot_f32_tuned.cl").read_text()


@pytest.mark.parametrize(
    "flags",
    [
        "atomic --op=sum",
        "single_pass --op=max",
        "vectorized --op=asum",
        "compensated --op=sum",
        "exact --op=sum",
        "exact --op=sum --param=SHAPE=grid",
        "tuned --op=nrm2 --param=FINISH=launch",
        "tuned --op=argmax --param=SHAPE=grid",
    ],
)
def test_the_kernel_holds_only_what_it_runs(bench, flags):
    run = export(bench, "--strategy", *flags.split())
    x = array.array("f", [0] * 70_000)
    x[69_000] = 69_000
    assert run(x) == 69_000

    (kernel,) = (bench.folder / "far away").glob("*.cl")
    _, _, code = kernel.read_text().split("\n\n", 2)
    dead_branch = r"^#if|(?:[(,:]| =|return) ?[01] \?|if \(!?[01]\)"
    orphaned_comment = r"//@|^ *//.*\n\n"
    assert re.findall(f"{dead_branch}|{orphaned_comment}", code, re.M) == []
    defined = re.findall(r"^(?:#define|FUNC \w+) (\w+)", code, re.M)
    assert [name for name in defined if len(re.findall(rf"\b{name}\b", code)) == 1] == []


def test_partials_are_folded_on_the_host(bench):
    run = export(bench, "--strategy=tree", "--op=iamax")
    x = floats(5000)
    x[4321] = -77
    assert run(x) == 4322


def test_a_users_kernel_takes_its_headers_along(bench, argmax):
    kernel, flags = argmax
    run = export(bench, "--kernel", kernel, *flags, "--param=GROUPS=5")
    x = floats(5000)
    x[4321] = 77
    assert (run(x), run(floats(0))) == (4321, -1)


def test_a_file_that_differs_is_not_overwritten(bench):
    flags = ["export", "--kernel=starter.cl", "--device=opencl:0", "--size=9"]
    bench(*flags)
    bench(*flags)
    bench.write("sum_f32_starter.cl", "my changes")
    assert "exists and differs" in bench(*flags, status=2)
    assert (bench.folder / "sum_f32_starter.cl").read_text() == "my changes"


def test_a_wrong_kernel_is_not_exported(bench):
    bench("export", "--kernel=no_bounds_check.cl", "--size=9", status=1)
    assert not list(bench.folder.glob("sum_*"))


@pytest.mark.parametrize(
    ("strategy", "advice"), [("tuned", "<reducebench/plan.h>"), ("std_accumulate", "<numeric>")]
)
def test_a_winner_with_no_kernel_text_is_named(bench, strategy, advice):
    assert advice in bench("export", "--device=host", "--strategy", strategy, "--size=9")


def test_the_manuals_commands(bench, root, oclgrind, two_cpus):
    blocks = re.findall(r"```sh\n(.*?)```", (root / "docs/your-kernel.md").read_text(), re.S)
    for command in "".join(blocks).splitlines():
        bench(*shlex.split(command)[1:], status=int("racy_dot" in command))
        if command.startswith("reducebench tune"):
            assert bench.tuning.exists()
    assert (bench.folder / "mine/dot_f32_fixed_dot_main.cpp").exists()
