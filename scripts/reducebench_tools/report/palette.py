"""One colour and marker for each name, the same in every chart."""

from itertools import count
from typing import NamedTuple

# Okabe and Ito's colours and three of Tol's, both sets made for colour-blind readers.
_BLUE, _VERMILION, _GREEN, _ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
_PINK, _SKY, _BLACK, _WINE, _INDIGO = "#cc79a7", "#56b4e9", "#222222", "#882255", "#332288"
_OLIVE = "#999933"
_COLOURS = (_BLUE, _VERMILION, _GREEN, _ORANGE, _PINK, _SKY, _BLACK, _WINE, _INDIGO)
_MARKERS = "osD^vPX<>p*"  # their number is coprime to that of the colours


class Style(NamedTuple):
    colour: str
    marker: str


# Libraries are dashed, so no two that can meet on a device share both colour and line.
_BUILT_IN = {
    "tuned": Style(_BLUE, "o"),
    "exact": Style(_GREEN, "D"),
    "compensated": Style(_SKY, "s"),
    "vectorized": Style(_OLIVE, "8"),
    "single_pass": Style(_INDIGO, "P"),
    "two_pass": Style(_ORANGE, "^"),
    "tree": Style(_PINK, "v"),
    "local_atomic": Style(_WINE, "<"),
    "atomic": Style(_VERMILION, "X"),
    "host_partials": Style(_BLACK, ">"),
    "item_per_output": Style(_ORANGE, "s"),
    "group_per_output": Style(_PINK, "P"),
    "cub": Style(_BLACK, "*"),
    "cub_deterministic": Style(_WINE, "p"),
    "cub_atomic": Style(_ORANGE, "h"),
    "cublas": Style(_VERMILION, "d"),
    "clblast": Style(_BLACK, "d"),
    "boost_compute": Style(_VERMILION, "p"),
    "std_reduce": Style(_VERMILION, "*"),
    "std_accumulate": Style(_BLACK, "h"),
    "openblas": Style(_ORANGE, "d"),
}


class Palette:
    """Built-in strategies have fixed styles; other names get a free one when first seen."""

    def __init__(self) -> None:
        self._styles = dict(_BUILT_IN)
        # Blue comes last, as a user's kernel is drawn beside tuned.
        candidates = (
            Style(_COLOURS[i % len(_COLOURS)], _MARKERS[i % len(_MARKERS)]) for i in count(1)
        )
        self._free = (style for style in candidates if style not in _BUILT_IN.values())

    def style(self, name: str) -> Style:
        if name not in self._styles:
            self._styles[name] = next(self._free)
        return self._styles[name]
