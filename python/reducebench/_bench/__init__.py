"""Verifies and times a Python function, in the suite that verifies and times everything else."""

import functools
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from .. import _suite
from .calls import Calls
from .result import Result

__all__ = ["Result", "bench", "verify"]

_VERIFIED_SIZE = 100_000
_running = threading.Lock()


def bench(function: Callable[..., Any], /, **flags: Any) -> Result:
    """Verifies a reduction, and times it beside the strategy `tuned`.

    The keywords are the flags of the command `reducebench`. The function takes one array, or two
    for "dot", and returns the outputs. It is given `axis`, `dim`, `offsets` or `ddof` if it has a
    parameter of that name.

        result = rb.bench(lambda x: x.sum(axis=1), op="sum", shape=(4096, 1024), axis=1)
        print(result)
        result.save("run.json")
    """
    return _run("run", function, flags)


def verify(function: Callable[..., Any], /, **flags: Any) -> Result:
    """Like `bench`, but untimed and alone, and by default on 100,000 elements.

    assert rb.verify(lambda x: x.sum(axis=1), op="sum", shape=(64, 1000), axis=1).ok
    """
    fills_size = "n" in _text("shape", flags.get("shape") or "n")
    has_size = any(flags.get(name) is not None for name in ("size", "input", "like"))
    if fills_size and not has_size and not os.path.isfile(str(flags.get("segments", ""))):
        flags["size"] = _VERIFIED_SIZE
    return _run("reduce", function, flags)


def _run(command: str, function: Callable[..., Any], flags: Mapping[str, Any]) -> Result:
    if not callable(function):
        raise TypeError(f"give a function, not a {type(function).__name__}")
    for name in ("function", "python", "kernel", "help", "benchmark_format"):
        if name in flags:
            raise TypeError(f"{name}= is only for the command line")
    arguments = ["reducebench", command]
    arguments += [word for name, value in flags.items() for word in _words(name, value)]
    if not _running.acquire(blocking=False):
        raise RuntimeError("rb.bench or rb.verify is already running in this process")
    try:
        with Calls(function) as calls:
            document, console, strategy = _suite.run(arguments, _name_of(function), calls)
    finally:
        _running.release()
    return Result(document, console.decode(errors="replace"), strategy)


def _name_of(function: Callable[..., Any]) -> str:
    if isinstance(function, functools.partial):
        return _name_of(function.func)
    return getattr(function, "__name__", "").strip("<>") or type(function).__name__


def _words(name: str, value: Any) -> Iterator[str]:
    flag = "--" + (name if name.startswith("benchmark_") else name.replace("_", "-"))
    if value is True:
        yield flag
    elif isinstance(value, Mapping):
        yield from (f"{flag}={key}={_text(name, each)}" for key, each in value.items())
    elif name == "input" and isinstance(value, list | tuple):
        yield from (f"{flag}={path}" for path in value)
    elif value is not None and value is not False:
        yield f"{flag}={_text(name, value)}"


def _text(name: str, value: Any) -> str:
    if not isinstance(value, list | tuple | range):
        return str(value)
    is_one_shape = name == "shape" and not any(
        isinstance(factor, list | tuple) or "x" in str(factor) for factor in value
    )
    return ("x" if is_one_shape else ",").join(_text(name, each) for each in value)
