import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Bench:
    """The program, run in a folder that holds the examples."""

    def __init__(self, folder):
        self.folder = folder
        self.program = os.environ["REDUCEBENCH"]
        # Oclgrind loads its own library ahead of a sanitizer's.
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        self.env = os.environ | {"XDG_CACHE_HOME": str(folder / "cache"), "ASAN_OPTIONS": sanitizer}
        self.tuning = folder / "cache/reducebench/tuning.json"

    def start(self, *arguments):
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            env=self.env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def __call__(self, *arguments, status=0):
        """What it printed, with each run of blanks made one."""
        process = self.start(*arguments)
        output, _ = process.communicate(timeout=600)
        assert process.returncode == status, output
        return " ".join(output.split())

    def reduce(self, kernel, *arguments, status=0):
        """The cases of one kernel, alone."""
        name = Path(kernel).stem
        selection = ["--kernel", kernel, "--strategy", name, "--device", "opencl:0"]
        self.output = self("reduce", *selection, *arguments, "--out", "out.json", status=status)
        return self.cases()

    def cases(self, name="out.json"):
        return json.loads((self.folder / name).read_text())["cases"]

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def edit(self, name, old, new, into):
        text = (self.folder / name).read_text()
        assert old in text
        return self.write(into, text.replace(old, new))


@pytest.fixture
def bench(tmp_path):
    shutil.copytree(ROOT / "kernels/examples", tmp_path, dirs_exist_ok=True)
    return Bench(tmp_path)


@pytest.fixture
def oclgrind():
    if not shutil.which("oclgrind"):
        pytest.skip("Oclgrind is not installed")


@pytest.fixture
def two_cpus():
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("groups race only where two can run at once")


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def argmax(bench):
    """A file with a header, two kernels, a typedef, a literal, a stride and an index."""
    bench.write("parts/types.h", "#pragma once\ntypedef float real;\n")
    return bench.write(
        "parts/best.cl",
        """#include "types.h"
#include "types.h"
__kernel void other(__global int* unused) {}
__kernel void best(__global const real* x, int n, uint offset, ulong stride, float lowest,
                   __global real* out, __global int* index) {
  if (get_local_id(0) != 0) return;
  real top = lowest;
  int at = -1;
  for (int i = get_group_id(0); i < n; i += get_num_groups(0)) {
    if (at < 0 || x[offset + i * stride] > top) top = x[offset + (at = i) * stride];
  }
  out[get_group_id(0)] = top;
  index[get_group_id(0)] = at;
}
""",
    ), ["--entry=best", "--op=argmax", "--args=x,n32,offset,stride,f32:-inf,out,out_index"]


@pytest.fixture
def row_argmax(bench):
    """A kernel for rows that writes only indices, of 32 bits."""
    return bench.write(
        "row_argmax.cl",
        """__kernel void best(__global const float* x, ulong rows, ulong cols, __global int* out) {
  const ulong row = get_global_id(0);
  if (row >= rows) return;
  int at = 0;
  for (int i = 1; i < cols; ++i) at = x[row * cols + i] > x[row * cols + at] ? i : at;
  out[row] = at;
}
""",
    ), ["--op=argmax", "--args=x,rows,cols,out_index", "--axis=1"]
