"""The library's queues on the callers' CUDA streams."""

import contextlib
import ctypes
import importlib.util
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ._library import Queue

if TYPE_CHECKING:
    from concurrent.futures import Executor

_PER_THREAD = 2  # a handle that means another stream in each thread


def queue_of(gpu: int, stream: int) -> Queue:
    return _queue(gpu, stream, threading.get_ident() if stream == _PER_THREAD else 0)


@lru_cache(maxsize=64)
def _queue(gpu: int, stream: int, thread: int) -> Queue:
    load_nvrtc()
    return Queue.cuda(gpu, stream)


def nvrtc_of_wheels() -> list[Path]:
    """NVIDIA's compiler, as PyTorch, JAX or CuPy brought it."""
    wheels = importlib.util.find_spec("nvidia")
    folders = (wheels and wheels.submodule_search_locations) or ()
    return [path for folder in folders for path in Path(folder).glob("*/lib/libnvrtc.so.1[23]")]


@cache
def load_nvrtc() -> None:
    """Once it is loaded, the library finds it by name."""
    for library in nvrtc_of_wheels():
        with contextlib.suppress(OSError):  # the toolkit's may still do
            ctypes.CDLL(str(library))


def keep_alive(arrays: object, until: Callable[[], object]) -> None:
    """Holds the arrays until a call of `until` returns, without holding up the caller."""
    _keeper().submit(lambda held: until(), arrays)


@cache
def _keeper() -> "Executor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1, "reducebench")
