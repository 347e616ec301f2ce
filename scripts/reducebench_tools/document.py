"""From a file's bytes to its JSON document, however a shell, an editor or a logger saved it."""

import gzip
import json
import math
import re
import zlib
from pathlib import Path
from typing import Any

from .errors import InputError
from .memory import free_bytes
from .text import printable

MAX_NESTING = 64
MAX_BYTES = 512 << 20
_MEMORY_PER_BYTE = 10  # at most, for the parsed document

_DOCUMENT_START = re.compile(r'\{\s*"(?:context|benchmarks|cases|devices|checks)"\s*:')
_STRING_OR_BARE_WORD = re.compile(
    r'"[^"\\]*(?:\\.[^"\\]*)*"|[-+]?\b(?:nan(?:\(\w*\))?|inf(?:inity)?\b)', re.IGNORECASE
)
_JSON_STRING = re.compile(r'"(?:[^\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"')
_TOO_DEEP = f"the JSON nests more than {MAX_NESTING} levels deep, which no result file does"


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, -16 or -32 or Windows-1252, gzipped or not."""
    free = free_bytes()
    most = MAX_BYTES if free is None else min(MAX_BYTES, free // _MEMORY_PER_BYTE)
    try:
        with path.open("rb") as file:
            zipped = file.peek(2)[:2] == b"\x1f\x8b"
            stream = gzip.GzipFile(fileobj=file) if zipped else file
            data = bytearray()
            while len(data) <= most and (block := stream.read(1 << 20)):
                data += block
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("the gzip data is truncated or damaged; copy the file again") from None
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    if len(data) > most:
        why = "" if most == MAX_BYTES else ", which is all that the free memory allows"
        raise InputError(f"it holds more than {most >> 20} MiB{why}; split the run into several")
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return data.decode("cp1252" if encoding == "utf-8" else encoding, errors="replace")


def _repair(match: re.Match[str]) -> str:
    """Google Benchmark prints bare nan and inf, and before 1.5 left Windows paths unescaped."""
    token = match[0]
    if not token.startswith('"'):
        return "null"
    return token if "\\" not in token or _JSON_STRING.fullmatch(token) else json.dumps(token[1:-1])


def _decode(text: str, start: int) -> tuple[Any, str]:
    """The JSON value at `start`, and the text after it."""
    decoder = json.JSONDecoder(strict=False)
    try:
        value, end = decoder.raw_decode(text, start)
    except json.JSONDecodeError:
        text = text[:start] + _STRING_OR_BARE_WORD.sub(_repair, text[start:])
        value, end = decoder.raw_decode(text, start)
    return value, text[end:]


def _nests_too_deeply(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
    return bool(level)


def load(path: Path) -> "Fields":
    """The file's JSON object; log lines before and after it are ignored."""
    text = read_text(path)
    if not text.strip():
        raise InputError("the file is empty; run the benchmark again")
    found = _DOCUMENT_START.search(text)
    start = found.start() if found else text.find("{")
    if start < 0:
        raise InputError("it holds no JSON object; write results with --benchmark_out=FILE")
    try:
        value, rest = _decode(text, start)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        if "\n" not in error.doc[error.pos :].rstrip() and text.count("{") > text.count("}"):
            raise InputError("the JSON is truncated; copy the file again or rerun") from None
        raise InputError(f"invalid JSON at line {error.lineno}: {error.msg}") from None
    except ValueError:
        raise InputError("invalid JSON: a number has thousands of digits") from None
    if _nests_too_deeply(value):
        raise InputError(_TOO_DEEP)
    if _DOCUMENT_START.search(rest):
        raise InputError("it holds several results one after another; keep each in its own file")
    return Fields(value, "the file")


class Fields:
    """Typed access to a JSON object. Absent and null are alike; a wrong type is an error."""

    __slots__ = ("_values", "_where")

    def __init__(self, values: object, where: str) -> None:
        if not isinstance(values, dict):
            raise InputError(f"{where} should be an object")
        self._values: dict[str, Any] = values
        self._where = where

    def __contains__(self, key: str) -> bool:
        return self._values.get(key) is not None

    def error(self, key: str, wanted: str) -> InputError:
        found = json.dumps(self._values.get(key))[:40]
        return InputError(f'"{key}" in {self._where} should be {wanted}, not {found}')

    def _get(self, key: str, kinds: tuple[type, ...], wanted: str) -> Any:
        value = self._values.get(key)
        if value is not None and type(value) not in kinds:
            raise self.error(key, wanted)
        return value

    def text(self, key: str) -> str:
        value = self._get(key, (str, int, float, bool), "text")
        return "" if value is None else printable(str(value))

    def required(self, key: str) -> str:
        if not (value := self.text(key)):
            raise self.error(key, "text")
        return value

    def choice(self, key: str, allowed: tuple[str, ...]) -> str:
        if (value := self.text(key)) not in allowed:
            raise self.error(key, "one of " + ", ".join(allowed))
        return value

    def number(self, key: str) -> float | None:
        """None also for NaN and infinities."""
        value = self._get(key, (int, float), "a number")
        return float(value) if value is not None and abs(value) < 1e308 else None

    def positive(self, key: str) -> float | None:
        """A time, size or rate; None for zero and for what no clock could have measured."""
        value = self.number(key)
        return value if value is not None and 1e-30 < value < 1e30 else None

    def integer(self, key: str) -> int | None:
        value = self.number(key)
        return None if value is None else math.floor(self._values[key])

    def counts(self, key: str) -> tuple[int, ...]:
        wanted = "a list of whole numbers"
        items = self._get(key, (list,), wanted) or []
        if not all(type(item) is int and 0 <= item < 2**64 for item in items):
            raise self.error(key, wanted)
        return tuple(items)

    def flag(self, key: str) -> bool | None:
        value: bool | None = self._get(key, (bool,), "true or false")
        return value

    def child(self, key: str) -> "Fields":
        return Fields(self._get(key, (dict,), "an object") or {}, key)

    def children(self, key: str) -> list["Fields"]:
        items = self._get(key, (list,), "a list") or []
        return [Fields(item, f"{key}[{index}]") for index, item in enumerate(items)]

    def texts(self, key: str) -> list[str]:
        return [printable(str(item)) for item in self._get(key, (list,), "a list") or []]

    def pairs(self) -> dict[str, str]:
        return {printable(key): self.text(key) for key in self._values}
