import json
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import reducebench as rb


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test gets an empty folder, no tuning and no OpenCL driver."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))


@pytest.fixture
def command():
    """Runs `reducebench`, as pip installs it, with `source` in mine.py."""

    def run(arguments, source="", status=0):
        Path("mine.py").write_text(textwrap.dedent(source).lstrip())
        done = subprocess.run(
            [sys.executable, "-m", "reducebench", *shlex.split(arguments), "--out=out.json"],
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == status, done.stdout + done.stderr
        if status != 2:
            done.document = json.loads(Path("out.json").read_text())
            done.cases = {case["strategy"]: case for case in done.document["cases"]}
        return done

    return run


@pytest.fixture
def case_of():
    """The one case of rb.verify."""

    def verify(function, **flags):
        [case] = rb.verify(function, **flags).cases
        return case

    return verify


@pytest.fixture(scope="session")
def gpu():
    devices = subprocess.run(
        [sys.executable, "-m", "reducebench", "devices"], capture_output=True, text=True
    )
    if "cuda:0" not in devices.stdout:
        pytest.skip("there is no CUDA device")
