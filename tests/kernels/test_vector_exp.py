"""Our exponential on a CPU, as logsumexp of 0 and x shows it: that is nearly exp(x)."""

import os
import subprocess

import numpy as np
import pytest


@pytest.mark.parametrize("device", ["opencl:0", "host"])
@pytest.mark.parametrize(("dtype", "lowest"), [(np.float32, -115), (np.float64, -760)])
def test_it_is_within_three_ulps_down_to_the_subnormals(tmp_path, device, dtype, lowest):
    x = np.linspace(lowest, 0, 100_001).astype(dtype)
    np.save(tmp_path / "in.npy", np.stack([np.zeros_like(x), x], axis=1))
    command = f"reduce --device {device} --strategy tuned --op logsumexp"
    command += " --input in.npy --axis 1 --save out.npy"
    subprocess.run([os.environ["REDUCEBENCH"], *command.split()], cwd=tmp_path, check=True)
    truth = np.log1p(np.exp(x.astype(np.longdouble))).astype(dtype)
    np.testing.assert_array_max_ulp(np.load(tmp_path / "out.npy"), truth, 3)
