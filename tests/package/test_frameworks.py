"""Arrays of other libraries, on the host, and on a GPU where there is one."""

import gc
import threading
import weakref
from functools import partial
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import pytest

import reducebench as rb
from reducebench import _host, _streams

X = np.random.default_rng(0).standard_normal((70, 300), np.float32)
OFFSETS = np.array([0, 3, 3, 200, 300])


def torch_on(device):
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no GPU")
    return SimpleNamespace(
        make=partial(torch.tensor, device=device),
        narrow=lambda x: x.bfloat16(),
        fetch=lambda x: x.cpu().numpy(),
    )


def jax_on(platform):
    jax = pytest.importorskip("jax")
    if platform == "gpu" and jax.default_backend() != "gpu":
        pytest.skip("no GPU")
    return SimpleNamespace(
        make=partial(jax.device_put, device=jax.devices(platform)[0]),
        narrow=lambda x: x.astype("bfloat16"),
        fetch=np.asarray,
    )


def cupy():
    cupy = pytest.importorskip("cupy")
    return SimpleNamespace(make=cupy.asarray, narrow=None, fetch=cupy.asnumpy)


LIBRARIES = {
    "torch": partial(torch_on, "cpu"),
    "torch-gpu": partial(torch_on, "cuda"),
    "jax": partial(jax_on, "cpu"),
    "jax-gpu": partial(jax_on, "gpu"),
    "cupy": cupy,
}


@pytest.fixture(params=LIBRARIES)
def library(request):
    return LIBRARIES[request.param]()


def assert_alike(library, answer, expected, x):
    assert type(answer) is type(x)
    assert answer.device == x.device
    np.testing.assert_array_equal(library.fetch(answer), np.asarray(expected), strict=True)


@pytest.mark.parametrize(
    "call",
    [
        rb.sum,
        lambda x: rb.var(x, 0, ddof=1),
        lambda x: rb.argmax(x, 1, keepdims=True),
        lambda x: rb.mean(x.T[::2, 5:], -1),
        lambda x: rb.dot(x, x, 1),
        lambda x: rb.sum(x[:0], 0),
        lambda x: rb.max(x[:0], 1),
        lambda x: rb.sum(x[1], offsets=OFFSETS),
    ],
)
def test_the_bits_are_those_of_numpys_arrays(library, call):
    x = library.make(X)
    assert_alike(library, call(x), call(X), x)


def test_a_reversed_array_of_cupy():
    library = cupy()
    x = library.make(X)[::-1, ::-3]
    assert_alike(library, rb.argmax(x, 1), np.argmax(X[::-1, ::-3], 1), x)


def test_offsets_of_the_same_library(library):
    x = library.make(X[0])
    assert_alike(
        library, rb.max(x, offsets=library.make(OFFSETS)), rb.max(X[0], offsets=OFFSETS), x
    )


def test_int32_sums_in_64_bits(library):
    x = library.make(np.full(4, 2**30, np.int32))
    assert_alike(library, rb.sum(x), np.int64(2**32), x)


def test_bfloat16(library):
    if library.narrow is None:
        pytest.skip("the library has no bfloat16")
    x = library.narrow(library.make(X))
    assert_alike(library, rb.sum(x, 0), rb.sum(X.astype(ml_dtypes.bfloat16), 0), x)


@pytest.mark.parametrize("name", ["torch", "torch-gpu", "cupy"])
def test_partials_add_to_the_hosts(name):
    library = LIBRARIES[name]()
    x = library.make(X)
    total = rb.partial(x[:9], "var", 0) + library.make(rb.partial(X[9:], "var", 0))
    assert_alike(library, rb.finish(total, "var", x.dtype, ddof=1), rb.var(X, 0, ddof=1), x)


def test_jax_refusals():
    jax = pytest.importorskip("jax")
    x = jax.numpy.asarray(X)
    with pytest.raises(TypeError, match="outside jit"):
        jax.jit(rb.sum)(x)
    with pytest.raises(TypeError, match="jax_enable_x64"):
        rb.partial(x, "sum")
    with jax.enable_x64():
        assert rb.finish(
            rb.partial(x[:9], "sum") + rb.partial(x[9:], "sum"), "sum", x.dtype
        ) == rb.sum(X)


