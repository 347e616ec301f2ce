"""Numbers and lists as people read them, and other people's text made harmless."""

import math
import re
from collections.abc import Callable, Iterable

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]|~#$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def printable(text: str) -> str:
    """One line, without terminal escapes, direction overrides or lone surrogates."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text).translate(_ENTITIES)


def slug(text: str) -> str:
    """Safe as part of a file name or a URL."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:100].strip("-")


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def figure(value: float, digits: int = 3) -> str:
    """About `digits` significant digits, with an exponent only for the very large or small."""
    if not 1e-3 <= abs(value) < 1e6:
        return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:.1e}") if value else "0"
    magnitude = math.floor(math.log10(abs(float(f"{value:.{digits}g}"))))
    return f"{value:,.{max(0, digits - 1 - magnitude)}f}"


def duration(seconds: float) -> str:
    for scale, unit in ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs")):
        if seconds >= scale * 0.9995:
            return f"{figure(seconds / scale)} {unit}"
    return f"{figure(seconds * 1e9)} ns"


def rate(bytes_per_second: float) -> str:
    return f"{figure(bytes_per_second / 1e9)} GB/s"


def times(ratio: float) -> str:
    return f"{figure(ratio, 3 if ratio < 2 else 2)}×"


def percent(fraction: float) -> str:
    return f"{figure(fraction * 100, 1)}%"


def ulps(error: float) -> str:
    return f"{error:.0f}" if error < 10 and error == round(error) else figure(error, 2)


def size(n: int) -> str:
    """As --size takes it."""
    return f"2^{n.bit_length() - 1}" if n >= 1024 and n.bit_count() == 1 else str(n)


def span(low: float, high: float, show: Callable[[float], str]) -> str:
    first, last = show(low), show(high)
    return last if first == last else f"{first} – {last}"


def size_span(sizes: Iterable[int]) -> str:
    ordered = sorted(set(sizes))
    return " – ".join(map(size, sorted({ordered[0], ordered[-1]})))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[str], most: int = 3) -> str:
    """The distinct items as "a, b and c", or "a, b, c and 4 more"."""
    names = list(dict.fromkeys(items))
    if len(names) > most:
        names[most:] = [f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
