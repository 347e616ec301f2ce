"""The report's sections in order, whatever the format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from .. import text
from ..geometry import COLUMNS, ROWS
from ..table import Table
from . import answer_tables, charts, record_tables, same_bits, sweeps, trust_tables
from .charts import Chart
from .dataset import Dataset, tags
from .fleet import fleet
from .recommendation import Recommendation, recommendations
from .summary import Sentence, load_warnings, summarise

_MOST_RECOMMENDATIONS = 2  # on the first screen; the tables have the rest


class Limits(NamedTuple):
    rows: int  # in a table
    charts: int  # or heat maps, in a section


@dataclass
class Section:
    title: str
    intro: str
    tables: list[Table]
    charts: list[Chart]
    omitted: bool  # whether the limit cost it a chart or a table

    @property
    def anchor(self) -> str:
        return text.slug(self.title)


@dataclass
class Report:
    title: str
    byline: str
    summary: list[Sentence]
    sections: list[Section]
    filters: dict[str, list[str]]
    warnings: list[Sentence] = field(default_factory=list)
    recommendations: list[Recommendation] = field(default_factory=list)

    def chart_names(self) -> Iterator[tuple[str, Chart]]:
        """Each chart under a name that is unique, and safe for a file."""
        taken: set[str] = set()
        for chart in (chart for section in self.sections for chart in section.charts):
            name = text.slug(f"{chart.kind} {chart.title} {chart.subtitle}")
            while name in taken:
                name += f"-{len(taken)}"
            taken.add(name)
            yield name, chart


_Content = tuple[str, str, Iterable[Table | Chart]]


def _enough(data: Dataset) -> str:
    if data.digits is None:
        return "3 correct digits, or as many as any reached"
    return f"at least {text.count(data.digits, 'correct digit')}"


def _verdict_sections(data: Dataset, fleet_table: Table) -> Iterator[_Content]:
    yield (
        "What to use",
        f"For each device and range of sizes, the fastest strategy with {_enough(data)}. A gap "
        "that noise could explain is a tie, which goes to the more accurate.",
        [answer_tables.answers(data)],
    )
    yield (
        "Against the best library",
        "The leading strategies' speed relative to the fastest library on each input; above 1× is "
        "faster. Libraries are dashed, and hollow marks win nothing.",
        charts.against_libraries(data),
    )
    yield (
        "How to get it",
        "For each device, the winner at the largest size. The command writes its kernel and a "
        "host program; for a library or a host strategy it prints the call to use.",
        [answer_tables.export_commands(data)],
    )
    yield (
        "Wrong or inaccurate",
        "A wrong result failed verification and has no time. An inaccurate one lost too much to "
        "rounding, and one that is too fast outran the memory: neither wins anything. A caveat is "
        "a fault on other input than the one timed.",
        [trust_tables.findings(data)],
    )
    yield (
        "Device checks",
        "The outcome of reducebench check.",
        [trust_tables.check_totals(data), trust_tables.check_faults(data)],
    )
    yield (
        "Identical devices",
        "Each device's time over its group's median. Elsewhere, the median stands for the group.",
        [fleet_table],
    )


def _evidence_sections(data: Dataset) -> Iterator[_Content]:
    yield (
        "Bandwidth",
        "Input bytes over time; higher is better. Bars span the repetitions, libraries are "
        "dashed, and the ceiling is the device's usual speed when it does nothing but read.",
        charts.bandwidth(sweeps.over_sizes(data)),
    )
    yield (
        "Rows",
        "Bandwidth against the length of the rows, each of which gives one output. The outputs "
        "count as bytes too. A dip is a length that a strategy handles badly.",
        charts.bandwidth(sweeps.over_widths(data, (ROWS,))),
    )
    yield (
        "Columns",
        "Bandwidth against the number of columns, each of which gives one output.",
        charts.bandwidth(sweeps.over_widths(data, (COLUMNS,))),
    )
    yield (
        "Segments",
        "GB/s for each kind of segments, counting elements, offsets and outputs, at the largest "
        "size that each strategy ran. Darker is nearer the best for that kind.",
        answer_tables.segment_heat_maps(data),
    )
    yield (
        "Latency",
        "Time for one call; lower is better. The flat part is the cost of a launch.",
        charts.latency(sweeps.over_sizes(data)),
    )
    yield "Side by side", "Each device's winner at each size.", charts.side_by_side(data)
    yield (
        "GPU or host",
        "The number of elements from which the GPU stays ahead of the host, in wall time.",
        [answer_tables.crossovers(data)],
    )
    yield (
        "Heat map",
        "GB/s at the largest size that each strategy ran. Darker is nearer the device's best.",
        answer_tables.device_heat_maps(data),
    )
    yield (
        "Operators and types",
        "The winner's share of the ceiling on whole arrays, at the largest size.",
        answer_tables.operator_grids(data),
    )
    yield (
        "Speed and error",
        "Top left is best. One ULP is the gap between neighbouring floats at the exact answer.",
        charts.speed_against_error(data),
    )
    yield (
        "Same bits",
        "Whether a strategy's floating-point answers to one input were identical to the last bit. "
        "One that is the same alone and in a batch gives a row the same bits whatever other rows "
        "come with it.",
        [same_bits.same_bits(data)],
    )
    yield (
        "Exact on every device",
        "The strategy exact must give the same bits wherever it runs. Inputs on which it did not "
        "come first.",
        [same_bits.exact_digests(data)],
    )
    yield "History", "The largest size that was measured more than once.", charts.history(data)


def _record_sections(data: Dataset, limits: Limits) -> Iterator[_Content]:
    yield (
        "Other benchmarks",
        "Plain Google Benchmark files: real time, with no check of the answers.",
        [record_tables.plain_benchmarks(data), *charts.plain_benchmarks(data)],
    )
    yield (
        "Measurements",
        "The latest result of each case; --csv writes those of every run.",
        [record_tables.measurements(data, limits.rows)],
    )
    yield "Skipped", "Selected, but not run.", [trust_tables.skips(data)]
    yield "Hardware", "", [record_tables.hardware(data)]
    yield "Runs", "", [record_tables.runs(data)]


def _section(title: str, intro: str, blocks: Iterable[Table | Chart], limits: Limits) -> Section:
    """Untitled tables are a section's body; charts and titled tables come in any number."""
    filled = (block for block in blocks if isinstance(block, Chart) or block.rows)
    first = list(islice(filled, limits.charts + 2))
    body = [block for block in first if not block.title]
    repeated = [block for block in first if block.title]
    kept = body + repeated[: limits.charts]
    tables = [block for block in kept if isinstance(block, Table)]
    for table in tables:
        table.truncate(limits.rows)
    drawn = [block for block in kept if isinstance(block, Chart)]
    return Section(title, intro, tables, drawn, len(repeated) > limits.charts)


