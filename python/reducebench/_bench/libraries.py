"""The array libraries: how each views the suite's memory, and how its work is waited for."""

import importlib
from contextlib import ExitStack
from typing import Any, ClassVar

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from .faults import Fault, describe
from .job import Job


class Library:
    name: ClassVar[str]
    # The suite's events are on that stream, and see no other.
    uses_default_stream: ClassVar[bool] = True

    def __init__(self, job: Job) -> None:
        try:
            self.module: Any = importlib.import_module(self.name)
        except Exception as error:
            missing = isinstance(error, ModuleNotFoundError) and error.name == self.name
            cause = "is not installed" if missing else f"cannot be imported: {describe(error)}"
            raise Fault("not_built", f"{self.name} {cause}") from error
        self.version = str(self.module.__version__)
        self.job = job

    def enter(self, scope: ExitStack) -> None:
        """Selects the device, and whatever else the job needs, until the scope closes."""

    def view(self, memory: Any) -> Any:
        return self.module.from_dlpack(memory)

    def synchronize(self, result: Any) -> None:
        """Waits for a GPU."""

    def _without_gpu(self) -> Fault:
        return Fault("not_built", f"this {self.name} cannot use a GPU: give --device host")


class Numpy(Library):
    name = "numpy"

    def view(self, memory: Any) -> Any:
        # Through DLPack, an older NumPy's view is read-only. Either way bf16 comes as its bits.
        array = np.asarray(memory)
        return array.view(ml_dtypes.bfloat16) if array.dtype == np.uint16 else array


class Torch(Library):
    name = "torch"

    def enter(self, scope: ExitStack) -> None:
        if self.job.gpu is None:
            return
        cuda = self.module.cuda
        if not cuda.is_available():
            raise self._without_gpu()
        scope.enter_context(cuda.device(self.job.gpu))
        scope.enter_context(cuda.stream(cuda.default_stream()))

    def synchronize(self, result: Any) -> None:
        self.module.cuda.synchronize(self.job.gpu)


class Jax(Library):
    name = "jax"
    uses_default_stream = False

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._first_element = self.module.jit(lambda x: x[(0,) * x.ndim])

    def enter(self, scope: ExitStack) -> None:
        jax = self.module
        if self.job.gpu is not None and jax.default_backend() == "cpu":
            raise self._without_gpu()
        if self.job.needs_64_bits:
            home = jax if hasattr(jax, "enable_x64") else jax.experimental  # it moved in 0.8
            scope.enter_context(home.enable_x64(True))

    def view(self, memory: Any) -> Any:
        array = self.module.dlpack.from_dlpack(memory, copy=False)
        # JAX's next call frees our copy of the last outputs, which can take many times as long as
        # the reduction. So that call is this one, which is not timed.
        self._first_element(array).block_until_ready()
        return array

    def synchronize(self, result: Any) -> None:
        self.module.block_until_ready(result)


class Cupy(Library):
    name = "cupy"

    def enter(self, scope: ExitStack) -> None:
        scope.enter_context(self.module.cuda.Device(self.job.gpu))
        scope.enter_context(self.module.cuda.Stream.null)

    def synchronize(self, result: Any) -> None:
        self.module.cuda.runtime.deviceSynchronize()


LIBRARIES = {library.name: library for library in (Numpy, Torch, Jax, Cupy)}


def on_host(result: Any) -> NDArray[Any]:
    """Any library's array, or a number, as NumPy's. It waits until that is ready."""
    if hasattr(result, "detach"):
        torch = importlib.import_module("torch")
        result = result.detach().cpu()
        if result.dtype == torch.bfloat16:
            return np.asarray(result.view(torch.int16).numpy().view(ml_dtypes.bfloat16))
        result = result.numpy()
    elif type(result).__module__.startswith("cupy"):
        result = result.get()
    return np.asarray(result)
