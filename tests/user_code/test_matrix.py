"""Users' kernels for rows and columns."""

import pytest

ROWS = ["starter_rows.cl", "--axis=1"]
COLUMNS = ["starter_columns.cl", "--args=x,out,rows32,cols32", "--axis=0"]


def test_a_work_group_for_each_row(bench):
    cases = bench.reduce(*ROWS, "--shape=7x300,2x3x5,1x9")
    assert [case["status"] for case in cases] == ["ok", "skipped", "ok"]
    assert "stack of 2" in cases[1]["reason"]
    assert (cases[0]["outputs"], cases[0]["notes"]["groups"]) == (7, "7")
    assert cases[0]["params"]["PER_OUTPUT"] == "group"


def test_a_work_item_for_each_column(bench):
    cases = bench.reduce(*COLUMNS, "--shape=7x300,4x3x5,1x9")
    assert [(case["status"], case["outputs"]) for case in cases] == [
        ("ok", 300),
        ("ok", 15),
        ("ok", 9),
    ]
    assert (cases[0]["params"]["PER_OUTPUT"], cases[0]["notes"]["groups"]) == ("item", "2")


def test_the_last_axis_is_the_default(bench):
    (case,) = bench.reduce(ROWS[0], "--args=x,rows,cols,out,scratch", "--shape=2x3x5")
    assert (case["status"], case["axis"], case["outputs"]) == ("ok", 2, 6)


def test_an_index_counts_within_its_row(bench, row_argmax):
    kernel, flags = row_argmax
    (case,) = bench.reduce(kernel, *flags, "--shape=300x7")
    assert case["status"] == "ok"


def test_direct_starts_each_output_at_the_identity(bench):
    kernel = bench.write(
        "least.cl",
        """__kernel void k(__global const int* x, int rows, int cols, volatile __global int* out) {
  const int row = get_global_id(0) / PER_OUTPUT;
  for (int i = get_global_id(0) % PER_OUTPUT; row < rows && i < cols; i += PER_OUTPUT)
    atomic_min(out + row, x[row * cols + i]);
}""",
    )
    flags = ["--args=x,rows32,cols32,out", "--finish=direct", "--op=min", "--type=i32"]
    cases = bench.reduce(kernel, *flags, "--shape=65x10", "--param=PER_OUTPUT=4,3,item")
    assert [case["status"] for case in cases] == ["ok", "skipped", "ok"]
    assert cases[0]["notes"]["groups"] == "2"
    assert "does not divide" in cases[1]["reason"]


@pytest.mark.parametrize(
    ("old", "new", "symptom"),
    [
        ("out[column] = sum", "out[column ^ 1] = sum", "output"),
        ("out[column] = sum", "if (column != 77) out[column] = sum", "output 77"),
        ("column >= cols", "column > cols", "out[300]"),
    ],
)
def test_a_misplaced_output_is_wrong(bench, old, new, symptom):
    kernel = bench.edit(COLUMNS[0], old, new, "faulty.cl")
    (case,) = bench.reduce(kernel, *COLUMNS[1:], "--shape=7x300", status=1)
    assert case["status"] == "wrong"
    assert symptom in case["reason"]


def test_a_wrong_kernel_is_tried_at_smaller_shapes(bench):
    kernel = bench.edit(ROWS[0], "mine += x", "mine = x", "one_round.cl")
    (case,) = bench.reduce(kernel, "--axis=1", "--shape=300x1000", status=1)
    assert "smallest failing shape found: 2x257:" in case["reason"]


def test_a_fault_at_other_shapes_is_a_caveat(bench):
    kernel = bench.edit(COLUMNS[0], "if (column >= cols) return;", "", "unguarded.cl")
    (case,) = bench.reduce(kernel, *COLUMNS[1:], "--shape=7x256")
    assert case["status"] == "ok"
    assert "--axis 0" in case["caveats"][0]


def test_check_tries_several_rows(bench):
    kernel = bench.edit(ROWS[0], "x[row * cols + i]", "x[i]", "first_row.cl")
    assert "FAILED" in bench("check", "--kernel", kernel, "--axis=1", "--small", status=1)


def test_a_baseline_can_be_repeated(bench):
    bench.reduce(*ROWS, "--shape=7x300")
    assert "1 ok" in bench("reduce", "--like=out.json", "--kernel", *ROWS)


def test_a_generic_file_takes_any_form(bench, root):
    bench.write("mine.cl", (root / "kernels/strategies/any/item_per_output.cl").read_text())
    for form in (["--shape=9x5", "--axis=0"], ["--size=300", "--segments=uniform:7"]):
        (case,) = bench.reduce("mine.cl", "--op=var", *form)
        assert case["status"] == "ok"


def test_a_whole_arrays_variance_must_be_finished_on_the_device(bench):
    flags = ["--kernel=starter.cl", "--op=var", "--finish=host"]
    assert "--finish direct" in bench("reduce", *flags, status=2)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("starter.cl --shape 4x8 --axis 1 --args x,rows,cols,out,scratch", "takes 4 arguments"),
        ("starter_rows.cl --size 99", "add --axis"),
        ("starter.cl --shape 4x8 --axis 1 --args x,n,out,scratch", "needs rows or cols"),
        ("starter.cl --size 99 --segments power_law", "only whole arrays"),
        (
            "starter_rows.cl --size 99 --segments power_law --args x,rows,cols,out,scratch",
            "offsets",
        ),
        ("starter_rows.cl --shape 4x8 --args x,rows32,cols,out,scratch", "`ulong rows`"),
        ("starter_rows.cl --shape 4x8 --axis 1 --param PER_OUTPUT=warp", "give group, item"),
    ],
)
def test_refusals(bench, flags, message):
    kernel, *others = flags.split()
    assert message in bench(
        "reduce", "--kernel", kernel, "--strategy", kernel[:-3], *others, status=2
    )
