"""What differs between array libraries: reaching their memory, and making their arrays.

None of them is imported here until the caller has passed one of its arrays.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from . import _host, _streams
from ._host import Array
from ._library import Queue, View
from ._plans import Shape

# It is given a view of each input, and last of the output.
Work = Callable[[Queue, list[View]], None]

# DLPack's kinds of device.
_ON_HOST = (1, 3)
_ON_CUDA = (2, 13)


class NumPy:
    """NumPy's arrays, and whatever else `numpy.asarray` takes."""

    is_lazy = False

    def to_numpy(self, x: Any) -> Array:
        return np.asarray(x)

    def from_numpy(self, out: Array, like: Any) -> Any:
        return out if out.ndim > 0 else out[()]

    def gpu_of(self, x: Any) -> int | None:
        """The CUDA device that holds it, or None for the host. Refuses what cannot be reduced."""
        return None

    def require_int64(self) -> None:
        """Refuses if the caller's own arithmetic would narrow a partial."""


class Masked(NumPy):
    def gpu_of(self, x: Any) -> int | None:
        raise TypeError("a masked array would lose its mask: pass x.filled(nan) to a nan function")


class DLPack(NumPy):
    """Any library that speaks DLPack. Its results are made through the array API, if it has it."""

    def to_numpy(self, x: Any) -> Array:
        return np.from_dlpack(x)

    def from_numpy(self, out: Array, like: Any) -> Any:
        if not hasattr(like, "__array_namespace__"):
            return super().from_numpy(out, like)
        return like.__array_namespace__().asarray(out, device=like.device)

    def gpu_of(self, x: Any) -> int | None:
        kind, number = x.__dlpack_device__()
        if kind not in _ON_HOST + _ON_CUDA:
            raise TypeError("the array is neither on the host nor on a CUDA device: move it to one")
        return number if kind in _ON_CUDA else None

    def run(self, gpu: int, arrays: Sequence[Any], shape: Shape, dtype: str, work: Work) -> Any:
        """Makes an output on the GPU, and has `work` fill it on the caller's stream."""
        x = arrays[0]
        if not hasattr(x, "__array_namespace__"):
            raise TypeError(f"a {type(x).__name__} has no array API: pass cupy.from_dlpack(x)")
        namespace = x.__array_namespace__()
        out = namespace.empty(shape, dtype=getattr(namespace, dtype), device=x.device)

        # A library names its stream only when it imports an array, so the work is done then.
        def export(*, stream: int | None = None, **options: Any) -> Any:
            queue = _streams.queue_of(gpu, stream or 0)
            work(queue, [View(array.__dlpack__(stream=stream)) for array in (*arrays, out)])
            _streams.keep_alive((arrays, out), until=queue.wait)
            return out.__dlpack__(stream=stream, **options)

        result = SimpleNamespace(__dlpack__=export, __dlpack_device__=out.__dlpack_device__)
        return namespace.from_dlpack(result)


class Jax(DLPack):
    def __init__(self) -> None:
        import jax
        import jax.experimental

        self._jax = jax
        self._enable_x64 = (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64

    def to_numpy(self, x: Any) -> Array:
        return np.asarray(x)

    def from_numpy(self, out: Array, like: Any) -> Any:
        with self._enable_x64():  # or a 64-bit result would be narrowed without a word
            return self._jax.device_put(out, like.device)

    def gpu_of(self, x: Any) -> int | None:
        if isinstance(x, self._jax.core.Tracer):
            raise TypeError("a traced array has no memory yet: call this outside jit and grad")
        if len(x.devices()) > 1:
            raise TypeError("the array spans several devices: add a `partial` of each shard")
        return super().gpu_of(x)

    def run(self, gpu: int, arrays: Sequence[Any], shape: Shape, dtype: str, work: Work) -> Any:
        with self._enable_x64():
            return super().run(gpu, arrays, shape, dtype, work)

    def require_int64(self) -> None:
        if self._jax.dtypes.canonicalize_dtype(np.int64) != np.int64:
            raise TypeError(
                "JAX would narrow a partial's int64 cells:"
                ' call jax.config.update("jax_enable_x64", True), or pass a NumPy array'
            )


class Torch(DLPack):
    def __init__(self) -> None:
        import torch

        self._torch = torch
        # Asking for it each time would be a tenth of a small call.
        self._current_stream = lru_cache(64)(lambda gpu, handle: torch.cuda.current_stream(gpu))

    def to_numpy(self, x: Any) -> Array:
        if x.dtype != self._torch.bfloat16:
            return np.asarray(x.numpy(force=True))
        return self.to_numpy(x.view(self._torch.int16)).view(_host.dtype_of("bfloat16"))

    def from_numpy(self, out: Array, like: Any) -> Any:
        return self._torch.asarray(out, device=like.device)

    def gpu_of(self, x: Any) -> int | None:
        if x.requires_grad and self._torch.is_grad_enabled():
            raise TypeError("no gradient flows through this function: pass x.detach()")
        if x.layout != self._torch.strided:
            raise TypeError("the tensor is sparse: pass x.to_dense(), or its values and offsets")
        if x.is_cpu:
            return None
        if not x.is_cuda or self._torch.version.hip:
            raise TypeError(f"the tensor is on {x.device}, which is not CUDA's: pass x.cpu()")
        return int(x.get_device())

    def run(self, gpu: int, arrays: Sequence[Any], shape: Shape, dtype: str, work: Work) -> Any:
        torch = self._torch
        handle = torch._C._cuda_getCurrentRawStream(gpu)  # as Triton finds it
        stream = self._current_stream(gpu, handle)
        out = arrays[0].new_empty(shape, dtype=getattr(torch, dtype))
        views = []
        for array in arrays:
            views.append(View(torch.to_dlpack(array.resolve_neg())))
            array.record_stream(stream)  # its memory is not reused until the stream's work is done
        views.append(View(torch.to_dlpack(out)))
        work(_streams.queue_of(gpu, handle), views)
        return out


class CuPy(DLPack):
    def from_numpy(self, out: Array, like: Any) -> Any:
        import cupy

        with like.device:
            return cupy.asarray(out)

    def run(self, gpu: int, arrays: Sequence[Any], shape: Shape, dtype: str, work: Work) -> Any:
        import cupy

        with arrays[0].device:
            stream = cupy.cuda.get_current_stream()
            out = cupy.empty(shape, dtype)
            views = [View(array.__dlpack__(stream=-1)) for array in (*arrays, out)]
            work(_streams.queue_of(gpu, stream.ptr), views)
            _streams.keep_alive(arrays, until=stream.record().synchronize)
        return out


class Dask(NumPy):
    is_lazy = True


_BY_PACKAGE = {"torch": Torch, "jax": Jax, "jaxlib": Jax, "cupy": CuPy}
_BY_TYPE: dict[type, NumPy] = {}


def framework_of(x: object) -> NumPy:
    return _BY_TYPE.get(type(x)) or _BY_TYPE.setdefault(type(x), _framework_for(type(x)))


def _framework_for(array_type: type) -> NumPy:
    modules = [ancestor.__module__ for ancestor in array_type.__mro__]
    if any(module in ("numpy.ma", "numpy.ma.core") for module in modules):
        return Masked()
    if any(module.startswith("dask.array") for module in modules):
        return Dask()
    for package in (module.partition(".")[0] for module in modules):
        if package in _BY_PACKAGE:
            return _BY_PACKAGE[package]()
    if issubclass(array_type, np.ndarray | np.generic) or not hasattr(array_type, "__dlpack__"):
        return NumPy()
    return DLPack()
