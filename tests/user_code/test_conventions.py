"""Kernels that run with no flags but --entry."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

SIZE = "--size=2^16"  # more than the fixed grid covers in one round


@pytest.fixture
def kernel(bench):
    return Path(shutil.copy(Path(__file__).parent / "corpus/conventions.cl", bench.folder)).name


@pytest.mark.parametrize(
    ("entry", "flags"),
    [
        ("reordered", "--type f64 --args scratch,n32,out,x"),
        ("two_each", "--param ITEMS=2"),
        ("vectors", "--type u32 --args x,out,n32/4,scratch --param ITEMS=4"),
        ("fixed_grid", "--param GROUPS=32"),
        ("least", "--op min --type i32 --args x,out,n32 --finish direct --param GROUPS="),
        ("own_array", "--op dot --args x,y,out --param GROUP_SIZE=64"),
        ("two_cells_each", "--args x,out --param GROUP_SIZE=512 --param ITEMS=2"),
        ("chunks", "--args x,i32:ITEMS,n32,out --finish items --param ITEMS=16"),
        ("overwrites", "--type i32 --args copy,out"),
        ("max_in_place", "--op max --args copy,n32 --finish items --param GROUPS="),
        ("last_folds", "--type i32 --args x,n32,out,workspace,scratch --finish direct"),
    ],
)
def test_the_flags_are_worked_out_and_printed(bench, kernel, entry, flags):
    (case,) = bench.reduce(kernel, "--entry", entry, SIZE)
    assert case["status"] == "ok"
    assert f"{kernel}: using {flags}" in bench.output
    assert len(case["name"].split("/")) == 6  # no parameter renames it
    assert int(case["notes"]["groups"]) > 1


def test_an_operator_with_a_short_name_is_searched_for_too(bench):
    text = """__kernel void k(__global uint* out, __global const uint* x, uint n) {
      if (get_global_id(0) < n) atomic_or(out, x[get_global_id(0)]); }"""
    (case,) = bench.reduce(bench.write("k.cl", text), "--op=or", "--size=300")
    assert case["notes"]["args"] == "out,x,n32"


def test_a_kernel_runs_alone_when_its_answer_is_saved(bench):
    bench("reduce", "--kernel=starter.cl", "--device=opencl:0", "--size=9", "--save=total.npy")
    assert (bench.folder / "total.npy").exists()


def test_an_index_is_not_taken_for_workspace(bench, root):
    text = (root / "tests/user_code/corpus/argmax.cl").read_text().replace("out_index", "where")
    assert bench.reduce(bench.write("k.cl", text), "--size=300")[0]["op"] == "argmax"


def test_the_extents_of_a_matrix_are_told_apart(bench, kernel):
    (case,) = bench.reduce(kernel, "--entry=by_rows", "--axis=1", "--shape=300x7")
    assert (case["status"], case["notes"]["args"]) == ("ok", "out,cols32,rows32,x")
    assert case["params"]["PER_OUTPUT"] == "item"


def test_the_defaults_stand_where_they_are_right(bench):
    looping = bench.edit("starter.cl", "k < ITEMS", "k * size * get_num_groups(0) < n", "a.cl")
    looping = bench.edit(looping, "size * ITEMS", "size", "a.cl")
    looping = bench.edit(looping, "k * size;", "k * get_global_size(0);", "a.cl")
    (case,) = bench.reduce(looping, SIZE)
    assert (case["status"], case["params"]) == ("ok", {"GROUP_SIZE": 256, "ITEMS": 1})
    assert "using" not in bench.output


def test_pairs_may_be_complex_numbers(bench):
    pairs = bench.edit("starter.cl", "const float* x", "const float2* x", "k.cl")
    pairs = bench.edit(pairs, "+= x[i]", "+= fabs(x[i].x) + fabs(x[i].y)", pairs)
    (case,) = bench.reduce(pairs, "--op=asum", "--size=300")
    assert (case["type"], case["notes"]["args"]) == ("c64", "x,n,out,scratch")


def test_a_race_is_not_hidden_by_fewer_work_groups(bench, two_cpus):
    text = """__kernel void k(__global const float* x, int n, volatile __global float* out) {
      for (int i = get_global_id(0); i < n; i += get_global_size(0)) *out += x[i]; }"""
    (case,) = bench.reduce(bench.write("k.cl", text), "--size=2^22", status=1)
    assert (case["status"], case["notes"]["finish"]) == ("wrong", "direct")


def test_a_given_flag_wins_and_a_wrong_kernel_is_told_of_the_others(bench, kernel):
    (case,) = bench.reduce(kernel, "--entry=two_each", "--param=ITEMS=4", SIZE, status=1)
    assert (case["status"], case["params"]["ITEMS"]) == ("wrong", 4)
    assert "--finish, or --param GROUP_SIZE, ITEMS or GROUPS" in case["reason"]


def test_a_baseline_supplies_the_same_flags(bench, kernel):
    bench.reduce(kernel, "--entry=least", SIZE)
    selection = ["--kernel", kernel, "--entry=least"]
    # Nothing is right now, so only the baseline can say that it computes a minimum.
    bench.edit(kernel, "mine = min(mine, x[i])", "mine = x[i]", kernel)
    bench("reduce", *selection, "--like=out.json", "--out=again.json", status=1)
    (case,) = bench.cases("again.json")
    assert (case["op"], case["status"], case["notes"]["finish"]) == ("min", "wrong", "direct")


@pytest.mark.parametrize("entry", ["vectors", "chunks", "last_folds", "overwrites"])
def test_an_exported_program_calls_it_in_the_same_way(bench, kernel, entry):
    selection = ["--kernel", kernel, "--entry", entry, "--device=opencl:0", SIZE]
    trial = bench("export", *selection, "--out=made").split("try: ")[1].replace("-O2", "")
    tried = subprocess.run(trial, shell=True, cwd=bench.folder, capture_output=True, text=True)
    assert tried.stdout.split() == shlex.split(trial)[-1:]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("out[get_global_id(0) + 4000] = 1;", "it writes beyond the buffer"),
        ("out[get_global_id(0) + ((long)n << 36)] = 1;", "died of signal"),
        ("for (int i = 1; i < n; ++i) out[0] += x[i];", "--param GROUPS=1"),
    ],
)
def test_a_guess_that_is_unsafe_or_has_one_work_group_is_refused(bench, body, cause):
    text = f"__kernel void k(__global float* x, __global float* out, int n) {{ {body} }}"
    assert cause in bench("reduce", "--kernel", bench.write("k.cl", text), "--op=sum", status=2)


def test_a_kernel_with_the_default_arguments_gets_no_copy(bench):
    file = bench.edit("starter.cl", "const float* x", "float* x", "k.cl")
    file = bench.edit(file, "+= x[i]", "+= x[i], x[i] = 0", file)
    (case,) = bench.reduce(file, "--size=300", status=1)
    assert "it writes to its input" in case["reason"]
    assert bench.reduce(file, "--size=300", "--args=copy,n,out,scratch")[0]["status"] == "ok"


def test_a_kernel_that_leaves_its_input_as_it_is_has_not_reduced_it(bench):
    text = "__kernel void k(__global int* x) { x[get_global_id(0)] += 0; }"
    (case,) = bench.reduce(bench.write("k.cl", text), "--op=max", SIZE, status=1)
    assert case["status"] == "wrong"


def test_a_signature_that_fits_no_convention_is_shown(bench):
    file = bench.write("k.cl", "__kernel void k(__global float* in_place, float scale) {}")
    output = bench("reduce", "--kernel", file, status=2)
    assert "k(float* in_place, float scale) cannot be worked out" in output


def test_a_macro_may_name_the_launch_or_have_no_value(bench):
    file = bench.edit("starter.cl", "get_local_size(0)", "block * ONE", "k.cl")
    (case,) = bench.reduce(file, "--size=1000", "--param=block=GROUP_SIZE", "--param=ONE")
    assert (case["status"], case["params"]["ONE"]) == ("ok", 1)


def test_a_newer_language_is_used_where_the_kernel_needs_it(bench):
    if re.search(r"Portable Computing Language [5-9]", bench("devices")):
        pytest.skip("this PoCL has no OpenCL C 2.0")
    demand = "#if __OPENCL_C_VERSION__ != 200\n#error\n#endif\n__kernel"
    file = bench.edit("starter.cl", "__kernel", demand, "k.cl")
    assert "error" not in bench("export", "--kernel", file, "--size=9", "--out=made")
    assert "-cl-std=CL2.0" in (bench.folder / "made/sum_f32_k_main.cpp").read_text()


def test_a_function_that_the_device_lacks_is_named(bench):
    file = bench.edit("starter.cl", "= scratch[0]", "= work_group_reduce_none(0)", "k.cl")
    (case,) = bench.reduce(file, "--size=9", status=1)
    assert "work_group_reduce_none is optional" in case["reason"]


def test_a_cuda_header_is_taken_for_cuda(bench):
    file = bench.write("k.cuh", (bench.folder / "starter.cu").read_text())
    assert "runs on cuda devices" in bench("reduce", "--kernel", file, "--device=host", status=2)


@pytest.mark.parametrize(
    ("entry", "flags"),
    [
        ("two_each<GROUP_SIZE>", "--args x,out,n32,scratch --param ITEMS=2"),
        ("shuffled<int>", "--type i32 --args out,x,n --finish direct --param GROUPS="),
    ],
)
def test_a_whole_cuda_program_runs(bench, root, entry, flags):
    if "cuda:0" not in bench("devices"):
        pytest.skip("there is no CUDA device")
    file = shutil.copy(root / "tests/user_code/corpus/whole_program.cu", bench.folder)
    output = bench("reduce", "--kernel", file, "--entry", entry, SIZE, "--out=out.json")
    assert f"using {flags}" in output
    assert {case["status"] for case in bench.cases()} == {"ok"}
