"""Which elements make each output of a reduction."""

from typing import NamedTuple

from . import text

WHOLE, ROWS, COLUMNS, OTHER_AXIS, SEGMENTS = FORMS = (
    "whole arrays",
    "rows",
    "columns",
    "other axes",
    "segments",
)


class Geometry(NamedTuple):
    """It holds at any size: the first extent is None, for the number of elements settles it."""

    shape: tuple[int | None, ...] = ()
    axis: int | None = None
    segments: str = ""

    @staticmethod
    def of(shape: tuple[int, ...], axis: int | None, segments: str) -> "Geometry":
        settled = len(shape) > 0 and 0 not in shape[1:]
        return Geometry((None, *shape[1:]) if settled else shape, axis, segments)

    @property
    def form(self) -> str:
        if self.segments:
            return SEGMENTS
        if self.axis is None:
            return WHOLE
        if len(self.shape) == 2 and self.width:
            return ROWS if self.axis else COLUMNS
        return OTHER_AXIS

    @property
    def width(self) -> int:
        """Of a matrix: the length of its rows, which is the number of its columns."""
        return (self.shape[1] or 0) if len(self.shape) == 2 else 0

    def __str__(self) -> str:
        if self.form == ROWS:
            return f"rows of {text.size(self.width)}"
        if self.form == COLUMNS:
            return f"{text.size(self.width)} column{'s' * (self.width != 1)}"
        if self.form == SEGMENTS:
            return f"segments {self.segments}"
        shape = "x".join("n" if extent is None else text.size(extent) for extent in self.shape)
        if self.form == OTHER_AXIS:
            return f"axis {self.axis} of {shape}"
        return f"all of {shape}" if self.shape[1:] else ""