def test_torch_refusals():
    torch = pytest.importorskip("torch")
    weights = torch.nn.Parameter(torch.ones(3))
    with pytest.raises(TypeError, match="detach"):
        rb.sum(weights)
    with torch.no_grad():
        assert rb.sum(weights) == 3
    with pytest.raises(TypeError, match="to_dense"):
        rb.sum(torch.eye(3).to_sparse())
    with pytest.raises(TypeError, match="on meta"):
        rb.sum(torch.ones(3, device="meta"))


def test_work_joins_torchs_stream_and_does_not_wait():
    torch_on("cuda")
    import torch

    x = torch.zeros(1 << 20, device="cuda")
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        torch.cuda.synchronize()
        rb.sum(x)  # compiles
        torch.cuda._sleep(10**9)
        total = rb.sum(x.fill_(1))
        assert not stream.query()
        del x
    torch.zeros(1 << 20, device="cuda")  # would take the memory of x, if that were free
    stream.synchronize()
    assert total.item() == 1 << 20


def test_work_joins_cupys_stream_and_does_not_wait():
    cupy = pytest.importorskip("cupy")
    spin = "for (long long start = clock64(); clock64() - start < 1000000000;);"
    sleep = cupy.RawKernel(f'extern "C" __global__ void pause() {{ {spin} }}', "pause")
    x = cupy.zeros(1 << 20, np.float32)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x.fill(2)
        rb.sum(x)  # compiles, as that did
        sleep((1,), (1,), ())
        x.fill(1)
        total = rb.sum(x)
        assert not stream.done
        del x
    cupy.zeros(1 << 20, np.float32)
    stream.synchronize()
    assert total.item() == 1 << 20


class Foreign:
    """An array of an unknown library, which is its own array API. Its memory is the host's."""

    float32, int64 = np.float32, np.int64

    def __init__(self, elements, device):
        self.elements, self.device, self.streams = elements, device, []
        self.shape, self.dtype = elements.shape, elements.dtype

    def __dlpack__(self, stream=None, **options):
        self.streams.append(stream)
        return self.elements.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device

    def __array_namespace__(self):
        return type(self)

    @classmethod
    def asarray(cls, elements, device):
        return cls(elements, device)

    @classmethod
    def empty(cls, shape, dtype, device):
        return cls(np.empty(shape, dtype), device)

    @classmethod
    def from_dlpack(cls, source):
        on_its_stream = SimpleNamespace(__dlpack__=lambda **_: source.__dlpack__(stream=77))
        return cls(np.from_dlpack(on_its_stream), source.__dlpack_device__())


HOST, GPU = (1, 0), (2, 3)


@pytest.fixture
def streams(monkeypatch):
    """Runs on the host what is meant for a GPU, and lists the streams that were asked for."""
    asked = []
    monkeypatch.setattr(_streams, "queue_of", lambda *place: asked.append(place) or _host._QUEUE)
    return asked


def test_an_unknown_library_on_the_host():
    assert rb.sum(Foreign(X, HOST), 0).elements.tolist() == rb.sum(X, 0).tolist()


def test_an_unknown_library_on_a_gpu_names_its_stream(streams):
    x = Foreign(X[0], GPU)
    answer = rb.sum(x, offsets=OFFSETS)
    assert (streams, x.streams, answer.device) == ([(3, 77)], [77], GPU)
    assert answer.elements.tolist() == rb.sum(X[0], offsets=OFFSETS).tolist()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda x: rb.sum(Foreign(X, (8, 0))), "neither on the host"),
        (lambda x: rb.mean(Foreign(np.ones(3, np.int8), GPU)), "convert them to float64"),
        (lambda x: rb.dot(x, X), "y must be there too"),
        (lambda x: rb.dot(x, Foreign(X, (2, 0))), "y must be there too"),
        (lambda x: rb.dot(X, x), "y must be there too"),
        (lambda x: rb.dot(x, Foreign(np.asfortranarray(X), GPU)), "same strides"),
        (lambda x: rb.sum(Foreign(X[0], GPU), offsets=[0, 301]), "offset 1 is"),
        (lambda x: rb.sum(Foreign(X[:, 0], GPU), offsets=[0, 2]), "contiguous"),
    ],
)
def test_refusals_on_a_gpu(streams, call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call(Foreign(X, GPU))


def test_an_input_is_kept_until_the_work_is_done_and_no_longer():
    x, done, freed = np.ones(3), threading.Event(), threading.Event()
    weakref.finalize(x, freed.set)
    _streams.keep_alive([x], until=done.wait)
    del x
    gc.collect()
    freed_early = freed.is_set()
    done.set()
    assert not freed_early
    assert freed.wait(60)
