"""Finds the function that --function FILE.py:NAME names."""

import functools
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .faults import Fault, describe


@functools.cache
def _module(path: str) -> types.ModuleType | Fault:
    """Runs the file once, as `import` would, but with no cached bytecode to go stale."""
    file = Path(path)
    name = file.stem if file.stem not in sys.modules else f"{file.stem}_{len(sys.modules)}"
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = path
    sys.path.insert(0, str(file.resolve().parent))
    sys.argv = [path]
    try:
        exec(compile(file.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        return Fault("build", f"loading {path} raised {describe(error)}")
    return module


def function_in(path: str, name: str) -> Callable[..., Any]:
    module = _module(path)
    if isinstance(module, Fault):
        raise module
    function: Callable[..., Any] | None = getattr(module, name, None)
    if callable(function):
        return function
    defined = [
        key
        for key, value in vars(module).items()
        if callable(value) and getattr(value, "__module__", None) == module.__name__
    ]
    choice = f"choose from {', '.join(defined)}" if defined else "it defines none"
    raise Fault("usage", f"--function {path} has no function called {name}: {choice}")
