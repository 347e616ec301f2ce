"""What the two commands share: options, errors, colour and output files."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NoReturn

from . import __version__
from .errors import InputError
from .text import printable

_COLOURS = {"good": 32, "warn": 33, "bad": 31}


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str, clock: bool = True) -> None:
        super().__init__(
            prog,
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.add_argument("--version", action="version", version=f"{prog} {__version__}")
        if not clock:
            return
        self.add_argument(
            "--clock",
            choices=("wall", "device"),
            default="wall",
            type=str.lower,
            help="wall time until the answer is on the host (default), or the device's own time",
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see --help")

    def run(self, job: Callable[[argparse.Namespace], int], argv: Sequence[str] | None) -> int:
        """Runs `job` on the arguments, and turns its failures into one line and a status."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            return job(self.parse_intermixed_args(argv))
        except InputError as error:
            print(f"{self.prog}: {printable(str(error))}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 130


def say(lines: Iterable[str]) -> None:
    """Prints, and lets a reader such as head leave early without changing the exit status."""
    try:
        print("\n".join(lines), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def coloured(text: str, tone: str) -> str:
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if plain or tone not in _COLOURS or not sys.stdout.isatty():
        return text
    return f"\033[{_COLOURS[tone]}m{text}\033[0m"


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | str | None]) -> None:
    """Refuses, before the long work, outputs that cannot be written or would replace an input."""
    sources = {Path(name).resolve() for name in inputs if name}
    for path in filter(None, outputs):
        if path.resolve() in sources:
            raise InputError(f"{path} is one of the inputs; write to another file")
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file to write")
        make_folder(path.parent)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from None


def write_file(path: Path, content: str | bytes) -> None:
    """Replaces a regular file whole or not at all; a pipe or a link is written through."""
    data = content.encode() if isinstance(content, str) else content
    draft = path.with_name(f".{os.getpid()}.part")
    try:
        if path.is_symlink() or (path.exists() and not path.is_file()):
            path.write_bytes(data)
            return
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
