"""Every way of cutting an array among processes gives the bits of the whole."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import dask.array as da
import draws
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reducebench as rb

DOCS = Path(__file__).parents[2] / "docs"
X = np.random.default_rng(0).standard_normal((9, 8, 7), np.float32) ** 9


def printed_by(*command):
    environment = {
        **os.environ,
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    }
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize("name", ["with_mpi4py.py", "with_torch.py", "with_dask.py"])
def test_the_manual_shows_the_example(name):
    assert (DOCS / "examples" / name).read_text() in (DOCS / "partials.md").read_text()


@pytest.mark.skipif(not shutil.which("mpirun"), reason="no mpirun")
@pytest.mark.parametrize("ranks", range(1, 8))
def test_mpi4py(ranks):
    example = DOCS / "examples/with_mpi4py.py"
    lines = printed_by("mpirun", "--oversubscribe", "-n", str(ranks), sys.executable, example)
    assert lines == [str(rb.std(np.random.default_rng(0).standard_normal((1000, 3)), 0).tolist())]


@pytest.mark.parametrize("ranks", [1, 3])
def test_torch_distributed(ranks):
    torch = pytest.importorskip("torch")
    launcher = [sys.executable, "-m", "torch.distributed.run", "--master-addr=127.0.0.1"]
    lines = printed_by(*launcher, f"--nproc-per-node={ranks}", DOCS / "examples/with_torch.py")
    whole = torch.randn(100_000, generator=torch.Generator().manual_seed(0))
    assert lines == [str(rb.norm(whole).item())]


def test_a_dask_cluster_whose_workers_cannot_hold_the_array():
    lines = printed_by(sys.executable, DOCS / "examples/with_dask.py")
    assert lines == [str([(2**26 - 1) * 2 + column for column in (0.0, 1.0, 2.0, 3.0)])]


@given(
    st.data(),
    st.sampled_from(["sum", "dot", "norm", "mean", "std", "nanvar"]),
    st.sampled_from([X, X.astype(float), (X > 0)]),
    draws.axes(3),
    st.booleans(),
)
def test_any_chunks(data, op, x, axis, keepdims):
    arrays = [x, x[::-1]] if op == "dot" else [x]
    chunks = st.tuples(*[st.integers(3, 12)] * 3)
    lazy = getattr(rb, op)(
        *(da.from_array(a, data.draw(chunks)) for a in arrays), axis, keepdims=keepdims
    )
    expected = getattr(rb, op)(*arrays, axis, keepdims=keepdims)
    assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(lazy.compute(scheduler="sync"), expected, strict=True)


def test_chunks_of_unknown_length():
    lazy = da.from_array(X.ravel(), 100)
    assert rb.var(lazy[lazy > 0], ddof=1).compute() == rb.var(X[X > 0], ddof=1)


def test_lazy_partials():
    total = rb.partial(da.from_array(X[:4], 3), "mean", 0) + rb.partial(X[4:], "mean", 0)
    assert rb.finish(total, "mean", X.dtype).compute().tolist() == rb.mean(X, 0).tolist()


def test_an_operator_without_a_partial():
    with pytest.raises(TypeError, match="Dask's own"):
        rb.max(da.ones(3))
