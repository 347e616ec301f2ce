"""Draws the atlas of one device: for each operator, a heat map of strategies against shapes."""

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from .. import text
from ..geometry import ROWS, Geometry
from ..grouping import group_by
from ..model import Case
from ..report.drawing import house_style, save

_LEAD = "#d55e00"
_NOISE = 0.01  # a smaller lead is not marked
_KEY = (
    "Darker is nearer to the fastest in its column. An outline marks one that is over 1% faster"
    " than tuned.\nError is relative, over all outputs of the worst shape. Same bits counts the"
    " shapes where an output does not depend on its batch."
)


def _speed(case: Case) -> float:
    timing = case.timing("device") or case.wall
    return (case.bytes or 0) / timing.median / 1e9 if timing else 0


def _clocks(cases: list[Case]) -> str:
    on_device = {case.strategy for case in cases if case.timing("device")}
    on_wall = sorted({case.strategy for case in cases if case.wall} - on_device)
    if not on_device:
        return "wall time"
    return f"device time ({', '.join(on_wall)}: wall time)" if on_wall else "device time"


def _shape(case: Case) -> Geometry:
    return case.problem.geometry if case.problem else Geometry()


def _heading(shape: Geometry) -> str:
    width = text.size(shape.width)
    return f"rows of\n{width}" if shape.form == ROWS else f"{width}\ncolumns"


def _trust(cases: list[Case]) -> tuple[str, str]:
    errors = [case.relative_error for case in cases if case.relative_error is not None]
    tried = [case.batch_invariant for case in cases if case.batch_invariant is not None]
    error = text.figure(max(errors), 2) if errors else ""
    return error, f"{sum(tried)} of {len(tried)}" if tried else ""


def _draw_cell(axes: Axes, x: int, y: int, case: Case, rivals: list[Case]) -> None:
    speed = _speed(case)
    share = speed / max(map(_speed, rivals)) if speed else 0
    tuned = max((_speed(rival) for rival in rivals if rival.strategy == "tuned"), default=0)
    outline = _LEAD if speed > tuned * (1 + _NOISE) else "none"
    fill = colormaps["Blues"](0.85 * share)
    axes.add_patch(Rectangle((x - 0.46, y - 0.44), 0.92, 0.88, fc=fill, ec=outline, lw=1.6))
    failure = "too slow" if case.reason_code == "budget" else case.status
    label = text.figure(speed, 2).replace(",", "") if speed else failure
    axes.text(x, y, label, ha="center", va="center", color="white" if share > 0.7 else None)


def _draw_panel(axes: Axes, cases: list[Case]) -> None:
    by_shape = group_by(cases, _shape)
    by_strategy = group_by(cases, lambda case: case.strategy)
    shapes = list(by_shape)
    for y, own in enumerate(by_strategy.values()):
        for case in own:
            _draw_cell(axes, shapes.index(_shape(case)), y, case, by_shape[_shape(case)])
        for x, label in enumerate(_trust(own), len(shapes)):
            axes.text(x, y, label, ha="center", va="center")
    headings = [*map(_heading, shapes), "error", "same\nbits"]
    axes.set_xticks(range(len(headings)), headings, size=8)
    axes.set_yticks(range(len(by_strategy)), list(by_strategy))
    axes.set(xlim=(-0.5, len(headings) - 0.5), ylim=(len(by_strategy) - 0.5, -0.5), frame_on=False)
    axes.tick_params(labeltop=True, labelbottom=False)
    axes.grid(False)


def atlas_chart(cases: list[Case]) -> bytes:
    """An SVG file. A strategy that lacks an operator or a shape is left blank there."""
    ran = [case for case in cases if case.status != "skipped" or case.reason_code == "budget"]
    panels = group_by(ran, lambda case: case.problem.op if case.problem else "")
    heights = [len({case.strategy for case in own}) for own in panels.values()]
    with house_style("atlas"):
        size = (7.4, 1 + sum(0.65 + 0.24 * height for height in heights))
        figure = Figure(figsize=size, layout="constrained")
        grid = figure.add_gridspec(len(panels), height_ratios=heights)
        for place, (op, own) in enumerate(panels.items()):
            axes = figure.add_subplot(grid[place])
            axes.set_title(op, loc="left", weight="bold")
            _draw_panel(axes, own)
        elements = text.size(max(case.n for case in ran))
        title = f"{ran[0].device.hardware}: {elements} normal f32\nGB/s in {_clocks(ran)}"
        figure.suptitle(title, weight="bold")
        figure.supxlabel(_KEY, size=8)
        return save(figure, "svg")
