import array
import math
import re
import statistics
import subprocess

import pytest


def build(bench, *flags):
    """Builds the program with the command that was printed, and returns a way to run it."""
    output = bench("export", "--device=opencl:0", "--out=far away", *flags)
    command, program = re.search(r"try: (.*) && (\./\S+) \d+", output).groups()
    subprocess.run(command.replace("-O2", "-O0 -Werror"), shell=True, cwd=bench.folder, check=True)
    folder = bench.folder / "far away"

    def run(*arrays):
        """The numbers that it prints, or else its complaint."""
        for k, elements in enumerate(arrays):
            (folder / f"{k}.bin").write_bytes(elements.tobytes())
        files = [f"{k}.bin" for k in range(len(arrays))]
        done = subprocess.run([program, *files], cwd=folder, capture_output=True, text=True)
        return done.stderr if done.returncode else [float(line) for line in done.stdout.split()]

    return run


def export(bench, *flags):
    run = build(bench, "--size=1000", *flags)

    def answer(*arrays):
        (only,) = run(*arrays)
        return only

    return answer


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


def test_a_variance_takes_its_ddof_and_any_n(bench):
    run = export(bench, "--strategy=exact", "--op=var", "--ddof=1")
    assert math.isnan(run(floats(0)))
    for n in (2, 70_001):
        assert run(floats(n)) == pytest.approx(statistics.variance(floats(n)), rel=2**-23)


def rows_of(x, length):
    return [x[k : k + length] for k in range(0, len(x), length)]


def columns_of(x, width):
    return [x[k::width] for k in range(width)]


def argmax_of(elements):
    return elements.index(max(elements))


def test_the_program_takes_any_number_of_rows(bench):
    run = build(bench, "--strategy=tuned", "--shape=5x6x100", "--axis=-1")
    for rows in (1, 30, 1001):
        x = floats(rows * 100)
        assert run(x) == [sum(row) for row in rows_of(x, 100)]
    assert "rows of 100 elements" in run(floats(150))


def test_columns_are_refused_where_the_kernels_constants_do_not_hold(bench):
    flags = ["--strategy=tuned", "--param=SHAPE=grid", "--op=argmax"]
    run = build(bench, *flags, "--shape=5000x3", "--axis=0")
    for rows in (5000, 70_001):
        x = floats(rows * 3)
        x[-2] = 77
        assert run(x) == [argmax_of(column) for column in columns_of(x, 3)]
    assert "export this shape" in run(floats(6))


def test_a_middle_axis_takes_any_number_of_matrices(bench):
    run = build(bench, "--strategy=exact", "--op=mean", "--shape=3x4x5", "--axis=1")
    x = floats(7 * 20)
    assert run(x) == [sum(one) / 4 for matrix in rows_of(x, 20) for one in columns_of(matrix, 5)]


def test_a_users_kernel_for_rows(bench, row_argmax):
    kernel, flags = row_argmax
    run = build(bench, "--kernel", kernel, *flags, "--shape=10x7")
    x = floats(300 * 7)
    assert run(x) == [argmax_of(row) for row in rows_of(x, 7)]


def test_a_users_kernel_that_fails_at_other_heights_takes_only_its_own(bench):
    kernel = bench.edit("starter_columns.cl", "row < rows", "row < 10", "ten.cl")
    run = build(bench, "--kernel", kernel, "--args=x,out,rows32,cols32", "--shape=10x7", "--axis=0")
    assert run(floats(70)) == [sum(column) for column in columns_of(floats(70), 7)]
    assert "only n = 70" in run(floats(77))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--segments=power_law", "Geometry::segments"),
        ("--axis=1", "give one --op, --type, --size, --shape"),
        ("--shape=1x100 --axis=1", "two or more outputs"),
    ],
)
def test_what_cannot_be_exported(bench, flags, message):
    assert message in bench("export", *flags.split(), status=2)


def test_the_host_is_told_the_geometry(bench):
    flags = ["--device=host", "--strategy=exact", "--op=std", "--ddof=1", "--shape=nx8", "--axis=0"]
    assert ".geometry = Geometry::along({8, 8}, 0) .ddof = 1" in bench(
        "export", *flags, "--size=64"
    )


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
