"""The worker of the command `reducebench`, when a function or a framework is to run."""

import faulthandler
import os
import sys

from .. import _suite
from .calls import Calls


def main() -> None:
    if sys.argv[1] != _suite.version:
        sys.exit(f"{sys.executable} has reducebench {_suite.version}, not {sys.argv[1]}")
    faulthandler.enable()  # a crash shows the user's line
    # JAX would take most of the GPU's memory.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    with Calls() as calls:
        status = _suite.serve(calls)
    sys.exit(status)
