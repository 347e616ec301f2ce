"""A failing driver costs one case; a signal or a full disk leaves a whole file."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from program import (
    BRIEF,
    HOST_SUM,
    PATIENCE,
    PROGRAM,
    environment,
    fault,
    load,
    reducebench,
    result_of,
    words,
)

THREE = "--device opencl --strategy host_partials,tree,two_pass --op sum"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def assert_only_tree_suffers(result, status, code, cause):
    assert result.document["context"]["complete"]
    assert len(result.document["cases"]) % 3 == 0
    for case in result.document["cases"]:
        if case["strategy"] == "tree":
            assert (case["status"], case["reason_code"], case["seconds"]) == (status, code, None)
            assert cause in case["reason"]
        else:
            assert case["status"] == "ok"


@pytest.mark.parametrize(
    ("kind", "status", "code", "cause"),
    [
        ("allocation", "skipped", "memory", "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
        ("build", "error", "build", "clBuildProgram"),
        ("launch", "error", "driver", "CL_OUT_OF_RESOURCES"),
        ("lost", "error", "driver", "CL_DEVICE_NOT_AVAILABLE"),
        ("crash", "error", "crash", "signal 11"),
        ("idle", "wrong", "pattern", "no answer"),
    ],
)
def test_a_fault_costs_one_case(pocl, kind, status, code, cause):
    flags = f"reduce {THREE} --size 1000,2000"
    result = result_of(flags, env=fault(kind), status=0 if status == "skipped" else 1)
    assert_only_tree_suffers(result, status, code, cause)
    assert cause in result.stdout


@pytest.mark.parametrize(
    ("kind", "status", "code"), [("crash", "error", "crash"), ("idle", "wrong", "mismatch")]
)
def test_a_fault_that_waits_for_the_timed_calls(pocl, kind, status, code):
    flags = "--size 1000 --cache warm --benchmark_repetitions=2 --benchmark_min_time=100x"
    result = result_of(THREE, flags, env=fault(kind, after=100), status=1)
    assert_only_tree_suffers(result, status, code, "")
    timed = {row["run_name"].split("/")[2] for row in result.document["benchmarks"]}
    assert timed == {"host_partials", "two_pass"}


def test_timeout_ends_a_hang(pocl):
    flags = f"reduce {THREE} --size 1000"
    reducebench(flags)  # so that no sound kernel spends its time being compiled
    result = result_of(flags, "--timeout 2", env=fault("hang", after=1), status=1)
    assert_only_tree_suffers(result, "error", "timeout", "--timeout of 2")
    assert not is_alive(int(Path("hung").read_text()))


def test_a_peers_wrong_answer_is_reported_and_does_not_fail(pocl):
    flags = "reduce --device opencl --strategy tree,boost_compute --op sum --size 2^17"
    result = result_of(flags, env=fault("idle", "reduce_on_cpu"))
    if result.by("strategy", "reason_code")["boost_compute"] == "not_built":
        pytest.skip("Boost.Compute is not built in")
    assert result.by("strategy", "status") == {"tree": "ok", "boost_compute": "wrong"}


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_keeps_the_finished_groups_and_ends_the_worker(pocl, sent):
    flags = words(["--strategy std_accumulate,tree --op sum --size 1000 --out out.json", BRIEF])
    note = Path("hung")
    with subprocess.Popen(
        [PROGRAM, *flags],
        env=environment(fault("hang")),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as program:
        wait_until(lambda: program.poll() is not None or (note.exists() and note.read_text()))
        program.send_signal(sent)
    assert program.returncode == -sent
    wait_until(lambda: not is_alive(int(note.read_text())))

    document = load("out.json")
    assert not document["context"]["complete"]
    assert [case["strategy"] for case in document["cases"] if case["seconds"]] == ["std_accumulate"]
    assert sorted(path.name for path in Path().iterdir()) == ["hung", "out.json"]


def with_room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_disk_that_fills_keeps_the_outputs_that_were_saved_before():
    Path("saved.npy").write_text("before")
    flags = "--shape 9999x2 --axis 1 --save saved.npy"
    done = reducebench("reduce", HOST_SUM, flags, status=2, preexec_fn=with_room_for(6000))
    assert "cannot write" in done.stderr
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("saved.npy", "before")]


def test_a_disk_that_fills_keeps_the_last_whole_file(tmp_path):
    flags = "--size 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 --out out.json"
    env = {"TMPDIR": str(tmp_path)}
    done = reducebench("reduce", HOST_SUM, flags, status=2, env=env, preexec_fn=with_room_for(6000))
    assert "cannot write" in done.stderr
    assert "Cases: 16 ok" in done.stdout
    document = load("out.json")
    assert not document["context"]["complete"]
    assert 1 <= len(document["cases"]) < 16
    assert list(Path().iterdir()) == [Path("out.json")]


def test_a_full_disk_spares_an_earlier_result():
    Path("out.json").write_text("an earlier result")
    flags = "--size 10 --out out.json"
    done = reducebench("reduce", HOST_SUM, flags, status=2, preexec_fn=with_room_for(200))
    assert "cannot write" in done.stderr
    assert Path("out.json").read_text() == "an earlier result"


def test_results_that_cannot_be_written_are_rescued(tmp_path):
    flags = "--size 10 --out /dev/full"
    done = reducebench("reduce", HOST_SUM, flags, status=2, env={"TMPDIR": str(tmp_path)})
    assert "No space left" in done.stderr
    assert load(done.stderr.split()[-1])["context"]["complete"]


def test_a_signal_ends_the_wait_for_an_input():
    os.mkfifo("slow")
    command = [PROGRAM, *words(["reduce", HOST_SUM, "--input slow"])]
    # Opening one end returns once the program has opened the other.
    with subprocess.Popen(command) as program, open("slow", "w"):
        program.terminate()
        assert program.wait(PATIENCE) == -signal.SIGTERM


def test_a_busy_machine_is_warned_of():
    spinners = [
        subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(os.cpu_count())
    ]
    try:
        result = result_of(HOST_SUM, "--size 10", BRIEF)
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    assert "the machine is busy" in result.stderr
    assert "the machine is busy" in " ".join(result.document["context"]["warnings"])


@pytest.mark.parametrize(("entry", "size", "group"), [("wide", 1024, 512), ("plain", 1000, 8)])
def test_what_nvidias_driver_says_of_a_kernel_is_allowed_for(pocl, entry, size, group):
    Path("k.cl").write_text("""
    #define BODY(x, out) { out[get_global_id(0)] = x[get_global_id(0)]; }
    __attribute__((reqd_work_group_size(512, 1, 1)))
    __kernel void wide(__global const float* x, __global float* out) BODY(x, out)
    __kernel void plain(__global const float* x, __global float* out) BODY(x, out)""")
    flags = f"--kernel k.cl --entry {entry} --args x,out --finish items --size {size}"
    case = result_of("reduce --device opencl:0 --strategy k", flags, env=fault("nvidia")).case
    assert (case["status"], case["params"]["GROUP_SIZE"]) == ("ok", group)


@pytest.mark.parametrize(
    "declaration",
    [
        "__local float cells[64];",
        "if (!x) { return; } volatile local real cells[2 << HALF];",
        "__local float cells[48], spare[16]; __local float* first = &spare[0];",
    ],
)
def test_a_local_array_that_the_driver_leaves_out_is_still_found(pocl, declaration):
    Path("k.cl").write_text(f"""
    #define HALF 5
    typedef float real;
    __kernel void k(__global const float* x, __global float* out);
    __kernel void other(__global float* out, int k) {{ __local float more[512]; *out = *more = 0; }}
    __kernel void k(__global const float* x, __global float* out) {{
      {declaration}
      cells[get_local_id(0) % 32] = 0;  // and not local float none[512];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = x[get_global_id(0)] + cells[0];
    }}""")
    flags = "--kernel k.cl --entry k --size 1024"
    case = result_of("reduce --device opencl:0 --strategy k", flags, env=fault("pocl5")).case
    assert (case["status"], case["params"]["GROUP_SIZE"]) == ("ok", 64)


def test_a_kernel_is_spared_a_launch_that_amds_driver_refuses(pocl):
    Path("k.cl").write_text("""
    __kernel void k(__global const float* x, ulong n, __global float* out) {
      out[get_global_id(0)] = get_global_id(0) < n ? x[get_global_id(0)] : 0;
    }""")
    flags = f"--kernel k.cl --args x,n,out --finish items --size 256 --param GROUPS=2,{2**24}"
    result = result_of("reduce --device opencl:0 --strategy k", flags, env=fault("amd"))
    few, many = result.document["cases"]
    assert (few["status"], many["status"]) == ("ok", "skipped")
    assert "2^32 work-items" in many["reason"]
