"""The Python half of a function's strategy. python/suite/python_interpreter.cpp is the other."""

import inspect
import os
import warnings
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from numpy.typing import NDArray

from .._streams import load_nvrtc
from . import faults, frameworks, outputs
from .faults import Fault
from .job import Job
from .libraries import LIBRARIES, Library
from .user_file import function_in


def _parameters_of(function: Callable[..., Any]) -> set[str]:
    try:
        return set(inspect.signature(function).parameters)
    except ValueError:  # it is built in
        return set()


class Call:
    """A function made ready for one job. Of a call's four steps, `run` and `wait` are timed."""

    def __init__(
        self, function: Callable[..., Any], library: Library, keywords: dict[str, Any]
    ) -> None:
        self.library = library
        self.narrow_type = ""
        self._function = function
        self._job = library.job
        self._keywords = keywords
        self._inputs: list[Any] = []
        self._result: Any = None

    def stage(self, inputs: list[Any], offsets: Any) -> None:
        # The views are new each time, so that nothing which a function did to one is left.
        try:
            self._inputs = [self.library.view(memory) for memory in inputs]
            if offsets is not None:
                self._keywords["offsets"] = self.library.view(offsets)
        except Exception as error:
            cause = f"{self.library.name} cannot view the input: {faults.describe(error)}"
            raise Fault("unsupported", cause) from error

    def run(self) -> None:
        self._result = self._function(*self._inputs, **self._keywords)

    def wait(self) -> None:
        if self._job.gpu is not None:
            self.library.synchronize(self._result)
        # As for every strategy, only several outputs may stay on a GPU.
        if self._job.gpu is None or self._job.outputs == 1:
            self._result = outputs.as_array(self._result)

    def outputs(self) -> NDArray[Any]:
        returned = outputs.as_array(self._result)
        self._inputs, self._result = [], None
        self.narrow_type = outputs.narrow_type(returned, self._job)
        return outputs.in_result_type(returned, self._job)


class FrameworkCall(Call):
    """A framework says by an exception, at its first call, that it lacks a type or a compiler."""

    _has_run = False

    def run(self) -> None:
        try:
            self._result = self._function(*self._inputs)
        except Exception as error:
            if self._has_run:
                raise
            cause = faults.describe(error).splitlines()[0]
            raise Fault("unsupported", f"{self.library.name} refuses it: {cause}") from error
        self._has_run = True


class Calls(ExitStack):
    """Prepares the calls of one run, and at its end puts each library back as it was."""

    explain = staticmethod(faults.explain)

    def __init__(self, callers_function: Callable[..., Any] | None = None) -> None:
        super().__init__()
        load_nvrtc()
        self._callers_function = callers_function
        self._scopes: dict[str, ExitStack] = defaultdict(lambda: self.enter_context(ExitStack()))
        self.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore", RuntimeWarning)  # the NaN and the overflow are our doing

    def prepare(
        self, *, framework: str, path: bytes, entry: str, arrays: str, **fields: Any
    ) -> Call:
        job = Job(**fields)
        # Before the library, because a file may set the variables that configure that.
        function = function_in(os.fsdecode(path), entry) if path else self._callers_function
        library = LIBRARIES[arrays or ("numpy" if job.gpu is None else "torch")](job)
        scope = self._scopes[library.name]
        scope.close()
        library.enter(scope)
        if framework:
            return FrameworkCall(frameworks.reduction(framework, library.module, job), library, {})
        assert function is not None
        offered = {"axis": job.axis, "dim": job.axis, "offsets": None, "ddof": job.ddof}
        keywords = {name: offered[name] for name in _parameters_of(function) & offered.keys()}
        if job.offsets_type and "offsets" not in keywords:
            raise Fault("unsupported", "it has no parameter called offsets")
        return Call(function, library, keywords)
