"""The library as a user gets it: installed, moved, and found by CMake."""

import json
import math
import os
import re
import statistics
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
DOCS = HERE.parents[1] / "docs"


def run(*command, env=None):
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", os.environ["BUILD"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def programs(prefix):
    source, build = prefix.parent / "source", prefix.parent / "build"
    source.mkdir()
    (source / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(user LANGUAGES CXX)
        set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "{build}")
        add_compile_options(-Wall -Wextra -Werror)
        add_subdirectory("{prefix}/share/doc/reducebench/docs/examples" examples)
        find_package(reducebench 0.2 REQUIRED)
        add_executable(uses_tuning "{HERE}/uses_tuning.cpp")
        target_link_libraries(uses_tuning PRIVATE reducebench::reducebench)
        find_package(OpenMP)
        find_package(TBB)
        if(OpenMP_FOUND AND TBB_FOUND)
          add_executable(nested "{HERE}/in_parallel_regions.cpp")
          target_link_libraries(nested reducebench::reducebench OpenMP::OpenMP_CXX TBB::tbb)
        endif()
    """)
    run("cmake", "-G", "Ninja", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    return build


@pytest.mark.parametrize(
    ("name", "answer"),
    [("host", "1"), ("outputs", "3 5 8\n3 0 29"), ("opencl", "2"), ("cuda", "500")],
)
def test_the_manuals_example(programs, name, answer):
    assert (DOCS / f"examples/{name}.cpp").read_text() in (DOCS / "library.md").read_text()
    if name == "cuda" and not Path("/dev/nvidiactl").exists():
        pytest.skip("running it needs an NVIDIA GPU")
    done = run(programs / name)
    assert (done.stdout, done.stderr) == (answer + "\n", "")


@pytest.mark.parametrize("ranks", range(1, 8))
def test_any_number_of_ranks_gives_the_bits_of_the_whole(programs, ranks):
    assert (DOCS / "examples/mpi.cpp").read_text() in (DOCS / "partials.md").read_text()
    if not (programs / "mpi").exists():
        pytest.skip("this needs MPI")
    open_mpi = {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        "OMPI_MCA_pml": "ob1",
        "OMPI_MCA_btl": "self,vader",
    }
    done = run("mpiexec", "-n", str(ranks), programs / "mpi", env=os.environ | open_mpi)
    whole = [(-1) ** i / (i + 1) for i in range(10_000)]
    assert [float(word) for word in done.stdout.split()] == [
        math.fsum(whole),
        statistics.variance(whole),
    ]


def test_it_runs_inside_openmp_and_tbb(programs):
    if not (programs / "nested").exists():
        pytest.skip("this needs OpenMP and oneTBB")
    assert run(programs / "nested").stdout == "200"


def test_only_the_public_namespace_is_exported(prefix):
    (library,) = prefix.glob("lib*/**/libreducebench.so")
    names = run("nm", "--dynamic", "--defined-only", "--demangle", library).stdout.splitlines()
    assert names
    assert [name for name in names if " reducebench::" not in name] == []


@pytest.mark.parametrize(
    ("device", "name", "is_fresh"),
    [("host", "THREADS", True), ("opencl:0", "GROUPS_PER_UNIT", False)],
)
def test_what_tune_stored_is_used_once_it_is_loaded(
    prefix, programs, tmp_path, device, name, is_fresh
):
    file = tmp_path / "reducebench/tuning.json"
    env = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    env.pop("OMP_NUM_THREADS", None)
    flags = f"--device={device} --op=sum --size=1000 --cache=warm --time=0.001".split()
    run(prefix / "bin/reducebench", "tune", *flags, env=env)
    tuning = json.loads(file.read_text())
    (winner,) = tuning["winners"]
    # So short a search keeps the default. Another value changes a kernel's text, and so is stale.
    winner["params"] = {name: "2"}
    file.write_text(json.dumps(tuning))

    before, after, maps = run(programs / "uses_tuning", device, file, env=env).stdout.split("\n", 2)
    assert f"{name}=2 " not in before
    assert (f"{name}=2 " in after) == is_fresh
    if device == "host":
        assert not re.findall("pocl|libcuda|nvrtc|benchmark|tbb|blas|gomp", maps)
