"""A report as one offline HTML page, or as Markdown."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

from .. import __version__, text
from .drawing import inline_svg
from .outline import Report
from .palette import Palette


def _powers(value: str) -> Markup:
    """Raises the exponent in 2^20, and keeps the caret for search and for copying."""
    return Markup(re.sub(r"\b2\^(\d+)", r"2<i>^</i><sup>\1</sup>", str(escape(value))))


def _render(template: str, report: Report, figures: dict[int, str]) -> str:
    environment = Environment(
        loader=PackageLoader(__name__.rpartition(".")[0]),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        md=text.markdown, powers=_powers, figure=lambda chart: figures.get(id(chart))
    )
    return environment.get_template(template).render(report=report, version=__version__)


def html(report: Report, palette: Palette) -> str:
    figures: dict[int, str] = {
        id(chart): Markup(inline_svg(chart, palette, name)) for name, chart in report.chart_names()
    }
    return _render("report.html", report, figures)


def markdown(report: Report, plots_url: str | None) -> str:
    """Charts appear only where `plots_url` says where their files are."""
    figures = {id(c): f"{plots_url}/{name}.svg" for name, c in report.chart_names() if plots_url}
    return _render("report.md", report, figures)
