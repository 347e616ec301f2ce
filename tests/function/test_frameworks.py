"""PyTorch, JAX and CuPy, as the arrays of a function and as peers."""

import sys

import numpy as np
import pytest

import reducebench as rb

ROWS = {"shape": (16, 100), "axis": 1}
SHARED = "sum,dot,sumsq,asum,nrm2,min,max,argmin,argmax,mean,var,std,logsumexp,nansum,nanmean"
NAN_FORMS = "nanvar,nanstd,nanmin,nanmax"


@pytest.fixture(params=["host", "cuda:0"])
def device(request):
    if request.param != "host":
        request.getfixturevalue("gpu")
    return request.param


def require(library, device):
    if (library, device) in [("numpy", "cuda:0"), ("cupy", "host")]:
        pytest.skip(f"{library} does not run there")
    return pytest.importorskip(library)


@pytest.mark.parametrize(
    ("peer", "extent"),
    [
        *(
            (peer, extent)
            for peer in ("numpy", "torch", "cupy")
            for extent in ("--size 999", "--shape 5x7x6 --axis 1")
        ),
        ("jax", "--size 999"),
    ],
)
def test_a_peer_computes_its_operators(command, device, peer, extent):
    require(peer, device)
    # JAX shares NumPy's table, and compiles each operator.
    ops = {"torch": SHARED, "jax": "dot,var,logsumexp"}.get(peer, f"{SHARED},{NAN_FORMS}")
    done = command(f"reduce --device {device} --strategy {peer} --op {ops} --ddof 1 {extent}")
    cases = done.document["cases"]
    assert {case["op"]: case["status"] for case in cases} == dict.fromkeys(ops.split(","), "ok")
    assert all(case["peer"] for case in cases)


def test_torch_compile_compiles_more_shapes_than_pytorch_would(command, gpu):
    pytest.importorskip("torch")
    shapes = ",".join(f"8x{columns}" for columns in (10, 20, 30))
    selection = f"--strategy torch_compile --op sum --shape {shapes} --axis 1"
    done = command(f"reduce --device cuda:0 {selection}")
    found = [(case["status"], case["batch_invariant"]) for case in done.document["cases"]]
    assert [status for status, invariant in found if invariant is not None] == ["ok"] * 3


def test_frameworks_run_only_when_named(command):
    assert "numpy" not in command("reduce --device host --op sum --size 9").cases
    done = command("reduce --strategy tuned,frameworks --device host --size 9 --python /bin/false")
    assert list(done.cases) == ["tuned", "numpy", "torch", "torch_compile", "jax"]
    assert done.cases["tuned"]["status"] == "ok"
    assert done.cases["numpy"]["reason_code"] == "not_built"
    assert "/bin/false cannot run functions or frameworks" in done.stderr


def test_a_framework_that_is_missing_or_lacks_the_operator_is_skipped(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    result = rb.verify(np.bitwise_xor.reduce, op="xor", type="i32", strategy=["torch", "numpy"])
    assert [case["reason"] for case in result.cases] == [
        "torch is not installed",
        "numpy offers no xor of i32",
        None,
    ]


@pytest.mark.parametrize("library", ["torch", "jax", "cupy"])
@pytest.mark.parametrize("element", ["bf16", "f64"])
def test_a_function_gets_the_librarys_arrays(case_of, device, library, element):
    module = require(library, device)
    if (library, element) == ("cupy", "bf16"):
        pytest.skip("only the newest CuPy has bf16")
    array = getattr(module, {"torch": "Tensor", "jax": "Array", "cupy": "ndarray"}[library])

    def total(x):
        assert isinstance(x, array)
        assert ("cpu" in str(x.device).lower()) == (device == "host")
        assert x.shape == ROWS["shape"]  # JAX would compile it for every other
        return x.sum(1)

    flags = {"arrays": library, "device": device, "type": element, **ROWS}
    case = case_of(total, **flags)
    assert case["status"] == "ok", case["reason"]
    assert case["notes"].get("returns") == {"bf16": "bf16", "f64": None}[element]
    assert case_of(lambda x: x[:, 1:].sum(1), **flags)["status"] == "wrong"
    if library == "jax":
        assert not module.config.jax_enable_x64


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_writing_to_the_input_is_seen_so_it_is_no_copy(case_of, device, library):
    require(library, device)

    def total(x):
        x[3] += 1
        return x.sum()

    assert "writes to its input, at x[3]" in case_of(total, arrays=library, device=device)["reason"]


def test_work_on_another_stream_is_waited_for_and_has_no_device_time(gpu):
    torch = pytest.importorskip("torch")
    aside = torch.cuda.Stream()

    def late(x):
        out = torch.zeros(len(x), device=x.device)
        torch.cuda._sleep(2_000_000)  # cycles: about a millisecond
        return torch.sum(x, 1, out=out)

    def elsewhere(x):
        with torch.cuda.stream(aside):
            return late(x)

    here, there = (rb.bench(each, device="cuda:0", **ROWS).cases[-1] for each in (late, elsewhere))
    assert (here["status"], there["status"]) == ("ok", "ok")
    assert here["device_seconds"] > 5e-4 and there["seconds"] > 5e-4
    assert there["device_seconds"] is None
