"""Charts drawn with Matplotlib, at a size that a phone shows without shrinking."""

import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .. import text
from .charts import Axis, Chart, Series
from .palette import Palette

_INK, _MUTED, _GRID = "#1c2430", "#5a6573", "#e6e9ee"
_SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "font.family": "sans-serif",
    "text.color": _INK,
    "text.parse_math": False,  # names come from files, and a $ in one is not TeX
    "svg.fonttype": "none",
    "axes.edgecolor": "#aab2bd",
    "axes.labelcolor": _MUTED,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": _GRID,
    "xtick.color": _MUTED,
    "ytick.color": _MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}
# Inches. Fixed margins line charts up, and cost a fraction of a computed layout.
_WIDTH, _PLOT_HEIGHT, _LEFT, _RIGHT, _BELOW, _LEGEND_ROW, _TITLE = (
    4.6,
    2.6,
    0.74,
    0.2,
    0.48,
    0.18,
    0.46,
)
_LEGEND_CHARACTERS = 66

Ticks = dict[float, str]


def _log_ticks(low: float, high: float, fine_below: float = 4) -> list[float]:
    """Round values that enclose the range, less those that would only add empty space."""
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    if high / low > 200:
        step = math.ceil(len(decades) / 8)
        return [10.0**e for e in decades[::step] if low / 1.5 <= 10.0**e <= high * 1.5]
    steps = (1, 2, 5) if high / low > fine_below else (1, 1.5, 2, 3, 4, 5, 7)
    values = [step * 10.0**e for e in decades for step in steps]
    first = max((v for v in values if v <= low), default=values[0])
    last = min((v for v in values if v >= high), default=values[-1])
    return [value for value in values if first <= value <= last]


def _ratio_ticks(low: float, high: float) -> list[float]:
    if high / low > 2.5:
        ticks = _log_ticks(low, high, fine_below=12)
        return [tick for tick in ticks if low / 1.2 <= tick <= high * 1.2]
    step = 5 if high - low > 0.9 else 10 if high - low > 0.4 else 20  # ticks to the unit
    return [k / step for k in range(max(1, math.floor(low * step)), math.ceil(high * step) + 1)]


def _error_place(ulps: float) -> float:
    """A logarithmic scale with room for zero."""
    return ulps if ulps < 1 else 1 + math.log10(ulps)


def _place(axis: Axis, value: float) -> float:
    if axis.scale == "date":
        return value
    return _error_place(value) if axis.scale == "error" else math.log10(value)


def _ticks(axis: Axis, values: list[float]) -> Ticks:
    low, high = min(values), max(values)
    if axis.scale == "size":
        first, last = math.floor(math.log2(low)), math.ceil(math.log2(high))
        step = 2 * math.ceil((last - first) / 14) or 1
        return {2**e: text.size(2**e) for e in range(first, last + 1, step)}
    if axis.scale == "date":
        form = "%Y-%m-%d" if high - low > 3 * 86400 else "%b %d %H:%M"
        dates = (low + (high - low) * share for share in (0.08, 0.5, 0.92))
        return {d: datetime.fromtimestamp(d, timezone.utc).strftime(form) for d in dates}
    if axis.scale == "error":
        top = max(1, math.ceil(math.log10(max(high, 1))))
        step = math.ceil(top / 6)
        return {0: "0"} | {
            10.0**e: f"1e{e}" if e > 3 else str(10**e) for e in range(0, top + 1, step)
        }
    if axis.scale == "ratio":
        return {value: f"{value:g}×" for value in _ratio_ticks(low, high)}
    show = text.duration if axis.scale == "time" else text.figure
    return {v: re.sub(r"(\.\d*[1-9])0+\b|\.0+\b", r"\1", show(v)) for v in _log_ticks(low, high)}


def _limits(places: list[float]) -> tuple[float, float]:
    margin = (max(places) - min(places)) * 0.04 or 0.5
    return min(places) - margin, max(places) + margin


def _set_axes(axes: Axes, chart: Chart) -> None:
    marks = [mark for series in chart.series for mark in series.marks]
    xs = [mark.x for mark in marks]
    ys = [y for mark in marks for y in mark.spread or [mark.y]]
    ys += [chart.ceiling * 1.15] if chart.ceiling else []
    ys = [max(y, chart.floor) for y in ys] if chart.floor else ys
    for axis, spec, values, set_limits in (
        (axes.xaxis, chart.x, xs, axes.set_xlim),
        (axes.yaxis, chart.y, ys, axes.set_ylim),
    ):
        ticks = {_place(spec, value): label for value, label in _ticks(spec, values).items()}
        axis.set_ticks(list(ticks), list(ticks.values()))
        axis.set_label_text(spec.label)
        set_limits(*_limits([*ticks, *(_place(spec, value) for value in values)]))


