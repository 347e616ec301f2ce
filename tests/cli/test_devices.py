"""Machines with no driver, a broken one, a small device, or several ranks."""

import os
import re
import shutil
from pathlib import Path

import pytest
from program import BRIEF, PROGRAM, execute, load, python_tool, reducebench, result_of, words


def test_without_a_driver_the_host_still_runs():
    shown = reducebench("devices").stdout
    assert shown.startswith("host")
    assert "fix: unset OCL_ICD_VENDORS" in shown
    result = result_of("--strategy tuned --op sum --size 1000", BRIEF)
    assert result.by("device", "status") == {"host": "ok"}


def test_a_driver_that_does_not_load_is_named(pocl, vendors):
    (vendors / "gone.icd").write_text("libgone.so.1\n")
    shown = reducebench("devices").stdout
    assert "opencl:0" in shown
    assert "libgone.so.1" in shown


def test_small_groups(pocl):
    strategies = (
        "atomic,host_partials,tree,two_pass,single_pass,local_atomic,vectorized,tuned,"
        "compensated,exact"
    )
    flags = f"reduce --device opencl --op sum --data ones --size 4097 --strategy {strategies}"
    result = result_of(flags, env={"POCL_MAX_WORK_GROUP_SIZE": "16"})
    assert result.document["devices"][0]["limits"]["max_group_size"] == 16
    assert result.by("strategy", "value") == dict.fromkeys(strategies.split(","), "4097")


def test_a_group_beyond_the_limit_is_skipped(pocl):
    flags = "reduce --device opencl --strategy tree --op sum --size 100 --param GROUP_SIZE=16,32"
    result = result_of(flags, env={"POCL_MAX_WORK_GROUP_SIZE": "16"})
    assert list(result.by("name", "status").values()) == ["ok", "skipped"]


def test_small_memory(pocl):
    flags = "--device opencl --strategy tuned --op sum --size 1000,2^29 --benchmark_min_time=1x"
    result = result_of(flags, env={"POCL_MEMORY_LIMIT": "1"})
    assert result.by("n", "reason_code") == {1000: None, 2**29: "memory"}


@pytest.mark.skipif(not shutil.which("mpirun"), reason="Open MPI is not installed")
def test_two_ranks_do_not_time_one_cpu(pocl):
    launcher = "mpirun -np 2 --oversubscribe --bind-to none"
    flags = words(["--strategy tuned --op sum --size 1000 --out run-{rank}.json", BRIEF])
    as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    done = execute([*launcher.split(), PROGRAM, *flags], as_root if os.getuid() == 0 else {})
    assert done.returncode == 0, done.stderr

    ranks = [load(f"run-{rank}.json") for rank in (0, 1)]
    assert [rank["context"]["rank"] for rank in ranks] == [0, 1]
    timed = sorted([case["device"] for case in rank["cases"]] for rank in ranks)
    assert timed == [[], ["host", "opencl:0"]]
    python_tool("report run-0.json run-1.json -o fleet.md")
    assert "tuned" in Path("fleet.md").read_text()


@pytest.mark.parametrize("binding", [{"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "cores"}])
def test_binding_openmps_threads_leaves_the_host_all_of_its_cpus(binding):
    def threads(env):
        return re.search(r"(\d+) threads", reducebench("devices", env=env).stdout)[1]

    assert threads(binding) == threads({})


@pytest.mark.parametrize("limit", ["1", "1,4"])
def test_omp_num_threads_limits_the_hosts_threads(limit):
    flags = "reduce --device host --strategy tuned --op sum --size 2^20 --param THREADS=auto,2"
    cases = result_of(flags, env={"OMP_NUM_THREADS": limit}).document["cases"]
    assert [(case["status"], case["params"]["THREADS"]) for case in cases] == [("ok", 1)] * 2


def test_google_benchmarks_variables_do_not_shorten_a_repetition():
    flags = "--device host --strategy tuned --op sum --size 1000 --cache warm"
    env = {"BENCHMARK_MIN_WARMUP_TIME": "0.001", "BENCHMARK_DRY_RUN": "true"}
    rows = result_of(flags, env=env).document["benchmarks"]
    calls = [row["iterations"] for row in rows if row["run_type"] == "iteration"]
    assert len(calls) > 1
    assert min(calls) > 10
