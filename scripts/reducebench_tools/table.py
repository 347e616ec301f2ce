"""A table of text, which the console, Markdown and HTML each draw their own way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from . import text


class Cell(NamedTuple):
    text: str
    order: float | None = None  # what to sort by, where the text would sort wrongly
    tone: str = ""  # good, warn, bad, quiet, strong or code
    detail: str = ""  # a second, smaller line
    shade: float | None = None  # 0 to 1, in a heat map
    caution: str = ""  # a further line, which must not be overlooked


class Row(NamedTuple):
    cells: list[Cell]
    tags: dict[str, str]  # what the page's filters match


@dataclass
class Table:
    columns: Sequence[str]
    title: str = ""
    style: str = ""  # cards or heat
    tags: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    omitted: int = 0
    note: str = ""  # what a reader needs to know about its columns

    def add(self, cells: Iterable[Cell | str], tags: dict[str, str] | None = None) -> None:
        self.rows.append(Row([Cell(c) if isinstance(c, str) else c for c in cells], tags or {}))

    @property
    def is_long(self) -> bool:
        """Whether a report folds it away. A heat map is taken in at a glance."""
        return len(self.rows) > (32 if self.style == "heat" else 16)

    def truncate(self, most: int) -> None:
        self.omitted += max(0, len(self.rows) - most)
        del self.rows[most:]

    def markdown(self) -> str:
        lines = [list(map(text.markdown, self.columns)), ["---"] * len(self.columns)]
        lines += [list(map(_markdown_cell, row.cells)) for row in self.rows]
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        more = f"\n\n{text.count(self.omitted, 'more row')} left out." if self.omitted else ""
        return table + more


def _markdown_cell(cell: Cell) -> str:
    shown = text.markdown(cell.text)
    if shown.strip() and cell.tone in ("bad", "strong"):
        shown = f"**{shown.strip()}**"
    if cell.detail:
        shown += f" ({text.markdown(cell.detail)})"
    return f"{shown} **Caveat:** {text.markdown(cell.caution)}" if cell.caution else shown
