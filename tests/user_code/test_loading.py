import codecs

import pytest


def statuses(cases):
    return [case["status"] for case in cases]


def test_the_starter_is_right_at_every_shape(bench):
    cases = bench.reduce("starter.cl", "--size=0,1,1000", "--param=GROUP_SIZE=33,256")
    assert statuses(cases) == ["ok"] * 6
    assert cases[4]["name"] == "sum/f32/starter/opencl:0/uniform/1000/GROUP_SIZE:33"
    assert [case["notes"]["groups"] for case in cases[4:]] == ["31", "4"]


def test_it_is_timed_beside_a_yardstick(bench):
    bench("--kernel=starter.cl", "--size=1000", "--cache=warm", "--out=out.json")
    cases = [case for case in bench.cases() if case["device"] == "opencl:0"]
    assert [case["strategy"] for case in cases] == ["tuned", "starter"]
    assert all(case["seconds"] > 0 for case in cases)
    assert all(case["device"] != "host" for case in bench.cases())


def test_a_baseline_with_a_kernel_can_be_repeated(bench):
    bench.reduce("fixed_dot.cl", "--op=dot", "--size=1000")
    assert "1 ok" in bench("reduce", "--like=out.json", "--kernel=fixed_dot.cl", "--op=dot")


def test_every_kind_of_argument(bench, argmax):
    kernel, flags = argmax
    cases = bench.reduce(
        kernel, *flags, "--size=0,2,999", "--stride=3", "--offset=2", "--param=GROUPS=5"
    )
    assert statuses(cases) == ["ok"] * 3
    assert cases[0]["value"] == "-1"


def test_direct_starts_at_the_identity_and_launches_exactly_n_items(bench):
    kernel = bench.write(
        "least.cl",
        "__kernel void k(__global const int* x, volatile __global int* out) {"
        " atomic_min(out, x[get_global_id(0)]); }",
    )
    flags = ["--args=x,out", "--finish=direct", "--op=min", "--type=i32"]
    cases = bench.reduce(kernel, *flags, "--size=0,100,512")
    assert statuses(cases) == ["ok"] * 3
    assert cases[0]["value"] == "2147483647"
    assert [case["params"]["GROUP_SIZE"] for case in cases[1:]] == [4, 256]
    cases = bench.reduce(kernel, *flags, "--size=100,512", "--param=GROUP_SIZE=256")
    assert statuses(cases) == ["skipped", "ok"]


def test_a_norms_partials_are_sums_of_squares(bench):
    kernel = bench.edit("starter.cl", "+= x[i]", "+= x[i] * x[i]", "norm.cl")
    assert statuses(bench.reduce(kernel, "--op=nrm2", "--size=1000")) == ["ok"]


def test_the_launch_follows_the_files_own_definition(bench):
    kernel = bench.edit("starter.cl", "__kernel", "#define ITEMS (2 * 2)\n__kernel", "four.cl")
    (case,) = bench.reduce(kernel, "--size=1025")
    assert (case["status"], case["params"]["ITEMS"], case["notes"]["groups"]) == ("ok", 4, "2")
    assert "#ifndef ITEMS" in bench("reduce", "--kernel", kernel, "--param=ITEMS=2", status=2)


def test_a_generic_file_takes_any_operator(bench, root):
    bench.write("tree.cl", (root / "kernels/strategies/tree.cl").read_text())
    flags = ["--strategy=tree.cl", "--op=max,dot", "--size=700", "--device=opencl:0"]
    bench("reduce", "--kernel=tree.cl", *flags, "--out=out.json")
    assert [(case["strategy"], case["status"]) for case in bench.cases()] == [("tree.cl", "ok")] * 2


def test_the_compiler_names_the_users_file_and_line(bench):
    bench.write("a b/empty.h", "\n\n\n")
    kernel = bench.write(
        "a b/bad.cl", '#if 0\n#include "empty.h"\n#endif\n__kernel void k() {\n  oops;\n}\n'
    )
    (case,) = bench.reduce(kernel, "--size=9", status=1)
    assert case["reason_code"] == "build"
    assert "a b/bad.cl:5:" in case["reason"]

    kernel = bench.edit(
        "starter.cl", "__kernel", "int f(int a) { if (a) return 1; }\n__kernel", "warns.cl"
    )
    bench.reduce(kernel, "--size=9")
    assert "warns.cl:3:" in bench.output


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
    ],
)
def test_files_as_editors_save_them(bench, save):
    path = bench.folder / "starter.cl"
    path.write_bytes(save(path.read_text()))
    assert statuses(bench.reduce("starter.cl", "--size=300")) == ["ok"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--kernel absent.cl", "No such file"),
        ("--kernel starter.txt", "ends in .cl"),
        ("--kernel starter.cl --kernel ./starter.cl", "share the name"),
        ("--kernel starter.cu --device opencl", "runs on cuda devices"),
        ("--kernel starter.cl --param ITEMS", "write NAME=VALUE"),
        ("--kernel starter.cl --finish later", "unknown --finish"),
        ("--kernel starter.cl --args x,n/0,out,scratch", "unknown --args 'n/0'"),
        ("--kernel starter.cl --args x,n,out", "takes 4 arguments"),
        ("--kernel starter.cl --args x,n32,out,scratch", "`ulong n`"),
        ("--kernel starter.cl --args x,n,scratch,out", "local memory"),
        ("--kernel starter.cl --args x,n,out,f32:one", "unknown --args 'f32:one'"),
        ("--kernel starter.cl --args x,n,out,scratch --op dot", "dot needs y"),
        ("--kernel starter.cl --type i32", "try --type f32"),
        ("--kernel starter.cl --op sum,max", "give one --op"),
        ("--kernel starter.cl --entry total", "choose --entry from sum"),
        ("--kernel starter.cl --param GROUP_SIZE=0", "whole number"),
        ("--kernel starter.cl --param ITMES=2", "no selected strategy has the --param ITMES"),
        ("--kernel starter.cl --stride 2", "has no stride"),
        ("--args x,n,out", "name one with --kernel"),
    ],
)
def test_refusals(bench, flags, message):
    assert message in bench("reduce", "--strategy=starter", "--size=9", *flags.split(), status=2)


def test_a_typedef_hides_no_mismatch(bench, argmax):
    kernel, flags = argmax
    selection = ["--kernel", kernel, "--strategy=best", "--size=9"]
    assert "`real* x`" in bench("reduce", *selection, *flags, "--type=i32", status=2)
    assert "several kernels" in bench("reduce", *selection, *flags[1:], status=2)


def test_a_slash_in_a_macro_starts_no_part_of_the_name(bench):
    kernel = bench.edit("starter.cl", "mine += x[i]", "mine += x[i] * (SCALE)", "scaled.cl")
    [case] = bench.reduce(kernel, "--size=10", "--param=SCALE=2/2")
    assert (case["status"], case["name"].split("/")[6:]) == ("ok", ["SCALE:2%2F2"])