def _byline(data: Dataset) -> str:
    hosts = list(dict.fromkeys(run.host for run in data.runs))
    where = text.listing(hosts) if len(hosts) <= 3 else text.count(len(hosts), "machine")
    dates = sorted({f"{run.date:%Y-%m-%d}" for run in data.runs if run.date})
    when = " to ".join(dict.fromkeys(dates[:1] + dates[-1:]))
    clock = "wall time"
    if data.clock == "device":
        clock = "device time where a device has it, leaving out libraries that block"
    warned = sum(bool(run.warnings) for run in data.runs)
    caution = f"warnings in {text.count(warned, 'run')}, listed under Runs" if warned else ""
    return " · ".join(
        filter(None, [f"{text.count(len(data.runs), 'run')} on {where}", when, clock, caution])
    )


def _filters(data: Dataset) -> dict[str, list[str]]:
    """The tags that have something to choose between."""
    found = [tags(problem) for problem in data.problems] + [tags(None, m) for m in data.models]
    values = {
        key: list(dict.fromkeys(entry[key] for entry in found if key in entry))
        for key in ("op", "type", "data", "form", "device")
    }
    return {key: choices for key, choices in values.items() if len(choices) > 1}


def outline(data: Dataset, title: str, limits: Limits) -> Report:
    members = fleet(data)
    contents = [
        *_verdict_sections(data, answer_tables.fleet_table(members)),
        *_evidence_sections(data),
        *_record_sections(data, limits),
    ]
    sections = [_section(*content, limits) for content in contents]
    sections = [section for section in sections if section.tables or section.charts]
    return Report(
        title,
        _byline(data),
        summarise(data, members),
        sections,
        _filters(data),
        load_warnings(data),
        list(islice(recommendations(data), _MOST_RECOMMENDATIONS)),
    )
