"""The command line of reducebench-report."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from .. import cli, text
from ..errors import InputError
from ..model import Run
from ..reader import read_runs
from .dataset import Dataset
from .outline import Limits, Report, outline
from .palette import Palette
from .record_tables import as_csv

_LIMITS = {".html": Limits(rows=2000, charts=24), ".md": Limits(rows=40, charts=6)}
_MOST_DIGITS = 17
_EPILOG = """examples:
  reducebench-report run.json -o report.html
  reducebench-report results/ -o summary.md --plots plots
  reducebench-report a.json b.json -o dot.html --op dot --clock device --csv cases.csv

exit status:
  0  the report was written
  1  with --strict: it was written, and shows a wrong or error case or a failed check
  2  bad usage or unreadable input"""


def _parser() -> cli.Parser:
    parser = cli.Parser(
        "reducebench-report",
        "Turn reducebench or Google Benchmark results into a report.",
        _EPILOG,
    )
    add = parser.add_argument
    add("files", metavar="FILE", type=Path, nargs="+", help="result files, or folders of them")
    add("-o", "--out", type=Path, help="the report: a name that ends in .html or .md")
    add("--plots", type=Path, metavar="DIR", help="also write each chart as SVG and PNG")
    add("--csv", type=Path, metavar="OUT", help="also write every case as CSV")
    add("--title", default="reducebench report", help="the report's heading")
    for flag, what in (("--op", "operators"), ("--type", "types"), ("--data", "kinds of data")):
        add(flag, action="append", metavar="LIST", help=f"only these {what}")
    add("--digits", type=int, metavar="N", help="correct digits that a winner needs (3 if any has)")
    add("--max-rows", type=int, metavar="N", help="in a table (2000; Markdown: 40)")
    add("--max-charts", type=int, metavar="N", help="in a section (24; Markdown: 6)")
    add("--strict", action="store_true", help="exit 1 for a wrong or error case, or a failed check")
    return parser


def _limits(options: Namespace) -> Limits:
    if not (options.out or options.plots or options.csv):
        raise InputError("nothing to write; add -o report.html")
    suffix = options.out.suffix.lower() if options.out else ".html"
    if suffix not in _LIMITS:
        raise InputError(f"{options.out}: the report's name must end in .html or .md")
    given = (options.max_rows, options.max_charts)
    if any(limit is not None and limit < 1 for limit in given):
        raise InputError("--max-rows and --max-charts must be at least 1")
    return Limits(given[0] or _LIMITS[suffix].rows, given[1] or _LIMITS[suffix].charts)


def _select(runs: list[Run], field: str, lists: list[str]) -> None:
    wanted = {name.strip().lower() for names in lists for name in names.split(",")}
    if "all" in wanted:
        return
    present = {getattr(c.problem, field).lower() for run in runs for c in run.cases if c.problem}
    if unknown := wanted - present:
        choices = ", ".join(sorted(present)) or "none"
        raise InputError(f"--{field}: no case has '{min(unknown)}'; the files have {choices}")
    for run in runs:
        run.cases = [
            c for c in run.cases if c.problem and getattr(c.problem, field).lower() in wanted
        ]


def _write(report: Report, out: Path | None, plots: Path | None) -> None:
    # Matplotlib takes a second to load, which --help and a bad argument need not wait for.
    from . import drawing, render

    palette = Palette()
    if plots:
        for name, chart in report.chart_names():
            for form in ("svg", "png"):
                cli.write_file(plots / f"{name}.{form}", drawing.image(chart, palette, form))
    if out and out.suffix.lower() == ".html":
        cli.write_file(out, render.html(report, palette))
    elif out:
        url = quote(os.fsencode(os.path.relpath(plots, out.parent))) if plots else None
        cli.write_file(out, render.markdown(report, url))


def _first_screen(report: Report) -> Iterator[str]:
    yield from (cli.coloured(*warning) for warning in report.warnings)
    for found in report.recommendations:
        yield f"{found.headline} {found.details}"
        yield from (cli.coloured(f"  Caveat: {caveat}", "warn") for caveat in found.caveats)
        if found.command:
            yield f"  {found.command}"
    yield from (cli.coloured(*sentence) for sentence in report.summary)


def _report(options: Namespace) -> int:
    limits = _limits(options)
    if options.digits is not None and not 0 <= options.digits <= _MOST_DIGITS:
        raise InputError(f"--digits must be a whole number from 0 to {_MOST_DIGITS}")
    runs = read_runs(options.files)
    for field in ("op", "type", "data"):
        _select(runs, field, getattr(options, field) or ["all"])
    if not any(run.cases or run.checks for run in runs):
        raise InputError(f"no case or check to report in {text.listing(run.path for run in runs)}")
    cli.check_outputs([options.out, options.csv], (run.path for run in runs))
    if options.plots:
        cli.make_folder(options.plots)
    data = Dataset(runs, options.clock, options.digits)
    report = outline(data, text.printable(options.title), limits)
    _write(report, options.out, options.plots)
    if options.csv:
        cli.write_file(options.csv, as_csv(data))
    written = text.listing(str(path) for path in (options.out, options.plots, options.csv) if path)
    cli.say([*_first_screen(report), f"Wrote {written}"])
    failed = any(sample.case.fails_the_run for sample in data.samples) or any(
        check.status == "failed" for _, check in data.checks
    )
    return 1 if failed and options.strict else 0


def main(argv: Sequence[str] | None = None) -> int:
    return _parser().run(_report, argv)
