"""The slowdown that matters: one figure, and exceptions from a file."""

import math
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from ..document import read_text
from ..errors import InputError


def parse_fraction(text: str, where: str) -> float:
    """Takes 5% or 0.05. A bare 5 could mean either 5% or 500%, and is refused."""
    number = text.strip().removesuffix("%")
    is_percent = number != text.strip()
    try:
        value = float(number)
    except ValueError:
        value = math.nan
    if not 0 <= value < (math.inf if is_percent else 1):
        raise InputError(f"{where}: '{text}' is not a percentage; write it like 5% or 0.05")
    return value / 100 if is_percent else value


@dataclass
class Thresholds:
    default: float
    rules: list[tuple[str, float]] = field(default_factory=list)

    def of(self, name: str) -> float:
        """The last rule that matches wins."""
        matches = (value for glob, value in reversed(self.rules) if fnmatchcase(name, glob))
        return next(matches, self.default)

    def unused(self, names: list[str]) -> list[str]:
        return [glob for glob, _ in self.rules if not any(fnmatchcase(n, glob) for n in names)]


def read_rules(path: Path) -> list[tuple[str, float]]:
    """Lines of `PATTERN THRESHOLD`; # starts a comment."""
    try:
        lines = read_text(path).splitlines()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    rules = []
    for number, line in enumerate(lines, 1):
        if not (rule := re.sub(r"(^|\s)#.*", "", line).strip()):
            continue
        where = f"{path}, line {number}"
        if not (parts := re.fullmatch(r"(.+?)\s+(\S+ ?%?)", rule)):
            raise InputError(f"{where}: write a pattern and a threshold, like */atomic/* 25%")
        rules.append((parts[1], parse_fraction(parts[2], where)))
    return rules