def _draw_series(
    axes: Axes, chart: Chart, series: Series, palette: Palette, depth: float
) -> Line2D:
    colour, marker = palette.style(series.name)
    scatter = chart.x.scale == "error"
    size = (7 if scatter else 4.6) * (1.45 if marker == "*" else 1)
    look: dict[str, Any] = {"color": colour, "marker": marker, "markersize": size, "zorder": depth}
    xs = [_place(chart.x, mark.x) for mark in series.marks]
    ys = [_place(chart.y, mark.y) for mark in series.marks]
    dashes = "none" if scatter else "--" if series.peer else "-"
    (line,) = axes.plot(xs, ys, linestyle=dashes, linewidth=1.3, markeredgewidth=0.6, **look)
    if hollow := [i for i, mark in enumerate(series.marks) if mark.inaccurate]:
        axes.plot(xs, ys, linestyle="none", markevery=hollow, markerfacecolor="white", **look)
    whiskers = [
        (x, y)
        for x, mark in zip(xs, series.marks, strict=True)
        if mark.spread
        for y in (*(_place(chart.y, end) for end in mark.spread), math.nan)
    ]
    if whiskers:
        axes.plot(*zip(*whiskers, strict=True), color=colour, linewidth=2.2, alpha=0.35)
    return line


def _figure(chart: Chart, palette: Palette, titled: bool) -> Figure:
    names = [text.shorten(series.name, _LEGEND_CHARACTERS - 8) for series in chart.series]
    columns = min(3, _LEGEND_CHARACTERS // (max(map(len, names)) + 5))
    legend = math.ceil(len(names) / columns) * _LEGEND_ROW + 0.1
    height = legend + _BELOW + _PLOT_HEIGHT + 0.08 + (_TITLE if titled else 0)
    figure = Figure(figsize=(_WIDTH, height))
    left, width = _LEFT / _WIDTH, (_WIDTH - _LEFT - _RIGHT) / _WIDTH
    axes = figure.add_axes((left, (legend + _BELOW) / height, width, _PLOT_HEIGHT / height))
    _set_axes(axes, chart)
    lines = [
        _draw_series(axes, chart, series, palette, 3 - rank / 100)
        for rank, series in enumerate(chart.series)
    ]
    if chart.ceiling:
        level = _place(chart.y, chart.ceiling)
        axes.axhline(level, color=_MUTED, linestyle=":", linewidth=1)
        label = f" ceiling {text.figure(chart.ceiling)} GB/s"
        axes.text(axes.get_xlim()[0], level, label, color=_MUTED, fontsize=8, va="bottom")
    if chart.y.scale == "ratio":
        axes.axhline(_place(chart.y, 1), color=_MUTED, linewidth=0.8)
    box = figure.legend(
        lines,
        ["name"] * len(lines),
        loc="upper center",
        bbox_to_anchor=(0.5, legend / height),
        ncol=columns,
        frameon=False,
        fontsize=8.5,
        borderaxespad=0,
        columnspacing=1.2,
        handletextpad=0.5,
        labelspacing=0.4,
    )
    # Set afterwards, as the legend would drop a name that starts with an underscore.
    for entry, name in zip(box.get_texts(), names, strict=True):
        entry.set_text(name)
    if titled:
        figure.text(0.02, 1 - 0.2 / height, text.shorten(chart.title, 50), size=10, weight="bold")
        figure.text(0.02, 1 - 0.38 / height, text.shorten(chart.subtitle, 66), color=_MUTED)
    return figure


@contextmanager
def house_style(salt: str) -> Iterator[None]:
    settings = _SETTINGS | {"svg.hashsalt": salt}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def save(figure: Figure, form: str) -> bytes:
    out = io.BytesIO()
    undated = {"Date": None, "Creator": None, "Format": None, "Type": None}
    figure.savefig(out, format=form, dpi=160, metadata=undated if form == "svg" else None)
    return out.getvalue()


def image(chart: Chart, palette: Palette, form: str) -> bytes:
    """An SVG or PNG file that stands alone."""
    with house_style("reducebench"):
        return save(_figure(chart, palette, titled=True), form)


def inline_svg(chart: Chart, palette: Palette, name: str) -> str:
    """An element for a page, whose ids `name` keeps apart from those of other charts."""
    with house_style(name):
        svg = save(_figure(chart, palette, titled=False), "svg").decode()
    svg = svg[svg.index("<svg") :]
    svg = re.sub(
        r'(?<=<g) id="[\w.]+"| xmlns(?::\w+)?="[^"<>]*"(?=[^<>]*>)|<style.*?</style>', "", svg
    )
    return re.sub(r"\s*\n\s*", " ", svg)
