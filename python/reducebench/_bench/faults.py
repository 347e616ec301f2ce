"""What an exception means for a case."""

import site
import sysconfig
import traceback
from pathlib import Path
from typing import Literal

# A result file's `reason_code`, or "usage", which ends the run.
Code = Literal["usage", "unsupported", "not_built", "build", "mismatch", "crash"]

_NOT_THE_USERS = (
    str(Path(__file__).parent),
    sysconfig.get_path("stdlib"),
    site.getusersitepackages(),
    *site.getsitepackages(),
    "<frozen ",
)
_MOST_LINES = 24


class Fault(Exception):
    """A finding about a case, in words that need no traceback."""

    def __init__(self, code: Code, reason: str) -> None:
        super().__init__(reason)
        self.code = code


def explain(error: BaseException) -> tuple[Code, str]:
    code: Code = "crash"
    reason = f"it raised {describe(error)}"
    if isinstance(error, Fault):
        code, reason = error.code, str(error)
    return code, reason.replace("\0", "\\0").encode(errors="backslashreplace").decode()


def describe(error: BaseException) -> str:
    """The exception, and on an indented line the last of the user's own lines that led to it."""
    lines = f"{type(error).__name__}: {error}".removesuffix(": ").strip().splitlines()
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["..."]
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(_NOT_THE_USERS)]
    lines += [
        f"{frame.filename}:{frame.lineno}: {frame.line}".removesuffix(": ") for frame in own[-1:]
    ]
    return "\n  ".join(lines)
