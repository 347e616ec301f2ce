"""Our kernels under Oclgrind, which sees the races and unset values that a real device may hide."""

import json
import os
import subprocess

import pytest

SELECTIONS = {
    "device_checks": "--only atomic/local,atomic/global/add/32,barrier,global_barrier",
    "every_strategy": "--op sum --type f32",
    "positions": "--strategy atomic,local_atomic,tuned --op iamax_last --type f32",
    "norms": "--strategy local_atomic,tuned --op nrm2 --type f64",
    "long_exact_terms": "--strategy exact --op dot --type f64",
    "cpu_shape": "--strategy tuned,exact --op sum,argmax --type f32 --param SHAPE=chunks",
    "ladder": "--strategy tree --op sum --type i32 --param GROUP_SIZE=48 "
    "--param LADDER=interleaved,unrolled,cascade",
}


@pytest.mark.parametrize("name", SELECTIONS)
def test_nothing_is_reported(tmp_path, name):
    out = tmp_path / "checks.json"
    command = [os.environ["REDUCEBENCH"], "check", "--races", "--out", str(out)]
    finished = subprocess.run(
        command + SELECTIONS[name].split(), capture_output=True, text=True, check=False
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    statuses = {check["status"] for check in json.loads(out.read_text())["checks"]}
    assert statuses - {"skipped"} == {"passed"}
